"""One wrong term in a right formula, and right formulas that return another form."""

import math

import pytest

from sandbox import BoundingBox, Capsule, Circle, Plane, Ray, Rectangle, verify
from tests.support import textbook


def diameters(a, b):
    return math.dist(a.center, b.center) < 2 * a.radius + 2 * b.radius


def radii_squared_apart(a, b):
    return math.dist(a.center, b.center) ** 2 < a.radius**2 + b.radius**2


def corners_for_centres(a, b):
    return abs(a.x - b.x) * 2 < a.width + b.width and abs(a.y - b.y) * 2 < a.height + b.height


def width_twice(a, b):
    return a.x < b.right and b.x < a.right and a.y < b.y + b.width and b.y < a.y + a.width


def either_axis(a, b):
    return (a.x < b.right and b.x < a.right) or (a.y < b.bottom and b.y < a.bottom)


def to_the_line(capsule, circle):
    (x, y), (u, v), (p, q) = capsule.start, capsule.end, circle.center
    return abs((u - x) * (q - y) - (v - y) * (p - x)) / math.hypot(u - x, v - y) < capsule.radius + circle.radius


def half_each(a, b):
    move = textbook.push_rects(a, b)
    return move and (move[0] / 2, move[1] / 2)


def at_the_end(a, motion, b):
    return 1.0 if textbook.rects(a.translated(motion), b) else None


def larger_root(ray, circle):
    along = sum((c - o) * d for c, o, d in zip(circle.center, ray.origin, ray.direction, strict=True))
    square = circle.radius**2 - math.dist(circle.center, ray.origin) ** 2 + along**2
    return along + math.sqrt(square) if square >= 0 and along + math.sqrt(square) >= 0 else None


def from_the_front(ray, plane):
    slope, height = (sum(n * v for n, v in zip(plane.normal, w, strict=True)) for w in (ray.direction, ray.origin))
    if height + plane.d == 0:
        return 0.0
    return -(height + plane.d) / slope if slope < -1e-9 and height + plane.d > 0 else None


def minus_one(ray, b):
    return -1 if (distance := textbook.slabs(ray, b)) is None else distance


def whole_step(a, motion, b):
    return 1.0 if (time := textbook.sweep_boxes(a, motion, b)) is None else time


@pytest.mark.parametrize(
    ("function", "a", "b", "query", "cause"),
    [
        (diameters, Circle, Circle, "intersects", "half-size"),
        (radii_squared_apart, Circle, Circle, "intersects", "squared-radius"),
        (corners_for_centres, Rectangle, Rectangle, "intersects", "corner-center"),
        (width_twice, Rectangle, Rectangle, "intersects", "width-height"),
        (either_axis, Rectangle, Rectangle, "intersects", "any-axis"),
        (to_the_line, Capsule, Circle, "intersects", "unclamped"),
        (half_each, Rectangle, Rectangle, "penetration", "half-move"),
        (at_the_end, Rectangle, Rectangle, "sweep", "end-only"),
        (larger_root, Ray, Circle, "cast", "far-side"),
        (from_the_front, Ray, Plane, "cast", "one-sided"),
        (minus_one, Ray, Rectangle, "cast", "miss-value"),
        (whole_step, Rectangle, Rectangle, "sweep", "miss-value"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_slip_is_named_once(function, a, b, query, cause):
    assert [failure.causes for failure in verify(function, a, b, query, cases=400).failures] == [(cause,)]


@pytest.mark.parametrize(
    ("query", "returned", "advice"),
    [
        ("intersects", None, "bool(result)"),
        ("intersects", (False, None), "only whether it is a hit"),
        ("penetration", ((1, 0), 2), "the normal times the depth"),
        ("penetration", False, "None in place of False"),
        ("sweep", (0.5, (1, 0)), "only the time"),
        ("sweep", math.inf, "None in place of inf"),
        ("distance", math.nan, "0 / 0"),
    ],
)
def test_an_answer_of_another_form_is_told_how_to_convert(query, returned, advice):
    [failure] = verify(lambda *given: returned, Circle, Circle, query, cases=10).failures
    assert advice in dict(failure._advice())["cure"]


def test_the_wrapper_that_is_offered_for_a_ray_test_works():
    def function(ray, b):
        return textbook.slabs(ray, b) is not None

    [failure] = verify(function, Ray, Rectangle, "cast", cases=10).failures
    wrapper = "lambda ray, b: " + dict(failure._advice())["cure"].partition("from ray.cast: ")[2].rstrip(".")
    assert verify(eval(wrapper, {"function": function}), Ray, Rectangle, "cast", cases=200)
    assert not verify(eval(wrapper, {"function": lambda ray, b: True}), Ray, Rectangle, "cast", cases=20)


def test_upright_boxes_are_not_told_of_cross_products():
    def no_z(a, b):
        return all(a.min[k] <= b.max[k] and b.min[k] <= a.max[k] for k in (0, 1))

    report = str(verify(no_z, BoundingBox, BoundingBox, cases=400))
    assert "missing-axes" in report and "on each of x, y and z" in report and "cross" not in report


def test_one_answer_to_every_case_is_pointed_out():
    assert "this answer to every case" in str(verify(lambda a, b: False, Circle, Circle, cases=60))
