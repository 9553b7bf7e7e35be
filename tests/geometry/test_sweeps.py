import math
import random

import numpy as np
import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, CircleArray, Rectangle, Sprite
from sandbox._geometry.formulas.dispatch import PAIRS
from sandbox._geometry.ops import COLUMNS
from tests.support import oracle
from tests.support.shapes import KIND_PAIRS, as_array, dimension_of, drawn

TILE, CUBE = Rectangle(0, 0, 10, 10), BoundingBox((0, 0, 0), (10, 10, 10))
CASES = {
    "a bullet and a thin wall": (Rectangle(0, 0, 2, 2), (50, 0), Rectangle(20, -5, 1, 12), (0.36, (-1, 0))),
    "arriving at the very end": (Rectangle(-6, 0, 2, 2), (4, 0), TILE, (1, (-1, 0))),
    "stopping short": (Rectangle(-6, 0, 2, 2), (3.99, 0), TILE, None),
    "pressing in from a touch": (Rectangle(2, -2, 2, 2), (5, 1), TILE, (0, (0, -1))),
    "leaving from a touch": (Rectangle(2, -2, 2, 2), (5, -1), TILE, None),
    "sliding along a face": (Rectangle(-5, -2, 2, 2), (30, 0), TILE, None),
    "rolling along a face": (Circle((-5, -0.1), 0.1), (30.7, 0), TILE, None),
    "grazing a corner": (Rectangle(-4, 0, 2, 2), (4, -4), TILE, None),
    "overlapping, though leaving": (Rectangle(-1, 4, 2, 2), (-9, 0), TILE, (0, (-1, 0))),
    "overlapping and still": (Circle((0, 0), 2), (0, 0), Circle((3, 0), 2), (0, (-1, 0))),
    "touching and still": (Circle((0, 0), 2), (0, 0), Circle((4, 0), 2), None),
    "a point and a wall of no thickness": (Circle((-5, 1), 0), (10, 0), Rectangle(0, 0, 0, 4), (0.5, (-1, 0))),
    "a rounded corner": (Circle((-14, -3), 5), (20, 0), TILE, (0.5, (-0.8, -0.6))),
    "past a corner that a square would hit": (Circle((-14, 6), 5), (20, -20), TILE, None),
    "a rounded edge": (BoundingSphere((-14, -3, 5), 5), (20, 0, 0), CUBE, (0.5, (-0.8, -0.6, 0))),
    "a cube's corner": (BoundingSphere((-12, -2, -1), 3), (20, 0, 0), CUBE, (0.5, (-2 / 3, -2 / 3, -1 / 3))),
    "the box moves": (CUBE, (-20, 0, 0), BoundingSphere((-14, -3, 5), 5), (0.5, (0.8, 0.6, 0))),
    "tangent spheres": (BoundingSphere((-9, 3, 4), 2), (18, 0, 0), BoundingSphere((0, 0, 0), 3), None),
    "from far away": (Circle((-1e9, 0.6), 0.5), (2e9, 0), Circle((0, 0), 0.5), (0.4999999996, (-0.8, 0.6))),
}


@pytest.mark.parametrize(("a", "motion", "b", "expected"), CASES.values(), ids=CASES)
def test_known_impacts(a, motion, b, expected):
    impact = a.sweep(motion, b)
    assert (impact and (impact.time, *impact.normal)) == (
        expected and pytest.approx((expected[0], *expected[1]), 1e-12)
    )


def random_shape(kind, number):
    lo, size = ([number() for _ in range(dimension_of(kind))] for _ in range(2))
    size = [abs(part) / 2 + 0.25 for part in size]
    if kind is Rectangle:
        return Rectangle(*lo, *size)
    return BoundingBox(lo, np.add(lo, size)) if kind is BoundingBox else kind(lo, size[0])


@pytest.mark.parametrize("on_lattice", [True, False])
@pytest.mark.parametrize(("first", "second"), KIND_PAIRS)
def test_sweeps_agree_with_fractions_and_with_their_columns(first, second, on_lattice):
    rng = random.Random(1)
    number = (lambda: rng.randint(-6, 6) / 2) if on_lattice else lambda: rng.uniform(-3, 3)
    cases = [
        (random_shape(first, number), [number() * 2 for _ in range(dimension_of(first))], random_shape(second, number))
        for _ in range(500)
    ]
    cases = [(a, motion, b) for a, motion, b in cases if oracle.state(a, b) != "overlapping"]
    movers, motions, others = zip(*cases, strict=True)
    forms = as_array(movers)._form, as_array(others)._form
    times, normals = PAIRS[tuple(map(type, forms))].sweep(COLUMNS, forms[0], np.transpose(motions), forms[1])
    assert (times <= 1).sum() > 15
    for row, (a, motion, b) in enumerate(cases):
        impact, time = a.sweep(motion, b), oracle.first_overlap(a, motion, b)
        assert times[row] == pytest.approx(math.inf if time is None else time, abs=1e-12)
        assert (impact is not None) == (times[row] <= 1)
        if impact:
            assert 0 <= times[row] - impact.time < 1e-12 and impact.normal == tuple(part[row] for part in normals)
            # The normal is the way out: a step along it opens a gap of just that step.
            freed = a.translated(np.multiply(motion, time) + np.multiply(impact.normal, 0.5))
            assert oracle.signed_distance(freed, b) == pytest.approx(0.5, abs=1e-9)


def test_what_cannot_be_swept_says_so():
    sprite = Sprite(drawn("##", "##"), (20, 0))
    with pytest.raises(TypeError, match="a sweep against other pixels has no meaning"):
        sprite.sweep((1, 0), sprite)
    assert TILE.sweep((20, 0), Sprite(sprite.texture, (20, 0), collider="rect")).time == 0.5
    for motion, other in (((1, 0), CUBE), ((1, 0, 0), TILE), ((1, 0), CircleArray([(0, 0)], 1))):
        with pytest.raises(TypeError):
            TILE.sweep(motion, other)
    with pytest.raises(ValueError, match="motion must be finite"):
        TILE.sweep((math.nan, 0), TILE)


@pytest.mark.parametrize("size", [1e-5, 1e-60, 1e-90, 1e-140])
def test_tiny_round_shapes(size):
    ball, motion = Circle((0, 0), 5 * size), (20 * size, 0)
    assert ball.sweep(motion, Circle((18 * size, 6 * size), 5 * size)).time == pytest.approx(0.5)
    assert ball.sweep(motion, Rectangle(14 * size, 3 * size, size, size)).time == pytest.approx(0.5)
