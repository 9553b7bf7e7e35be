"""What an explanation is made of."""

from dataclasses import dataclass, field
from typing import Any

from ..._geometry.answers import State
from ..._notebook import Pictured
from ..._text import brief, exact, for_stdout
from .figures import Figure


@dataclass(frozen=True)
class Explanation(Pictured):
    """The answer of `explain`: a verdict and its reasons. `str()` gives them as text.

    `hit` is the verdict, and `state` is a `State`. `borderline` is true if the other touching rule, or float32
    arithmetic, would change the verdict. `values` is a dict of the numbers behind it, in world units.

    >>> why = explain(Rectangle(0, 0, 4, 4), Rectangle(4, 0, 4, 4))
    >>> why.hit, why.state, why.borderline, why.values["gap"]
    (False, <State.TOUCHING: 'touching'>, True, 0.0)
    """

    hit: bool
    state: State
    borderline: bool
    values: dict[str, Any]
    _verdict: str = field(repr=False)  # one sentence
    _steps: tuple[str, ...] = field(repr=False)
    _cautions: tuple[str, ...] = field(repr=False)  # what other engines would answer
    _figures: tuple[Figure, ...] = field(default=(), repr=False, compare=False)
    _subjects: tuple[tuple[str, Any], ...] = field(default=(), repr=False, compare=False)  # (noun, shape), twice
    _touching: bool | None = field(default=None, repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_figures": (), "_subjects": ()}  # they are for the editor, and hold private classes

    def __str__(self) -> str:
        return for_stdout("\n".join([self._verdict, *(f"  {step}" for step in self._steps), *self._cautions]))


@dataclass
class ExplanationBuilder:
    """Collects the parts of an explanation. `a` and `b` are what its sentences call the two shapes."""

    a: str
    b: str
    values: dict[str, Any] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    borderline: bool = False

    def mark_borderline(self, reason: str) -> None:
        self.borderline = True
        self.cautions.append(f"Borderline: {reason}.")

    def finish(self, hit: bool, state: State, reason: str) -> Explanation:
        verdict = f"{'Hit' if hit else 'No hit'}: {reason}."
        parts = tuple(self.steps), tuple(self.cautions), tuple(self.figures)
        return Explanation(hit, state, self.borderline, self.values, verdict, *parts)


def distinct_digits(*values: float) -> list[str]:
    """The numbers as short text, or with all their digits if two different ones would otherwise look equal."""
    short = [brief(value) for value in values]
    return short if len(set(short)) == len(set(values)) else [exact(value) for value in values]


def compared(left: float, right: float) -> str:
    return (" < " if left < right else " > " if left > right else " = ").join(distinct_digits(left, right))


def a_hit(hit: bool) -> str:
    return "a hit" if hit else "no hit"
