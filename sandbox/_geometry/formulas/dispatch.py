"""Finds the formulas for a pair of forms. Mirrored pairs are derived, and a missing pair raises."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..forms import Ball, Box, HalfLine, Point
from ..mask import Pixels
from ..ops import Axes, Ops, Real
from . import ball_ball, ball_box, box_box, pixels, rays, sweeps

Formula = Callable[[Ops, Any, Any], Any]
T = TypeVar("T")


class Pair(NamedTuple):
    margin: Formula  # above 0 overlapping, 0 touching, below 0 apart; only its sign has meaning
    distance: Formula
    push_out: Formula  # (normal, depth); meaningless unless the margin is above 0
    sweep: Callable[[Ops, Any, Axes, Any], sweeps.Sweep]  # takes the first shape's motion between the two


def _mirrored(pair: Pair) -> Pair:
    def push_out(m: Ops, a: Any, b: Any) -> tuple[Axes, Real]:
        normal, depth = pair.push_out(m, b, a)
        return [0.0 - part for part in normal], depth

    def sweep(m: Ops, a: Any, motion: Axes, b: Any) -> sweeps.Sweep:
        time, normal = pair.sweep(m, b, [0.0 - part for part in motion], a)
        return time, [0.0 - part for part in normal]

    return Pair(lambda m, a, b: pair.margin(m, b, a), lambda m, a, b: pair.distance(m, b, a), push_out, sweep)


def _pixel_pair(margin: Formula) -> Pair:
    return Pair(margin, *map(pixels.no_meaning, ("distance", "penetration", "sweep")))


_WRITTEN: dict[tuple[type, type], Pair] = {
    (Box, Box): Pair(box_box.margin, box_box.distance, box_box.push_out, sweeps.sweep_boxes),
    (Ball, Ball): Pair(ball_ball.margin, ball_ball.distance, ball_ball.push_out, sweeps.sweep_balls),
    (Ball, Box): Pair(ball_box.margin, ball_box.distance, ball_box.push_out, sweeps.sweep_ball_box),
    (Pixels, Pixels): _pixel_pair(pixels.margin_pixels),
    (Pixels, Box): _pixel_pair(pixels.margin_smooth),
    (Pixels, Ball): _pixel_pair(pixels.margin_smooth),
}
PAIRS = {(b, a): _mirrored(pair) for (a, b), pair in _WRITTEN.items()} | _WRITTEN

CONTAINS: dict[tuple[type, type], Formula] = {
    (Box, Box): box_box.contains,
    (Box, Ball): ball_box.box_contains_ball,
    (Box, Pixels): pixels.box_contains,
    (Box, Point): box_box.contains_point,
    (Ball, Box): ball_box.ball_contains_box,
    (Ball, Ball): ball_ball.contains,
    (Ball, Pixels): pixels.ball_contains,
    (Ball, Point): ball_ball.contains_point,
    (Pixels, Box): pixels.contains_smooth,
    (Pixels, Ball): pixels.contains_smooth,
    (Pixels, Pixels): pixels.contains_pixels,
    (Pixels, Point): pixels.contains_point,
}

CASTS: dict[tuple[type, type], Formula] = {
    (HalfLine, Box): rays.cast_box,
    (HalfLine, Ball): rays.cast_ball,
    (HalfLine, Pixels): pixels.cast,
}


def look_up(table: dict[tuple[type, type], T], a: object, b: object) -> T:
    try:
        return table[type(a), type(b)]
    except KeyError:
        raise TypeError(f"no formula for {type(a).__name__} against {type(b).__name__}") from None
