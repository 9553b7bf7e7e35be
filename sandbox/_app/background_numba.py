"""Makes numba's loops ready while the editor goes on in numpy.

The compiler is written in Python, so on a thread it would stall every frame for ten seconds. It runs in a second
process, which fills numba's cache, and a thread then loads the loops from there.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Lock

from .._backend import always_compiled, background, has_cache, has_numba
from .._geometry.formulas.mesh.rays import MESH_LOOPS
from .._geometry.shapes.box import BoxArray
from .._geometry.shapes.mesh import Mesh
from .._geometry.shapes.ray import RayArray
from .._spatial.broad_phase import SWEEP_LOOPS
from .._spatial.grid_index import GRID_LOOPS
from .._spatial.index import SpatialIndex
from .._spatial.pairs import overlapping_pairs
from .python_process import start_module

_TURN = 0.0005  # seconds that the loading thread may hold the GIL; a frame has to win it back hundreds of times


def _boxes() -> BoxArray:
    return BoxArray([(0, 0, 0), (1, 1, 1)], [(2, 2, 2), (3, 3, 3)])


def _rays() -> RayArray:
    return RayArray([(0, 0, -1), (1, 1, -1)], (0, 0, 1))


# Each calls every loop of its module, with the types that the editor will.
_EXERCISES: dict[str, Callable[[], object]] = {
    SWEEP_LOOPS: lambda: overlapping_pairs(_boxes()),
    GRID_LOOPS: lambda: SpatialIndex(_boxes()).cast(_rays()),
    MESH_LOOPS: lambda: Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]).cast(_rays()),
}


def _exercise(module: str) -> None:
    always_compiled.set(True)
    _EXERCISES[module]()


class _Loader:
    """Takes one module at a time. One that fails to compile or load stays in numpy, with the same answers."""

    def __init__(self) -> None:
        self._thread, self._lock = ThreadPoolExecutor(1), Lock()
        self._requested: set[str] = set()
        self._compiler: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def request(self, module: str) -> None:
        if module in _EXERCISES and module not in self._requested:
            self._requested.add(module)
            self._thread.submit(self._load, module)

    def _load(self, module: str) -> None:
        with self._lock:
            if self._is_closed:
                return
            silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            self._compiler = start_module(__name__, module, **silent)
        if self._compiler.wait():
            return
        usual = sys.getswitchinterval()
        sys.setswitchinterval(_TURN)
        try:
            _exercise(module)
        finally:
            sys.setswitchinterval(usual)
        background.ready.add(module)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._compiler:
                self._compiler.kill()  # numba has saved each loop that was finished
        self._thread.shutdown()


@contextmanager
def numba_in_background() -> Iterator[None]:
    """Inside this, loops that enough work asks for are made ready. No process or thread outlasts it."""
    loader = _Loader()
    background.request = loader.request if has_numba() else None
    try:
        yield
    finally:
        background.request = None
        loader.close()


if __name__ == "__main__":
    _exercise(sys.argv[1])
    sys.exit(not has_cache())
