"""Pairs from trees of bounding boxes, for what no one grid suits: long thin bars, or clusters far apart."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np

from .._geometry.answers import Floats, Ints
from .._geometry.forms import Box
from .grid import elongation_classes
from .ranges import CHUNK

_SAMPLE = 16  # shapes of a node from which its split is chosen


def _split_order(lo: Floats, hi: Floats, depth: int) -> Ints:
    """Halves each node on the axis along which its shapes lie farthest apart for their size."""
    count, middles, sizes = lo.shape[1], lo + hi, hi - lo
    order: Ints = np.arange(1 << depth)
    rows = order * count >> depth  # some twice, to fill the tree
    for level in range(depth - 1):
        order = order.reshape(1 << level, -1)
        sample = rows[order[:, :: max(1, order.shape[1] // _SAMPLE)]]
        spread, size = np.ptp(middles[:, sample], axis=2), sizes[:, sample].mean(axis=2)
        axis = np.argmax(spread / (size + spread.max(axis=0) / order.shape[1] + 1e-200), axis=0)
        places = middles.take(axis[:, None] * count + rows[order])
        order = np.take_along_axis(order, np.argpartition(places, order.shape[1] // 2, axis=1), axis=1)
    repeated = np.r_[False, rows[1:] == rows[:-1]]
    return np.where(repeated, -1, rows)[order.ravel()]


class _Tree:
    """A full binary tree with a shape in each leaf. Node k has the children 2k and 2k + 1 in the next level."""

    def __init__(self, lo: Floats, hi: Floats, rows: Ints) -> None:
        lo, hi = lo.take(rows, axis=1), hi.take(rows, axis=1)
        order = _split_order(lo, hi, (len(rows) - 1).bit_length())
        self.rows = rows[order]
        lo, hi = np.where(order < 0, np.inf, lo[:, order]), np.where(order < 0, -np.inf, hi[:, order])
        self.levels = [(lo, hi)]
        while lo.shape[1] > 1:
            lo, hi = np.minimum(lo[:, ::2], lo[:, 1::2]), np.maximum(hi[:, ::2], hi[:, 1::2])
            self.levels.append((lo, hi))


def _pairs(a: _Tree, b: _Tree, before: Any) -> Iterator[tuple[Ints, Ints]]:
    """Depth first, a chunk at a time, so that a pile takes no more memory than a sparse scene."""
    root = np.zeros(1, np.int64)
    stack = [(len(a.levels) - 1, root, len(b.levels) - 1, root)]
    while stack:
        height, i, other_height, j = stack.pop()
        for lo, hi, other_lo, other_hi in zip(*a.levels[height], *b.levels[other_height], strict=True):
            kept = np.flatnonzero(before(lo.take(i), other_hi.take(j)) & before(other_lo.take(j), hi.take(i)))
            i, j = i.take(kept), j.take(kept)
        if a is b and height == other_height:
            kept = np.flatnonzero(i <= j if height else i < j)
            i, j = i.take(kept), j.take(kept)
        if not (height or other_height):
            yield a.rows[i], b.rows[j]
            continue
        if height >= other_height:
            height, i, j = height - 1, np.concatenate([2 * i, 2 * i + 1]), np.tile(j, 2)
        else:
            other_height, i, j = other_height - 1, np.tile(i, 2), np.concatenate([2 * j, 2 * j + 1])
        stack += [(height, i[k : k + CHUNK], other_height, j[k : k + CHUNK]) for k in range(0, len(i), CHUNK)]


def tree_pairs(sets: Sequence[Box], closed: bool) -> Iterator[tuple[Ints, Ints]]:
    """As `Sweep.pairs`. Unless `closed`, bounds that only touch are left out."""
    forests = []
    for bounds in sets:
        lo, hi = np.array(bounds.lo), np.array(bounds.hi)
        forests.append([_Tree(lo, hi, rows) for rows in elongation_classes(lo, hi)])
    for a, b in combinations_with_replacement(forests[0], 2) if len(sets) == 1 else product(*forests):
        yield from _pairs(a, b, np.less_equal if closed else np.less)
