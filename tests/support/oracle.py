"""Exact geometry in fractions, written from the definitions and sharing nothing with the package.

Every shape is a box grown by a radius: a ball is a point so grown, and a box has radius 0.
"""

import math
from fractions import Fraction
from itertools import pairwise, product

from sandbox import BoundingBox, Rectangle


def core(shape):
    if isinstance(shape, Rectangle):
        lo, hi, radius = (shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height), 0
    elif isinstance(shape, BoundingBox):
        lo, hi, radius = shape.min, shape.max, 0
    else:
        lo, hi, radius = shape.center, shape.center, shape.radius
    return [Fraction(v) for v in lo], [Fraction(v) for v in hi], Fraction(radius)


def _difference(a, b):
    """The Minkowski difference: the shapes meet where it holds the origin."""
    (alo, ahi, ar), (blo, bhi, br) = core(a), core(b)
    return [(al - bh, ah - bl) for al, ah, bl, bh in zip(alo, ahi, blo, bhi, strict=True)], ar + br


def _squared_gap(intervals):
    return sum(0 if lo <= 0 <= hi else min(lo * lo, hi * hi) for lo, hi in intervals)


def state(a, b):
    intervals, radius = _difference(a, b)
    gap = _squared_gap(intervals)
    if gap < radius * radius or all(lo < 0 < hi for lo, hi in intervals):
        return "overlapping"
    return "touching" if gap == radius * radius else "apart"


def signed_distance(a, b):
    """The gap, or minus the depth."""
    intervals, radius = _difference(a, b)
    gap = _squared_gap(intervals)
    return (math.sqrt(gap) if gap else -float(min(min(-lo, hi) for lo, hi in intervals))) - float(radius)


def contains(a, b):
    (alo, ahi, ar), (blo, bhi, br) = core(a), core(b)
    if isinstance(a, Rectangle | BoundingBox):
        return all(al <= bl - br and bh + br <= ah for al, ah, bl, bh in zip(alo, ahi, blo, bhi, strict=True))
    corners = product(*zip(blo, bhi, strict=True))
    return ar >= br and all(
        sum((p - c) ** 2 for p, c in zip(corner, alo, strict=True)) <= (ar - br) ** 2 for corner in corners
    )


def cast(origin, direction, shape):
    """The distance to the first point of the shape on the ray, or None."""
    lo, hi, radius = core(shape)
    o, d = [Fraction(v) for v in origin], [Fraction(v) for v in direction]
    length = math.sqrt(sum(v * v for v in d))
    if isinstance(shape, Rectangle | BoundingBox):
        times = [0, *((plane[k] - o[k]) / d[k] for plane in (lo, hi) for k in range(len(o)) if d[k])]
        inside = [t for t in times if t >= 0 and all(lo[k] <= o[k] + t * d[k] <= hi[k] for k in range(len(o)))]
        return float(min(inside)) * length if inside else None
    m = [p - c for p, c in zip(o, lo, strict=True)]
    qa, qb = sum(v * v for v in d), sum(p * v for p, v in zip(m, d, strict=True))
    qc = sum(p * p for p in m) - radius * radius
    if qc <= 0:
        return 0.0
    if qb >= 0 or qb * qb < qa * qc:
        return None
    return float(qc) / (math.sqrt(qb * qb - qa * qc) - float(qb)) * length


def solid_pixels(alpha, position, source=None, origin=(0, 0), scale=(1, 1), rotation=0, threshold=10):
    """The set of solid world pixels, one at a time. Also the pixels too near a texel's edge to call."""
    x0, y0, width, height = source or (0, 0, alpha.shape[1], alpha.shape[0])
    exact = rotation % 90 == 0
    cos, sin = (f(math.radians(rotation)) for f in (math.cos, math.sin))
    number = Fraction if exact else float
    cos, sin = (round(cos), round(sin)) if exact else (cos, sin)
    reach = math.ceil(math.hypot(scale[0] * (width + abs(origin[0])), scale[1] * (height + abs(origin[1])))) + 2
    solid, unsure = set(), set()
    for x, y in product(*(range(int(p) - reach, int(p) + reach + 1) for p in position)):
        dx, dy = number(x + 0.5) - number(position[0]), number(y + 0.5) - number(position[1])
        u = (dx * cos + dy * sin) / number(scale[0]) + number(origin[0])
        v = (dy * cos - dx * sin) / number(scale[1]) + number(origin[1])
        if not exact and min(abs(u - round(u)), abs(v - round(v))) < 1e-5:
            unsure.add((x, y))
        elif 0 <= u < width and 0 <= v < height and alpha[y0 + math.floor(v), x0 + math.floor(u)] > threshold:
            solid.add((x, y))
    return solid, unsure


def first_overlap(a, motion, b):
    """The time at which `a`, moving on for ever, begins to overlap `b`; None if it never does.

    The squared gap is convex in time. Its least value is found exactly, and the crossing before that by halving.
    """
    intervals, radius = _difference(a, b)
    step = [Fraction(v) for v in motion]

    def overlaps(t):
        moved = [(lo + t * d, hi + t * d) for (lo, hi), d in zip(intervals, step, strict=True)]
        return _squared_gap(moved) < radius * radius or all(lo < 0 < hi for lo, hi in moved)

    times = {Fraction(0)} | {-side / d for sides, d in zip(intervals, step, strict=True) if d for side in sides}
    for corner in product(*((*sides, None) for sides in intervals)):
        terms = [(side, d) for side, d in zip(corner, step, strict=True) if side is not None and d]
        if terms:
            times.add(-sum(side * d for side, d in terms) / sum(d * d for _, d in terms))
    times = sorted(t for t in times if t >= 0)
    inside = next((t for t in sorted(times + [(s + t) / 2 for s, t in pairwise(times)]) if overlaps(t)), None)
    if inside is None:
        return None
    outside = Fraction(0)
    for _ in range(70):
        middle = (outside + inside) / 2
        outside, inside = (outside, middle) if overlaps(middle) else (middle, inside)
    return float(inside)
