import numpy as np
import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, Polygon, Rectangle
from sandbox._editor.overlay.caption import without_instructions
from sandbox._editor.overlay.compose import compose
from sandbox._editor.overlay.sketch import Dot
from tests.support.driver import Driver


def first_place(d, dimension, name):
    sketch = compose(d.workspace, d.editor.cameras.views[dimension])
    return next(label.places[0][0] for label in sketch.labels if label.text == name)


@pytest.mark.parametrize("half", [4, 500])  # the larger reaches behind the camera
def test_a_floors_name_is_on_the_floor_and_not_on_what_stands_there(half):
    floor, crate = BoundingBox((-half, -0.25, -half), (half, 0, half)), BoundingBox((-0.3, 0, -0.3), (0.3, 0.6, 0.3))
    d = Driver(floor=floor, crate=crate)
    ray = d.editor.cameras.orbit.ray(first_place(d, 3, "floor"))
    assert ray.cast(floor) and not ray.cast(crate)


@pytest.mark.parametrize(
    "shape",
    [Rectangle(-5000, 400, 10000, 60), Polygon([(0, 0), (600, 0), (600, 150), (150, 150), (150, 500), (0, 500)])],
)
def test_a_large_flat_shapes_name_is_inside_it_and_in_view(shape):
    d = Driver(large=shape)
    view, place = d.editor.cameras.flat, first_place(d, 2, "large")
    assert view.area.holds(place) and shape.contains(view.to_world(place))


@pytest.mark.parametrize("point", [Circle((100, 100), 0), BoundingSphere((0, 1, 0), 0)])
def test_a_point_has_a_mark_of_its_own(point):
    d = Driver(point=point)
    view = d.editor.cameras.views[len(point.center)]
    marks = [mark for mark in compose(d.workspace, view).marks if isinstance(mark, Dot)]
    assert any(mark.radius > 4 and np.allclose(mark.at, view.project(np.array(point.center))) for mark in marks)


def test_a_caption_keeps_what_is_shown_and_drops_what_to_press():
    kept = "The ball turns at 0.5 of the step. Space is short. A pressed switch opens it."
    assert (
        without_instructions(f"Press Space; Z slows it down. {kept} J goes to the frame. Then turn Sweep on.") == kept
    )
