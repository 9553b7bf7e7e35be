import pytest

from sandbox import BoundingBox
from sandbox._editor.tools.axis_gizmo import Tip, tips
from tests.support.driver import Driver


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("axis", range(3))
def test_a_click_on_a_tip_looks_from_that_side_and_a_second_from_the_other(axis, sign):
    d = Driver(everywhere=BoundingBox((-50, -1, -50), (50, 0, 50)))
    view = d.editor.cameras.orbit
    d.keys("B")
    for side in (sign, -sign):
        d.click(tips(view)[Tip(axis, sign)])
        assert view.pose.eye.tolist() == [14 * side * (k == axis) for k in range(3)]
    assert list(d.scene) == ["everywhere"]


def test_dragging_it_orbits():
    d = Driver()
    d.drag((846, 554), (896, 554))
    assert d.editor.cameras.orbit.camera.yaw == pytest.approx(10)
