"""Correct collision functions as people write them, in many styles. None uses our queries."""

import math
from itertools import combinations, product

import numpy as np
import pygame
import shapely
from pyglm import glm

from sandbox import (
    BoundingBox,
    BoundingFrustum,
    BoundingSphere,
    Capsule,
    Circle,
    ConvexHull,
    Mesh,
    OrientedBox,
    OrientedRectangle,
    Plane,
    Polygon,
    Ray,
    Rectangle,
)

CORRECT = []  # (function, a, b, options)


def checked(a, b, query="intersects", **options):
    def register(function):
        CORRECT.append((function, a, b, {"query": query, **options}))
        return function

    return register


def dot(p, q):
    return sum(x * y for x, y in zip(p, q, strict=True))


def sub(p, q):
    return [x - y for x, y in zip(p, q, strict=True)]


def along(p, step, t):
    return [x + y * t for x, y in zip(p, step, strict=True)]


def clamp(x, low, high):
    return max(low, min(x, high))


def ends(box):
    return (box.min, box.max) if isinstance(box, BoundingBox) else ((box.x, box.y), (box.right, box.bottom))


def outline(shape, number=float):
    if isinstance(shape, Polygon):
        return [(number(x), number(y)) for x, y in shape.points]
    size = shape.size if isinstance(shape, OrientedRectangle) else (shape.width, shape.height)
    angle = number(math.radians(getattr(shape, "rotation", 0)))
    x, y, w, h, c, s = map(number, (*shape.center, size[0] / 2, size[1] / 2, np.cos(angle), np.sin(angle)))
    return [(x + u * c - v * s, y + u * s + v * c) for u, v in ((-w, -h), (w, -h), (w, h), (-w, h))]


def sides(points):
    return zip(points, [*points[1:], points[0]], strict=True)


@checked(Rectangle, Rectangle)
@checked(Rectangle, Rectangle, touching=False)
def rects(a, b):
    return a.x < b.x + b.width and a.x + a.width > b.x and a.y < b.y + b.height and a.y + a.height > b.y


@checked(Rectangle, Rectangle, touching=True)
def rects_by_centres(a, b):
    reach = (np.float32([a.width, a.height]) + np.float32([b.width, b.height])) / 2
    return (abs(np.float32(a.center) - np.float32(b.center)) <= reach).all()


@checked(Rectangle, Rectangle, integers=True)
def rects_by_pygame(a, b):
    return pygame.Rect(a.x, a.y, a.width, a.height).colliderect(pygame.Rect(b.x, b.y, b.width, b.height))


@checked(Rectangle, Rectangle)
def rects_by_frect(a, b):
    return pygame.FRect(a.x, a.y, a.width, a.height).colliderect(pygame.FRect(b.x, b.y, b.width, b.height))


@checked(Rectangle, Rectangle, "contains", integers=True)
def holds_by_pygame(a, b):
    return pygame.Rect(a.x, a.y, a.width, a.height).contains(pygame.Rect(b.x, b.y, b.width, b.height))


@checked(BoundingBox, BoundingBox)
def boxes_with_epsilon(a, b):
    return all(a.min[k] <= b.max[k] + 1e-3 and b.min[k] <= a.max[k] + 1e-3 for k in range(3))


@checked(Circle, Circle)
def circles(a, b):
    dx, dy = a.center[0] - b.center[0], a.center[1] - b.center[1]
    return dx * dx + dy * dy < (a.radius + b.radius) ** 2


@checked(Circle, Circle)
@checked(BoundingSphere, BoundingSphere)
def balls_by_hypot(a, b):
    return np.hypot.reduce(np.float32(a.center) - np.float32(b.center)) <= np.float32(a.radius) + np.float32(b.radius)


@checked(Circle, Rectangle)
def circle_rect(a, b):
    dx = a.center[0] - max(b.left, min(a.center[0], b.right))
    dy = a.center[1] - max(b.top, min(a.center[1], b.bottom))
    return dx * dx + dy * dy <= a.radius * a.radius


@checked(Circle, Rectangle)
def circle_rect_by_regions(a, b):
    dx, dy = abs(a.center[0] - b.center[0]) - b.width / 2, abs(a.center[1] - b.center[1]) - b.height / 2
    if dx > a.radius or dy > a.radius:
        return False
    return dx <= 0 or dy <= 0 or dx**2 + dy**2 <= a.radius**2


@checked(Circle, Rectangle)
@checked(BoundingSphere, BoundingBox)
def ball_box_with_epsilon(a, b):
    return math.dist(a.center, map(clamp, a.center, *ends(b))) < a.radius - 1e-4


@checked(Circle, OrientedRectangle)
def circle_turned_rect(a, b):
    x, y = pygame.Vector2(sub(a.center, b.center)).rotate(-b.rotation)
    return math.hypot(max(abs(x) - b.size[0] / 2, 0), max(abs(y) - b.size[1] / 2, 0)) < a.radius


@checked(Polygon, Polygon)
@checked(Rectangle, Polygon)
def separating_axes(a, b):
    first, second = outline(a), outline(b)
    for points in (first, second):
        for i in range(len(points)):
            p, q = points[i], points[(i + 1) % len(points)]
            nx, ny = q[1] - p[1], p[0] - q[0]
            on_a = [x * nx + y * ny for x, y in first]
            on_b = [x * nx + y * ny for x, y in second]
            if max(on_a) <= min(on_b) or max(on_b) <= min(on_a):
                return False
    return True


def shadows(first, second):
    for p, q in (*sides(first), *sides(second)):
        length = np.hypot(*sub(q, p))
        normal = (q[1] - p[1]) / length, (p[0] - q[0]) / length
        on_a, on_b = [dot(point, normal) for point in first], [dot(point, normal) for point in second]
        yield normal, max(on_b) - min(on_a), max(on_a) - min(on_b)


@checked(Polygon, Polygon)
@checked(OrientedRectangle, OrientedRectangle)
def unit_axes_in_float32(a, b):
    return all(min(up, down) >= 0 for _, up, down in shadows(outline(a, np.float32), outline(b, np.float32)))


@checked(Polygon, Polygon)
def unit_axes_with_epsilon(a, b):
    return all(min(up, down) >= -1e-3 for _, up, down in shadows(outline(a), outline(b)))


@checked(Polygon, Polygon, "penetration")
@checked(OrientedRectangle, Rectangle, "penetration")
def push_by_axes(a, b):
    ways = [(up, normal) for normal, up, _ in shadows(outline(a), outline(b))]
    ways += [(down, (-x, -y)) for (x, y), _, down in shadows(outline(a), outline(b))]
    depth, normal = min(ways)
    return pygame.Vector2(normal) * depth if depth > 0 else None


@checked(Polygon, Polygon, "sweep")
def sweep_by_axes(a, motion, b):
    enter, leave = -math.inf, math.inf
    for normal, up, down in shadows(outline(a), outline(b)):
        if abs(speed := dot(motion, normal)) < 1e-9:
            if min(up, down) <= 0:
                return None
        else:
            enter, leave = max(enter, min(up / speed, -down / speed)), min(leave, max(up / speed, -down / speed))
    return max(enter, 0) if enter < leave and enter <= 1 and leave > 0 else None


def as_shapely(shape):
    """Its core, and its radius."""
    if isinstance(shape, Circle | Capsule):
        core = (
            shapely.Point(shape.center) if isinstance(shape, Circle) else shapely.LineString([shape.start, shape.end])
        )
        return core, shape.radius
    return shapely.Polygon(outline(shape)), 0


@checked(Polygon, Polygon, concave=True)
@checked(OrientedRectangle, Polygon)
def meets_by_shapely(a, b):
    return as_shapely(a)[0].intersects(as_shapely(b)[0])


@checked(Polygon, Rectangle, concave=True)
def shares_area_by_shapely(a, b):
    return as_shapely(a)[0].relate_pattern(as_shapely(b)[0], "2********")


@checked(Polygon, Polygon, "contains", concave=True)
@checked(OrientedRectangle, OrientedRectangle, "contains")
def covers_by_shapely(a, b):
    return as_shapely(a)[0].covers(as_shapely(b)[0])


@checked(Polygon, Circle, "contains", concave=True)
@checked(OrientedRectangle, Capsule, "contains")
def holds_round_by_shapely(a, b):
    (outer, _), (core, radius) = as_shapely(a), as_shapely(b)
    return outer.covers(core) and outer.exterior.distance(core) >= radius


@checked(Polygon, Capsule, "distance", concave=True)
@checked(OrientedRectangle, Circle, "distance")
def gap_by_shapely(a, b):
    (first, r), (second, s) = as_shapely(a), as_shapely(b)
    return max(first.distance(second) - r - s, 0)


@checked(Circle, Polygon, concave=True)
@checked(Capsule, Rectangle)
@checked(Capsule, Capsule, space=2)
def reaches_by_shapely(a, b):
    (first, r), (second, s) = as_shapely(a), as_shapely(b)
    return first.distance(second) < r + s


@checked(Capsule, Capsule, space=3)
def capsules_in_float32(a, b):
    p, q = glm.vec3(a.start), glm.vec3(b.start)
    u, v, w = glm.vec3(a.end) - p, glm.vec3(b.end) - q, p - q
    uu, uv, vv, uw, vw = glm.dot(u, u), glm.dot(u, v), glm.dot(v, v), glm.dot(u, w), glm.dot(v, w)
    s = clamp((uv * vw - uw * vv) / divisor, 0, 1) if (divisor := uu * vv - uv * uv) else 0
    t = (uv * s + vw) / vv
    if not 0 <= t <= 1:
        t = clamp(t, 0, 1)
        s = clamp((uv * t - uw) / uu, 0, 1)
    return glm.distance(p + u * s, q + v * t) <= a.radius + b.radius


@checked(Capsule, BoundingBox)
def capsule_box_by_search(a, b):
    def gap(t):
        point = along(a.start, sub(a.end, a.start), t)
        return math.dist(point, map(clamp, point, b.min, b.max))

    low, high = 0, 1
    for _ in range(40):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if gap(left) < gap(right) else (left, high)
    return gap(low) <= a.radius


def corners_3d(shape):
    return np.array(shape.points if isinstance(shape, ConvexHull) else shape.corners)


@checked(OrientedBox, OrientedBox)
def fifteen_axes(a, b):
    own, other, half_a, half_b = np.float32(a.axes), np.float32(b.axes), np.float32(a.size) / 2, np.float32(b.size) / 2
    turn, t = own @ other.T, own @ (np.float32(b.center) - np.float32(a.center))
    size = abs(turn) + np.float32(1e-6)
    if (abs(t) > half_a + size @ half_b).any() or (abs(t @ turn) > half_a @ size + half_b).any():
        return False
    for i, j in product(range(3), repeat=2):
        k, m, p, q = (i + 1) % 3, (i + 2) % 3, (j + 1) % 3, (j + 2) % 3
        reach = half_a[k] * size[m, j] + half_a[m] * size[k, j] + half_b[p] * size[i, q] + half_b[q] * size[i, p]
        if abs(t[m] * turn[k, j] - t[k] * turn[m, j]) > reach:
            return False
    return True


@checked(ConvexHull, ConvexHull)
@checked(BoundingFrustum, BoundingBox)
def every_axis(a, b):
    first, second = corners_3d(a), corners_3d(b)
    edges = np.array([q - p for points in (first, second) for p, q in combinations(points, 2)])
    axes = np.cross(edges[:, None], edges).reshape(-1, 3)
    axes = axes[abs(axes).max(axis=1) > 1e-9]
    on_a, on_b = first @ axes.T, second @ axes.T
    return not ((on_a.max(axis=0) < on_b.min(axis=0)) | (on_b.max(axis=0) < on_a.min(axis=0))).any()


@checked(BoundingFrustum, BoundingSphere, "contains")
def frustum_holds(a, b):
    return all(dot(plane.normal, b.center) + plane.d <= -b.radius for plane in a.planes)


@checked(BoundingSphere, Plane)
def sphere_plane(a, b):
    return abs(dot(b.normal, a.center) + b.d) <= a.radius


@checked(Plane, BoundingBox)
def plane_box(a, b):
    return abs(dot(a.normal, b.center) + a.d) <= dot(map(abs, a.normal), b.size) / 2


@checked(Circle, Circle, "contains")
@checked(BoundingSphere, BoundingSphere, "contains")
def ball_holds_ball(a, b):
    return math.dist(a.center, b.center) + b.radius <= a.radius


@checked(Circle, Rectangle, "contains")
@checked(BoundingSphere, BoundingBox, "contains")
def ball_holds_box(a, b):
    return all(math.dist(a.center, corner) <= a.radius for corner in product(*zip(*ends(b), strict=True)))


@checked(Rectangle, Circle, "contains")
def rect_holds_circle(a, b):
    x, y = b.center
    return a.left <= x - b.radius and x + b.radius <= a.right and a.top <= y - b.radius and y + b.radius <= a.bottom


@checked(Rectangle, Rectangle, "distance")
def rect_gap(a, b):
    return math.hypot(max(a.left - b.right, b.left - a.right, 0), max(a.top - b.bottom, b.top - a.bottom, 0))


@checked(Rectangle, Rectangle, "penetration")
@checked(Rectangle, Rectangle, "penetration", integers=True)
def push_rects(a, b):
    left, right, up, down = a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top
    if min(left, right, up, down) <= 0:
        return None
    x = -left if left < right else right
    y = -up if up < down else down
    return (x, 0) if abs(x) < abs(y) else (0, y)


@checked(Circle, Circle, "penetration")
@checked(BoundingSphere, BoundingSphere, "penetration")
def push_balls_with_skin(a, b):
    way = np.float32(a.center) - np.float32(b.center)
    length = np.linalg.norm(way)
    depth = a.radius + b.radius - length
    return (way / length if length else np.eye(len(way))[1]) * (depth + 0.001) * (depth > 0)


@checked(Rectangle, Rectangle, "sweep")
@checked(Rectangle, Rectangle, "sweep", integers=True)
@checked(BoundingBox, BoundingBox, "sweep")
def sweep_boxes(a, motion, b):
    enter, leave = -math.inf, math.inf
    for a_low, a_high, b_low, b_high, speed in zip(*ends(a), *ends(b), motion, strict=True):
        if speed == 0:
            if a_high <= b_low or a_low >= b_high:
                return None
        else:
            first, second = (b_low - a_high) / speed, (b_high - a_low) / speed
            enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
    if enter >= leave or enter > 1 or leave <= 0:
        return None
    return max(enter, 0)


@checked(Circle, Circle, "sweep")
@checked(BoundingSphere, BoundingSphere, "sweep")
def sweep_balls_in_float32(a, motion, b):
    start, step, reach = (
        np.float32(a.center) - np.float32(b.center),
        np.float32(motion),
        np.float32(a.radius + b.radius),
    )
    p, q, r = step @ step, start @ step, start @ start - reach * reach
    if r < 0:
        return 0
    if q >= 0 or q * q - p * r <= 0:
        return None
    time = (-q - np.sqrt(q * q - p * r)) / p
    return time if time <= 1 else None


@checked(Ray, Rectangle, "cast")
@checked(Ray, Rectangle, "cast", integers=True)
@checked(Ray, BoundingBox, "cast")
def slabs(ray, b):
    near, far = 0, math.inf
    for start, way, low, high in zip(ray.origin, ray.direction, *ends(b), strict=True):
        if way == 0:
            if start < low or start > high:
                return None
        else:
            first, second = (low - start) / way, (high - start) / way
            near, far = max(near, min(first, second)), min(far, max(first, second))
    return near if near <= far else None


@checked(Ray, OrientedBox, "cast")
def slabs_in_its_frame(ray, b):
    axes, near, far = np.float32(b.axes), 0, math.inf
    starts, ways = axes @ (np.float32(ray.origin) - np.float32(b.center)), axes @ np.float32(ray.direction)
    for start, way, half in zip(starts, ways, np.float32(b.size) / 2, strict=True):
        if abs(way) > 1e-5:
            first, second = sorted([(-half - start) * (1 / way), (half - start) * (1 / way)])
            near, far = max(near, first), min(far, second)
        elif abs(start) > half:
            return None
    return near if near <= far else None


@checked(Ray, Circle, "cast")
@checked(Ray, BoundingSphere, "cast")
def quadratic(ray, b):
    offset = sub(ray.origin, b.center)
    p, q = dot(offset, ray.direction), dot(offset, offset) - b.radius * b.radius
    if q <= 0:
        return 0
    if p > 0 or p * p - q < 0:
        return None
    return -p - math.sqrt(p * p - q)


@checked(Ray, BoundingSphere, "cast")
def chord_in_float32(ray, b):
    towards, radius = np.float32(b.center) - np.float32(ray.origin), np.float32(b.radius)
    middle = towards @ np.float32(ray.direction)
    room = radius**2 - (towards @ towards - middle**2)
    return None if room < 0 or middle + np.sqrt(room) < 0 else max(middle - np.sqrt(room), 0)


@checked(Ray, Plane, "cast")
def ray_plane(ray, b):
    height, rate = dot(b.normal, ray.origin) + b.d, dot(b.normal, ray.direction)
    if height == 0:
        return 0
    return -height / rate if abs(rate) > 1e-6 and -height / rate >= 0 else None


@checked(Ray, Polygon, "cast", concave=True)
@checked(Ray, OrientedRectangle, "cast")
def ray_by_shapely(ray, b):
    part = shapely.LineString([ray.origin, along(ray.origin, ray.direction, 1e4)]).intersection(as_shapely(b)[0])
    return None if part.is_empty else part.distance(shapely.Point(ray.origin))


@checked(Ray, Mesh, "cast")
def triangles_in_float32(ray, b):
    origin, direction, hits = glm.vec3(ray.origin), glm.vec3(ray.direction), []
    for p, q, r in (map(glm.vec3, corners) for corners in b.vertices[b.faces].tolist()):
        across, offset = glm.cross(direction, r - p), origin - p
        if abs(volume := glm.dot(q - p, across)) > 1e-5:
            up = glm.cross(offset, q - p)
            u, v, t = glm.dot(offset, across) / volume, glm.dot(direction, up) / volume, glm.dot(r - p, up) / volume
            hits += [t] * (u >= 0 and v >= 0 and u + v <= 1 and t > 1e-5)
    return min(hits, default=None)


@checked(BoundingBox, Mesh)
def box_triangles(a, b):
    return any(every_axis(a, ConvexHull(corners)) for corners in b.vertices[b.faces])
