"""Prints the trace tables of docs/performance.md: `uv run python benchmarks/traces.py`. Memory is read on Linux."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pygame
from timing import Row, report, side_by_side

from sandbox import BoundingSphere, Recorder, Rectangle

_CHECK = """
import re, sys, time
from sandbox._app.cli import main
start = time.perf_counter()
assert main(["check", sys.argv[1]]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], time.perf_counter() - start)
"""


def _recording(path: Path, kind: str, shapes: dict[str, Any], keep_last: int | None = None) -> Row:
    with Recorder(path, keep_last=keep_last) as trace:
        trace.frame(shapes)
        frame = json.loads(path.read_text().splitlines()[-1])
        assert [shape["name"] for shape in frame["shapes"]] == list(shapes)
        times = side_by_side(lambda: trace.frame(shapes), lambda: json.dumps(frame), 200)
    return Row(f"Recording a frame of 100 {kind}", "`json.dumps` of that frame", *times, 3)


def recordings(path: Path) -> Iterator[Row]:
    def hundred(make: Any) -> dict[str, Any]:
        return {f"enemy {k}": make(k * 7.25, k * 3.5, 48, 64) for k in range(100)}

    yield _recording(path, "pygame `Rect`s", hundred(pygame.Rect))
    yield _recording(path, "pygame `Rect`s, with `keep_last=100`", hundred(pygame.Rect), 100)
    yield _recording(path, "pygame `FRect`s", hundred(pygame.FRect))
    yield _recording(path, "tuples", hundred(lambda *numbers: numbers))
    yield _recording(path, "`Rectangle`s", hundred(Rectangle))
    yield _recording(path, "`BoundingSphere`s", hundred(lambda x, y, z, radius: BoundingSphere((x, y, z), radius)))


def checking(path: Path, frames: int) -> tuple[float, float, int]:
    """The peak bytes and the seconds of `sandbox check` in a process of its own, and the file's size."""
    with Recorder(path, static={"tile": [(32 * k, 600, 32, 32) for k in range(100)]}) as trace:
        for number in range(frames):
            shapes = {f"enemy {k}": (abs(number % 600 - 300) * 2.5, 50 * k, 40, 40) for k in range(10)}
            trace.frame(shapes, expect=[("enemy 0", "tile[0]", False)])
    output = subprocess.run([sys.executable, "-c", _CHECK, path], capture_output=True, text=True, check=True).stdout
    kibibytes, seconds = output.splitlines()[-1].split()
    return float(kibibytes) * 1024, float(seconds), path.stat().st_size


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report(list(recordings(path := Path(folder) / "trace.jsonl")))
        runs = {frames: checking(path, frames) for frames in (20_000, 200_000)}
    print("\n| Frames | File | Peak memory | Ratio | Time |\n| --- | --- | --- | --- | --- |")
    for frames, (peak, seconds, size) in runs.items():
        ratio = peak / runs[20_000][0]
        print(f"| {frames:,} | {size / 1e6:.0f} MB | {peak / 1e6:.1f} MB | {ratio:.2f}x | {seconds:.0f} s |")


if __name__ == "__main__":
    main()
