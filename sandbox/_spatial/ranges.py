"""Turns many ranges of integers into flat arrays."""

from collections.abc import Iterator

import numpy as np

from .._geometry.answers import Ints

CHUNK = 2**14  # at a time, which keeps the temporaries in the processor's cache


def expand(owners: Ints, first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """Each owner `count` times, beside first, first + 1, and so on."""
    ends = np.cumsum(count)
    total = int(ends[-1]) if len(ends) else 0
    return np.repeat(owners, count), np.arange(total) + np.repeat(first - (ends - count), count)


def expand_in_chunks(owners: Ints, first: Ints, count: Ints) -> Iterator[tuple[Ints, Ints]]:
    ends, begin = np.cumsum(count), 0
    while begin < len(ends):
        done = int(ends[begin - 1]) if begin else 0
        stop = max(begin + 1, int(np.searchsorted(ends, done + CHUNK, "right")))
        yield expand(owners[begin:stop], first[begin:stop], count[begin:stop])
        begin = stop
