"""All intersecting pairs of one set of shapes or two."""

import numpy as np

from .._backend import compiled_for
from .._geometry.answers import Ints, touching_hits
from .._limits import MAX_PAIRS, LimitError
from .broad_phase import LOOPS, Bounds, meeting_bounds
from .form_set import FormSet, Shapes


def too_many_pairs(limit: int) -> LimitError:
    return LimitError(f"more than {limit:,} pairs meet, which is the limit for one query")


def overlapping_pairs(
    a: Shapes, b: Shapes | None = None, *, touching: bool | None = None, max_pairs: int = MAX_PAIRS
) -> Ints:
    """The rows (i, j) for which `a[i].intersects(b[j])`, sorted, as a (K, 2) array.

    Each is an array, or a list of any shapes of one space. With `a` alone, its own pairs with i < j. Raises
    `LimitError` past `max_pairs` pairs.
    """
    first = FormSet.of("overlapping_pairs()", a)
    second = first if b is None else FormSet.of("overlapping_pairs()", b)
    if {first.dimension, second.dimension} == {2, 3}:
        raise TypeError(f"{type(a).__name__} and {type(b).__name__} are 2D and 3D: the two spaces never meet")
    closed = touching_hits(first.dimension or 2, touching)
    bounds_decide = closed and first.all_boxes and second.all_boxes

    found, total = [np.empty(0, np.int64)], 0
    loops = compiled_for(max(first.count, second.count), may_compile=True, module=LOOPS)
    for i, j in meeting_bounds(Bounds(*first.bounds[:2]), None if b is None else Bounds(*second.bounds[:2]), loops):
        keys = i << 32 | j
        if not bounds_decide:
            margins = first.margins(i, second, j)
            keys = keys[margins >= 0 if closed else margins > 0]
        total += len(keys)
        if total > max_pairs:
            raise LimitError(f"{too_many_pairs(max_pairs)}: raise it with max_pairs=")
        found.append(keys)
    keys = np.concatenate(found)
    keys.sort()
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)
