"""Explains why a ray hits or misses a shape."""

import math
from typing import Any

import numpy as np

from ..._geometry.answers import State
from ..._geometry.checks import AXES
from ..._geometry.forms import Ball, Box
from ..._geometry.formulas import rays
from ..._geometry.mask import Pixels
from ..._geometry.ops import COLUMNS, FLOATS
from ..._geometry.shapes.base import Shape
from ..._geometry.shapes.ray import Ray
from ..._text import brief, brief_vector
from ..other_engines import at_pygame_threshold, float32_cast_hits
from .explanation import Explanation, ExplanationBuilder, a_hit, compared, distinct_digits
from .pixel_pairs import threshold_note

Miss = tuple[str, str]  # a code for programs, and the reason for people


def _distances(ray: Ray, box: Box, m: Any = FLOATS) -> list[tuple[Any, Any]]:
    """Each slab's interval, in world units along the ray."""
    length = math.hypot(*ray._raw_direction)
    return [
        (enter * length + 0.0, leave * length + 0.0)
        for enter, leave in rays.slabs(m, ray.origin, ray._raw_direction, box)
    ]


def stretches_inside(ray: Ray, form: Box | Ball | Pixels) -> list[tuple[float, float]]:
    """The (entry, exit) distances on the ray's whole line, in order. Pixels can have many."""
    if isinstance(form, Ball):
        along, _, squared_half_chord = rays.approach(FLOATS, ray._form, form)
        half = math.sqrt(max(squared_half_chord, 0))
        return [(along - half, along + half)] if squared_half_chord >= 0 else []
    with np.errstate(over="ignore"):
        (enters, leaves) = np.array(_distances(ray, form if isinstance(form, Box) else form.runs, COLUMNS)).swapaxes(
            0, 1
        )
    enter, leave = np.atleast_1d(enters.max(axis=0)), np.atleast_1d(leaves.min(axis=0))
    merged: list[tuple[float, float]] = []
    for start, end in sorted(zip(enter[enter <= leave].tolist(), leave[enter <= leave].tolist(), strict=True)):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _slab_steps(builder: ExplanationBuilder, ray: Ray, box: Box, target: str) -> tuple[Miss | None, bool]:
    """Why the ray misses the box if it does, and whether it would at most graze it."""
    intervals = _distances(ray, box)
    builder.values["slabs"], parallel_miss = [], None
    for k, (enter, leave) in enumerate(intervals):
        builder.values["slabs"].append(
            {"axis": AXES[k], "enter": _finite(enter), "leave": _finite(leave), "never": enter > leave}
        )
        if ray._raw_direction[k] != 0:
            builder.steps.append(f"{AXES[k]} slab: inside from t = {' to '.join(distinct_digits(enter, leave))}")
            continue
        start, lo, hi = distinct_digits(ray.origin[k], box.lo[k], box.hi[k])
        where = f"{AXES[k]} = {start} is {'outside' if enter > leave else 'within'} [{lo}, {hi}]"
        builder.steps.append(f"{AXES[k]} slab: parallel, and {where}")
        if enter > leave and not parallel_miss:
            parallel_miss = "parallel", f"{builder.a} runs parallel to the {AXES[k]} slab of {target}, outside it"
    if parallel_miss:
        return parallel_miss, False

    # Decided on the multiples of the raw direction, as the cast is: scaling to distances could round two together.
    multiples = rays.slabs(FLOATS, ray.origin, ray._raw_direction, box)
    last_in = max(range(len(multiples)), key=lambda k: multiples[k][0])
    first_out = min(range(len(multiples)), key=lambda k: multiples[k][1])
    enter, leave = intervals[last_in][0], intervals[first_out][1]
    builder.values |= {"enter": _finite(enter), "leave": _finite(leave)}
    enter_text, leave_text = distinct_digits(enter, leave)
    if multiples[last_in][0] > multiples[first_out][1]:
        builder.steps.append(f"last entry {enter_text} > {leave_text} first exit: the intervals are disjoint")
        order = f"leaves the {AXES[first_out]} slab of {target} before it enters the {AXES[last_in]} slab"
        return ("disjoint", f"{builder.a} {order}"), False
    builder.steps.append(f"common part: t = {enter_text} to {leave_text}")
    if leave < 0:
        return ("behind", f"{target} lies behind the origin of {builder.a}"), False
    on_a_face = any(step == 0 and ray.origin[k] in (box.lo[k], box.hi[k]) for k, step in enumerate(ray._raw_direction))
    return None, on_a_face or max(enter, 0) == leave


def _approach_steps(builder: ExplanationBuilder, ray: Ray, ball: Ball) -> tuple[Miss | None, bool]:
    along, squared_gap, squared_half_chord = rays.approach(FLOATS, ray._form, ball)
    point = tuple(start + step * along for start, step in zip(ray.origin, ray.direction, strict=True))
    gap, squared_radius = math.sqrt(squared_gap), ball.radius * ball.radius
    builder.values |= {"along": along, "closest_point": point}
    builder.values |= {"squared_distance": squared_gap, "squared_radius": squared_radius}
    builder.steps.append(f"closest approach at t = {brief(along)}, the point {brief_vector(point)}")
    builder.steps.append(f"{brief(gap)}² = {compared(squared_gap, squared_radius)} = {brief(ball.radius)}²")
    for enter, leave in stretches_inside(ray, ball):
        builder.values |= {"enter": enter, "leave": leave}
        builder.steps.append(f"inside from t = {' to '.join(distinct_digits(enter, leave))}")
    if rays.cast_ball(FLOATS, ray._form, ball)[0] < math.inf:
        return None, squared_half_chord <= 0 or builder.values["leave"] <= 0
    if along <= 0:
        return ("behind", f"{builder.b} lies behind the origin of {builder.a}"), False
    return ("wide", f"{builder.a} passes {brief(gap - ball.radius)} wide of {builder.b}"), False


def _pixel_steps(builder: ExplanationBuilder, ray: Ray, sprite: Shape) -> tuple[Miss | None, bool]:
    miss, _ = _slab_steps(builder, ray, sprite.bounds._form, f"the bounds of {builder.b}")
    ahead = [(enter, leave) for enter, leave in stretches_inside(ray, sprite._form) if leave >= 0]
    if not ahead:
        return miss or ("no-pixel", f"{builder.a} crosses the bounds of {builder.b}, but no solid pixel"), False
    builder.steps.append(f"inside the bounds, the first solid pixel is at t = {brief(max(ahead[0][0], 0))}")
    return None, all(max(enter, 0) == leave for enter, leave in ahead)


def explain_ray(builder: ExplanationBuilder, ray: Ray, shape: Shape, max_distance: float) -> Explanation:
    hit, unlimited, form = ray.cast(shape, max_distance=max_distance), ray.cast(shape), shape._form
    if isinstance(form, Ball):
        miss, grazes = _approach_steps(builder, ray, form)
    elif isinstance(form, Box):
        miss, grazes = _slab_steps(builder, ray, form, builder.b)
    else:
        miss, grazes = _pixel_steps(builder, ray, shape)
    if not hit and not miss:
        needed, length = distinct_digits(unlimited.distance if unlimited else math.inf, max_distance)
        miss = "too-far", f"{builder.b} is too far: {builder.a} would reach it at {needed}, but ends at {length}"
    builder.values |= {"miss": miss and miss[0], "max_distance": _finite(max_distance)}
    builder.values |= hit._asdict() if hit else dict.fromkeys(("distance", "point", "normal"))

    grazes = hit is not None and (grazes or hit.distance == max_distance)
    if grazes:
        builder.mark_borderline("the ray only touches the surface, which a strict comparison takes for a miss")
    if isinstance(form, Pixels):
        threshold_note(builder, bool(hit), bool(ray.cast(at_pygame_threshold(shape), max_distance=max_distance)))
    else:
        builder.values["float32_hit"] = single = float32_cast_hits(ray, shape, max_distance)
        if single != bool(hit):
            builder.mark_borderline(f"in float32, as most engines compute it, this is {a_hit(single)}")
    if not hit:
        return builder.finish(False, State.APART, miss[1] if miss else "")
    builder.steps.append(f"hit point {brief_vector(hit.point)}, normal {brief_vector(hit.normal)}")
    if hit.distance == 0:
        reason = f"{builder.a} starts in or on {builder.b}, so the distance is 0"
    else:
        reason = f"{builder.a} {'grazes' if grazes else 'enters'} {builder.b} at distance {brief(hit.distance)}"
    return builder.finish(True, State.TOUCHING if grazes else State.OVERLAPPING, reason)
