"""Casts rays at, and looks up shapes in, an array that stands still."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np

from .._geometry import checks, queries
from .._geometry.answers import Hits, Ints
from .._geometry.forms import Ball, Box, HalfLine
from .._geometry.formulas.dispatch import CASTS
from .._geometry.ops import COLUMNS
from .._geometry.shapes.base import Shape, ShapeArray
from .._geometry.shapes.ray import Ray, RayArray
from . import walk
from .backend import compiled_for
from .broad_phase import read_only
from .grid import build_grids, fill_with_numpy, rows_in
from .march import NO_ROW, Marcher

_WALKED_IN_PYTHON = 32  # rays; for more, numpy's overhead for each step pays
_CHUNK = 2**16  # rays that march together, or that one thread takes


def _in_3d(axes: Any) -> Any:
    return np.array([*axes, np.zeros(len(axes[0]))][:3])


class SpatialIndex:
    """Answers as testing every row of the array would, to the last bit, only sooner."""

    _may_compile = True

    def __init__(self, array: ShapeArray[Any]) -> None:
        if not isinstance(array, ShapeArray):
            raise TypeError(f"SpatialIndex takes an array of shapes, such as BoxArray, not {type(array).__name__}")
        self._array, self._form = array, array._form
        self._balls = isinstance(self._form, Ball)
        lo, hi = map(_in_3d, self._form.bounds[:2])
        self._bounds = Box(lo, hi)
        self._shapes = np.empty((len(array), 6))
        self._shapes.T[:3], self._shapes.T[3:] = (
            (_in_3d(self._form.center), self._form.radius) if self._balls else (lo, hi)
        )
        loops = compiled_for(len(array), may_compile=self._may_compile)
        self._grids = list(build_grids(lo, hi, np.arange(len(array)), loops.fill_grid if loops else fill_with_numpy))

    def __len__(self) -> int:
        return len(self._array)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpatialIndex, (self._array,)

    def __repr__(self) -> str:
        return f"<SpatialIndex of {self._array!r}>"

    def query(self, shape: Shape, *, touching: bool | None = None) -> Ints:
        """The sorted rows that intersect a shape."""
        if not isinstance(shape, Shape):
            raise TypeError(f"query() takes one shape, not {type(shape).__name__}")
        queries.operands("query", self._array, shape)
        lo, hi = (np.array([*side, 0.0][:3]) for side in shape.bounds._form[:2])
        slack = np.maximum(np.abs(lo), np.abs(hi)) * 2**-48
        found = [np.empty(0, np.int64), *(rows_in(grid, lo - slack, hi + slack) for grid in self._grids)]
        rows: Ints = np.unique(np.concatenate(found))
        return rows[self._array[rows].intersects(shape, touching=touching)]

    def cast(self, rays: Ray | RayArray, *, max_distance: float = math.inf) -> Hits:
        """Each ray's nearest hit, the lowest row on a tie. A miss has index -1 and distance inf.

        One `Ray` gives `Hits` of one row.
        """
        if not isinstance(rays, Ray | RayArray):
            raise TypeError(f"cast() takes a Ray or a RayArray, not {type(rays).__name__}")
        if (dimension := rays._dimension) != self._array._dimension:
            raise TypeError(f"the rays are {dimension}D and the shapes are not: the two spaces never meet")
        limit, count = checks.reach("max_distance", max_distance), 1 if isinstance(rays, Ray) else len(rays)
        hits = Hits(
            np.empty(count, np.int64), np.empty(count), np.zeros((count, dimension)), np.zeros((count, dimension))
        )
        if isinstance(rays, Ray):
            self._walk(rays._form, limit, hits, 0)
        elif self._grids and (loops := compiled_for(count, may_compile=self._may_compile)):
            self._walk_compiled(loops, rays._form, limit, hits)
        elif count <= _WALKED_IN_PYTHON:
            for row, line in enumerate(zip(*(field.T.tolist() for field in rays._form), strict=True)):
                self._walk(line, limit, hits, row)
        else:
            with np.errstate(over="ignore", invalid="ignore"):  # a nearly parallel slab is infinitely far
                for start in range(0, count, _CHUNK):
                    chunk = slice(start, start + _CHUNK)
                    line = HalfLine(*(np.ascontiguousarray(field[:, chunk]) for field in rays._form))
                    self._march(line, limit, Hits(*(column[chunk] for column in hits)))  # type: ignore[arg-type]
        return hits

    @cached_property
    def _unboxed(self) -> tuple[list[Any], Any]:
        """Memory views yield Python's own numbers, whose arithmetic is several times as fast as numpy's."""
        grids = [(*grid[:3], grid.starts.data, grid.entries.data) for grid in self._grids]
        return grids, self._shapes.data

    def _walk(self, line: Any, limit: float, hits: Hits, at: int) -> None:
        origin, unit, raw = ((*vector, 0.0)[:3] for vector in line)
        grids, shapes = self._unboxed
        distance, row = limit, -1
        for grid in grids:
            distance, row = walk.walk(origin, unit, raw, grid, shapes, self._balls, distance, row)
        hits.index[at], hits.distance[at] = row, distance if row >= 0 else math.inf
        if row >= 0:
            surface = walk.ball_surface if self._balls else walk.box_surface
            surface(origin, unit, raw, shapes, row, hits.point[at], hits.normal[at])

    def _walk_compiled(self, loops: Any, line: HalfLine, limit: float, hits: Hits) -> None:
        hits.index[:], hits.distance[:] = -1, limit
        vectors, count = tuple(map(read_only, line)), len(hits.index)

        def walk_chunk(begin: int) -> None:
            end = min(begin + _CHUNK, count)
            for grid in self._grids:
                last = grid is self._grids[-1]
                loops.walk_rays(vectors, begin, end, tuple(grid), self._shapes, self._balls, tuple(hits), last)

        with ThreadPoolExecutor(os.cpu_count()) as pool:  # the loops let go of the GIL
            list((pool.map if count > _CHUNK else map)(walk_chunk, range(0, count, _CHUNK)))

    def _march(self, line: HalfLine, limit: float, hits: Hits) -> None:
        hits.index[:], hits.distance[:] = NO_ROW, limit
        marcher = Marcher(line, self._form, self._bounds, hits.distance, hits.index)
        for grid in self._grids:
            marcher.through(grid)
        missed = hits.index == NO_ROW
        hits.index[missed], hits.distance[missed] = -1, math.inf
        hit = np.flatnonzero(~missed)
        cast = CASTS[HalfLine, type(self._form)]
        _, point, normal = cast(COLUMNS, line.take(hit), self._form.take(hits.index[hit]))
        hits.point[hit], hits.normal[hit] = np.transpose(point), np.transpose(normal)


class NumpyIndex(SpatialIndex):
    """For the window, which must never wait for a compiler."""

    _may_compile = False
