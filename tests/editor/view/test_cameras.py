import pytest

from sandbox._formats.bundled import locate
from tests.support.driver import Driver
from tests.support.traces import ball, rect, write_trace


def test_a_tracked_shape_stays_in_the_middle_through_an_absence(tmp_path):
    other = rect("other", 0, 0, 4, 4)
    frames = [[other, rect("p", 100, 50, 10, 20)], [other, rect("p", 900, 70, 10, 20)], [other]]
    d = Driver(write_trace(tmp_path, [], [*frames, [rect("p", -40, 0, 10, 20)], [rect("p", 0, 0, 10, 20)]]))
    view = d.editor.cameras.flat
    d.select("p")
    d.keys("Y")
    assert (view.camera.center, view.camera.height) == ((105, 60), 600)  # the user's own zoom stays
    assert [d.keys(".") or view.camera.center for _ in range(3)] == [(905, 80), (905, 80), (-35, 10)]
    d.keys("Y", ".")
    assert view.camera.center == (-35, 10)


def test_tracking_in_3d_and_in_play(tmp_path):
    d = Driver(write_trace(tmp_path, [], [[ball("b", (k, 2, -k), 1)] for k in range(3)]))
    d.select("b")
    d.keys("Y", ".", ".")
    assert d.editor.cameras.orbit.camera.target == (2, 2, -2)
    d = Driver(locate("pong"))
    d.select("ball")
    d.keys("Y", ".")
    assert d.editor.cameras.flat.camera.center == pytest.approx(d.scene["ball"].center) != (400, 120)
    d.keys("Shift+Space")
    assert d.editor.cameras.flat.camera.center == (400, 120)


def test_a_trace_with_a_camera_is_shown_in_the_world(tmp_path):
    frames = [{"camera": [1000 * k, 0], "shapes": [rect("p", 100, 50, 10, 20)]} for k in range(2)]
    d = Driver(write_trace(tmp_path, [], frames))
    d.select("p")
    d.keys("Y", ".")
    assert d.editor.cameras.flat.camera.center == (1105, 60)
