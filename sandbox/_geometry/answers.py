"""What the queries return."""

from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, ...]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


class State(StrEnum):
    """How two shapes lie: with a gap, with boundaries that meet, or with a depth above zero."""

    APART = "apart"
    TOUCHING = "touching"
    OVERLAPPING = "overlapping"


class Side(StrEnum):
    """Where something lies to a plane: XNA's `PlaneIntersectionType`. Touching is intersecting."""

    FRONT = "front"
    BACK = "back"
    INTERSECTING = "intersecting"


class Containment(IntEnum):
    """XNA's `ContainmentType`."""

    DISJOINT = 0
    INTERSECTS = 1
    CONTAINS = 2


class Penetration(NamedTuple):
    """Moving the first shape by `normal * depth` leaves the two touching.

    From an array query, `normal` is (N, 2 or 3) and `depth` is (N,), with zeros where rows do not overlap.
    """

    normal: Any
    depth: Any


class Impact(NamedTuple):
    """Where a moving shape first runs into another: after `time` of its motion, on a surface that faces `normal`."""

    time: float
    normal: Vector


class Hit(NamedTuple):
    """Where a ray first meets a shape."""

    distance: float
    point: Vector
    normal: Vector


class Hits(NamedTuple):
    """One `Hit` a row. A miss has index -1, distance inf, and zeros for its point and normal."""

    index: Ints  # type: ignore[assignment]
    distance: Floats
    point: Floats
    normal: Floats


def state_of(margin: float) -> State:
    return State.OVERLAPPING if margin > 0 else State.TOUCHING if margin == 0 else State.APART


def touching_hits(dimension: int, touching: bool | None) -> bool:
    """Whether touching counts as a hit: as asked, or else only in 3D."""
    if touching is None:
        return dimension == 3
    if not isinstance(touching, bool | np.bool_):
        raise TypeError(f"touching must be True, False or None, not {touching!r}")
    return bool(touching)
