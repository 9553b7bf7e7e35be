"""Sorts shapes of mixed forms into batches, so that each batch needs only one call of a formula."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .answers import Ints

ALONE = -1  # the key of a form that cannot be stacked


def batch_keys(keys: Any, rows: Ints) -> Ints:
    """The batch keys of some rows. Each form that cannot be stacked gets a key of its own."""
    chosen = keys.take(rows).astype(np.int64)
    return np.where(chosen == ALONE, 256 + rows, chosen)


def equal_places(keys: Ints) -> Iterator[Ints]:
    """The indices at which each distinct key occurs, in ascending order of key."""
    if len(keys) and (keys == keys[0]).all():
        yield np.arange(len(keys))
    elif len(keys):
        ordered = keys.take(order := keys.argsort(kind="stable"))
        starts = (ordered[1:] != ordered[:-1]).nonzero()[0] + 1
        yield from (order[start:stop] for start, stop in pairwise([0, *starts.tolist(), len(keys)]))


def pair_places(first_keys: Ints, second_keys: Ints) -> Iterator[Ints]:
    """The indices of the pairs that have the same two keys."""
    return equal_places(first_keys << 32 | second_keys)


def stacked(forms: Sequence[Any]) -> Any:
    """Stacks single forms with the same key into an array's form. One that cannot be stacked is returned as it is."""
    return forms[0] if forms[0].batch_key == ALONE else type(forms[0]).stacked(forms)


def as_columns(vector: Any) -> Any:
    """A formula's vector as (d, N), or as (d, 1) where both its shapes were single."""
    return np.reshape(vector, (len(vector), -1))
