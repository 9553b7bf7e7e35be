"""Axis-aligned rectangles, in pixels with y down."""

from typing import Any, overload

from .. import checks, constructions, queries
from ..answers import Bools, Floats, Vector
from ..checks import Numbers
from ..forms import Box
from ..value import assign
from .base import Shape, ShapeArray, as_rows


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
        return as_rows([self.x + self.width / 2, self.y + self.height / 2])

    @property
    def is_empty(self) -> Bools:
        return (self.width == 0) | (self.height == 0)  # type: ignore[no-any-return]

    @property
    def bounds(self) -> "RectangleArray":
        return self

    def translated(self, offset: Numbers) -> "RectangleArray":
        dx, dy = self._offsets(offset).T
        return RectangleArray(self.x + dx, self.y + dy, self.width, self.height)

    def intersection(self, other: "Rectangle | RectangleArray") -> "RectangleArray":
        """The shared parts, with all zeros in the rows that do not intersect."""
        return rectangles_of(constructions.shared_part(self, other), outwards=False)

    def union(self, other: "Rectangle | RectangleArray") -> "RectangleArray":
        return rectangles_of(constructions.union(self, other))


def rectangles_of(box: Box, outwards: bool = True) -> RectangleArray:
    return RectangleArray(*constructions.rectangle_fields(box, outwards))
