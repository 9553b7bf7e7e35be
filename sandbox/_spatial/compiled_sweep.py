"""The sweep for numba, on several threads. Only `_backend` imports this, and only where numba is installed.

A shape is a record of six numbers: a box's two corners, or a ball's centre and three times its radius. The exact tests
repeat formulas/box_box.py and ball_ball.py operation for operation, and a test holds them to those.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from .._backend import compiled, inlined, read_only, threads_for
from .._geometry.answers import Ints
from .._geometry.forms import Ball
from .ranges import CHUNK
from .sweep import MAX_ENTRIES, Sweep

_TASK = 2**13  # entries, whose records stay in the cache while they are swept
_OUTPUT = 2**15  # pairs, after which a task hands them over and waits its turn again
_DIGIT = 11  # bits
_WAVE = 64  # tasks at a time


@inlined
def _cells(records: Any, shape: int, axis: int, balls: bool, scales: Any) -> tuple[int, int]:
    """The first and the last. `scales` has a row an axis: start, length, and cells a unit."""
    lo, hi = records[shape, axis], records[shape, 3 + axis]
    if balls:
        reach = hi + (abs(lo) + hi) * 2.0**-47 + 1e-150
        lo, hi = lo - reach, lo + reach
    start, length, density = scales[axis, 0], scales[axis, 1], scales[axis, 2]
    return int(min(max(lo - start, 0.0), length) * density), int(min(max(hi - start, 0.0), length) * density)


@compiled
def _enter(lo: Any, hi: Any, begin: int, end: int, records: Any, keys: Any, layout: Any) -> int:
    """Fills some records, and writes their keys. Returns how many keys, or -1 if they do not fit."""
    balls, scales, bits, stride_y, stride_z = layout
    used = 0
    for shape in range(begin, end):
        records[shape, 2], records[shape, 5] = 0.0, 1.0  # in 2D
        for axis in range(len(lo)):
            records[shape, axis], records[shape, 3 + axis] = lo[axis, shape], hi[0 if balls else axis, shape]
        first_y, last_y = _cells(records, shape, 1, balls, scales)
        first_z, last_z = _cells(records, shape, 2, balls, scales)
        more_y, more_z = last_y - first_y, last_z - first_z
        if used + (more_y + 1) * (more_z + 1) + 4 > len(keys):
            return -1
        key = (
            (_cells(records, shape, 0, balls, scales)[0] << bits | shape << 2) + first_y * stride_y + first_z * stride_z
        )
        if more_y | more_z <= 1:  # nearly all. They are entered with no branch, which no predictor could guess.
            keys[used], keys[used + 1] = key, key + stride_y + 1
            used += 1 + more_y
            keys[used], keys[used + 1] = key + stride_z + 2, key + stride_y + stride_z + 3
            used += more_z + (more_y & more_z)
            continue
        for z in range(more_z + 1):
            for y in range(more_y + 1):
                keys[used] = key + y * stride_y + z * stride_z + (y > 0) + 2 * (z > 0)
                used += 1
    return used


@compiled
def _gather(keys: Any, records: Any, bits: int) -> Any:
    gathered = np.empty((len(keys), 6))
    for entry in range(len(keys)):
        shape = (keys[entry] & (1 << bits) - 1) >> 2
        for k in range(6):
            gathered[entry, k] = records[shape, k]
    return gathered


@inlined
def _margin(a: Any, i: Any, b: Any, j: Any, balls: bool) -> float:
    if balls:
        x, y, z, reach = a[i, 0] - b[j, 0], a[i, 1] - b[j, 1], a[i, 2] - b[j, 2], a[i, 3] + b[j, 3]
        return float(reach * reach - (x * x + y * y + z * z))
    x, y = min(a[i, 3] - b[j, 0], b[j, 3] - a[i, 0]), min(a[i, 4] - b[j, 1], b[j, 4] - a[i, 1])
    return float(min(x, y, min(a[i, 5] - b[j, 2], b[j, 5] - a[i, 2])))


@compiled
def _sweep(owners: Any, others: Any, begin: int, end: int, side: int, least: float, layout: Any) -> tuple[Any, int]:
    """Pairs as `i << 32 | j`, and the owner to go on from. `side` is -1 within one set, else the owners' set."""
    (keys, records), (other_keys, other_records), (balls, scales, bits, _, _) = owners, others, layout
    keys, payload = keys[begin:end], (1 << bits) - 1
    own, ends = _gather(keys, records, bits), np.empty_like(keys)
    for k in range(len(keys)):
        low, high = _cells(own, k, 0, balls, scales)
        ends[k] = keys[k] + (high - low << bits) | payload
    first = begin + 1 if side < 0 else np.searchsorted(other_keys, keys[0] & ~payload)
    other_keys = other_keys[first : np.searchsorted(other_keys, ends.max(), "right")]
    theirs, count, one = _gather(other_keys, other_records, bits), np.uint64(len(other_keys)), np.uint64(1)
    found, used, first = np.empty(_OUTPUT + len(other_keys) + 1, np.int64), np.uint64(0), 0
    for k in range(len(keys)):
        key, last = keys[k], ends[k]
        if side < 0:
            first = k
        else:
            while first < count and (other_keys[first] >> bits) < (key >> bits) + side:
                first += 1
        other = np.uint64(first)  # an unsigned index spares numba's test for a negative one
        while other < count and other_keys[other] <= last:
            # Write, and advance only on a hit, which no predictor could guess.
            found[used] = (key & payload) >> 2 << 32 | (other_keys[other] & payload) >> 2
            used += np.uint64((key & other_keys[other] & 3 == 0) & (_margin(own, k, theirs, other, balls) >= least))
            other += one
        if used >= _OUTPUT:
            return found[:used].copy(), begin + k + 1
    return found[:used].copy(), end


@compiled
def _scatter(keys: Any, shift: int, result: Any) -> None:
    places = np.zeros(2**_DIGIT + 1, np.uint64)
    for key in keys:
        places[np.uint64(key >> shift & 2**_DIGIT - 1) + np.uint64(1)] += np.uint64(1)
    places = np.cumsum(places)
    for key in keys:
        digit = np.uint64(key >> shift & 2**_DIGIT - 1)
        result[places[digit]] = key
        places[digit] += np.uint64(1)


def _radix_sorted(keys: Ints, shifts: Iterable[int]) -> Ints:
    """By the digits at these rising places. numpy's own sort is five times as slow where it cannot use SIMD."""
    spare = np.empty_like(keys)
    for shift in shifts:
        _scatter(keys, shift, spare)
        keys, spare = spare, keys
    return keys


def sorted_pairs(keys: Ints, rows: int) -> Ints:
    """Of keys `i << 32 | j`, in which both are under `rows`."""
    return _radix_sorted(keys, [half + bit for half in (0, 32) for bit in range(0, rows.bit_length(), _DIGIT)])


class CompiledSweep(Sweep):
    """Its sets are all boxes or all balls, and its pairs are exactly those that hit."""

    place_bits = 3 * _DIGIT

    def __init__(self, sets: Sequence[Any], coarseness: float, closed: bool) -> None:
        self._records = [np.empty((form.rows, 6)) for form in sets]
        self._least = 0.0 if closed else 5e-324
        super().__init__(sets, coarseness)

    @property
    def _layout(self) -> tuple[Any, ...]:
        table = np.zeros((3, 3))
        table[: len(self.scales)] = [(start, length, (steps - 0.5) / length) for start, length, steps in self.scales]
        stride = self.scales[0].steps << self.bits
        return isinstance(self.sets[0], Ball), table, self.bits, stride, stride * self.scales[1].steps

    def sorted_keys(self, side: int) -> Ints:
        form, layout = self.sets[side], self._layout
        lo, hi = read_only(form[0]), read_only(np.atleast_2d(form[1]))

        def enter(begin: int) -> Ints:
            end = min(begin + share, form.rows)
            keys = np.empty(MAX_ENTRIES * (end - begin) + CHUNK, np.int64)
            return keys[: max(_enter(lo, hi, begin, end, self._records[side], keys, layout), 0)]

        with threads_for(form.rows) as (threads, run):
            share = -(-form.rows // threads)
            parts = list(run(enter, range(0, form.rows, share)))
        if not all(map(len, parts)):
            return np.empty(0, np.int64)
        return _radix_sorted(np.concatenate(parts), range(self.bits, self.bits + self.place_bits, _DIGIT))

    def pairs(self) -> Iterator[tuple[Ints, Ints]]:
        layout, sets = self._layout, list(zip(self.keys, self._records, strict=True))
        waiting = deque(
            (mine, theirs, begin, min(begin + _TASK, len(self.keys[mine])))
            for mine, theirs in self.sides
            for begin in range(0, len(self.keys[mine]), _TASK)
        )

        def sweep(task: tuple[int, int, int, int]) -> tuple[Ints, Ints]:
            mine, theirs, begin, end = task
            found, begin = _sweep(
                sets[mine], sets[theirs], begin, end, -1 if mine == theirs else mine, self._least, layout
            )
            if begin < end:
                waiting.append((mine, theirs, begin, end))
            return (found & 0xFFFFFFFF, found >> 32) if mine else (found >> 32, found & 0xFFFFFFFF)

        with threads_for(sum(form.rows for form in self.sets)) as (_, run):
            while waiting:
                yield from run(sweep, [waiting.popleft() for _ in range(min(len(waiting), _WAVE))])
