"""Collision functions with the mistakes that people make, and the causes that must be named for each."""

import math

import numpy as np
import pygame

from sandbox import (
    BoundingBox,
    BoundingFrustum,
    BoundingSphere,
    Capsule,
    Circle,
    OrientedBox,
    OrientedRectangle,
    Polygon,
    Ray,
    Rectangle,
)
from tests.support import textbook
from tests.support.textbook import as_shapely, clamp, dot, ends, outline, shadows, sides, sub

MISTAKEN = []  # (function, a, b, options, the causes of each failure)


def fails(causes, a, b, query="intersects", **options):
    def register(function):
        MISTAKEN.append((function, a, b, {"query": query, **options}, sorted(causes.split())))
        return function

    return register


@fails("touching", Rectangle, Rectangle)
def one_side_closed(a, b):
    return a.left <= b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


@fails("touching", Circle, Circle, touching=True)
def other_rule(a, b):
    return textbook.circles(a, b)


@fails("touching", Polygon, Polygon)
def one_end_closed(a, b):
    return all(up > 0 and down >= 0 for _, up, down in shadows(outline(a), outline(b)))


@fails("touching", Circle, Rectangle)
def open_at_corners(a, b):
    dx, dy = abs(a.center[0] - b.center[0]) - b.width / 2, abs(a.center[1] - b.center[1]) - b.height / 2
    return max(dx, dy) <= a.radius and (min(dx, dy) <= 0 or math.hypot(dx, dy) < a.radius)


@fails("truncation", Rectangle, Rectangle)
def pygame_rects(a, b):
    return textbook.rects_by_pygame(a, b)


@fails("truncation", Circle, Circle)
def whole_centres(a, b):
    return math.dist(map(int, a.center), map(int, b.center)) < a.radius + b.radius


@fails("bounds-only truncation", Circle, Circle)
def whole_squares(a, b):
    return all(abs(int(p) - int(q)) < int(a.radius) + int(b.radius) for p, q in zip(a.center, b.center, strict=True))


@fails("float32", Circle, Circle)
def expanded_square(a, b):
    p, q = np.float32(a.center), np.float32(b.center)
    return p @ p - 2 * (p @ q) + q @ q < (a.radius + b.radius) ** 2


@fails("float32", Rectangle, Rectangle)
def far_origin(a, b):
    (p, q), (r, s) = (np.float32(np.add(ends(box), 3e6)) for box in (a, b))
    return (p < s).all() and (r < q).all()


@fails("bounds-only", Circle, Rectangle)
@fails("bounds-only", Circle, Circle)
@fails("bounds-only+missing-axes", OrientedRectangle, Rectangle)
def bounds(a, b):
    return textbook.rects(a.bounds, b.bounds)


@fails("corners-only touching", Rectangle, Rectangle)  # a rectangle leaves out the points on two sides
@fails("corners-only", Polygon, Polygon)
def corners(a, b):
    return any(p.contains(corner) for p, q in ((a, b), (b, a)) for corner in outline(q))


@fails("corners-only", Circle, Rectangle)
def corners_in_circle(a, b):
    return any(math.dist(a.center, corner) < a.radius for corner in outline(b))


@fails("edges-only", Polygon, Polygon)
def outlines(a, b):
    return as_shapely(a)[0].exterior.intersects(as_shapely(b)[0].exterior)


@fails("edges-only", Circle, Polygon, "distance")
def gap_to_outline(a, b):
    return max(as_shapely(b)[0].exterior.distance(as_shapely(a)[0]) - a.radius, 0)


def _meet_on(edges, a, b):
    for p, q in edges:
        on_a, on_b = ([dot(point, (q[1] - p[1], p[0] - q[0])) for point in outline(shape)] for shape in (a, b))
        if max(on_a) < min(on_b) or max(on_b) < min(on_a):
            return False
    return True


@fails("missing-axes", Polygon, Polygon)
@fails("missing-axes", OrientedRectangle, OrientedRectangle)
def own_axes(a, b):
    return _meet_on(sides(outline(a)), a, b)


@fails("missing-axes", Polygon, Polygon)
def no_closing_edge(a, b):
    return _meet_on([*list(sides(a.points))[:-1], *list(sides(b.points))[:-1]], a, b)


@fails("missing-axes", OrientedBox, OrientedBox)
def six_axes(a, b):
    on_a, on_b = (np.array(box.corners) @ np.transpose(a.axes + b.axes) for box in (a, b))
    return ((on_a.max(axis=0) >= on_b.min(axis=0)) & (on_b.max(axis=0) >= on_a.min(axis=0))).all()


@fails("missing-axes", BoundingFrustum, BoundingSphere)
def six_planes(a, b):
    return all(dot(plane.normal, b.center) + plane.d <= b.radius for plane in a.planes)


def _slab_interval(ray, b):
    with_zero = [
        (low <= at <= high) for at, way, low, high in zip(ray.origin, ray.direction, *ends(b), strict=True) if not way
    ]
    spans = [
        sorted([(low - at) / way, (high - at) / way])
        for at, way, low, high in zip(ray.origin, ray.direction, *ends(b), strict=True)
        if way
    ]
    near, far = max(span[0] for span in spans), min(span[1] for span in spans)
    return (near, far) if all(with_zero) and near <= far else None


@fails("behind", Ray, BoundingBox, "cast")
def whole_line(ray, b):
    return (span := _slab_interval(ray, b)) and max(span[0], 0)


@fails("inside", Ray, Rectangle, "cast")
def way_out_from_inside(ray, b):
    span = _slab_interval(ray, b)
    return None if not span or span[1] < 0 else span[0] if span[0] >= 0 else span[1]


@fails("behind inside", Ray, BoundingSphere, "cast")
def first_root(ray, b):
    p, q = dot(offset := sub(ray.origin, b.center), ray.direction), dot(offset, offset) - b.radius**2
    return -p - math.sqrt(p * p - q) if p * p >= q else None


@fails("raises+parallel", Ray, Rectangle, "cast")
def divides_by_zero(ray, b):
    return [1 / way for way in ray.direction] and textbook.slabs(ray, b)


@fails("parallel", Rectangle, Rectangle, "sweep")
def skips_still_axes(a, motion, b):
    level = [0 if speed else q - p for speed, p, q in zip(motion, a.center, b.center, strict=True)]
    return textbook.sweep_boxes(a.translated(level), motion, b)


@fails("raises", Circle, Circle)
def forgets_to_return(a, b):
    return True if textbook.circles(a, b) else None


@fails("unsigned", Rectangle, Rectangle, "penetration")
def tutorial_push(a, b):
    x, y = min(a.right - b.left, b.right - a.left), min(a.bottom - b.top, b.bottom - a.top)
    return None if min(x, y) <= 0 else (x, 0) if x < y else (0, y)


@fails("shared-size", Rectangle, Rectangle, "penetration")
def clipped_push(a, b):
    x, y = min(a.right, b.right) - max(a.left, b.left), min(a.bottom, b.bottom) - max(a.top, b.top)
    way = [math.copysign(1, part) for part in sub(a.center, b.center)]
    return None if min(x, y) <= 0 else (x * way[0], 0) if x < y else (0, y * way[1])


@fails("shared-size unsigned", Rectangle, Rectangle, "penetration")
def clipped_push_with_no_sign(a, b):
    return (move := clipped_push(a, b)) and tuple(map(abs, move))


@fails("unsigned", OrientedRectangle, OrientedRectangle, "penetration")
def push_along_the_normal(a, b):
    depth, normal = min((min(up, down), normal) for normal, up, down in shadows(outline(a), outline(b)))
    return np.multiply(normal, max(depth, 0))


@fails("same-center", Rectangle, Rectangle, "penetration")
def sign_of_zero(a, b):
    return (move := tutorial_push(a, b)) and move * np.sign(sub(a.center, b.center))


@fails("swapped", Rectangle, Rectangle, "penetration")
def pushes_the_other(a, b):
    return textbook.push_rects(b, a)


@fails("raises+same-center", Circle, Circle, "penetration")
def normalises_zero(a, b):
    way = pygame.Vector2(a.center) - b.center
    return way.normalize() * max(a.radius + b.radius - way.length(), 0)


@fails("center-inside", Circle, Rectangle, "penetration")
def closest_point_push(a, b):
    way = pygame.Vector2(a.center) - list(map(clamp, a.center, *ends(b)))
    return way.normalize() * max(a.radius - way.length(), 0) if way.length() else None


@fails("radians", Circle, OrientedRectangle)
def degrees_as_radians(a, b):
    return textbook.circle_turned_rect(a, OrientedRectangle(b.center, b.size, math.degrees(b.rotation)))


@fails("rotation-sign", Circle, OrientedRectangle)
def turns_back(a, b):
    return textbook.circle_turned_rect(a, OrientedRectangle(b.center, b.size, -b.rotation))


@fails("no-rotation", Circle, OrientedRectangle)
def does_not_turn(a, b):
    return textbook.circle_turned_rect(a, OrientedRectangle(b.center, b.size))


@fails("winding", Polygon, Rectangle, "contains")
def one_winding(a, b):
    return all(
        (q[0] - p[0]) * (y - p[1]) >= (q[1] - p[1]) * (x - p[0]) for p, q in sides(a.points) for x, y in outline(b)
    )


@fails("convex-only", Polygon, Rectangle, concave=True)
def axes_of_a_concave(a, b):
    return textbook.separating_axes(a, b)


@fails("raises+parallel-edges", Capsule, Capsule, space=3)
def divides_by_the_cross(a, b):
    across = np.cross(sub(a.end, a.start), sub(b.end, b.start)).round(9).tolist()
    return bool(1 / math.hypot(*across)) and textbook.capsules_in_float32(a, b)


@fails("squared", Rectangle, Rectangle, "distance")
def no_root(a, b):
    return textbook.rect_gap(a, b) ** 2


@fails("negative-gap", Circle, Circle, "distance")
def signed_gap(a, b):
    return math.dist(a.center, b.center) - a.radius - b.radius


@fails("behind raises", Ray, Circle, "cast")
def two_mistakes(ray, b):
    back = textbook.quadratic(Ray(ray.origin, [-part for part in ray.direction]), b)
    return [][0] if b.radius == 3 else back if (ahead := textbook.quadratic(ray, b)) is None else ahead


@fails("-", Circle, Rectangle)
@fails("-", Polygon, Polygon)
@fails("-", Rectangle, Rectangle)
def always(a, b):
    return True


@fails("-", Rectangle, Rectangle)
@fails("-", Ray, Circle, "cast")
def never(a, b):
    return None if isinstance(a, Ray) else False


@fails("-", Circle, Circle)
def wide_epsilon(a, b):
    return math.dist(a.center, b.center) < a.radius + b.radius + 0.01
