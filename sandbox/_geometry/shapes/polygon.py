"""Polygons in 2D, and convex hulls in 3D."""

from itertools import islice
from typing import Self

import numpy as np

from ..._limits import MAX_POINTS, LimitError
from .. import checks
from ..answers import Vector
from ..checks import Numbers
from ..concave import Concave, polygon_form
from ..convex import Convex
from ..value import assign
from .general import GeneralShape


class _OfPoints(GeneralShape):
    __slots__ = ("points",)
    _fields = ("points",)

    points: tuple[Vector, ...]

    def _set_points(self, points: Numbers, dimension: int) -> None:
        points = points if hasattr(points, "__len__") else list(islice(points, MAX_POINTS + 1))
        if len(points) > MAX_POINTS:
            raise LimitError(f"points is past the limit of {MAX_POINTS:,} points for one shape")
        assign(self, "points", tuple(map(tuple, checks.point_set("points", points, dimension).T.tolist())))

    def translated(self, offset: Numbers) -> Self:
        return type(self)(np.add(self.points, checks.vector("offset", offset, self._dimension)))  # type: ignore[call-arg]


class Polygon(_OfPoints):
    """The area inside an outline of 2D points, in either winding. It may be concave, but may not cross or touch itself.

    A point that repeats the one before it, or lies on a straight stretch, changes nothing. Points that are all on one
    line give a segment.
    """

    __slots__ = ()

    def __init__(self, points: Numbers) -> None:
        self._set_points(points, 2)
        self._set_form(polygon_form(self.points))

    @property
    def is_convex(self) -> bool:
        """Only a convex polygon has a `penetration`. A dent no deeper than the points' rounding does not count."""
        return type(self._form) is not Concave


class ConvexHull(_OfPoints):
    """The smallest convex solid around some 3D points. It may be flat, a segment or a point."""

    __slots__ = ()

    def __init__(self, points: Numbers) -> None:
        self._set_points(points, 3)
        self._set_form(Convex(tuple(dict.fromkeys(self.points))))
