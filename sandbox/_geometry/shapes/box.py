"""Axis-aligned boxes, right-handed with y up."""

from itertools import product

import numpy as np

from .. import checks, constructions
from ..answers import Floats, Vector
from ..checks import Numbers
from ..forms import Box
from ..ops import minus, plus
from ..value import assign
from .base import Shape, ShapeArray, as_rows


class BoundingBox(Shape):
    """An axis-aligned box."""

    __slots__ = ("max", "min")
    _fields = ("min", "max")
    _dimension = 3
    min: Vector
    max: Vector

    def __init__(self, min: Numbers, max: Numbers) -> None:
        assign(self, "min", checks.vector("min", min, 3))
        assign(self, "max", checks.vector("max", max, 3))
        for axis, lo, hi in zip(checks.AXES, self.min, self.max, strict=True):
            if lo > hi:
                raise checks.ImpossibleValueError(
                    f"min must not exceed max, but on {axis} min is {lo!r} and max is {hi!r}"
                )

    @classmethod
    def from_points(cls, points: Numbers) -> "BoundingBox":
        """The smallest box around (N, 3) points."""
        columns = checks.point_set("points", points, 3)
        return cls(columns.min(axis=1), columns.max(axis=1))

    @property
    def _form(self) -> Box:
        return Box(self.min, self.max)

    @property
    def center(self) -> Vector:
        return tuple([total / 2 for total in plus(self.min, self.max)])

    @property
    def size(self) -> Vector:
        return tuple(minus(self.max, self.min))

    @property
    def corners(self) -> tuple[Vector, ...]:
        """All eight, from `min` to `max`, with z changing fastest."""
        return tuple(product(*zip(self.min, self.max, strict=True)))

    @property
    def bounds(self) -> "BoundingBox":
        return self

    def translated(self, offset: Numbers) -> "BoundingBox":
        step = checks.vector("offset", offset, 3)
        return BoundingBox(plus(self.min, step), plus(self.max, step))

    def transformed(self, matrix: Numbers) -> "BoundingBox":
        """The smallest box around this one's corners after `corner @ matrix`."""
        return box_of(constructions.transformed_box(self._form, matrix))

    def intersection(self, other: "BoundingBox") -> "BoundingBox | None":
        """The shared part, which is flat if they only touch; None if they do not intersect."""
        shared = constructions.shared_part(self, other)
        return box_of(shared) if self.intersects(other) else None

    def union(self, other: "BoundingBox") -> "BoundingBox":
        """The smallest box around both."""
        return box_of(constructions.union(self, other))


def box_of(box: Box) -> BoundingBox:
    return BoundingBox(box.lo, box.hi)


class BoxArray(ShapeArray[BoundingBox]):
    """N boxes, from (N, 3) corners."""

    __slots__ = ("max", "min")
    _fields = BoundingBox._fields
    _row_type = BoundingBox
    _dimension = 3
    min: Floats
    max: Floats

    def __init__(self, min: Numbers, max: Numbers) -> None:
        lo, hi = checks.columns("min", min, 3), checks.columns("max", max, 3)
        if lo.shape != hi.shape:
            raise ValueError(f"min has {lo.shape[1]} rows and max has {hi.shape[1]}")
        if (inverted := lo > hi).any():
            row = checks.first_row(inverted)
            raise ValueError(
                f"min must not exceed max, but in row {row} "
                f"min is {tuple(lo[:, row].tolist())} and max is {tuple(hi[:, row].tolist())}"
            )
        assign(self, "min", lo.T)
        assign(self, "max", hi.T)

    @property
    def _form(self) -> Box:
        return Box(self.min.T, self.max.T)

    @property
    def center(self) -> Floats:
        return (self.min + self.max) / 2

    @property
    def size(self) -> Floats:
        return self.max - self.min

    @property
    def corners(self) -> Floats:
        """(N, 8, 3), in the order of `BoundingBox.corners`."""
        high = np.array(list(np.ndindex(2, 2, 2)), np.bool_)
        return np.where(high, self.max[:, None], self.min[:, None])

    @property
    def bounds(self) -> "BoxArray":
        return self

    def translated(self, offset: Numbers) -> "BoxArray":
        steps = self._offsets(offset)
        return BoxArray(self.min + steps, self.max + steps)

    def transformed(self, matrix: Numbers) -> "BoxArray":
        return boxes_of(constructions.transformed_box(self._form, matrix))

    def intersection(self, other: "BoundingBox | BoxArray") -> "BoxArray":
        """The shared parts, with all zeros in the rows that do not intersect."""
        return boxes_of(constructions.shared_part(self, other))

    def union(self, other: "BoundingBox | BoxArray") -> "BoxArray":
        return boxes_of(constructions.union(self, other))


def boxes_of(box: Box) -> BoxArray:
    return BoxArray(as_rows(box.lo), as_rows(box.hi))
