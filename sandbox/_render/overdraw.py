"""Leaves out what lies deep in a pile. Blending 40,000 shapes over the same pixels would stall any card."""

import numpy as np

from .._geometry.answers import Bools, Floats, Ints
from .camera_uniforms import CameraUniforms

_FEW = 64  # shapes, which are always drawn
_OVERDRAW = 32  # times the picture's area, up to which everything is
_DEPTH = 6  # shapes of one size that are kept in one place


def worth_drawing_2d(lo: Floats, hi: Floats, size: tuple[int, int] | Ints) -> Bools:
    """Takes (N, 2) bounds in pixels, in the order that they are painted. Returns which are worth painting."""
    lo, hi = lo.clip(0, size), hi.clip(0, size)
    areas = (hi[:, 0] - lo[:, 0]) * (hi[:, 1] - lo[:, 1])
    if len(areas) <= _FEW or areas.sum() <= _OVERDRAW * size[0] * size[1]:
        return np.ones(len(areas), np.bool_)
    octaves = np.log2(np.maximum(hi - lo, 4)).round()
    cells = np.hstack([octaves, (lo + hi) / 2 // 2**octaves]).astype(np.int64) @ (1, 2**5, 2**10, 2**30)
    order = np.argsort(cells, kind="stable")
    buried = np.zeros(len(cells), np.bool_)
    buried[order[:-_DEPTH]] = cells[order[:-_DEPTH]] == cells[order[_DEPTH:]]
    return ~buried | (areas == 0)  # type: ignore[no-any-return]


def worth_drawing_3d(camera: CameraUniforms, lo: Floats, hi: Floats, size: tuple[int, int]) -> Bools:
    """The same for (N, 3) bounds in the world, far to near, by a rough measure of their size on screen."""
    middles, extents = (lo + hi) / 2, hi - lo
    reach = np.maximum(np.maximum(extents[:, 0], extents[:, 1]), extents[:, 2]) / 2
    in_front = camera.depth(middles) > -reach
    halves = (reach / camera.pixel_size(middles) * in_front)[:, None]
    if len(lo) <= _FEW or 4 * float((halves * halves).sum()) <= _OVERDRAW * size[0] * size[1]:
        return np.ones(len(lo), np.bool_)
    to_clip = np.asarray(camera.uniforms["to_clip"])
    clip = (middles - camera.eye) @ to_clip[:3] + to_clip[3]
    ahead = clip[:, 3:] > 0  # what is around the camera counts as in the middle
    centres = (clip[:, :2] * ahead / np.where(ahead, clip[:, 3:], 1) + 1) / 2 * size
    return worth_drawing_2d(centres - halves, centres + halves, size)
