"""The hot loops for numba. Only `_backend` imports this, and only where numba is installed."""

from math import inf
from typing import Any

import numpy as np
from numba.extending import register_jitable

from .._backend import compiled
from . import walk
from .grid import PADDING

for _shared in (
    walk.slab,
    walk.cast_box,
    walk.cast_ball,
    walk.first_cell,
    walk.walk,
    walk.box_surface,
    walk.ball_surface,
):
    register_jitable(error_model="numpy", forceinline=True)(_shared)


@compiled
def _cell(value: float, scales: Any, axis: int) -> int:
    """`scales` has a row an axis: start, length, and cells a unit."""
    return int(min(max(value - scales[axis, 0], 0.0), scales[axis, 1]) * scales[axis, 2])


@compiled
def sweep_keys(lo: Any, hi: Any, scales: Any, strides: Any, payload_bits: int, most: int) -> tuple[Any, Any]:
    """The unsorted keys of `sweep._enter`, none if there are more than `most`; and each shape's bounds in a row."""
    dimension, count = lo.shape
    keys, rows, used = np.empty(most, np.int64), np.zeros((count, 6)), 0
    for shape in range(count):
        for axis in range(dimension):
            rows[shape, axis], rows[shape, 3 + axis] = lo[axis, shape], hi[axis, shape]
        first_y, last_y = _cell(rows[shape, 1], scales, 1), _cell(rows[shape, 4], scales, 1)
        first_z, last_z = _cell(rows[shape, 2], scales, 2), _cell(rows[shape, 5], scales, 2)
        if used + (last_y - first_y + 1) * (last_z - first_z + 1) > most:
            return keys[:0], rows
        key = _cell(rows[shape, 0], scales, 0) << payload_bits | shape << 2
        for z in range(first_z, last_z + 1):
            for y in range(first_y, last_y + 1):
                keys[used] = key + y * strides[0] + z * strides[1] + (y > first_y) + 2 * (z > first_z)
                used += 1
    return keys[:used], rows


@compiled
def sweep_entries(keys: Any, rows: Any, scales: Any, payload_bits: int) -> tuple[Any, Any, Any, Any, Any]:
    """The fields of `sweep._Entries`, with the bounds copied into the order in which the sweep reads them."""
    count = len(keys)
    start, end, shapes = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int32)
    later, ordered = np.empty(count, np.uint8), np.empty((count, 4))
    for k in range(count):
        shape = (keys[k] & (1 << payload_bits) - 1) >> 2
        start[k], shapes[k], later[k] = keys[k] >> payload_bits, shape, keys[k] & 3
        end[k] = start[k] + _cell(rows[shape, 3], scales, 0) - _cell(rows[shape, 0], scales, 0)
        ordered[k, 0], ordered[k, 1] = rows[shape, 1], rows[shape, 4]
        ordered[k, 2], ordered[k, 3] = rows[shape, 2], rows[shape, 5]
    return start, end, shapes, later, ordered


@compiled
def sweep_pairs(owners: Any, others: Any, first: Any, begin: int, out: Any, enough: int) -> tuple[int, int]:
    """Fills `out` from owner `begin` until it holds `enough` pairs. Returns how many, and where to go on."""
    _, end, shape, later, bounds = owners
    other_start, _, other_shape, other_later, other_bounds = others
    used, owner = 0, begin
    while owner < len(end) and used < enough:
        other = first[owner]
        while other < len(other_start) and other_start[other] <= end[owner]:
            # No branch on the outcome, which no predictor could guess: write, and advance only on a hit.
            out[0, used], out[1, used] = shape[owner], other_shape[other]
            used += (
                (later[owner] & other_later[other] == 0)
                & (bounds[owner, 0] <= other_bounds[other, 1])
                & (other_bounds[other, 0] <= bounds[owner, 1])
                & (bounds[owner, 2] <= other_bounds[other, 3])
                & (other_bounds[other, 2] <= bounds[owner, 3])
            )
            other += 1
        owner += 1
    return used, owner


@compiled
def _cell_range(lo: float, hi: float, corner: float, cell: float, count: int) -> tuple[int, int]:
    first, last = (lo - corner) / cell - PADDING, (hi - corner) / cell + PADDING
    return int(min(max(first, 0.0), count - 1.0)), int(min(max(last, 0.0), count - 1.0)) + 1


@compiled
def fill_grid(corner: Any, cell: Any, dims: Any, lo: Any, hi: Any, rows: Any) -> tuple[Any, Any]:
    """As `grid.fill_with_numpy`, by a counting sort."""
    starts = np.zeros(dims[0] * dims[1] * dims[2] + 1, np.int32)
    entries = np.empty(0, np.int32)
    for placing in (False, True):
        for shape in range(len(rows) - 1, -1, -1):
            x0, x1 = _cell_range(lo[0, shape], hi[0, shape], corner[0], cell[0], dims[0])
            y0, y1 = _cell_range(lo[1, shape], hi[1, shape], corner[1], cell[1], dims[1])
            z0, z1 = _cell_range(lo[2, shape], hi[2, shape], corner[2], cell[2], dims[2])
            for z in range(z0, z1):
                for y in range(y0, y1):
                    line = (z * dims[1] + y) * dims[0]
                    for here in range(line + x0, line + x1):
                        starts[here] += -1 if placing else 1
                        if placing:
                            entries[starts[here]] = rows[shape]
        if not placing:
            for here in range(1, len(starts)):
                starts[here] += starts[here - 1]
            entries = np.empty(starts[-1], np.int32)
    return starts, entries


@compiled
def _triple(vectors: Any, ray: int) -> tuple[float, float, float]:
    return vectors[0, ray], vectors[1, ray], vectors[2, ray] if len(vectors) == 3 else 0.0


@compiled
def walk_rays(line: Any, begin: int, end: int, grid: Any, shapes: Any, balls: bool, hits: Any, last: bool) -> None:
    """Improves some rays' hits by one grid. After the `last` grid it completes them."""
    index, distance, point, normal = hits
    for ray in range(begin, end):
        origin, unit, raw = _triple(line[0], ray), _triple(line[1], ray), _triple(line[2], ray)
        best, row = walk.walk(origin, unit, raw, grid, shapes, balls, distance[ray], index[ray])
        index[ray], distance[ray] = row, inf if last and row < 0 else best
        if last and row >= 0 and balls:
            walk.ball_surface(origin, unit, raw, shapes, row, point[ray], normal[ray])
        elif last and row >= 0:
            walk.box_surface(origin, unit, raw, shapes, row, point[ray], normal[ray])
