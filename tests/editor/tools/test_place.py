from pathlib import Path

import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, ConvexHull, Mesh, OrientedBox, Polygon, Rectangle
from sandbox._editor.tools.events import Button, Pointer
from tests.support.driver import Driver

FLOOR = BoundingBox((-4, -1, -4), (4, 0.5, 4))
SOLID_TOOLS = ["B", "S", "U", "Shift+R", "W"]
SUPPORTS = {  # each with two points on it
    "floor": (FLOOR, (0, 0.5, 0), (2, 0.5, 1)),
    "decimal floor": (BoundingBox((-4, -1, -4), (4, 0.3, 4)), (0, 0.3, 0), (2, 0.3, 1)),
    "wall": (BoundingBox((-4, -4, -1), (4, 4, 0.7)), (0, 0, 0.7), (2, 1, 0.7)),
    "slope": (ConvexHull([(x, y, z) for x, y in ((-6, -3), (6, -3), (6, 3)) for z in (-4, 4)]), (0, 0, 0), (2, 1, 1)),
    "terrain": (
        Mesh([(-5, 0, -5), (5, 1, -5), (5, 0, 5), (-5, 1, 5)], [(0, 2, 1), (0, 3, 2)]),
        (1, 0.2, -1),
        (3, 0.2, 1),
    ),
    "globe": (BoundingSphere((0, -5, 0), 5), (0, -1, 3), (0, 0, 0)),
}


def rests(shape, support):
    return not shape.intersects(support, touching=False) and shape.distance(support) < 1e-12


def new_shape(d):
    assert not d.controller.busy and len(d.editor.document.history.done) == 1
    return d.editor.only_selected().body


def test_a_box_is_its_footprint_and_then_its_height():
    d = Driver(floor=FLOOR)
    d.keys("G", "B")
    d.drag((-1, 0.5, -2), (2, 0.5, 1))
    assert d.controller.busy
    d.click((2, 3, 1))
    assert new_shape(d) == BoundingBox((-1, 0.5, -2), (2, 3, 1))


def test_a_floor_may_be_drawn_down_from_the_ground():
    d = Driver()
    d.keys("G", "B")
    d.drag((3, 0, 2), (-3, 0, -2))
    d.click((-3, -0.5, -2))
    assert new_shape(d) == BoundingBox((-3, -0.5, -2), (3, 0, 2))


def test_on_a_wall_it_grows_outwards():
    d = Driver(wall=BoundingBox((-4, -4, -1), (4, 4, 0)))
    d.keys("G", "B")
    d.drag((-1, 1, 0), (1, 2, 0))
    d.click((1, 2, 2))
    assert new_shape(d) == BoundingBox((-1, 1, 0), (1, 2, 2))


@pytest.mark.parametrize(("side", "corner", "axis"), [("7", (2, 0, 1), 1), ("1", (2, 1, 0), 2)])
def test_seen_along_its_height_it_grows_as_the_cursor_goes_up(side, corner, axis):
    d = Driver()
    d.keys("G", side, "5", "B")
    d.drag((0, 0, 0), corner)
    x, y = d.at(corner)
    d.click((x, y - (d.at((3, 0, 0))[0] - d.at((0, 0, 0))[0])))
    assert new_shape(d) == BoundingBox((0, 0, 0), [3 if k == axis else corner[k] for k in range(3)])


def test_corners_and_tops_go_to_the_sides_of_boxes_nearby():
    d = Driver(floor=BoundingBox((-4.1, -1, -3.3), (4, 0, 4)), wall=BoundingBox((1.3, 0, -3.3), (2, 1.7, -1)))
    d.keys("B")
    d.drag((-4.05, 0, -3.25), (1.26, 0, -2))
    d.click((1.26, 1.66, -2))
    assert new_shape(d) == BoundingBox((-4.1, 0, -3.3), (1.3, 1.7, -2))


@pytest.mark.parametrize("ending", ["Escape", "right click", "V"])
def test_while_it_waits_for_its_height_a_command_keeps_it_and_escape_does_not(ending):
    d = Driver()
    d.keys("B")
    d.drag((0, 0, 0), (2, 0, 1))
    d.controller.move(Pointer(d.at((2, 1, 1))))
    d.drag((2, 1, 1), (2, 1, 1), Button.RIGHT) if ending == "right click" else d.keys(ending)
    assert [d.scene[name] for name in d.scene] == [BoundingBox((0, 0, 0), (2, 1, 1))] * (ending == "V")
    assert not d.controller.busy and d.controller.menu is None


@pytest.mark.parametrize(
    ("typed", "low", "high"), [("2.7", 0, 2.7), ("-1/4", -0.25, 0), ("1,5", 0, 1.5), ("2+", 0, 0.25)]
)
def test_a_typed_height_counts_instead_of_the_cursor(typed, low, high):
    d = Driver()
    d.keys("B")
    d.drag((0, 0, 0), (2, 0, 1))
    d.controller.rising.type_height(typed)
    d.click((2, 1, 1))
    assert new_shape(d) == BoundingBox((0, low, 0), (2, high, 1))
    assert bool(d.editor.notice) == (typed == "2+")


def test_a_door_is_its_line_and_then_its_height():
    d = Driver(floor=FLOOR)
    d.keys("Shift+R")
    d.drag((0, 0.5, 0), (3**0.5, 0.5, -1), shift=True)
    d.click((3**0.5, 3, -1))
    door = new_shape(d)
    assert type(door) is OrientedBox and (door.rotation, door.size[:2]) == ((0, 30, 0), (2, 2.5))
    assert door.bounds.min[1] == 0.5


@pytest.mark.parametrize("dragged", [False, True])
@pytest.mark.parametrize("on", SUPPORTS)
@pytest.mark.parametrize("tool", SOLID_TOOLS)
def test_each_solid_rests_on_what_it_is_placed_on(tool, on, dragged):
    support, start, end = SUPPORTS[on]
    d = Driver(support=support)
    d.keys(tool)
    d.drag(start, end if dragged else start)
    d.keys("V")
    assert rests(new_shape(d), support)


@pytest.mark.parametrize("on", ["floor", "wall", "slope"])
def test_a_clicked_out_hull_is_pulled_out_of_its_surface(on):
    support, start, end = SUPPORTS[on]
    d = Driver(support=support)
    d.keys("D")
    for corner in (start, end, {"floor": (0, 0.5, 2), "wall": (0, 2, 0.7), "slope": (0, 0, 2)}[on], start):
        d.click(corner)
    assert rests(hull := new_shape(d), support) and len(hull.points) == 6


@pytest.mark.parametrize("miss", [-4, 4])
@pytest.mark.parametrize(
    "support", [Rectangle(0, 400.3, 800, 50), Polygon([(0, 500), (800, 300), (800, 500)]), Circle((400, 700), 300)]
)
@pytest.mark.parametrize("tool", SOLID_TOOLS)
def test_in_2d_a_click_by_an_edge_rests_on_it(tool, support, miss):
    d = Driver(room=Rectangle(-9, -9, 999, 999), support=support)
    d.keys(tool)
    d.click((400, 400 + miss))
    assert rests(new_shape(d), support)


def test_a_seam_between_tiles_is_no_edge():
    d = Driver(a=Rectangle(0, 0, 400, 600), b=Rectangle(400, 0, 400, 600))
    d.keys("S")
    d.click((402, 300))
    assert new_shape(d).center == (402, 300)


def test_a_dropped_model_stands_on_the_surface():
    d = Driver(floor=FLOOR)
    d.files.drop([Path(__file__).parents[2] / "data/scene-v1/wedge.obj"], d.at((1, 0.5, 1)))
    assert d.scene["wedge"].bounds.min[1] == 0.5


def test_a_right_click_selects_what_is_there_and_can_add_on_it():
    d = Driver(floor=FLOOR, far=BoundingSphere((0, 4, 0), 0.5))
    d.drag((2, 0.5, 2), (2, 0.5, 2), Button.RIGHT)
    assert d.selected == ["floor"]
    d.select("far", "floor")
    d.drag((2, 0.5, 2), (2, 0.5, 2), Button.RIGHT)
    assert d.selected == ["far", "floor"]
    d.controller.place_at("capsule", d.controller.menu.view, d.controller.menu.pointer)
    assert rests(new_shape(d), FLOOR) and new_shape(d).start[::2] == (2, 2)
