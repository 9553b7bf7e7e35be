"""Sorts shapes of mixed forms into batches, for each of which one call of a formula will do."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .answers import Ints

ALONE = -1  # the key of a form that cannot be stacked


def batch_keys(keys: Any, rows: Ints) -> Ints:
    """Of some rows, from each row's `batch_key`. Each form that stands alone gets a key of its own."""
    chosen = keys.take(rows).astype(np.int64)
    return np.where(chosen == ALONE, 256 + rows, chosen)


def equal_places(keys: Ints) -> Iterator[Ints]:
    """The places of each distinct key, rising."""
    if len(keys) and (keys == keys[0]).all():
        yield np.arange(len(keys))
    elif len(keys):
        order = np.argsort(keys, kind="stable")
        yield from np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


def pair_places(first_keys: Ints, second_keys: Ints) -> Iterator[Ints]:
    """The places of the pairs that have the same two keys."""
    return equal_places(first_keys << 32 | second_keys)


def stacked(forms: Sequence[Any]) -> Any:
    """One form for single shapes of one key. One that stands alone stands for all its rows."""
    return forms[0] if forms[0].batch_key == ALONE else type(forms[0]).stacked(forms)


def as_columns(vector: Any) -> Any:
    """A formula's vector as (d, N), or as (d, 1) where both its shapes were single."""
    return np.reshape(vector, (len(vector), -1))
