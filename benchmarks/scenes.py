"""Building and saving large scenes: `uv run python benchmarks/scenes.py`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import workloads
from timing import Row, report, side_by_side

from sandbox import Rectangle, Scene
from sandbox._app.things import store_of


def add_and_delete(count: int) -> None:
    scene = Scene()
    for k in range(count):
        scene.add(Rectangle(k, 0, 1, 1))
    for name in list(scene):
        del scene[name]
    assert not list(scene)


def rows() -> Iterator[Row]:
    times = side_by_side(partial(add_and_delete, 20_000), partial(add_and_delete, 2000), 1, 3)
    yield Row("`Scene.add` and `del`, 20,000 items", "2,000", *times, 12)
    scene = Scene()
    scene._store = store_of((workloads.shapes("boxes", "uniform", 100_000).array(),))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.json"
        times = side_by_side(partial(scene.save, path), partial(Scene.load, path), 1, 3)
    yield Row("Saving 100,000 boxes", "loading them", *times, 1.5)


if __name__ == "__main__":
    report(list(rows()))
