"""Finds the pairs that stay overlapping while one of the two shakes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..._scene.item import layers_meet
from ..._spatial.broad_phase import Bounds
from ..._timeline.frames import Frame
from .pair_regression import PairFinding
from .tunnel import Path, StaticShapes, near_pairs, solid_form

JITTER_FRAMES = 4
_NOISE = 2**-40  # of a coordinate: a last digit that flickers is no motion


class Jitter(PairFinding):
    kind, color = "jitter", 0xE59BE0


def _reverses(paths: Sequence[Path]) -> bool:
    """On any one axis: a ball that is stuck in a wall still slides along it."""
    lo, hi, _ = paths[0].form.bounds
    for k, steps in enumerate(zip(*(path.motion for path in paths), strict=True)):
        least = max(-lo[k], hi[k]) * _NOISE
        if all(abs(step) > least and (step > 0) == ((steps[0] > 0) == (n % 2 == 0)) for n, step in enumerate(steps)):
            return True
    return False


def _overlap(frame: Frame, a: str, b: str) -> bool:
    first: Any = frame.find(a)
    second: Any = frame.find(b)
    return bool(
        second
        and solid_form(second)
        and first.dimension == second.dimension
        and layers_meet(first.layer, first.mask, second.layer, second.mask)
        and first.shape.intersects(second.shape, touching=False)
    )


def _bounds(paths: list[Path]) -> Bounds:
    return Bounds(*np.array([solid_form(path.after).bounds[:2] for path in paths]).transpose(1, 2, 0))


def jitters(
    frames: Sequence[Frame], steps: Sequence[dict[str, Path]], static: StaticShapes
) -> Iterator[tuple[str, str]]:
    """Takes the last JITTER_FRAMES frames and the steps between them. The one that shakes comes first."""
    shaking = [
        path
        for name, path in steps[-1].items()
        if any(path.motion) and all(name in step for step in steps) and _reverses([step[name] for step in steps])
    ]
    for dimension in sorted({len(path.motion) for path in shaking}):
        few, every = ([p for p in paths if len(p.motion) == dimension] for paths in (shaking, steps[-1].values()))
        bounds = _bounds(few)
        near = [(i, every[j].after) for i, j in near_pairs(bounds, _bounds(every))] + list(static.near(bounds))
        for a, b in ((few[i].after.name, other.name) for i, other in near):
            if a != b and all(_overlap(frame, a, b) for frame in frames):
                yield a, b
