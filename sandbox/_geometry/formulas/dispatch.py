"""Finds the formulas for a pair of forms. Mirrored pairs are derived, and a missing pair raises.

Each formula takes `COLUMNS` with any mix of arrays and single shapes, and `FLOATS` with two single shapes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..answers import Vector
from ..convex import Convex
from ..forms import Ball, Box, HalfLine, Point
from ..mask import Pixels
from ..ops import Axes, Ops, Real
from . import ball_ball, ball_box, box_box, pixels, rays, sweeps
from .convex import pairs as convex
from .convex import rays as convex_rays
from .rowwise import Formula, each_cast, near_only

T = TypeVar("T")


class Pair(NamedTuple):
    margin: Formula  # above 0 overlapping, 0 touching, below 0 apart; only its sign has meaning
    distance: Formula
    push_out: Formula  # (normal, depth); meaningless unless the margin is above 0
    sweep: Callable[[Ops, Any, Axes, Any], sweeps.Sweep]  # takes the first shape's motion between the two
    closest_points: Callable[[Any, Any], tuple[Vector, Vector]]  # of two single shapes that do not overlap
    has_depth: bool = True  # else `push_out` raises


def _mirrored(pair: Pair) -> Pair:
    def push_out(m: Ops, a: Any, b: Any) -> tuple[Axes, Real]:
        normal, depth = pair.push_out(m, b, a)
        return [0.0 - part for part in normal], depth

    def sweep(m: Ops, a: Any, motion: Axes, b: Any) -> sweeps.Sweep:
        time, normal = pair.sweep(m, b, [0.0 - part for part in motion], a)
        return time, [0.0 - part for part in normal]

    return Pair(
        lambda m, a, b: pair.margin(m, b, a),
        lambda m, a, b: pair.distance(m, b, a),
        push_out,
        sweep,
        lambda a, b: pair.closest_points(b, a)[::-1],
        pair.has_depth,
    )


def _pair(module: Any, sweep: Callable[[Ops, Any, Axes, Any], sweeps.Sweep]) -> Pair:
    return Pair(module.margin, module.distance, module.push_out, sweep, module.closest_points)


def _pixel_pair(margin: Formula) -> Pair:
    distance, push_out, sweep = map(pixels.no_meaning, ("distance", "penetration", "sweep"))
    return Pair(near_only(margin, -1.0), distance, push_out, sweep, distance, has_depth=False)


_CONVEX = (Box, Ball, Convex)
_WITH_CONVEX = [(a, b) for a in _CONVEX for b in _CONVEX if Convex in (a, b)]

# Boxes and balls keep their own formulas among themselves: those are many times faster than the general ones.
_WRITTEN: dict[tuple[type, type], Pair] = {
    (Box, Box): _pair(box_box, sweeps.sweep_boxes),
    (Ball, Ball): _pair(ball_ball, sweeps.sweep_balls),
    (Ball, Box): _pair(ball_box, sweeps.sweep_ball_box),
    **dict.fromkeys(_WITH_CONVEX, _pair(convex, convex.sweep)),
    (Pixels, Pixels): _pixel_pair(pixels.margin_pixels),
    **{(Pixels, form): _pixel_pair(pixels.margin_smooth) for form in _CONVEX},
}
PAIRS = {(b, a): _mirrored(pair) for (a, b), pair in _WRITTEN.items()} | _WRITTEN

CONTAINS: dict[tuple[type, type], Formula] = {
    (Box, Box): box_box.contains,
    (Box, Ball): ball_box.box_contains_ball,
    (Box, Point): box_box.contains_point,
    (Ball, Box): ball_box.ball_contains_box,
    (Ball, Ball): ball_ball.contains,
    (Ball, Point): ball_ball.contains_point,
    **dict.fromkeys([*_WITH_CONVEX, (Convex, Point)], convex.contains),
    (Pixels, Pixels): pixels.contains_pixels,
    (Pixels, Point): near_only(pixels.contains_point, False),
    **{(Pixels, form): near_only(pixels.contains_smooth, False) for form in _CONVEX},
}
CONTAINS |= {(form, Pixels): near_only(pixels.held_by(CONTAINS[form, Box]), False) for form in _CONVEX}

CASTS: dict[tuple[type, type], Formula] = {
    (HalfLine, Box): rays.cast_box,
    (HalfLine, Ball): rays.cast_ball,
    (HalfLine, Convex): convex_rays.cast,
    (HalfLine, Pixels): each_cast(pixels.cast),
}


def look_up(table: dict[tuple[type, type], T], a: object, b: object) -> T:
    try:
        return table[type(a), type(b)]
    except KeyError:
        raise TypeError(f"no formula for {type(a).__name__} against {type(b).__name__}") from None
