"""Angles in degrees, exact at quarter turns."""

import math

import numpy as np

from .answers import Floats, Vector


def cos_sin(degrees: float) -> tuple[float, float]:
    """Cosine and sine, exact at quarter turns."""
    if degrees % 90 == 0:
        return ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))[int(degrees // 90) % 4]
    angle = math.radians(math.fmod(degrees, 360))
    return math.cos(angle), math.sin(angle)


def rotation_matrix(degrees: Vector) -> Floats:
    """About x, then y, then z, each anticlockwise seen from the axis's tip; for row vectors."""
    result = np.eye(3)
    for axis, angle in enumerate(degrees):
        cos, sin = cos_sin(angle)
        step, i, j = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
        step[i, i], step[i, j], step[j, i], step[j, j] = cos, sin, -sin, cos
        result = result @ step
    return result
