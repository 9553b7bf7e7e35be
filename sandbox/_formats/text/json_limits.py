"""Checks JSON against the limits by its brackets and commas alone, before any memory is spent on its values."""

import numpy as np

from ..._limits import MAX_ITEMS, MAX_NESTING, LimitError

_NOT_MARKS = bytes(set(range(256)) - set(b'[]{},"'))
_STEPS = np.zeros(256, np.int32)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1
_CHUNK = 2**20  # marks
_MAX_CONTAINERS = 8 * MAX_ITEMS  # the fullest item is one object with five lists


def too_deep() -> LimitError:
    return LimitError(f"brackets are nested past the limit of {MAX_NESTING} levels")


def check_extent(text: str) -> None:
    if len(text) <= MAX_ITEMS and text.count("[") + text.count("{") <= MAX_NESTING:
        return
    data = text.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(data.translate(None, _NOT_MARKS), np.uint8)
    in_text, depth, commas, containers = False, 0, 0, 0
    for start in range(0, len(marks), _CHUNK):
        chunk = marks[start : start + _CHUNK]
        quoted = np.logical_xor.accumulate(chunk == ord('"')) ^ in_text
        in_text, chunk = quoted[-1], chunk[~quoted]
        if not chunk.size:
            continue
        depths = depth + np.cumsum(steps := _STEPS.take(chunk))
        if depths.max() > MAX_NESTING:
            raise too_deep()
        passed = commas + np.cumsum((chunk == ord(",")) & (depths == 2))
        in_one_list = passed - np.maximum.accumulate(np.where(depths < 2, passed, 0))
        depth, commas, containers = depths[-1], in_one_list[-1], containers + int((steps > 0).sum())
        if in_one_list.max() >= MAX_ITEMS or containers > _MAX_CONTAINERS:
            raise LimitError(f"it is past the limit of {MAX_ITEMS:,} items")
