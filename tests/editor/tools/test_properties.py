import pytest

from sandbox import BoundingBox, Capsule, Circle, ConvexHull, OrientedBox, OrientedRectangle, Polygon, Rectangle
from sandbox._editor.tools.arithmetic import typed_change
from sandbox._editor.tools.properties import properties_of, shared_properties

BOX = BoundingBox((0, 1, 0), (2, 2, 4))
TRIANGLE = Polygon([(10, 20), (30, 20), (30, 10)])


@pytest.mark.parametrize(
    ("body", "title", "shown", "typed", "result"),
    [
        (BOX, "Position", (1, 1, 2), (5, 0, 2), BoundingBox((4, 0, 0), (6, 1, 4))),
        (BOX, "Size", (2, 1, 4), (6, 3, 4), BoundingBox((-2, 1, 0), (4, 4, 4))),
        (BOX, "Min", (0, 1, 0), (1, 1, 0), BoundingBox((1, 1, 0), (2, 2, 4))),
        (BOX, "Min", (0, 1, 0), (10, 1, 0), BoundingBox((10, 1, 0), (12, 2, 4))),
        (BOX, "Min", (0, 1, 0), (2, 1, 0), BoundingBox((2, 1, 0), (4, 2, 4))),
        (BOX, "Max", (2, 2, 4), (2, -5, 4), BoundingBox((0, -6, 0), (2, -5, 4))),
        (BOX, "Rotation", (0, 0, 0), (0, 30, 0), OrientedBox((1, 1.5, 2), (2, 1, 4), (0, 30, 0))),
        (Rectangle(0, 0, 4, 2), "Rotation", (0,), (30,), OrientedRectangle((2, 1), (4, 2), 30)),
        (TRIANGLE, "Size", (20, 10), (40, 10), Polygon([(10, 20), (50, 20), (50, 10)])),
        (TRIANGLE, "Position", (10, 10), (0, 10), Polygon([(0, 20), (20, 20), (20, 10)])),
        (Capsule((0, 3, 0), (0, 4, 0), 1), "Position", (0, 2, 0), (0, 0, 0), Capsule((0, 1, 0), (0, 2, 0), 1)),
    ],
)
def test_a_row_shows_and_sets(body, title, shown, typed, result):
    row = properties_of(body)[title]
    assert (row.values, row.changed(typed)) == (shown, result)


def test_decimals_are_shown_as_typed_and_other_axes_keep_their_bits():
    rows = properties_of(BoundingBox((0.1, 7.7, 0.1), (0.4, 9, 0.7)))
    assert (rows["Size"].values, rows["Position"].values) == ((0.3, 1.3, 0.6), (0.25, 7.7, 0.4))
    moved = rows["Position"].changed((0.25, 0.1, 0.4))
    assert (moved.min, moved.max[::2]) == ((0.1, 0.1, 0.1), (0.4, 0.7))


@pytest.mark.parametrize(
    ("body", "size", "said"),
    [(BOX, (2, -1, 4), "negative"), (ConvexHull([(0, 0, 0), (1, 0, 0), (0, 0, 1)]), (1, 1, 1), "flat")],
)
def test_a_size_is_refused(body, size, said):
    with pytest.raises(ValueError, match=said):
        properties_of(body)["Size"].changed(size)


def test_several_shapes_share_the_rows_that_all_have():
    assert list(shared_properties([Rectangle(0, 0, 1, 1), TRIANGLE])) == ["Position", "Size"]
    assert list(shared_properties([Circle((0, 0), 1), Capsule((0, 0), (1, 1), 1)])) == ["Position", "Radius"]


@pytest.mark.parametrize(("typed", "result"), [("3", 3), ("-3", -3), ("-=3", 7), (" *= 1+1", 20), ("/=4", 2.5)])
def test_a_typed_change(typed, result):
    assert typed_change("x", typed)(10) == result


def test_a_decimal_comma_is_taken_unless_it_might_part_thousands():
    assert [typed_change("x", typed)(0) for typed in ("1,5", "-0,25+1", "3,1415")] == [1.5, 0.75, 3.1415]
    for typed in ("1,500", "1,2,3", "1.000,5"):
        with pytest.raises(ValueError, match="x "):
            typed_change("x", typed)
