"""The broad phase: a sweep along x inside the columns of a grid over the other axes.

Coordinates only ever pass through maps that keep their order, so no pair of bounds that meet is lost,
however coarse a map is. A poor map costs time alone.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._geometry.answers import Floats, Ints

LOOPS = f"{__package__}.compiled"
_CHUNK = 2**14  # candidates at a time, which keeps the temporaries in the processor's cache
_SAMPLE = 2048  # shapes from which the grid is measured
_CELL_SIZE = 3  # in root-mean-square shape sizes: a shape then enters fewer than two columns on average
_CROWDED = 48  # candidates a shape past which another grid is tried
_MAX_ENTRIES = 8  # columns a shape, on average, past which the sample has misled and cells are enlarged


class Bounds(NamedTuple):
    lo: Any  # one (N,) column an axis
    hi: Any

    @property
    def rows(self) -> int:
        return len(self.lo[0])


class _Scale(NamedTuple):
    """Cuts an axis into `steps` equal cells. What lies outside goes to the first or the last."""

    start: float
    length: float
    steps: int

    def cells(self, values: Floats) -> Ints:
        scaled = values.clip(self.start, self.start + self.length)
        scaled -= self.start
        scaled *= (self.steps - 0.5) / self.length
        return scaled.astype(np.int64)


class _Entries(NamedTuple):
    """One entry for each column that a shape touches, sorted by column and then by low x."""

    start: Ints  # column and quantised low x
    end: Ints  # column and quantised high x
    shape: Ints
    later: Any  # a bit for each grid axis on which this is not the shape's first column
    across: Any = None  # for the compiled sweep: the bounds on y and z, in this order


class _Spans(NamedTuple):
    """Entry k of `owners` is to be tested against `others` from `first[k]`, up to its own end."""

    owners: _Entries
    others: _Entries
    first: Ints
    scales: list[_Scale]

    def sizes(self, stride: int = 1) -> Ints:
        return np.searchsorted(self.others.start, self.owners.end[::stride], "right") - self.first[::stride]


def _grid(sets: list[Bounds], coarseness: float) -> list[_Scale]:
    total, dimension = sum(bounds.rows for bounds in sets), len(sets[0].lo)
    stride = max(1, total // _SAMPLE) | 1
    scales = []
    for axis in range(dimension):
        lo = np.concatenate([bounds.lo[axis][::stride] for bounds in sets])
        hi = np.concatenate([bounds.hi[axis][::stride] for bounds in sets])
        # Not the extremes: one shape that has fallen to 1e7 would squeeze all the others into one cell.
        ordered, skipped = np.sort(lo), len(lo) // 200
        start, end = float(ordered[skipped]), float(ordered[-1 - skipped])
        length = max(end - start, 1e-200)
        shares = (hi.clip(start, end) - lo.clip(start, end)) / length
        cell = _CELL_SIZE * coarseness * float(np.sqrt(np.mean(shares * shares)))
        most = total ** (1 / (dimension - 1)) / max(coarseness, 1)
        scales.append(_Scale(start, length, int(min(most, 1 / max(cell, 1e-30))) + 1))
    columns = int(np.prod([scale.steps for scale in scales[1:]]))
    spare_bits = 63 - columns.bit_length() - _payload_bits(sets)
    scales[0] = scales[0]._replace(steps=2 ** min(spare_bits, 40))
    return scales


def _payload_bits(sets: list[Bounds]) -> int:
    return max(bounds.rows for bounds in sets).bit_length() + 2


def _enter(bounds: Bounds, scales: list[_Scale], payload_bits: int) -> _Entries | None:
    """None if the shapes span too many columns."""
    shape = np.arange(bounds.rows, dtype=np.int64)
    along = scales[0]
    low_x = along.cells(bounds.lo[0])
    x_length = along.cells(bounds.hi[0]) - low_x
    # Column, low x, shape and flags go into one integer: one plain sort is far faster than an argsort.
    keys = low_x << payload_bits | shape << 2
    column_stride = along.steps << payload_bits
    for axis, scale in enumerate(scales[1:], 1):
        first = scale.cells(bounds.lo[axis])
        extra = (scale.cells(bounds.hi[axis]) - first)[shape]
        keys += first[shape] * column_stride
        wide = np.flatnonzero(extra)
        if int(extra.sum()) + len(keys) > _MAX_ENTRIES * bounds.rows + _CHUNK:
            return None
        owner, step = expand(wide, np.ones_like(wide), extra[wide])
        keys = np.concatenate([keys, keys[owner] + step * column_stride | 1 << axis - 1])
        shape = np.concatenate([shape, shape[owner]])
        column_stride *= scale.steps
    keys.sort()
    start, shape = keys >> payload_bits, (keys & (1 << payload_bits) - 1) >> 2
    return _Entries(start, start + x_length[shape], shape, (keys & 3).astype(np.uint8))


def expand(owners: Ints, first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """Each owner `count` times, beside first, first + 1, and so on."""
    ends = np.cumsum(count)
    total = int(ends[-1]) if len(ends) else 0
    return np.repeat(owners, count), np.arange(total) + np.repeat(first - (ends - count), count)


def _enter_compiled(bounds: Bounds, scales: list[_Scale], payload_bits: int, loops: Any) -> _Entries | None:
    table = np.zeros((3, 3))
    table[: len(scales)] = [(scale.start, scale.length, (scale.steps - 0.5) / scale.length) for scale in scales]
    stride = scales[0].steps << payload_bits
    lo, hi = (read_only(side) for side in bounds)
    most = _MAX_ENTRIES * bounds.rows + _CHUNK
    keys, rows = loops.sweep_keys(lo, hi, table, (stride, stride * scales[1].steps), payload_bits, most)
    keys.sort()
    return _Entries(*loops.sweep_entries(keys, rows, table, payload_bits)) if len(keys) else None


def read_only(columns: Any) -> Floats:
    """Contiguous and read-only: numba would compile a loop again for each other kind of array."""
    view: Floats = np.ascontiguousarray(columns).view()
    view.flags.writeable = False
    return view


def _spans(sets: list[Bounds], loops: Any, coarseness: float = 1) -> list[_Spans]:
    enter = partial(_enter_compiled, loops=loops) if loops else _enter
    while True:
        scales = _grid(sets, coarseness)
        entries = [made for bounds in sets if (made := enter(bounds, scales, _payload_bits(sets)))]
        if len(entries) == len(sets):
            break
        coarseness *= 2
    if len(entries) == 1:
        return [_Spans(entries[0], entries[0], np.arange(1, len(entries[0].start) + 1), scales)]
    a, b = entries
    # A pair is found from the entry that starts first, and from `a` where both start together.
    from_a, from_b = np.searchsorted(b.start, a.start), np.searchsorted(a.start, b.start, "right")
    return [_Spans(a, b, from_a, scales), _Spans(b, a, from_b, scales)]


def _ranked(sets: list[Bounds]) -> list[Bounds]:
    """The same order on every axis with the empty stretches closed up, for clusters far apart."""
    ranked = [Bounds([], []) for _ in sets]
    for axis in range(len(sets[0].lo)):
        starts = np.unique(np.concatenate([bounds.lo[axis] for bounds in sets]))
        for bounds, result in zip(sets, ranked, strict=True):
            result.lo.append(np.searchsorted(starts, bounds.lo[axis], "right").astype(np.float64))
            result.hi.append(np.searchsorted(starts, bounds.hi[axis], "right").astype(np.float64))
    return ranked


def _work(spans: list[_Spans]) -> int:
    """About how many pairs the sweep will look at."""
    stride = max(1, len(spans[0].first) // _SAMPLE) | 1
    return sum(int(span.sizes(stride).sum()) * stride for span in spans)


def _best_spans(sets: list[Bounds], loops: Any) -> list[_Spans]:
    spans = _spans(sets, loops)
    bearable = _CROWDED * sum(bounds.rows for bounds in sets) + _CHUNK
    if _work(spans) > bearable:  # long thin shapes, whose size makes the cells too large
        spans = min(spans, _spans(sets, loops, 1 / 16), key=_work)
    if _work(spans) > bearable * 16:  # clusters far apart, each within one cell
        spans = min(spans, [span._replace(scales=[]) for span in _spans(_ranked(sets), loops)], key=_work)
    return spans


def survey(bounds: Bounds) -> tuple[list[Floats], int]:
    """The walls between the columns on each axis after x, and how many pairs the sweep looks at.

    There are no walls to show where the grid is over ranks, not coordinates.
    """
    [span] = _best_spans([bounds], None)
    walls = [scale.start + np.arange(1, scale.steps) * scale.length / (scale.steps - 0.5) for scale in span.scales[1:]]
    return walls, int(span.sizes().sum())


def _candidates(span: _Spans) -> Iterator[tuple[Ints, Ints]]:
    sizes = span.sizes()
    ends, begin = np.cumsum(sizes), 0
    while begin < len(ends):
        done = int(ends[begin - 1]) if begin else 0
        stop = max(begin + 1, int(np.searchsorted(ends, done + _CHUNK, "right")))
        mine, theirs = expand(np.arange(begin, stop), span.first[begin:stop], sizes[begin:stop])
        begin = stop
        # Two shapes may share several columns. Only in the first of those do their flags have no common bit.
        once = np.flatnonzero(span.owners.later.take(mine) & span.others.later.take(theirs) == 0)
        yield span.owners.shape.take(mine.take(once)), span.others.shape.take(theirs.take(once))


def _compiled_candidates(span: _Spans, loops: Any) -> Iterator[tuple[Ints, Ints]]:
    """These already meet on y and z."""
    out, begin = np.empty((2, _CHUNK + len(span.others.start) + 1), np.int64), 0
    while begin < len(span.first):
        used, begin = loops.sweep_pairs(tuple(span.owners), tuple(span.others), span.first, begin, out, _CHUNK)
        yield out[0, :used], out[1, :used]


def _chunks(span: _Spans, owners: Bounds, others: Bounds, loops: Any, unchecked: int) -> Iterator[tuple[Ints, Ints]]:
    for i, j in _compiled_candidates(span, loops) if loops else _candidates(span):
        for axis in reversed(range(unchecked)):
            mine_first = owners.lo[axis].take(i) <= others.hi[axis].take(j)
            keep = np.flatnonzero(mine_first & (others.lo[axis].take(j) <= owners.hi[axis].take(i)))
            i, j = i.take(keep), j.take(keep)
        yield i, j


def meeting_bounds(a: Bounds, b: Bounds | None = None, loops: Any = None) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of bounds that overlap or touch, once, in chunks of (rows of a, rows of b).

    With one set, i < j. The chunks come in no particular order. `loops` is the compiled module, if it is to be used.
    """
    sets = [a] if b is None else [a, b]
    if any(bounds.rows == 0 for bounds in sets):
        return
    spans = _best_spans(sets, loops)
    unchecked = 1 if loops else len(a.lo)  # x was only compared after rounding
    if b is None:
        for i, j in _chunks(spans[0], a, a, loops, unchecked):
            yield np.minimum(i, j), np.maximum(i, j)
    else:
        yield from _chunks(spans[0], a, b, loops, unchecked)
        for j, i in _chunks(spans[1], b, a, loops, unchecked):
            yield i, j
