"""Correct motion that looks like a bug, each beside the bug that it looks like."""

import numpy as np
import pytest

from tests.support.traces import findings_of, rect, write_trace

FLOOR = [rect("floor", -200, 0, 400, 200)]


def falls_in(gain, creep, frames=40):
    """It falls for ten frames, ends 0.5 deep, and goes on at `creep` a frame."""
    steps = [0, *(gain * k for k in range(1, 11)), *[creep] * frames]
    return [[rect("p", 0, y - 29.5 - 55 * gain, 20, 30)] for y in np.cumsum(steps).tolist()]


@pytest.mark.parametrize("gain", [0.05, 0.3, 0.5])
def test_a_creep_by_one_frames_gain_is_a_sink(tmp_path, gain):
    assert [found[0] for found in findings_of(write_trace(tmp_path, FLOOR, falls_in(gain, gain)))] == ["sink"]


def test_a_creep_after_a_steady_approach_is_a_sink(tmp_path):
    heights = np.cumsum([-69.5, *[4] * 10, *[0.25] * 40]).tolist()
    path = write_trace(tmp_path, FLOOR, [[rect("p", 0, y, 20, 30)] for y in heights])
    assert findings_of(path) == [("sink", 10, "p", "floor")]
