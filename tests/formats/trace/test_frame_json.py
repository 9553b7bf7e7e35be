import math

import pytest

from sandbox import BoundingSphere, Rectangle
from sandbox._formats.trace.reader import Trace
from tests.support.traces import WALL, ball, rect, write_trace


def test_the_camera_puts_a_frames_shapes_in_the_world(tmp_path):
    line = {"shapes": [rect("p", 10, 20, 8, 8), ball("s", (0, 0, 0), 1)], "camera": [300, -5]}
    trace = Trace(write_trace(tmp_path, [WALL], [line]))
    frame = trace.frame(0)
    assert (frame.camera, trace.warnings) == ((300, -5), [])
    assert frame.items["p"].shape == Rectangle(310, 15, 8, 8)
    assert frame.items["s"].shape == BoundingSphere((0, 0, 0), 1)
    assert frame.find("wall").shape == Rectangle(420, 100, 4, 200)


def test_values_are_numbers_and_flags(tmp_path):
    line = {"shapes": [], "values": {"vx": 2.5, "on_ground": True, "vy": None}}
    values = Trace(write_trace(tmp_path, [], [line])).frame(0).values
    assert values["vx"] == 2.5 and values["on_ground"] is True and math.isnan(values["vy"])


@pytest.mark.parametrize(
    ("field", "value"),
    [("camera", "main"), ("camera", {"x": 1}), ("camera", [1, math.nan]), ("values", [1]), ("values", 3)],
)
def test_a_value_that_does_not_fit_stays_an_unknown_field(tmp_path, field, value):
    trace = Trace(write_trace(tmp_path, [], [{"shapes": [rect("p", 10, 20, 8, 8)], field: value}]))
    frame = trace.frame(0)
    assert (frame.camera, frame.values, frame.items["p"].shape) == (None, {}, Rectangle(10, 20, 8, 8))
    assert f'unknown field "{field}" is not used' in trace.warnings[0]
