"""The time of `verify`: `uv run python benchmarks/verify.py`."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import shapely
from timing import Row, report

from sandbox import Circle, Polygon, Rectangle, verify

_TURNS = 30_000_000  # empty turns of a loop, as a measure of the machine


def _cpu_time(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def _empty_loop() -> None:
    for _ in range(_TURNS):
        pass


def circle_rect(a: Circle, b: Rectangle) -> bool:
    x, y = a.center
    return max(b.left - x, 0, x - b.right) ** 2 + max(b.top - y, 0, y - b.bottom) ** 2 < a.radius**2


def push_with_no_sign(a: Rectangle, b: Rectangle) -> tuple[float, float] | None:
    x, y = min(a.right - b.left, b.right - a.left), min(a.bottom - b.top, b.bottom - a.top)
    return None if min(x, y) <= 0 else (x, 0) if x < y else (0, y)


def polygons(a: Polygon, b: Polygon) -> bool:
    return bool(shapely.Polygon(a.points).intersects(shapely.Polygon(b.points)))


def _row(work: str, at_most: float, passes: bool, *arguments: Any) -> Row:
    assert verify(*arguments).ok == passes
    rounds = [(_cpu_time(partial(verify, *arguments)), _cpu_time(_empty_loop)) for _ in range(3)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return Row(work, "30 million turns of an empty loop", ours, theirs, at_most)


if __name__ == "__main__":
    report(
        [
            _row("A right circle against a rectangle", 2, True, circle_rect, Circle, Rectangle),
            _row(
                "A push-out with no sign: found, named and shrunk",
                3,
                False,
                push_with_no_sign,
                Rectangle,
                Rectangle,
                "penetration",
            ),
            _row("Two polygons, by shapely", 10, True, polygons, Polygon, Polygon),
        ]
    )
