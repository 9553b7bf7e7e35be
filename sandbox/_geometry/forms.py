"""The forms that the formulas work on, and the arithmetic that they may use.

A form holds one component an axis. A component is a float for a single shape and a numpy column for an
array, so one formula serves both, and gives the same bits.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

Real = Any  # a float or a column of them
Flag = Any  # a bool or a column of them
Axes = Any  # one Real an axis: a tuple, or an axis-first array


class Box(NamedTuple):
    lo: Axes
    hi: Axes
    half_open: bool = False  # leaves out the points on its high edges


class Ball(NamedTuple):
    center: Axes
    radius: Real


class Point(NamedTuple):
    at: Axes


class Line(NamedTuple):
    """A ray. `aim` is its direction as given, free of the rounding that normalising brings."""

    origin: Axes
    unit: Axes
    aim: Axes


@dataclass(frozen=True, slots=True)
class Ops:
    min: Callable[[Real, Real], Real]
    max: Callable[[Real, Real], Real]
    sqrt: Callable[[Real], Real]
    where: Callable[[Flag, Real, Real], Real]

    def divisor(self, value: Real) -> Real:
        """`value`, with zero replaced: `where` evaluates the branch that it does not take, too."""
        return self.where(value == 0, 1.0, value)


FLOATS = Ops(min, max, math.sqrt, lambda flag, yes, no: yes if flag else no)
COLUMNS = Ops(np.minimum, np.maximum, np.sqrt, np.where)


def dot(a: Axes, b: Axes) -> Real:
    """Sums in axis order: any other order rounds differently."""
    total = a[0] * b[0] + a[1] * b[1]
    return total + a[2] * b[2] if len(a) == 3 else total


def minus(a: Axes, b: Axes) -> list[Real]:
    return [p - q for p, q in zip(a, b, strict=True)]


def plus(a: Axes, b: Axes) -> list[Real]:
    return [p + q for p, q in zip(a, b, strict=True)]


def every(flags: Sequence[Flag]) -> Flag:
    result = flags[0]
    for flag in flags[1:]:
        result = result & flag
    return result


def box_around(form: Box | Ball) -> Box:
    if isinstance(form, Box):
        return form
    return Box([c - form.radius for c in form.center], [c + form.radius for c in form.center])


def rows_of(form: Any, rows: Any) -> Any:
    """Some rows of an array's form."""
    if isinstance(form, Ball):
        return Ball([part.take(rows) for part in form.center], form.radius.take(rows))
    return type(form)(*([part.take(rows) for part in field] for field in form if not isinstance(field, bool)))
