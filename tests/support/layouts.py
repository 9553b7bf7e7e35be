"""Arrangements of many shapes that are hard on a broad phase."""

import numpy as np

from sandbox import BoundingBox, Rectangle
from tests.support.shapes import ARRAYS, dimension_of

LAYOUTS = ("uniform", "mixed", "outlier", "rods", "lattice", "far clusters", "column", "points")


def layout(name, kind, count, rng):
    d = dimension_of(kind)
    center, half = rng.uniform(0, 2.5 * count ** (1 / d), (count, d)), rng.uniform(0.5, 1, (count, d))
    if name == "mixed":
        half *= 0.1 * 100 ** rng.random((count, 1))
        half[1] = 1e4
    elif name == "outlier":
        center[0] = 1e7
    elif name == "rods":
        half *= 0.1
        half[np.arange(count), rng.integers(0, d, count)] *= 100
    elif name == "lattice":
        center, half = np.round(center / 2), np.full((count, d), 0.5)
    elif name == "far clusters":
        center += rng.integers(-1, 2, (count, 1)) * 1e13
    elif name == "column":
        center[:, 0], center[:, 1] = 0, np.arange(count) * 1.5
    elif name == "points":
        center, half = np.round(center / 3), half * 0
    if kind is Rectangle:
        return ARRAYS[kind][0](*(center - half).T, *(2 * half).T)
    return ARRAYS[kind][0](*((center - half, center + half) if kind is BoundingBox else (center, half[:, 0])))
