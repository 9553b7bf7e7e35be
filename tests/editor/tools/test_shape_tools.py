import math

import numpy as np
import pytest

from sandbox import BoundingBox, Capsule, Circle, ConvexHull, OrientedBox, OrientedRectangle, Plane, Polygon, Rectangle
from sandbox._editor.tools.events import Button
from sandbox._editor.tools.properties import properties_of
from sandbox._editor.tools.selection_handles import handles_of
from sandbox._formats.bundled import locate
from tests.support.driver import Driver

SQUARE = [(100, 100), (300, 100), (300, 300), (100, 300)]


def test_a_level_is_built_with_the_mouse():
    d = Driver()
    for tool, start, end in (("B", (0, 500), (800, 540)), ("W", (400, 500), (700, 350)), ("B", (190, 200), (210, 400))):
        d.keys(tool)
        d.drag(start, end)
    d.keys("V")
    knob = d.handle("rotate", 2)
    turn = math.radians(33)
    d.drag(knob, (200 + 150 * math.sin(turn), 300 - 150 * math.cos(turn)), shift=True)
    floor, ramp, door = (d.scene[name] for name in d.scene)
    assert floor == Rectangle(0, 500, 800, 40) and set(ramp.points) == {(400, 500), (700, 350), (700, 500)}
    assert door == OrientedRectangle((200, 300), (20, 200), 30)
    d.keys("Ctrl+Z")
    assert d.scene[d.selected[0]] == Rectangle(190, 200, 20, 200)


def test_a_ring_turns_a_plain_box_into_a_rotated_one():
    d = Driver(door=BoundingBox((-1, -1, -0.25), (1, 1, 0.25)))
    d.select("door")
    ring = next(h for h in handles_of(d.editor, d.editor.cameras.orbit) if h.name == "rotate y").points
    middle = complex(*d.at((0, 0, 0)))
    end = middle + (complex(*ring[6]) - middle) * np.exp(-1j * math.radians(41))  # anticlockwise, seen from above
    d.drag(ring[6], (end.real, end.imag), shift=True)
    assert d.scene["door"] == OrientedBox((0, 0, 0), (2, 2, 0.5), (0, 45, 0))


def test_a_polygon_is_clicked_out_and_a_wrong_corner_taken_back():
    d = Driver()
    d.keys("D")
    for point in [*SQUARE[:2], (500, 500)]:
        d.click(point)
    d.keys("Backspace")
    for point in [*SQUARE[2:], SQUARE[0]]:
        d.click(point)
    assert [d.scene[name] for name in d.scene] == [Polygon(SQUARE)]


def test_corners_are_dragged_added_and_removed():
    d = Driver(p=Polygon(SQUARE))
    d.select("p")
    d.pull("corner 3", (40, 20))
    d.pull("edge 4", (60, 0))
    assert d.scene["p"] == Polygon([*SQUARE[:2], (340, 320), SQUARE[3], (160, 200)]) and not d.scene["p"].is_convex
    d.click(SQUARE[1])
    d.click(SQUARE[1])
    assert d.scene["p"] == Polygon([SQUARE[0], (340, 320), SQUARE[3], (160, 200)])


def test_delete_takes_a_clicked_corner_and_leaves_the_shape():
    d = Driver(p=Polygon(SQUARE))
    d.select("p")
    d.click(SQUARE[1])
    d.keys("Delete")
    assert d.scene["p"] == Polygon([SQUARE[0], *SQUARE[2:]])


def test_a_right_click_on_a_handle_keeps_the_selection():
    d = Driver(p=Polygon(SQUARE), over=Rectangle(250, 50, 100, 100))
    d.select("p")
    d.click(SQUARE[1], button=Button.RIGHT)
    assert d.selected == ["p"]


def test_a_resized_door_or_capsule_still_stands_on_its_floor():
    door, player = OrientedBox((0, 1, 0), (2, 2, 0.25), (0, 30, 0)), Capsule((0, 0.5, 0), (0, 1.5, 0), 0.5)
    assert properties_of(door)["Size"].changed((2, 4, 0.25)) == OrientedBox((0, 2, 0), (2, 4, 0.25), (0, 30, 0))
    assert properties_of(player)["Radius"].changed((0.75,)) == Capsule((0, 0.75, 0), (0, 1.75, 0), 0.75)


def test_a_wedge_rises_along_its_longer_side():
    d = Driver()
    d.keys("G", "W")
    d.drag((0, 0, 0), (4, 0, 2))
    d.click((4, 0, 2))
    wedge = d.scene[d.selected[0]]
    assert type(wedge) is ConvexHull and wedge.bounds == BoundingBox((0, 0, 0), (4, 2, 2))
    assert wedge.contains((3, 1.5, 1)) and not wedge.contains((1, 1, 1))


@pytest.mark.parametrize(
    "shape", [Circle((300, 100), 20), Rectangle(280, 80, 40, 40), Capsule((300, 80), (300, 120), 20)]
)
def test_snap_to_contact_lands_on_a_slope(shape):
    d = Driver(ramp=Polygon([(100, 500), (700, 200), (700, 500)]), mover=shape)
    drop = shape.sweep((0, 500), d.scene["ramp"]).time * 500
    d.keys("C")
    d.drag((300, 100), (300, 100 + round(drop) + 3))
    assert not d.scene["mover"].intersects(d.scene["ramp"]) and d.scene["mover"].distance(d.scene["ramp"]) < 1e-9


def test_aiming_a_camera_changes_its_counts():
    d = Driver(locate("culling"))
    d.select("camera")
    assert {"4 in view", "1 kept in vain by the six-plane test", "3 culled"} <= set(d.labels(3))
    d.drag(d.handle("aim", 3), (6, 1, 1))
    assert d.scene["camera"].intersects(d.scene["ball to the right"]) and "1 in view" in d.labels(3)


def test_xnas_printed_plane_is_pasted():
    d = Driver()
    d.editor.clipboard.write("{Normal:{X:0 Y:1 Z:0} D:-2.5}")
    d.keys("Ctrl+V")
    assert [d.scene[name] for name in d.selected] == [Plane((0, 1, 0), -2.5)]
