"""Many shapes of one kind. Fields read as (N, ...), and are stored axis-first, which is faster to test."""

from typing import Any, ClassVar, Self

import numpy as np

from . import checks, constructions
from .answers import Bools, Floats
from .base import ShapeArray
from .checks import Numbers
from .forms import Axes, Ball, Box, box_around
from .shapes2d import Circle, Rectangle
from .shapes3d import BoundingBox, BoundingSphere
from .value import Row, assign


def _rows(axes: Axes) -> Floats:
    return np.stack(axes, axis=1)


def _offsets(offset: Numbers, array: ShapeArray[Any]) -> Floats:
    """One offset for all rows, or one each, as (1 or N, d)."""
    steps = checks.columns("offset", np.atleast_2d(checks.numeric("offset", offset)), array._dimension).T
    if len(steps) not in (1, len(array)):
        raise ValueError(f"offset must be one vector or {len(array)} of them, not {len(steps)}")
    return steps


class RectangleArray(ShapeArray[Rectangle]):
    """N rectangles. A field given as one number holds for all of them."""

    __slots__ = ("_box", "height", "width", "x", "y")
    _fields = Rectangle._fields
    _row_type = Rectangle
    _dimension = 2
    x: Floats
    y: Floats
    width: Floats
    height: Floats
    _box: Box

    def __init__(self, x: Numbers, y: Numbers, width: Numbers, height: Numbers) -> None:
        given = list(map(checks.numeric, self._fields, (x, y, width, height)))
        count = next((len(field) for field in given if field.ndim), 1)
        assign(self, "x", checks.column("x", given[0], count))
        assign(self, "y", checks.column("y", given[1], count))
        assign(self, "width", checks.size_column("width", given[2], count))
        assign(self, "height", checks.size_column("height", given[3], count))
        far_edges = (self.x + self.width, self.y + self.height)
        for edge in far_edges:
            edge.flags.writeable = False
        assign(self, "_box", Box((self.x, self.y), far_edges, True))

    @property
    def _form(self) -> Box:
        return self._box

    @property
    def left(self) -> Floats:
        return self.x

    @property
    def top(self) -> Floats:
        return self.y

    @property
    def right(self) -> Floats:
        return self._box.hi[0]  # type: ignore[no-any-return]

    @property
    def bottom(self) -> Floats:
        return self._box.hi[1]  # type: ignore[no-any-return]

    @property
    def center(self) -> Floats:
        return _rows([self.x + self.width / 2, self.y + self.height / 2])

    @property
    def is_empty(self) -> Bools:
        return (self.width == 0) | (self.height == 0)  # type: ignore[no-any-return]

    @property
    def bounds(self) -> "RectangleArray":
        return self

    def translated(self, offset: Numbers) -> "RectangleArray":
        dx, dy = _offsets(offset, self).T
        return RectangleArray(self.x + dx, self.y + dy, self.width, self.height)

    def intersection(self, other: "Rectangle | RectangleArray") -> "RectangleArray":
        """The shared parts, with all zeros in the rows that do not intersect."""
        return _rectangles_of(constructions.shared_part(self, other), outwards=False)

    def union(self, other: "Rectangle | RectangleArray") -> "RectangleArray":
        return _rectangles_of(constructions.union(self, other))


def _rectangles_of(box: Box, outwards: bool = True) -> RectangleArray:
    return RectangleArray(*constructions.rectangle_fields(box, outwards))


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
        steps = _offsets(offset, self)
        return BoxArray(self.min + steps, self.max + steps)

    def transformed(self, matrix: Numbers) -> "BoxArray":
        return _boxes_of(constructions.transformed_box(self._form, matrix))

    def intersection(self, other: "BoundingBox | BoxArray") -> "BoxArray":
        """The shared parts, with all zeros in the rows that do not intersect."""
        return _boxes_of(constructions.shared_part(self, other))

    def union(self, other: "BoundingBox | BoxArray") -> "BoxArray":
        return _boxes_of(constructions.union(self, other))


def _boxes_of(box: Box) -> BoxArray:
    return BoxArray(_rows(box.lo), _rows(box.hi))


class _BallArray(ShapeArray[Row]):
    __slots__ = ("center", "radius")
    _fields: ClassVar[tuple[str, ...]] = ("center", "radius")
    center: Floats
    radius: Floats

    def __init__(self, center: Numbers, radius: Numbers) -> None:
        assign(self, "center", checks.columns("center", center, self._dimension).T)
        assign(self, "radius", checks.size_column("radius", radius, len(self.center)))

    @property
    def _form(self) -> Ball:
        return Ball(self.center.T, self.radius)

    def _like(self, ball: Ball) -> Self:
        return type(self)(_rows(ball.center), ball.radius)

    def translated(self, offset: Numbers) -> Self:
        return type(self)(self.center + _offsets(offset, self), self.radius)

    def union(self, other: Row | Self) -> Self:
        return self._like(constructions.union(self, other))


class CircleArray(_BallArray[Circle]):
    """N circles, from (N, 2) centres and one radius or N."""

    __slots__ = ()
    _row_type = Circle
    _dimension = 2

    @property
    def bounds(self) -> RectangleArray:
        return _rectangles_of(box_around(self._form))


class SphereArray(_BallArray[BoundingSphere]):
    """N spheres, from (N, 3) centres and one radius or N."""

    __slots__ = ()
    _row_type = BoundingSphere
    _dimension = 3

    @property
    def bounds(self) -> BoxArray:
        return _boxes_of(box_around(self._form))

    def transformed(self, matrix: Numbers) -> "SphereArray":
        return self._like(constructions.transformed_ball(self._form, matrix))
