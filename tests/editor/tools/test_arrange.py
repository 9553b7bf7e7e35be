import numpy as np
import pytest

from sandbox import BoundingBox, BoundingSphere, Capsule, Circle, ConvexHull, Plane, Polygon, Ray, Rectangle, Sprite
from sandbox._editor import commands
from tests.support.driver import Driver
from tests.support.shapes import texture_of

FLOOR = BoundingBox((-9, -1, -9), (9, 0.3, 9))


def cube(x, y, z, side=1):
    return BoundingBox((x, y, z), (x + side, y + side, z + side))


def after(command, selected=None, **shapes):
    d = Driver(**shapes)
    d.select(*(selected or shapes))
    commands.run(d.workspace, command)
    return d


@pytest.mark.parametrize(
    ("side", "corner", "center"),
    [
        ("left", (10, 20), (15, 100)),
        ("right", (65, 20), (100, 100)),
        ("top", (10, 20), (100, 25)),
        ("bottom", (10, 85), (100, 100)),
        ("centres on x", (37.5, 20), (57.5, 100)),
    ],
)
def test_align_in_2d(side, corner, center):
    d = after(f"align {side}", a=Rectangle(10, 20, 40, 20), b=Circle((100, 100), 5))
    assert (d.scene["a"], d.scene["b"]) == (Rectangle(*corner, 40, 20), Circle(center, 5))


def test_align_in_3d_is_exact_with_decimals_and_one_undo_step():
    shapes = {"a": cube(0, 0.1, 0), "b": cube(3, 7.7, 0), "c": Capsule((6, 3, 0), (6, 4, 0), 0.5)}
    d = after("align bottom", "ab", **shapes)
    assert d.scene["b"].min == (3, 0.1, 0)
    d.keys("Ctrl+Z")
    assert d.scene["b"] == shapes["b"]
    assert after("align top", "ac", **shapes).scene["a"].max[1] == 4.5


def test_2d_shapes_have_no_front():
    assert after("align front", a=Circle((0, 0), 1), b=Circle((5, 0), 1)).editor.notice.text == "2D shapes have no z."


def test_distribute_makes_the_gaps_equal():
    spans = {"c": (30, 30), "a": (0, 10), "d": (100, 20), "b": (12, 20)}
    d = after("distribute x", **{name: Rectangle(x, 0, width, 5) for name, (x, width) in spans.items()})
    assert [d.scene[name].x for name in "abcd"] == pytest.approx([0, 10 + 40 / 3, 30 + 80 / 3, 100])


def test_a_pile_drops_past_a_wall_and_under_a_roof():
    room = {"floor": FLOOR, "wall": BoundingBox((1, 0.3, -9), (2, 20, 9)), "roof": cube(-5, 12, -5, 10)}
    d = after("drop", "ba", a=cube(0, 3, 0), b=cube(0, 8, 0), **room)
    assert d.scene["a"].min == (0, 0.3, 0) and d.scene["b"].min[1] == d.scene["a"].max[1] == pytest.approx(1.3)
    d.keys("Shift+D")
    assert "already" in d.editor.notice.text and len(d.editor.document.history.done) == 1


@pytest.mark.parametrize(
    ("others", "height"),
    [
        ({}, 1),
        ({"sunk into": BoundingBox((-9, 0, -9), (9, 5.5, 9))}, 6.5),
        ({"plane": Plane((0, 1, 0), 2)}, -1),
        ({"room": cube(-50, -50, -50, 100), "floor": FLOOR}, 1.3),
        ({"slope": ConvexHull([(x, y, z) for x, y in ((-2, 0), (2, 0), (2, 4)) for z in (-2, 2)])}, 2 + 2**0.5),
    ],
)
def test_where_a_ball_lands(others, height):
    d = after("drop", ["ball"], ball=BoundingSphere((0, 5, 0), 1), **others)
    assert d.scene["ball"].center == pytest.approx((0, height, 0), abs=1e-12)
    assert not any(d.scene["ball"].penetration(other) for name, other in others.items() if name != "room")


@pytest.mark.parametrize("floor", ["rect", "sprite", "concave"])
@pytest.mark.parametrize("mover", ["rect", "sprite"])
def test_down_is_plus_y_in_2d(mover, floor):
    def block(kind, x, y, width, height):
        if kind == "concave":
            return Polygon([(-50, 0), (x, 0), (x, y), (width, y), (width, y + height), (-50, y + height)])
        solid = texture_of(np.ones((height, width), bool))
        return Rectangle(x, y, width, height) if kind == "rect" else Sprite(solid, (x, y))

    d = after("drop", "a", a=block(mover, 20, 10, 8, 8), floor=block(floor, 0, 100, 64, 16))
    assert d.scene["a"].bounds == Rectangle(20, 92, 8, 8)


def test_what_cannot_drop_says_why():
    assert after("drop", a=Circle((0, 0), 1)).editor.notice.text == 'There is nothing under "a"'
    assert "solid shapes" in after("drop", a=Ray((0, 0), (1, 0))).editor.notice.text


def test_three_shapes_are_separated_and_the_last_stays():
    d = after("separate", a=Rectangle(-8, 0, 10, 10), b=Rectangle(7, 0, 10, 10), c=Rectangle(0, 0, 10, 10))
    assert [d.scene[name].x for name in "abc"] == [-10, 10, 0]
