"""Chooses between numpy and numba for the hot loops. The answers are the same either way."""

import importlib
import importlib.util
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_SMALL = 1000  # shapes or rays; `auto` keeps less than this in numpy
_WORTH_LOADING = 500_000  # shapes and rays done in numpy, which by then has cost what loading numba does


class _Usage:
    done_in_numpy = 0
    is_loaded = False


def wanted_backend() -> str:
    wanted = os.environ.get("SANDBOX_BACKEND", "").strip().lower() or "auto"
    if wanted not in ("auto", "numpy", "numba"):
        raise ValueError(f"SANDBOX_BACKEND must be auto, numpy or numba, not {wanted!r}")
    if wanted == "numba" and not has_numba():
        raise ValueError('SANDBOX_BACKEND is numba, which is not installed: pip install ".[fast]"')
    return wanted


def has_numba() -> bool:
    return _Usage.is_loaded or importlib.util.find_spec("numba") is not None


def compiled_for(work: int, *, may_compile: bool, module: str) -> ModuleType | None:
    """A module of numba loops, or None for numpy's. A first use compiles for seconds, so only if `may_compile`."""
    wanted = wanted_backend()
    if wanted == "numpy" or not may_compile or (wanted == "auto" and work < _SMALL):
        return None
    if not _Usage.is_loaded:
        _Usage.done_in_numpy += work
        _Usage.is_loaded = wanted == "numba" or (_Usage.done_in_numpy >= _WORTH_LOADING and has_numba())
    return importlib.import_module(module) if _Usage.is_loaded else None


def compiled(function: Function, signature: Any = None) -> Function:
    """numba's cache watches only the function's own file: after editing a function that it calls, touch that file."""
    njit = importlib.import_module("numba").njit
    try:
        return cast(Function, njit(signature, cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # nowhere to keep a cache
        return cast(Function, njit(signature, nogil=True, error_model="numpy")(function))
