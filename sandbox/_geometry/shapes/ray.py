"""Rays in 2D and 3D, one or many."""

import math
from functools import reduce
from typing import Any, overload

import numpy as np

from .. import checks, queries
from ..answers import Floats, Hit, Hits, Vector
from ..checks import Numbers
from ..forms import HalfLine
from ..ops import COLUMNS, FLOATS, Axes, Ops, dot, plus
from ..unproject import unproject
from ..value import Value, ValueArray, assign
from .base import Shape, ShapeArray


def _raw_and_unit(m: Ops, direction: Axes) -> tuple[Axes, Axes]:
    # A tiny direction would square to zero.
    largest = reduce(m.max, map(abs, direction))
    divisor = m.where(largest < 1e-30, largest, 1.0)
    direction = [part / divisor for part in direction]
    squared = dot(direction, direction)
    # What is already of unit length stays as it is, so that Ray(ray.origin, ray.direction) == ray.
    length = m.where(abs(squared - 1) <= 2**-50, 1.0, m.sqrt(squared))
    return direction, [part / length + 0.0 for part in direction]


class Ray(Value):
    """A half-line in 2D or 3D. `direction` is normalised, so distances along it are world units."""

    __slots__ = ("_raw_direction", "direction", "origin")
    _fields = ("origin", "direction")
    origin: Vector
    direction: Vector
    _raw_direction: Vector

    def __init__(self, origin: Numbers, direction: Numbers) -> None:
        assign(self, "origin", checks.vector("origin", origin, 2, 3))
        given = checks.vector("direction", direction, len(self.origin))
        if not any(given):
            raise checks.ImpossibleValueError(f"direction must not be zero, but is {given}")
        aim, unit = _raw_and_unit(FLOATS, given)
        assign(self, "_raw_direction", tuple(aim))
        assign(self, "direction", tuple(unit))

    @property
    def _dimension(self) -> int:
        return len(self.origin)

    @property
    def _form(self) -> HalfLine:
        return HalfLine(self.origin, self.direction, self._raw_direction)

    def _arguments(self) -> tuple[Any, ...]:
        return self.origin, self._raw_direction

    def _identity(self) -> tuple[Any, ...]:
        return self.origin, self.direction

    @overload
    def cast(self, shape: Shape, *, max_distance: float = math.inf) -> Hit | None: ...
    @overload
    def cast(self, shape: ShapeArray[Any], *, max_distance: float = math.inf) -> Hits: ...
    def cast(self, shape: Any, *, max_distance: float = math.inf) -> Any:
        """Where the ray first meets the shape, or None. From inside the distance is 0, and grazing is a hit.

        An array gets one answer a row.
        """
        return queries.cast(self, shape, max_distance)

    def translated(self, offset: Numbers) -> "Ray":
        """The same ray from another origin."""
        return Ray(plus(self.origin, checks.vector("offset", offset, self._dimension)), self._raw_direction)

    @staticmethod
    def from_screen(
        pixel: Numbers,
        view: Numbers,
        projection: Numbers,
        viewport: Numbers,
        *,
        depth_range: Numbers = (-1, 1),
    ) -> Any:
        """The `Ray` through a pixel, starting on the near plane; for (N, 2) pixels, a `RayArray`.

        `pixel` and `viewport` (x, y, width, height) are measured from the top left. `depth_range` is the NDC
        z of the near and the far plane: (-1, 1) in OpenGL, (0, 1) in XNA and Direct3D, (1, 0) for reversed z.
        """
        pixels = checks.numeric("pixel", pixel)
        if pixels.ndim < 2:
            one = unproject(checks.vector("pixel", pixels, 2), view, projection, viewport, depth_range)
            return Ray(one.origin, _normalised(FLOATS, one.direction))
        many = unproject(checks.columns("pixel", pixels, 2), view, projection, viewport, depth_range)
        return RayArray(np.stack(many.origin, axis=1), np.stack(_normalised(COLUMNS, many.direction), axis=1))


def _normalised(m: Ops, direction: Axes) -> Axes:
    length = m.divisor(m.sqrt(dot(direction, direction)))
    return [part / length for part in direction]


class RayArray(ValueArray[Ray]):
    """N rays, from (N, 2 or 3) origins and directions. Either may be one vector for all."""

    __slots__ = ("_raw_direction", "direction", "origin")
    _fields = Ray._fields
    _row_type = Ray
    origin: Floats
    direction: Floats
    _raw_direction: Floats

    def __init__(self, origin: Numbers, direction: Numbers) -> None:
        origins, directions = checks.numeric("origin", origin), checks.numeric("direction", direction)
        if origins.ndim == 1 and directions.ndim == 2:
            origins = np.broadcast_to(origins, (len(directions), len(origins)))
        elif directions.ndim == 1 and origins.ndim == 2:
            directions = np.broadcast_to(directions, (len(origins), len(directions)))
        starts = checks.columns("origin", origins, 2, 3)
        given = checks.columns("direction", directions, len(starts))
        if starts.shape != given.shape:
            raise ValueError(f"origin has {starts.shape[1]} rows and direction has {given.shape[1]}")
        if (zero := ~given.any(axis=0)).any():
            raise ValueError(f"direction in row {checks.first_row(zero)} must not be zero")
        assign(self, "origin", starts.T)
        for field, axes in zip(("_raw_direction", "direction"), _raw_and_unit(COLUMNS, given), strict=True):
            stacked = np.stack(axes)
            stacked.flags.writeable = False
            assign(self, field, stacked.T)

    @property
    def _dimension(self) -> int:
        return int(self.origin.shape[1])

    @property
    def _form(self) -> HalfLine:
        return HalfLine(self.origin.T, self.direction.T, self._raw_direction.T)

    def _arguments(self) -> tuple[Any, ...]:
        return self.origin, self._raw_direction

    def cast(self, shape: Shape | ShapeArray[Any], *, max_distance: float = math.inf) -> Hits:
        """Each ray against one shape (index 0 for a hit), or against its own row of an array."""
        return queries.cast(self, shape, max_distance)  # type: ignore[return-value]
