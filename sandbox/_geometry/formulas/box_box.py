"""Rectangles against rectangles, and boxes against boxes."""

from functools import reduce

from ..answers import Vector
from ..forms import Box, Point
from ..ops import FLOATS, Axes, Flag, Ops, Real, dot, every


def axis_depths(m: Ops, a: Box, b: Box) -> list[Real]:
    """The shortest move along each axis that separates the two; negative for a gap."""
    return [m.min(a.hi[k] - b.lo[k], b.hi[k] - a.lo[k]) for k in range(len(a.lo))]


def margin(m: Ops, a: Box, b: Box) -> Real:
    return reduce(m.min, axis_depths(m, a, b))


def distance(m: Ops, a: Box, b: Box) -> Real:
    gaps = [m.min(depth, 0.0) for depth in axis_depths(m, a, b)]
    return m.sqrt(dot(gaps, gaps))


def push_out(m: Ops, a: Box, b: Box) -> tuple[Axes, Real]:
    depths = axis_depths(m, a, b)
    least = reduce(m.min, depths)
    normal = []
    unclaimed = 1.0
    for k, depth in enumerate(depths):
        claim = m.where(depth == least, unclaimed, 0.0)
        normal.append(m.where(b.hi[k] - a.lo[k] == depth, claim, 0.0 - claim))
        unclaimed = unclaimed - claim
    return normal, least


def contains(m: Ops, a: Box, b: Box) -> Flag:
    return every([(a.lo[k] <= b.lo[k]) & (b.hi[k] <= a.hi[k]) for k in range(len(a.lo))])


def contains_point(m: Ops, a: Box, b: Point) -> Flag:
    if a.half_open:
        return every([(a.lo[k] <= b.at[k]) & (b.at[k] < a.hi[k]) for k in range(len(a.lo))])
    return contains(m, a, Box(b.at, b.at))


def shared_part(m: Ops, a: Box, b: Box) -> Box:
    """Inside out (lo > hi) on an axis that separates the two."""
    return Box(list(map(m.max, a.lo, b.lo)), list(map(m.min, a.hi, b.hi)))


def closest_points(a: Box, b: Box) -> tuple[Vector, Vector]:
    lo, hi, _ = shared_part(FLOATS, a, b)
    middle = [(low + high) / 2 for low, high in zip(lo, hi, strict=True)]
    first, second = (tuple(map(min, map(max, middle, box.lo), box.hi)) for box in (a, b))
    return first, second


def union(m: Ops, a: Box, b: Box) -> Box:
    return Box(list(map(m.min, a.lo, b.lo)), list(map(m.max, a.hi, b.hi)))
