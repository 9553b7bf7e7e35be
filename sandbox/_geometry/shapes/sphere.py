"""Spheres."""

from .. import checks, constructions
from ..answers import Vector
from ..checks import Numbers
from ..enclosing import smallest_ball
from ..forms import Ball
from ..ops import plus
from ..value import assign
from .ball_array import BallArray
from .base import Shape
from .box import BoundingBox, BoxArray, box_of, boxes_of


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
        return cls(*smallest_ball(checks.point_set("points", points, 3)))

    @property
    def _form(self) -> Ball:
        return Ball(self.center, self.radius)

    @property
    def bounds(self) -> BoundingBox:
        return box_of(self._form.bounds)

    def translated(self, offset: Numbers) -> "BoundingSphere":
        return BoundingSphere(plus(self.center, checks.vector("offset", offset, 3)), self.radius)

    def transformed(self, matrix: Numbers) -> "BoundingSphere":
        """The smallest sphere around the ellipsoid that `point @ matrix` makes of this one."""
        return BoundingSphere(*constructions.transformed_ball(self._form, matrix))

    def union(self, other: "BoundingSphere") -> "BoundingSphere":
        """The smallest sphere around both."""
        return BoundingSphere(*constructions.union(self, other))


class SphereArray(BallArray[BoundingSphere]):
    """N spheres, from (N, 3) centres and one radius or N."""

    __slots__ = ()
    _row_type = BoundingSphere
    _dimension = 3

    @property
    def bounds(self) -> BoxArray:
        return boxes_of(self._form.bounds)

    def transformed(self, matrix: Numbers) -> "SphereArray":
        return self._like(constructions.transformed_ball(self._form, matrix))
