"""The forms that the formulas work on.

A form holds one component an axis. A component is a float for a single shape and a numpy column for an
array, so one formula serves both, and gives the same bits.
"""

from typing import Any, NamedTuple

from .ops import Axes, Real


class Box(NamedTuple):
    lo: Axes
    hi: Axes
    half_open: bool = False  # leaves out the points on its high edges


class Ball(NamedTuple):
    center: Axes
    radius: Real


class Point(NamedTuple):
    at: Axes


class HalfLine(NamedTuple):
    """A ray. `aim` is its direction as given, free of the rounding that normalising brings."""

    origin: Axes
    unit: Axes
    aim: Axes


def box_around(form: Box | Ball) -> Box:
    if isinstance(form, Box):
        return form
    return Box([c - form.radius for c in form.center], [c + form.radius for c in form.center])


def rows_of(form: Any, rows: Any) -> Any:
    """Some rows of an array's form."""
    if isinstance(form, Ball):
        return Ball([part.take(rows) for part in form.center], form.radius.take(rows))
    return type(form)(*([part.take(rows) for part in field] for field in form if not isinstance(field, bool)))
