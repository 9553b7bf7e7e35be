"""Boxes and spheres, right-handed with y up."""

from itertools import product

from . import checks, constructions
from .answers import Floats, Vector
from .base import Shape
from .checks import Numbers
from .enclosing import smallest_ball
from .forms import Ball, Box, box_around, minus, plus
from .value import assign


def _some_points(points: Numbers) -> Floats:
    columns = checks.columns("points", points if hasattr(points, "__len__") else list(points), 3)
    if not columns.size:
        raise ValueError("points must hold at least one point, but is empty")
    return columns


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
        columns = _some_points(points)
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


class BoundingSphere(Shape):
    """A solid sphere."""

    __slots__ = ("center", "radius")
    _fields = ("center", "radius")
    _dimension = 3
    center: Vector
    radius: float

    def __init__(self, center: Numbers, radius: float) -> None:
        assign(self, "center", checks.vector("center", center, 3))
        assign(self, "radius", checks.size("radius", radius))

    @classmethod
    def from_points(cls, points: Numbers) -> "BoundingSphere":
        """The smallest sphere around (N, 3) points, to 1e-6. It `contains` every one."""
        return cls(*smallest_ball(_some_points(points)))

    @property
    def _form(self) -> Ball:
        return Ball(self.center, self.radius)

    @property
    def bounds(self) -> BoundingBox:
        return box_of(box_around(self._form))

    def translated(self, offset: Numbers) -> "BoundingSphere":
        return BoundingSphere(plus(self.center, checks.vector("offset", offset, 3)), self.radius)

    def transformed(self, matrix: Numbers) -> "BoundingSphere":
        """The smallest sphere around the ellipsoid that `point @ matrix` makes of this one."""
        return BoundingSphere(*constructions.transformed_ball(self._form, matrix))

    def union(self, other: "BoundingSphere") -> "BoundingSphere":
        """The smallest sphere around both."""
        return BoundingSphere(*constructions.union(self, other))
