"""Chooses between numpy and numba for the hot loops. The answers are the same either way."""

import importlib
import importlib.util
import os
from types import ModuleType

_SMALL = 1000  # shapes or rays; `auto` keeps less than this in numpy
_WORTH_LOADING = 500_000  # shapes and rays done in numpy, which by then has cost what loading numba does


class _Usage:
    done_in_numpy = 0
    module: ModuleType | None = None


def wanted_backend() -> str:
    wanted = os.environ.get("SANDBOX_BACKEND", "").strip().lower() or "auto"
    if wanted not in ("auto", "numpy", "numba"):
        raise ValueError(f"SANDBOX_BACKEND must be auto, numpy or numba, not {wanted!r}")
    if wanted == "numba" and not has_numba():
        raise ValueError('SANDBOX_BACKEND is numba, which is not installed: pip install ".[fast]"')
    return wanted


def has_numba() -> bool:
    return _Usage.module is not None or importlib.util.find_spec("numba") is not None


def compiled_for(work: int, *, may_compile: bool) -> ModuleType | None:
    """The numba loops, or None for numpy's. A first use compiles for seconds, so only if `may_compile`."""
    wanted = wanted_backend()
    if wanted == "numpy" or not may_compile or (wanted == "auto" and work < _SMALL):
        return None
    if _Usage.module is None:
        _Usage.done_in_numpy += work
        if wanted == "numba" or (_Usage.done_in_numpy >= _WORTH_LOADING and has_numba()):
            _Usage.module = importlib.import_module(f"{__package__}.compiled")
    return _Usage.module
