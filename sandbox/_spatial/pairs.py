"""All intersecting pairs of one array or two."""

from typing import Any

import numpy as np

from .._geometry.answers import Ints, touching_hits
from .._geometry.forms import Ball, Box
from .._geometry.formulas.dispatch import PAIRS, look_up
from .._geometry.ops import COLUMNS
from .._geometry.shapes.base import ShapeArray
from .._limits import MAX_PAIRS, LimitError
from .backend import compiled_for
from .broad_phase import Bounds, meeting_bounds


def padded_bounds(form: Box | Ball) -> Bounds:
    """Bounds that meet whenever the formulas say that the shapes do, rounding and underflow included."""
    if isinstance(form, Box):
        return Bounds(form.lo, form.hi)
    reach = form.radius * (1 + 2**-48) + 1e-150
    return Bounds([part - reach for part in form.center], [part + reach for part in form.center])


def too_many_pairs(limit: int) -> LimitError:
    return LimitError(f"more than {limit:,} pairs meet, which is the limit for one query")


def overlapping_pairs(
    a: ShapeArray[Any],
    b: ShapeArray[Any] | None = None,
    *,
    touching: bool | None = None,
    max_pairs: int = MAX_PAIRS,
) -> Ints:
    """The rows (i, j) for which `a[i].intersects(b[j])`, sorted, as a (K, 2) array.

    With one array, its own pairs with i < j. Raises `LimitError` past `max_pairs` pairs.
    """
    other = a if b is None else b
    for array in (a, other):
        if not isinstance(array, ShapeArray):
            raise TypeError(f"overlapping_pairs() takes arrays of shapes, such as BoxArray, not {type(array).__name__}")
    if a._dimension != other._dimension:
        raise TypeError(f"{type(a).__name__} and {type(b).__name__} are 2D and 3D: the two spaces never meet")
    closed = touching_hits(a._dimension, touching)
    first, second = a._form, other._form
    margin = look_up(PAIRS, first, second).margin
    bounds_decide = closed and isinstance(first, Box) and isinstance(second, Box)

    found, total = [np.empty(0, np.int64)], 0
    loops = compiled_for(max(len(a), len(other)), may_compile=True)
    for i, j in meeting_bounds(padded_bounds(first), None if b is None else padded_bounds(second), loops):
        keys = i << 32 | j
        if not bounds_decide:
            margins = margin(COLUMNS, first.take(i), second.take(j))
            keys = keys[margins >= 0 if closed else margins > 0]
        total += len(keys)
        if total > max_pairs:
            raise LimitError(f"{too_many_pairs(max_pairs)}: raise it with max_pairs=")
        found.append(keys)
    keys = np.concatenate(found)
    keys.sort()
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)
