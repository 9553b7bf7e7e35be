"""Models of one wrong term or step in a formula that is otherwise the right one."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..._geometry.ops import dot, minus, plus
from ..._geometry.shapes.box import BoundingBox
from ..._geometry.shapes.capsule import Capsule
from ..._geometry.shapes.circle import Circle
from ..._geometry.shapes.mesh import Mesh
from ..._geometry.shapes.plane import Plane
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from .answers import Answer, is_hit
from .case import Case, mapped
from .judge import tolerance_for
from .models import SIDES, Allows, Change, Model, after, are_boxes, is_right
from .options import Options

_EXTENSION = 200  # how far a segment is extended at each end, in multiples of its length
# For each wrong formula, the distance between centres below which it finds a hit, given the two radii.
_REACHES: tuple[Callable[[float, float], float], ...] = (
    lambda r, s: math.sqrt(r + s),
    lambda r, s: (r + s) ** 2,
    math.hypot,
)


def _scaled(factor: float, shape: Any) -> Any:
    """About its middle."""
    if isinstance(shape, Rectangle):
        (x, y), width, height = shape.center, shape.width * factor, shape.height * factor
        return Rectangle(x - width / 2, y - height / 2, width, height)
    if isinstance(shape, BoundingBox):
        half = [side * factor / 2 for side in shape.size]
        return BoundingBox(minus(shape.center, half), plus(shape.center, half))
    return mapped(shape, lambda size: size * factor, frozenset({"radius", "size"}))


def _misplaced(shape: Any) -> Any:
    """A rectangle with its centre on its corner, and a circle with the corner of its bounds on its centre."""
    if isinstance(shape, Rectangle):
        return shape.translated((-shape.width / 2, -shape.height / 2))
    return shape.translated((shape.radius, shape.radius)) if isinstance(shape, Circle) else shape


def _with_sides(width: str, height: str, shape: Any) -> Any:
    if not isinstance(shape, Rectangle):
        return shape
    return Rectangle(shape.x, shape.y, getattr(shape, width), getattr(shape, height))


def _extended(shape: Any) -> Any:
    if not isinstance(shape, Capsule):
        return shape
    more = [part * _EXTENSION for part in minus(shape.end, shape.start)]
    return Capsule(minus(shape.start, more), plus(shape.end, more), shape.radius)


def _within_reach(reach: Callable[[float, float], float], case: Case, got: Answer) -> bool:
    radii = [getattr(shape, "radius", 0.0) for shape in case[:2]]
    a, b = (mapped(shape, lambda _: 0.0, frozenset({"radius"})) for shape in case[:2])
    gap = a.distance(b) - reach(*radii)
    return bool(abs(gap) <= tolerance_for(case) or got == (gap < 0))


def _meet_on_any_axis(case: Case, got: Answer) -> bool:
    spans = zip(*case.a._form.bounds[:2], *case.b._form.bounds[:2], strict=True)
    gap = min(max(a_lo - b_hi, b_lo - a_hi) for a_lo, a_hi, b_lo, b_hi in spans)
    return bool(abs(gap) <= tolerance_for(case) or got == (gap < 0))


def _meet_at_the_end(case: Case, got: Answer) -> bool:
    a, b, _ = case.nudged(case.motion or ())
    return is_right("intersects", Case(a, b), is_hit("sweep", got))


def _leaves_there(case: Case, got: Answer) -> bool:
    """Where a ray leaves a shape, one that comes the other way enters it."""
    ray, shape, _ = case
    if got is None:
        return is_right("cast", case, got) or is_right("cast", case, 0.0)
    beyond = math.dist(ray.origin, shape.bounds.center) + math.dist(*shape._form.bounds[:2])
    back = Ray(plus(ray.origin, [part * beyond for part in ray.direction]), [-part for part in ray.direction])
    return got >= -tolerance_for(case) and is_right("cast", Case(back, shape), beyond - got)


def _sees_one_side(way: int, case: Case, got: Answer) -> bool:
    ray, shape, _ = case
    if got == 0:  # a start on the surface is on neither side
        return is_right("cast", case, got)
    if isinstance(shape, Plane):
        seen: Any = shape if dot(shape.normal, ray.direction) * way > 0 else None
    else:
        p, q, r = shape.vertices[shape.faces.T]
        faces = shape.faces[np.cross(q - p, r - p) @ ray.direction * way > 1e-9]
        seen = Mesh(shape.vertices, faces) if len(faces) else None
    return got is None if seen is None else is_right("cast", Case(ray, seen), got)


def _misread_shapes(options: Options) -> Iterator[tuple[str, Change]]:
    kinds = {options.a, options.b}
    if any({"radius", "size", "width", "min"} & {*kind._field_names} for kind in kinds):
        yield from (("half-size", partial(_scaled, factor)) for factor in (2, 0.5))
    if {Rectangle, Circle} & kinds:
        yield "corner-center", _misplaced
    if Rectangle in kinds:
        for sides in (("height", "width"), ("width", "width"), ("height", "height")):
            yield "width-height", partial(_with_sides, *sides)
    if Capsule in kinds:
        yield "unclamped", _extended


def slip_models(options: Options) -> Iterator[Model]:
    query, kinds = options.query, (options.a, options.b)
    right: Allows = partial(is_right, query)
    for (cause, change), sides in product(_misread_shapes(options), SIDES):
        yield Model((cause,), partial(after, change, sides, right))
    if query == "intersects" and any("radius" in kind._field_names for kind in kinds):
        yield from (Model(("squared-radius",), partial(_within_reach, reach)) for reach in _REACHES)
    if query == "intersects" and are_boxes(options):
        yield Model(("any-axis",), _meet_on_any_axis)
    if query == "penetration":
        yield Model(("half-move",), lambda case, got: right(case, got and tuple(2 * part for part in got)))
    if query == "sweep":
        yield Model(("end-only",), _meet_at_the_end)
    if query == "cast" and options.b in (Mesh, Plane):
        yield from (Model(("one-sided",), partial(_sees_one_side, way)) for way in (1, -1))
    elif query == "cast":
        yield Model(("far-side",), _leaves_there)
