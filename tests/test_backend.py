import os
import subprocess
import sys

import pytest

from sandbox import CircleArray, overlapping_pairs

PROGRAM = """
import sys, numpy as np, sandbox
from sandbox._app.things import store_of
def circles(count): return sandbox.CircleArray(np.random.default_rng(0).random((count, 2)) * count, 1)
sandbox.overlapping_pairs(circles(900)); print("numba" in sys.modules)
store_of((circles(2000),)).contacts(); print("numba" in sys.modules)
sandbox.overlapping_pairs(circles(600_000)); print("numba" in sys.modules)
"""


@pytest.mark.parametrize(("wanted", "loaded"), [("auto", "False False True"), ("numpy", "False False False")])
def test_numba_is_loaded_only_for_large_work(wanted, loaded):
    environment = os.environ | {"SANDBOX_BACKEND": wanted}
    result = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True)
    assert result.stdout.split() == loaded.split(), result.stderr


def test_a_wrong_choice_is_named(monkeypatch):
    monkeypatch.setenv("SANDBOX_BACKEND", "cuda")
    with pytest.raises(ValueError, match="must be auto, numpy or numba, not 'cuda'"):
        overlapping_pairs(CircleArray([], []))


def test_a_numba_that_cannot_be_imported_gives_one_warning(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('needs an older numpy')")
    program = f"""
import sys, sandbox, sandbox._backend
sys.path.insert(0, {str(tmp_path)!r})
sandbox._backend._WORTH_LOADING = 0
row = sandbox.CircleArray([(k, 0) for k in range(2000)], 0.6)
print([len(sandbox.overlapping_pairs(row)) for _ in range(3)])"""
    environment = os.environ | {"SANDBOX_BACKEND": "auto", "PYTHONWARNINGS": "always"}
    result = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert result.stdout == "[1999, 1999, 1999]\n" and result.stderr.count("needs an older numpy") == 1
