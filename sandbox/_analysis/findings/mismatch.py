"""Holds a game's own answer against the geometry's, and looks for the arithmetic that gives the game's."""

from collections.abc import Iterator
from typing import Any

from ..._geometry.answers import touching_hits
from ..._geometry.mask import Pixels
from ..._geometry.shapes.ray import Ray
from ..._scene.item import Item
from ..other_engines import (
    PYGAME_THRESHOLD,
    at_pygame_threshold,
    float32_cast_hits,
    float32_hit,
    truncation,
)
from .pair_regression import PairFinding


class Mismatch(PairFinding):
    kind, color = "mismatch", 0xF5C46B


def _shape_causes(a: Any, b: Any, closed: bool, answer: bool) -> Iterator[tuple[str, str]]:
    cut = truncation(a, b, closed)
    if cut and cut.hit == answer:
        yield "truncation", f"integer truncation, as in pygame's Rect and XNA's Rectangle, which makes it {cut.shown}"
    elif cut and not answer and cut.empties:
        yield "empty-rect", "a width or height under 1, with which pygame's Rect never collides"
    if a.intersects(b, touching=not closed) == answer:
        yield (
            "touching",
            f"the other touching rule, by which shapes that only touch {'hit' if answer else 'do not hit'}",
        )
    if isinstance(a._form, Pixels) or isinstance(b._form, Pixels):
        if at_pygame_threshold(a).intersects(at_pygame_threshold(b), touching=closed) == answer:
            yield "threshold", f"pygame's default alpha threshold of {PYGAME_THRESHOLD}"
    elif float32_hit(a, b, closed) == answer:
        yield "float32", "float32 arithmetic, as in most engines"


def causes_of(a: Item, b: Item, touching: bool | None, answer: bool) -> dict[str, str]:
    """Each way of computing that gives the game's wrong answer, by a code for programs."""
    first, second = (item.shape if isinstance(item.shape, Ray) else item.shape._collider for item in (a, b))
    if isinstance(second, Ray):
        first, second = second, first
    if not isinstance(first, Ray):
        return dict(_shape_causes(first, second, touching_hits(a.dimension, touching), answer))
    target: Any = second
    if isinstance(target._form, Pixels) or float32_cast_hits(first, target, min(a.length, b.length)) != answer:
        return {}
    return {"float32": "float32 arithmetic, as in most engines"}
