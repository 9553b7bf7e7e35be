"""Finds the pairs that have passed through each other between two frames."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..._geometry.answers import Floats, Vector
from ..._geometry.forms import Ball, Box
from ..._geometry.formulas.dispatch import PAIRS, look_up
from ..._geometry.formulas.sweeps import sweep_boxes
from ..._geometry.mask import Pixels
from ..._geometry.ops import FLOATS, dot, minus, plus
from ..._geometry.shapes.base import Shape
from ..._geometry.shapes.ray import Ray
from ..._limits import LimitError
from ..._scene.contacts import scan_bounds, testable_bounds
from ..._scene.item import Item, MissingFile, layers_meet
from ..._scene.settings import Expectation, Settings, Switches
from ..._scene.store import Store
from ..._spatial.broad_phase import Bounds, meeting_bounds
from ..._timeline.frames import STEP, Footage, Frame
from ..export.python_code import literal
from .finding import Finding, Regression
from .pair_regression import is_smooth, verdict_lines
from .picture import Mark, Outline, Tone
from .solids import solid_shape

_GRAZE = 1 / 64  # of the greatest depth that a pair can have; a shallower pass is rounding, or a solver's slop
_SCANNED_PAIRS = 200_000  # up to this, comparing all bounds with all beats sorting them
_MAX_NEAR = 500_000  # in one frame; more would take minutes
_PIXEL_STEPS = 512


class Path(NamedTuple):
    """An item's straight way from one frame to the next."""

    before: Item
    after: Item
    form: Box | Ball  # at the start, and no larger than in either frame
    motion: Vector


class Crossing(NamedTuple):
    a: Path  # the faster
    b: Path
    time: float  # the share of the step after which they meet

    @property
    def motion(self) -> Vector:
        return tuple(minus(self.a.motion, self.b.motion))


def solid_form(item: Item) -> Any:
    """A box or a ball: for pixels, the bounds of the solid ones. None for what is not solid."""
    if isinstance(item.body, Ray | MissingFile):
        return None
    form = item.shape._form
    return (form.bounds if form.mask.count else None) if isinstance(form, Pixels) else form


def travel(before: Box | Ball, after: Box | Ball) -> Vector:
    """How far both sides have gone the same way on each axis: a shape that only crouches has not moved."""
    if isinstance(before, Ball) and isinstance(after, Ball):
        return tuple(minus(after.center, before.center))
    (lo, hi, _), (new_lo, new_hi, _) = before.bounds, after.bounds
    sides = zip(minus(new_lo, lo), minus(new_hi, hi), strict=True)
    return tuple([min(low, high, key=abs) if low * high > 0 else 0.0 for low, high in sides])


def path_of(before: Item, after: Item) -> Path | None:
    old, new = solid_form(before), solid_form(after)
    if old is None or type(old) is not type(new) or before.dimension != after.dimension:
        return None
    motion = travel(old, new)
    if not isinstance(old, Box | Ball):
        return Path(before, after, old, motion)
    if isinstance(old, Ball):
        return Path(before, after, Ball(old.center, min(old.radius, new.radius)), motion)
    lo = list(map(max, old.lo, minus(new.lo, motion)))
    return Path(before, after, Box(lo, list(map(max, lo, map(min, old.hi, minus(new.hi, motion))))), motion)


def _middle_half(form: Box | Ball) -> Box:
    lo, hi, _ = form.bounds
    inset = [side / 4 for side in minus(hi, lo)]
    return Box(plus(lo, inset), minus(hi, inset))


def _passes_through(a: Box | Ball, motion: Vector, b: Box | Ball) -> float | None:
    """When `a` enters `b`, if it leaves by the far side or crosses the middle. Cutting a corner is neither."""
    pair, back = look_up(PAIRS, a, b), [-part for part in motion]
    enter, way_in = pair.sweep(FLOATS, a, motion, b)
    if enter > 1:
        return None
    from_end, way_out = pair.sweep(FLOATS, a.moved(motion), back, b)
    if from_end > 1:
        return None
    if sweep_boxes(FLOATS, _middle_half(a), motion, _middle_half(b))[0] <= 1:
        return enter  # type: ignore[no-any-return]
    depth = pair.push_out(FLOATS, a.moved([part * (enter + 1 - from_end) / 2 for part in motion]), b)[1]
    greatest = min(plus(*(minus(box.hi, box.lo) for box in (a.bounds, b.bounds)))) / 2
    return enter if dot(way_in, way_out) < 0 and depth >= greatest * _GRAZE else None


def _pixels_meet(a: Any, motion: Vector, b: Shape) -> bool:
    steps = min(math.ceil(math.hypot(*motion)), _PIXEL_STEPS)
    return any(a.translated(np.round(np.multiply(motion, k / steps))).intersects(b) for k in range(1, steps))


def _tunnel(a: Path, b: Path, touching: bool | None) -> Crossing | None:
    motion = tuple(minus(a.motion, b.motion))
    if not any(motion) or not layers_meet(a.after.layer, a.after.mask, b.after.layer, b.after.mask):
        return None
    shapes: list[Any] = [a.before.shape, b.before.shape, a.after.shape, b.after.shape]
    if shapes[0].intersects(shapes[1], touching=touching) or shapes[2].intersects(shapes[3], touching=touching):
        return None
    if (time := _passes_through(a.form, motion, b.form)) is None:
        return None
    if any(isinstance(shape._form, Pixels) for shape in shapes) and not _pixels_meet(shapes[0], motion, shapes[1]):
        return None
    return Crossing(*sorted((a, b), key=lambda path: -math.hypot(*path.motion)), time)  # type: ignore[call-arg,arg-type]


def tunnel_between(before: Frame, after: Frame, names: Sequence[str]) -> Crossing | None:
    """Of one pair."""
    ends = [(before.find(name), after.find(name)) for name in names]
    paths = [path for old, new in ends if old and new and (path := path_of(old, new))]
    return _tunnel(paths[0], paths[1], after.still.settings.touching) if len(paths) == 2 else None


def _is_fast(path: Path) -> bool:
    """To cross a quarter of two shapes' width, one of the two must move a quarter of its own."""
    lo, hi, _ = path.form.bounds
    return math.hypot(*path.motion) > min(minus(hi, lo)) / 4  # type: ignore[no-any-return]


def _swept_bounds(paths: list[Path]) -> Bounds:
    lo, hi = np.array([path.form.bounds[:2] for path in paths]).transpose(1, 2, 0)
    motion: Floats = np.array([path.motion for path in paths]).T
    return Bounds(lo + np.minimum(motion, 0), hi + np.maximum(motion, 0))


def near_pairs(few: Bounds, many: Bounds) -> list[tuple[int, int]]:
    """The rows whose bounds meet, in order."""
    chunks = [scan_bounds(few, many)] if few.rows * many.rows <= _SCANNED_PAIRS else meeting_bounds(few, many)
    pairs: list[tuple[int, int]] = []
    for i, j in chunks:
        if len(pairs) + len(i) > _MAX_NEAR:
            raise LimitError(f"more than {_MAX_NEAR:,} fast or shaking pairs are close together, which is the limit")
        pairs += zip(i.tolist(), j.tolist(), strict=True)
    return sorted(pairs)


class StaticShapes:
    """What stands still, ready to be searched in every frame."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._bounds = {dimension: testable_bounds(store.rows, dimension) for dimension in (2, 3)}

    def near(self, bounds: Bounds) -> Iterator[tuple[int, Item]]:
        rows, own = self._bounds[len(bounds.lo)]
        for k, place in near_pairs(bounds, own):
            yield k, self.store.named(self.store.rows.name[rows[place]])


def paths_between(before: Frame, after: Frame) -> dict[str, Path]:
    followed = (name for name in after.items if name in before.items and name not in after.teleported)
    return {name: path for name in followed if (path := path_of(before.items[name], after.items[name]))}


def tunnels(paths: dict[str, Path], static: StaticShapes) -> Iterator[Crossing]:
    fast = [path for path in paths.values() if _is_fast(path)]
    for dimension in sorted({len(path.motion) for path in fast}):
        quick = [path for path in fast if len(path.motion) == dimension]
        every = quick + [path for path in paths.values() if len(path.motion) == dimension and not _is_fast(path)]
        bounds = _swept_bounds(every)
        reach = Bounds(bounds.lo[:, : len(quick)], bounds.hi[:, : len(quick)])
        pairs = [(quick[i], every[j]) for i, j in near_pairs(reach, bounds) if i < j] if every[1:] else []
        pairs += [(quick[i], path) for i, item in static.near(reach) if (path := path_of(item, item))]
        yield from filter(None, (_tunnel(a, b, static.store.settings.touching) for a, b in pairs))


class Tunnel(Finding):
    kind, color = "tunnel", 0xFF7A90

    def _crossing(self, footage: Footage) -> Crossing:
        before, after = (footage.frame(index, self.shapes) for index in (self.index - 1, self.index))
        if (crossing := tunnel_between(before, after, self.shapes)) is None:
            raise ValueError("the trace has changed since this tunnel was found")
        return crossing

    def picture(self, footage: Footage) -> list[Mark]:
        path, _, time = self._crossing(footage)
        meeting = solid_shape(path.before).translated([part * time for part in path.motion])
        return [Outline(meeting, Tone.FAULT, f"first touch, at {time:.0%}")]

    def regression(self, footage: Footage) -> Regression:
        """The scene is the frame before, with the velocities that replay the step."""
        crossing, touching = self._crossing(footage), footage.frame(self.index, ()).still.settings.touching
        a, b = (replace(path.before, velocity=tuple(part / STEP for part in path.motion)) for path in crossing[:2])
        lines = [*verdict_lines(a, b, touching), f"motion = {literal(crossing.motion)}"]
        # Pixels have no sweep, so their bounds stand in.
        swept = ["a", "b"] if is_smooth(a) and is_smooth(b) else ["a.bounds", "b.bounds"]
        shapes: list[Any] = [a.shape, b.shape]
        shapes = shapes if swept[0] == "a" else [shape.bounds for shape in shapes]
        lines += [
            f"impact = {swept[0]}.sweep(motion, {swept[1]})  # YOURS",
            f"assert impact.time == pytest.approx({literal(shapes[0].sweep(crossing.motion, shapes[1]).time)})",
        ]
        expect = (Expectation(a.name, b.name, False),)
        return Regression((a, b), Settings(touching=touching, switches=Switches(sweep=False), expect=expect), lines)
