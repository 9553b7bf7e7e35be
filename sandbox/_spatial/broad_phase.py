"""The broad phase: chooses the way to find the pairs whose bounds meet."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .._geometry.answers import Floats, Ints
from .._geometry.forms import Box
from .._geometry.formulas import box_box
from .._geometry.ops import COLUMNS
from .box_tree import tree_pairs
from .form_set import safe_bounds
from .ranges import CHUNK
from .sweep import Sweep

AnySweep = TypeVar("AnySweep", bound=Sweep)
_CROWDED = 48  # candidates a shape past which another grid is tried
_FUTILE = 200  # candidates for each shape and each pair that meets, past which a tree is faster


class Bounds(NamedTuple):
    lo: Any  # one (N,) column an axis
    hi: Any

    @property
    def rows(self) -> int:
        return len(self.lo[0])


def best_sweep(sets: Sequence[Any], make: Callable[[Any, float], AnySweep], closed: bool = True) -> AnySweep | None:
    """None where every sweep would mostly look at pairs that do not meet."""
    sweep, total = make(sets, 1), sum(form.rows for form in sets)
    if sets[0].rows * sets[-1].rows <= CHUNK or (sampled := sweep.sample())[0] <= _CROWDED * total + CHUNK:
        return sweep
    finer = make(sets, 1 / 16)  # long thin shapes, whose size makes the cells too large
    sweep, (work, pairs) = min((sweep, sampled), (finer, finer.sample()), key=lambda found: found[1][0])
    meets = np.greater_equal if closed else np.greater
    meeting = sum(weights[meets(box_box.margin(COLUMNS, a, b), 0)].sum() for a, b, weights in pairs)
    return sweep if work <= _FUTILE * (total + meeting) + CHUNK else None


def tree_pairs_of(sets: Sequence[Any], closed: bool = True) -> Iterator[tuple[Ints, Ints]]:
    return tree_pairs([safe_bounds(form) for form in sets], closed)


def survey(bounds: Bounds) -> tuple[list[Floats], int]:
    """The walls between the columns on each axis after x, and how many pairs are looked at. A tree has no walls."""
    if not (sweep := best_sweep(sets := [Box(*bounds)], Sweep)):
        return [], sum(len(i) for i, _ in tree_pairs_of(sets))
    walls = [scale.start + np.arange(1, scale.steps) * scale.length / (scale.steps - 0.5) for scale in sweep.scales[1:]]
    return walls, sweep.sample(1)[0]


def meeting_bounds(a: Bounds, b: Bounds | None = None) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of bounds that overlap or touch, once, in chunks of (rows of a, rows of b).

    With one set, i < j. The chunks come in no particular order.
    """
    sets = [Box(*bounds) for bounds in (a, b) if bounds is not None]
    if any(bounds.rows == 0 for bounds in sets):
        return
    sweep = best_sweep(sets, Sweep)
    for i, j in sweep.pairs() if sweep else tree_pairs_of(sets):
        kept = np.flatnonzero(box_box.margin(COLUMNS, sets[0].take(i), sets[-1].take(j)) >= 0)
        i, j = i.take(kept), j.take(kept)
        yield (np.minimum(i, j), np.maximum(i, j)) if b is None else (i, j)
