"""Convex shapes in fractions, by brute force over their corners. It shares nothing with the package."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np

from sandbox import BoundingBox, BoundingSphere, Capsule, Circle, Rectangle


def core(shape):
    """Its corners, in 3D, and its radius."""
    if isinstance(shape, Circle | BoundingSphere):
        points = [shape.center]
    elif isinstance(shape, Capsule):
        points = [shape.start, shape.end]
    elif isinstance(shape, Rectangle):
        points = product((shape.left, shape.right), (shape.top, shape.bottom))
    else:
        points = shape.corners if isinstance(shape, BoundingBox) or hasattr(shape, "corners") else shape.points
    rows = sorted({tuple(map(Fraction, (*point, 0)[:3])) for point in points})
    return np.array(rows), Fraction(getattr(shape, "radius", 0))


def _solve(matrix, right):
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for k in range(len(rows)):
        if not rows[k][k]:  # a Gram matrix needs no pivoting: a zero here means that it is singular
            return None
        rows[k] = [value / rows[k][k] for value in rows[k]]
        rows = [
            row if n == k else [v - row[k] * w for v, w in zip(row, rows[k], strict=True)] for n, row in enumerate(rows)
        ]
    return [row[-1] for row in rows]


def squared_distance(first, second):
    """The least over all pairs of corners, edges, triangles and tetrahedra whose closest points lie inside both."""
    found = []
    for i, j in product(range(1, 5), repeat=2):
        for a, b in product(combinations(first, i), combinations(second, j)) if i + j <= 5 else ():
            start, ways = a[0] - b[0], [p - a[0] for p in a[1:]] + [b[0] - p for p in b[1:]]
            shares = _solve([[u @ v for v in ways] for u in ways], [-(start @ u) for u in ways])
            if shares is not None and min([0, *shares]) >= 0 and max(sum(shares[: i - 1]), sum(shares[i - 1 :])) <= 1:
                gap = start + sum(share * way for share, way in zip(shares, ways, strict=True))
                found.append(gap @ gap)
    return min(found)


def _least_overlap(first, second, dimension):
    """The sign of the least overlap on every axis that two corners' differences can give."""
    scale = max(part.denominator for point in (*first, *second) for part in point)
    first, second = (
        np.array([[int(part * scale) for part in p] for p in points], object) for points in (first, second)
    )
    edges = {tuple(p - q) for points in (first, second) for p, q in combinations(points, 2)}
    pairs = combinations(edges, 2) if dimension == 3 else product(edges, [(0, 0, 1)])
    axes = {(b * f - c * e, c * d - a * f, a * e - b * d) for (a, b, c), (d, e, f) in pairs} - {(0, 0, 0)}
    if not axes:
        return None
    a, b = (points @ np.array(list(axes), object).T for points in (first, second))
    least = np.minimum(a.max(axis=0) - b.min(axis=0), b.max(axis=0) - a.min(axis=0))
    return np.sign(least.min()) if least.any() else None  # None where both lie in one plane or line


def state(a, b):
    (first, a_radius), (second, b_radius) = core(a), core(b)
    sign = None if a_radius + b_radius else _least_overlap(first, second, len(a.bounds.center))
    if sign is None or (sign == 0 and min(len(first), len(second)) < 4):
        sign = np.sign((a_radius + b_radius) ** 2 - squared_distance(first, second))
    return ("touching", "overlapping", "apart")[sign]
