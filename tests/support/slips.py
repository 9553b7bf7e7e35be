"""Slips from tutorials' collision code, each with the cause that must be named."""

import math

import numpy as np
import pygame
import shapely

from sandbox import (
    BoundingBox,
    BoundingSphere,
    Capsule,
    Circle,
    Mesh,
    OrientedBox,
    OrientedRectangle,
    Plane,
    Polygon,
    Ray,
    Rectangle,
)
from tests.support import textbook
from tests.support.textbook import along, as_shapely, clamp, dot, ends, outline, sides, sub

SLIPS = []  # (function, a, b, options, cause)


def slip(cause, a, b, query="intersects", **options):
    def register(function):
        SLIPS.append((function, a, b, {"query": query, **options}, cause))
        return function

    return register


def closest(point, box):
    return list(map(clamp, point, *ends(box)))


def slab_times(low, high, start, way):
    """Unsorted, by IEEE division. On a side that it runs along, the path counts as between the sides."""
    first, second = np.subtract(low, start) / way, np.subtract(high, start) / way
    return np.nan_to_num(first, nan=-np.inf), np.nan_to_num(second, nan=np.inf)


@slip("slab-order", Ray, Rectangle, "cast")
def low_side_first(ray, b):
    first, second = slab_times(*ends(b), ray.origin, ray.direction)
    return max(*first, 0) if max(*first, 0) <= min(second) else None


@slip("slab-order", Ray, OrientedBox, "cast")
def low_side_first_in_its_frame(ray, b):
    axes, half = np.array(b.axes), np.divide(b.size, 2)
    start, way = (axes @ sub(ray.origin, b.center)).round(9) + 0.0, (axes @ ray.direction).round(12) + 0.0
    first, second = slab_times(-half, half, start, way)
    return max(*first, 0) if max(*first, 0) <= min(second) else None


@slip("slab-order", BoundingBox, BoundingBox, "sweep")
def sweeps_forwards(a, motion, b):
    return textbook.sweep_boxes(a, motion, b) if min(motion) >= 0 else None


def quadratic_time(a, motion, b, root=math.sqrt):
    offset = sub(a.center, b.center)
    p, q, r = dot(motion, motion), 2 * dot(offset, motion), dot(offset, offset) - (a.radius + b.radius) ** 2
    if r < 0:
        return 0
    return None if q >= 0 or q * q <= 4 * p * r else (-q - root(q * q - 4 * p * r)) / (2 * p)


@slip("past-end", Circle, Circle, "sweep")
def any_time(a, motion, b):
    return quadratic_time(a, motion, b)


@slip("past-end", BoundingSphere, BoundingSphere, "sweep")
def clamped_time(a, motion, b):
    return (time := quadratic_time(a, motion, b)) and min(time, 1)


@slip("missing-root", Circle, Circle, "sweep")
def whole_discriminant(a, motion, b):
    time = quadratic_time(a, motion, b, float)
    return None if time is None or time > 1 else max(time, 0)


@slip("missing-root", Ray, Circle, "cast")
def squared_half_chord(ray, b):
    middle, apart = dot(sub(b.center, ray.origin), ray.direction), math.dist(b.center, ray.origin)
    if apart <= b.radius:
        return 0
    return middle - room if middle > 0 and (room := b.radius**2 - apart**2 + middle**2) >= 0 else None


@slip("missing-root", BoundingSphere, BoundingSphere, "distance")
def squared_length(a, b):
    return max(dot(way := sub(a.center, b.center), way) - a.radius - b.radius, 0)


@slip("missing-size", BoundingBox, BoundingBox, "sweep")
def sweeps_its_middle(a, motion, b):
    return textbook.sweep_boxes(BoundingBox(a.center, a.center), motion, b)


@slip("missing-size", Rectangle, Circle)
def middle_in_circle(a, b):
    return math.dist(a.center, b.center) < b.radius


@slip("missing-radius", Circle, Circle)
def own_radius(a, b):
    return math.dist(a.center, b.center) < a.radius


@slip("missing-radius", BoundingSphere, BoundingBox, "distance")
def gap_from_the_centre(a, b):
    return math.dist(a.center, closest(a.center, b))


@slip("missing-radius", Circle, Rectangle, "sweep")
def sweeps_its_centre(a, motion, b):
    return textbook.sweep_boxes(Rectangle(*a.center, 0, 0), motion, b)


@slip("missing-coordinate", BoundingSphere, BoundingSphere)
def seen_from_above(a, b):
    return math.dist(a.center[::2], b.center[::2]) < a.radius + b.radius


@slip("missing-coordinate", Ray, BoundingBox, "cast")
def two_slabs(ray, b):
    return textbook.slabs(ray, BoundingBox((*b.min[:2], -1e9), (*b.max[:2], 1e9)))


@slip("missing-corners", BoundingSphere, BoundingBox)
def three_grown_boxes(a, b):
    grown = [(b.min - way, b.max + way) for way in np.eye(3) * a.radius]
    return any((low <= a.center).all() and (a.center <= high).all() for low, high in grown)


@slip("missing-corners", Polygon, Circle)
def feet_on_the_sides(a, b):
    feet = [(dot(sub(b.center, p), sub(q, p)) / math.dist(p, q) ** 2, p, q) for p, q in sides(a.points)]
    near = any(0 <= t <= 1 and math.dist(along(p, sub(q, p), t), b.center) <= b.radius for t, p, q in feet)
    return near or as_shapely(a)[0].intersects(as_shapely(b)[0])


@slip("ends-only", Capsule, Rectangle)
def two_circles(a, b):
    return any(textbook.circle_rect(Circle(end, a.radius), b) for end in (a.start, a.end))


@slip("ends-only", Capsule, Capsule, "distance", space=3)
def between_the_ends(a, b):
    return max(min(math.dist(p, q) for p in (a.start, a.end) for q in (b.start, b.end)) - a.radius - b.radius, 0)


def ways_out(a, b, normal=lambda x, y: (-y, x), unit=True):
    """The depth and the direction of the shorter way along each axis."""
    for p, q in (*sides(outline(a)), *sides(outline(b))):
        axis = np.array(normal(*sub(q, p))) / (math.dist(p, q) if unit else 1)
        on_a, on_b = outline(a) @ axis, outline(b) @ axis
        yield min((max(on_b) - min(on_a), tuple(axis)), (max(on_a) - min(on_b), tuple(-axis)))


@slip("wrong-normals", OrientedRectangle, OrientedRectangle)
def no_minus_in_the_normal(a, b):
    return min(ways_out(a, b, lambda x, y: (y, x)))[0] > 1e-9


@slip("wrong-normals", Polygon, Rectangle, "penetration")
def pushes_along_an_edge(a, b):
    depth, way = min(ways_out(a, b, lambda x, y: (x, y)))
    return np.multiply(way, max(depth, 0))


@slip("deeper-axis", Polygon, Polygon, "penetration")
def keeps_the_largest(a, b):
    ways = sorted(ways_out(a, b))
    return np.multiply(ways[-1][1], ways[-1][0]) if ways[0][0] > 0 else None


@slip("deeper-axis", BoundingBox, BoundingBox, "penetration")
def argmax(a, b):
    way = np.subtract(a.center, b.center)
    depths = np.add(a.size, b.size) / 2 - abs(way)
    return np.eye(3)[depths.argmax()] * np.copysign(depths, way) if depths.min() > 0 else None


@slip("not-normalized", Polygon, Polygon, "penetration")
def normalizes_too_late(a, b):
    depth, way = min(ways_out(a, b, unit=False))
    return np.multiply(way, max(depth, 0) / math.hypot(*way))


@slip("not-normalized", BoundingSphere, BoundingSphere, "penetration")
def whole_difference(a, b):
    apart = math.dist(a.center, b.center)
    return np.multiply(sub(a.center, b.center) if apart else (0, 1, 0), max(a.radius + b.radius - apart, 0))


@slip("wrong-radius", Circle, Circle)
def one_radius_twice(a, b):
    return math.dist(a.center, b.center) < a.radius + a.radius


@slip("center-axis", Rectangle, Rectangle, "penetration")
def side_by_the_centres(a, b):
    if not textbook.rects(a, b):
        return None
    dx, dy = sub(a.center, b.center)
    if abs(dx) > abs(dy):
        return (b.right - a.left if dx > 0 else b.left - a.right), 0
    return 0, (b.bottom - a.top if dy > 0 else b.top - a.bottom)


@slip("every-axis", Rectangle, Rectangle, "penetration")
def pushes_diagonally(a, b):
    x, y = min(b.right - a.left, b.left - a.right, key=abs), min(b.bottom - a.top, b.top - a.bottom, key=abs)
    return (x, y) if textbook.rects(a, b) else None


@slip("manhattan", Circle, Circle)
def adds_the_differences(a, b):
    return abs(a.center[0] - b.center[0]) + abs(a.center[1] - b.center[1]) < a.radius + b.radius


@slip("first-hit", Ray, Polygon, "cast")
def returns_from_the_loop(ray, b):
    start, path = shapely.Point(ray.origin), shapely.LineString([ray.origin, along(ray.origin, ray.direction, 1e4)])
    if as_shapely(b)[0].intersects(start):
        return 0
    for side in sides(b.points):
        if not (part := path.intersection(shapely.LineString(side))).is_empty:
            return part.distance(start)
    return None


@slip("plane-sign", Ray, Plane, "cast")
def d_on_the_other_side(ray, b):
    height, rate = b.d - dot(b.normal, ray.origin), dot(b.normal, ray.direction)
    return 0 if height == 0 else height / rate if abs(rate) > 1e-6 and height / rate >= 0 else None


@slip("half-space", BoundingSphere, Plane)
def signed_height(a, b):
    return dot(b.normal, a.center) + b.d <= a.radius


@slip("parallelogram", Ray, Mesh, "cast")
def u_and_v_alone(ray, b):
    hits = []
    for p, q, r in b.vertices[b.faces]:
        if abs(np.linalg.det(system := np.transpose([q - p, r - p, np.negative(ray.direction)]))) > 1e-6:
            u, v, t = np.linalg.solve(system, ray.origin - p).round(9)
            hits += [t] * bool(0 <= u <= 1 and 0 <= v <= 1 and t >= 0)
    return min(hits, default=None)


@slip("rotation-pivot", Circle, OrientedRectangle)
def turns_about_the_origin(a, b):
    x, y = pygame.Vector2(a.center).rotate(-b.rotation) - b.center
    return math.hypot(max(abs(x) - b.size[0] / 2, 0), max(abs(y) - b.size[1] / 2, 0)) < a.radius


@slip("time-as-distance", Rectangle, Rectangle, "sweep")
def distance_travelled(a, motion, b):
    return (time := textbook.sweep_boxes(a, motion, b)) and time * math.hypot(*motion)


@slip("reversed", Circle, Circle, "sweep")
def relative_to_the_wrong_one(a, motion, b):
    return textbook.sweep_balls_in_float32(b, motion, a)


@slip("inverted", Rectangle, Rectangle)
def forgets_the_not(a, b):
    return a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top


@slip("other-query", Rectangle, Rectangle, "contains")
def overlaps_for_contains(a, b):
    return textbook.rects(a, b)


@slip("size-as-corner", Circle, Rectangle)
def clamps_to_the_size(a, b):
    return math.dist(a.center, (clamp(a.center[0], b.x, b.width), clamp(a.center[1], b.y, b.height))) < a.radius
