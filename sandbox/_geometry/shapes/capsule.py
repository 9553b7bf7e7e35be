"""Capsules, in 2D and 3D."""

from .. import checks
from ..answers import Floats, Vector
from ..checks import Numbers
from ..convex import Convex
from ..ops import plus
from ..value import assign
from .base import ShapeArray
from .box import BoxArray
from .general import GeneralShape, bounds_of_array
from .rectangle import RectangleArray


class Capsule(GeneralShape):
    """All points within `radius` of the segment from `start` to `end`, in 2D or 3D. With radius 0 it is the segment.

    Two segments that cross overlap in 2D, and only touch in 3D, where the least move parts them.
    """

    __slots__ = ("end", "radius", "start")
    _fields = ("start", "end", "radius")

    start: Vector
    end: Vector
    radius: float

    def __init__(self, start: Numbers, end: Numbers, radius: float) -> None:
        assign(self, "start", checks.vector("start", start, 2, 3))
        assign(self, "end", checks.vector("end", end, len(self.start)))
        assign(self, "radius", checks.size("radius", radius))
        self._set_form(Convex((self.start, self.end), self.radius))

    def translated(self, offset: Numbers) -> "Capsule":
        step = checks.vector("offset", offset, self._dimension)
        return Capsule(plus(self.start, step), plus(self.end, step), self.radius)


class CapsuleArray(ShapeArray[Capsule]):
    """N capsules, from (N, 2 or 3) starts and ends, and one radius or N."""

    __slots__ = ("end", "radius", "start")
    _fields = Capsule._fields
    _row_type = Capsule

    start: Floats
    end: Floats
    radius: Floats

    def __init__(self, start: Numbers, end: Numbers, radius: Numbers) -> None:
        starts = checks.columns("start", start, 2, 3)
        ends = checks.columns("end", end, len(starts))
        if starts.shape != ends.shape:
            raise ValueError(f"start has {starts.shape[1]} rows and end has {ends.shape[1]}")
        assign(self, "start", starts.T)
        assign(self, "end", ends.T)
        assign(self, "radius", checks.size_column("radius", radius, len(self.start)))

    @property
    def _dimension(self) -> int:
        return int(self.start.shape[1])

    @property
    def _form(self) -> Convex:
        return Convex((self.start.T, self.end.T), self.radius)

    @property
    def bounds(self) -> RectangleArray | BoxArray:
        return bounds_of_array(self._form)

    def translated(self, offset: Numbers) -> "CapsuleArray":
        steps = self._offsets(offset)
        return CapsuleArray(self.start + steps, self.end + steps, self.radius)
