"""Shapes' bounds in small blocks of neighbours, to find quickly what lies within some planes, such as a frustum's."""

from typing import Any

import numpy as np

from .._geometry.answers import Floats, Ints
from .._geometry.convex import Convex
from .._geometry.forms import Box
from .._geometry.formulas.convex.kernels import CLOSE, ROUNDING, TINY

_BLOCK = 32  # shapes


def _in_order_of_place(centers: Floats) -> Ints:
    """Sorts into slabs along x, each slab into strips along y, and each strip along z. The last row fills it up."""
    dimension, count = centers.shape
    parts = max(int((count / _BLOCK) ** (1 / dimension)), 1)
    strips = parts ** (dimension - 1)
    order: Ints = np.minimum(np.arange(-(-count // (strips * _BLOCK)) * strips * _BLOCK), count - 1)
    for axis in range(dimension):
        order = order.reshape(parts**axis, -1)
        order = np.take_along_axis(order, np.argsort(centers[axis][order], axis=1), axis=1)
    return order.reshape(-1, _BLOCK)


def _records(lo: Floats, hi: Floats) -> Floats:
    """Centre, half size and 1. The half size is raised by far more than the rounding of any test of them."""
    center, half = (lo + hi) / 2, (hi - lo) / 2
    slack = half.max(axis=0) * CLOSE + np.abs(center).max(axis=0) * (64 * ROUNDING) + TINY
    return np.concatenate([center, half + slack, np.ones_like(lo[:1])])


class Blocks:
    def __init__(self, bounds: Box) -> None:
        lo, hi = np.array(bounds.lo), np.array(bounds.hi)
        self._count, self._rows = lo.shape[1], _in_order_of_place(lo + hi)
        lo, hi = lo[:, self._rows], hi[:, self._rows]
        self._shapes, self._blocks = _records(lo, hi), _records(lo.min(axis=2), hi.max(axis=2))

    def within(self, form: Convex) -> tuple[Any, Ints]:
        """Flags for the rows whose bounds are wholly inside the form's planes, and the rows that may cross them."""
        normals, points = np.array(form.planes).swapaxes(0, 1)
        slack = np.ptp(form.points, axis=0).max() * CLOSE + np.abs(points).max() * (64 * ROUNDING) + TINY
        offsets = -(normals * points).sum(axis=1, keepdims=True)
        lowest = np.hstack([normals, -np.abs(normals), offsets - slack])
        highest = np.hstack([normals, np.abs(normals), offsets + slack])

        def inside_and_crossing(records: Floats) -> tuple[Any, Any]:
            inside = (highest @ records).max(axis=0) < 0
            return inside, ~inside & ((lowest @ records).max(axis=0) <= 0)

        flags = np.zeros(self._count, bool)
        inside, crossing = inside_and_crossing(self._blocks)
        flags[self._rows[inside]] = True
        rows = self._rows[crossing].ravel()
        inside, crossing = inside_and_crossing(self._shapes[:, crossing].reshape(len(self._shapes), -1))
        flags[rows[inside]] = True
        return flags, rows[crossing]
