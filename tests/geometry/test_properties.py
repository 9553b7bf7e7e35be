import math
from itertools import combinations, product

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox import BoundingBox, BoundingSphere, Circle, Ray, RayArray, Rectangle
from sandbox._geometry.concave import Concave, NearlyConvex
from sandbox._geometry.convex import Convex
from sandbox._geometry.forms import Ball, Box, HalfLine, Point
from sandbox._geometry.formulas import dispatch
from sandbox._geometry.mask import Pixels
from sandbox._geometry.mesh.form import MeshForm
from sandbox._geometry.plane import PlaneForm
from tests.support import oracle
from tests.support.shapes import ANY_FLOAT, KIND_PAIRS, LATTICE, as_array, dimension_of, shapes_of, vectors

KINDS = (Rectangle, Circle, BoundingBox, BoundingSphere)
each_pair = pytest.mark.parametrize(("first", "second"), KIND_PAIRS)


def test_the_tables_have_every_cell_and_a_missing_one_raises():
    spaces = (Box, Ball, Convex, Pixels, Concave, NearlyConvex), (Box, Ball, Convex, PlaneForm, MeshForm)
    assert set(dispatch.PAIRS) == {pair for forms in spaces for pair in product(forms, forms)}
    assert set(dispatch.CONTAINS) == {pair for forms in spaces for pair in product(forms, (*forms, Point))}
    assert set(dispatch.CASTS) == {(HalfLine, form) for forms in spaces for form in forms}
    with pytest.raises(TypeError, match="no formula for Point against Point"):
        dispatch.look_up(dispatch.PAIRS, Point(()), Point(()))


@each_pair
@given(data=st.data())
def test_queries_equal_the_exact_oracle(first, second, data):
    a, b = data.draw(shapes_of(first)), data.draw(shapes_of(second))
    state, signed = oracle.state(a, b), oracle.signed_distance(a, b)
    assert a.intersects(b, touching=True) is b.intersects(a, touching=True) is (state != "apart")
    assert a.intersects(b, touching=False) is (state == "overlapping")
    assert a.contains(b) is oracle.contains(a, b)
    assert a.distance(b) == pytest.approx(max(signed, 0))
    push = a.penetration(b)
    assert (push is not None) is (state == "overlapping")
    if push:
        assert (push.depth, math.hypot(*push.normal)) == pytest.approx((-signed, 1))
        assert oracle.signed_distance(a.translated(np.multiply(*push)), b) == pytest.approx(0, abs=1e-12)


@each_pair
@pytest.mark.parametrize("numbers", [LATTICE, ANY_FLOAT], ids=["lattice", "floats"])
@given(data=st.data())
def test_arrays_equal_single_answers_bit_for_bit(first, second, numbers, data):
    pairs = data.draw(
        st.lists(st.tuples(shapes_of(first, numbers), shapes_of(second, numbers)), min_size=1, max_size=4)
    )
    firsts, seconds = zip(*pairs, strict=True)
    many_a, many_b = as_array(firsts), as_array(seconds)
    for a, b, rows in (
        (many_a, many_b, pairs),
        (many_a, seconds[0], [(p, seconds[0]) for p in firsts]),
        (firsts[0], many_b, [(firsts[0], q) for q in seconds]),
    ):
        for query in ("intersects", "contains", "containment", "distance"):
            answers = getattr(a, query)(b)
            assert answers.tobytes() == np.array([getattr(p, query)(q) for p, q in rows], answers.dtype).tobytes()
        pushes = [p.penetration(q) or ((0.0,) * dimension_of(first), 0.0) for p, q in rows]
        for column, singles in zip(a.penetration(b), zip(*pushes, strict=True), strict=True):
            assert column.tobytes() == np.array(singles).tobytes()


@each_pair
@given(data=st.data())
def test_depth_and_gap_agree_with_the_verdict_at_the_last_bit(first, second, data):
    a, b = data.draw(shapes_of(first, ANY_FLOAT)), data.draw(shapes_of(second, ANY_FLOAT))
    if push := a.penetration(b):
        a = a.translated(np.multiply(*push))
    push = a.penetration(b)
    assert push is None or push.depth > 0
    assert a.distance(b) == 0 or not a.intersects(b, touching=True)


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_unions_and_bounds_hold_what_they_are_around(kind, data):
    a, b = data.draw(shapes_of(kind, ANY_FLOAT)), data.draw(shapes_of(kind, ANY_FLOAT))
    union = a.union(b)
    assert union.contains(a) and union.contains(b) and a.bounds.contains(a)
    assert as_array([a]).union(b)[0] == union
    assert as_array([a]).bounds[0] == a.bounds
    if kind in (Circle, BoundingSphere):
        least = max(a.radius, b.radius, (math.dist(a.center, b.center) + a.radius + b.radius) / 2)
        assert union.radius == pytest.approx(least, abs=1e-9)
    elif shared := a.intersection(b):
        assert a.contains(shared) and b.contains(shared)


@given(st.lists(st.tuples(*[st.integers(-6, 6)] * 2, *[st.integers(1, 6)] * 2), min_size=2, max_size=2))
def test_whole_rectangles_agree_with_pygame(pair):
    (a, b), (pa, pb) = (Rectangle(*fields) for fields in pair), map(pygame.Rect, pair)
    assert a.intersects(b) == pa.colliderect(pb)
    assert a.contains((b.x, b.y)) == pa.collidepoint(pb.topleft)
    assert a.union(b) == Rectangle(*pa.union(pb))
    assert a.intersection(b) == (Rectangle(*pa.clip(pb)) if pa.colliderect(pb) else None)


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_casts_equal_the_exact_oracle(kind, data):
    shape, origin = data.draw(shapes_of(kind)), data.draw(vectors(dimension_of(kind)))
    direction = data.draw(vectors(dimension_of(kind)).filter(any))
    ray = Ray(origin, direction)
    assert Ray(ray.origin, ray.direction) == ray
    hit, distance = ray.cast(shape), oracle.cast(origin, direction, shape)
    assert (hit and hit.distance) == (distance and pytest.approx(distance))
    hits = RayArray([origin], [direction]).cast(as_array([shape]))
    assert hits.index.tolist() == [0 if hit else -1]
    if hit:
        assert np.hstack(hit).tobytes() == np.hstack([column[0] for column in hits[1:]]).tobytes()
        assert hit.point == pytest.approx(np.add(origin, np.multiply(ray.direction, hit.distance)), abs=1e-9)
        assert math.hypot(*hit.normal) == pytest.approx(1) and np.dot(hit.normal, ray.direction) <= 1e-12
    if hit and hit.distance > 0:
        assert not shape.contains(np.add(hit.point, np.multiply(hit.normal, 1e-6)))
        assert not shape.contains(np.subtract(hit.point, np.multiply(ray.direction, 1e-3)))


def smallest_radius_by_trial(points):
    """The best centre is the circumcentre of some one to four of the points."""
    radii = []
    for subset in (np.array(s) for size in range(1, 5) for s in combinations(points, size)):
        edges = subset[1:] - subset[0]
        center = subset[0] + np.linalg.pinv(edges) @ ((edges**2).sum(axis=1) / 2)
        radii.append(np.linalg.norm(np.array(points) - center, axis=1).max())
    return min(radii)


@given(st.lists(vectors(3), min_size=1, max_size=7), st.sampled_from([(1, 1, 1), (1, 1, 0), (1, 0, 0)]), ANY_FLOAT)
def test_fitted_spheres_are_smallest_for_duplicate_collinear_and_coplanar_points(points, flatten, shift):
    points = np.multiply(points, flatten) @ [[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]] + shift * 1e3
    sphere = BoundingSphere.from_points(points)
    assert sphere.contains(points).all()
    assert sphere.radius == pytest.approx(smallest_radius_by_trial(list(points)), rel=1e-6, abs=1e-8)


def test_a_fitted_sphere_finds_the_few_points_that_matter_among_many():
    points = np.random.default_rng(1).uniform(-0.5, 0.5, (100_001, 3))
    points[[7, 50_003, 99_998, 12_345]] = [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
    sphere = BoundingSphere.from_points(points)
    assert (*sphere.center, sphere.radius) == pytest.approx((0, 0, 0, math.sqrt(3)), abs=1e-9)
