"""Rectangles and circles, in pixels with y down."""

from typing import Any, overload

from . import checks, constructions, queries
from .answers import Bools, Vector
from .base import Shape, ShapeArray
from .checks import Numbers
from .forms import Ball, Box, box_around, plus
from .value import assign


class Rectangle(Shape):
    """An axis-aligned rectangle from its top left corner. Nothing is rounded to whole pixels."""

    __slots__ = ("bottom", "height", "right", "width", "x", "y")
    _fields = ("x", "y", "width", "height")
    _dimension = 2
    x: float
    y: float
    width: float
    height: float
    right: float
    bottom: float

    def __init__(self, x: float, y: float, width: float, height: float) -> None:
        assign(self, "x", checks.number("x", x))
        assign(self, "y", checks.number("y", y))
        assign(self, "width", checks.size("width", width))
        assign(self, "height", checks.size("height", height))
        assign(self, "right", self.x + self.width)
        assign(self, "bottom", self.y + self.height)

    @property
    def _form(self) -> Box:
        return Box((self.x, self.y), (self.right, self.bottom), True)

    @property
    def left(self) -> float:
        return self.x

    @property
    def top(self) -> float:
        return self.y

    @property
    def center(self) -> Vector:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def is_empty(self) -> bool:
        """Whether it has no area. It can still overlap what lies strictly around it."""
        return self.width == 0 or self.height == 0

    @property
    def bounds(self) -> "Rectangle":
        return self

    @overload
    def intersects(self, other: Shape, *, touching: bool | None = None) -> bool: ...
    @overload
    def intersects(self, other: ShapeArray[Any], *, touching: bool | None = None) -> Bools: ...
    def intersects(self, other: Any, *, touching: bool | None = None) -> Any:
        """Whether the two overlap. Sharing an edge is no hit unless `touching=True`."""
        if touching is None and type(other) is Rectangle:  # games make this call in their inner loops
            return self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        return queries.intersects(self, other, touching)

    def translated(self, offset: Numbers) -> "Rectangle":
        dx, dy = checks.vector("offset", offset, 2)
        return Rectangle(self.x + dx, self.y + dy, self.width, self.height)

    def intersection(self, other: "Rectangle") -> "Rectangle | None":
        """The shared part, or None if they do not intersect."""
        shared = constructions.shared_part(self, other)
        return rectangle_of(shared, outwards=False) if self.intersects(other) else None

    def union(self, other: "Rectangle") -> "Rectangle":
        """The smallest rectangle around both."""
        return rectangle_of(constructions.union(self, other))


def rectangle_of(box: Box, outwards: bool = True) -> Rectangle:
    return Rectangle(*constructions.rectangle_fields(box, outwards))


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
        return rectangle_of(box_around(self._form))

    def translated(self, offset: Numbers) -> "Circle":
        return Circle(plus(self.center, checks.vector("offset", offset, 2)), self.radius)

    def union(self, other: "Circle") -> "Circle":
        """The smallest circle around both."""
        return Circle(*constructions.union(self, other))
