"""The five queries that every shape and every array of shapes answers."""

from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from .. import checks, queries
from ..answers import Bools, Containment, Floats, Impact, Penetration
from ..checks import Numbers
from ..ops import Axes
from ..value import Row, Value, ValueArray


def as_rows(axes: Axes) -> Floats:
    return np.stack(axes, axis=1)


class ShapeArray(ValueArray[Row]):
    """Queries run row by row against another array, or every row against one shape.

    Fields read as (N, ...), and are stored axis-first, which is faster to test.
    """

    __slots__ = ()

    def _offsets(self, offset: Numbers) -> Floats:
        """One offset for all rows, or one each, as (1 or N, d)."""
        steps = checks.columns("offset", np.atleast_2d(checks.numeric("offset", offset)), self._dimension).T
        if len(steps) not in (1, len(self)):
            raise ValueError(f"offset must be one vector or {len(self)} of them, not {len(steps)}")
        return steps

    def intersects(self, other: "Shape | ShapeArray[Any]", *, touching: bool | None = None) -> Bools:
        """Whether each row overlaps `other`, or touches it where touching is a hit."""
        return queries.intersects(self, other, touching)  # type: ignore[no-any-return]

    def contains(self, other: "Shape | ShapeArray[Any] | Numbers") -> Bools:
        """Whether each row holds a shape, a point, or its own row of (N, 2 or 3) points."""
        return queries.contains(self, other)  # type: ignore[no-any-return]

    def containment(self, other: "Shape | ShapeArray[Any] | Numbers") -> NDArray[np.int8]:
        """The `Containment` value of each row."""
        return queries.containment(self, other)  # type: ignore[no-any-return]

    def distance(self, other: "Shape | ShapeArray[Any] | Numbers") -> Floats:
        """The gap of each row to a shape, a point, or its own row of points; 0.0 unless apart."""
        return queries.distance(self, other)  # type: ignore[no-any-return]

    def penetration(self, other: "Shape | ShapeArray[Any]") -> Penetration:
        """Normals and depths, with zeros in the rows that do not overlap."""
        return queries.penetration(self, other)  # type: ignore[return-value]


class Shape(Value):
    """Given an array, a query answers with an array."""

    __slots__ = ()

    @overload
    def intersects(self, other: "Shape", *, touching: bool | None = None) -> bool: ...
    @overload
    def intersects(self, other: ShapeArray[Any], *, touching: bool | None = None) -> Bools: ...
    def intersects(self, other: Any, *, touching: bool | None = None) -> Any:
        """Whether the two overlap. Touching is a hit in 3D and not in 2D, unless `touching` says otherwise."""
        return queries.intersects(self, other, touching)

    @overload
    def contains(self, other: "Shape | tuple[float, ...]") -> bool: ...
    @overload
    def contains(self, other: ShapeArray[Any]) -> Bools: ...
    @overload
    def contains(self, other: Numbers) -> Any: ...
    def contains(self, other: Any) -> Any:
        """Whether a shape or a point lies inside, the boundary included.

        A `Rectangle` leaves out the points on its right and bottom edges.
        """
        return queries.contains(self, other)

    @overload
    def containment(self, other: "Shape | tuple[float, ...]") -> Containment: ...
    @overload
    def containment(self, other: Numbers) -> Any: ...
    def containment(self, other: Any) -> Any:
        """`CONTAINS` if this contains `other`, else `INTERSECTS` if they intersect, else `DISJOINT`."""
        return queries.containment(self, other)

    @overload
    def distance(self, other: "Shape | tuple[float, ...]") -> float: ...
    @overload
    def distance(self, other: ShapeArray[Any]) -> Floats: ...
    @overload
    def distance(self, other: Numbers) -> Any: ...
    def distance(self, other: Any) -> Any:
        """The gap to a shape or a point; 0.0 unless they are apart."""
        return queries.distance(self, other)

    def penetration(self, other: "Shape | ShapeArray[Any]") -> Penetration | None:
        """The shortest move of **this** shape that ends an overlap. None if they only touch, or are apart."""
        return queries.penetration(self, other)

    def sweep(self, motion: Numbers, other: "Shape") -> Impact | None:
        """When this shape, moving by `motion`, first runs into the other: a time from 0 to 1, or None.

        The time is 0 if they already overlap. Sliding along the other, grazing it or leaving it is no impact.
        """
        return queries.sweep(self, motion, other)

    @property
    def _collider(self) -> "Shape":
        """What collides: the shape itself, or a sprite's hitbox where it has one."""
        return self

    def translated(self, offset: Numbers) -> Self:
        """The same shape, moved."""
        raise NotImplementedError

    @property
    def bounds(self) -> Any:
        """The `Rectangle` or `BoundingBox` around the shape."""
        raise NotImplementedError
