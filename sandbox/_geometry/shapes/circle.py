"""Circles."""

from .. import checks, constructions
from ..answers import Vector
from ..checks import Numbers
from ..forms import Ball
from ..ops import plus
from ..value import assign
from .ball_array import BallArray
from .base import Shape
from .rectangle import Rectangle, RectangleArray, rectangle_of, rectangles_of


class Circle(Shape):
    """A filled circle."""

    __slots__ = ("center", "radius")
    _fields = ("center", "radius")
    _dimension = 2
    center: Vector
    radius: float

    def __init__(self, center: Numbers, radius: float) -> None:
        assign(self, "center", checks.vector("center", center, 2))
        assign(self, "radius", checks.size("radius", radius))

    @property
    def _form(self) -> Ball:
        return Ball(self.center, self.radius)

    @property
    def bounds(self) -> Rectangle:
        return rectangle_of(self._form.bounds)

    def translated(self, offset: Numbers) -> "Circle":
        return Circle(plus(self.center, checks.vector("offset", offset, 2)), self.radius)

    def union(self, other: "Circle") -> "Circle":
        """The smallest circle around both."""
        return Circle(*constructions.union(self, other))


class CircleArray(BallArray[Circle]):
    """N circles, from (N, 2) centres and one radius or N."""

    __slots__ = ()
    _row_type = Circle
    _dimension = 2

    @property
    def bounds(self) -> RectangleArray:
        return rectangles_of(self._form.bounds)
