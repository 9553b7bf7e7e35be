"""A shape that goes deeper, frame after frame, into what it rests on.

Code that stops the velocity but never corrects the position lets a shape creep by one frame's acceleration. That is
far slower than it came, and steady. Water, ladders and mud are faster, or hold up a shape that rests well elsewhere.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._geometry.answers import Bools, Floats
from ..._scene.item import Item, solid_shape
from ..._text import quoted
from ..._timeline.frames import Footage
from .finding import Finding, Regression
from .log import Account, Log
from .neighbours import Pairs, depths, near
from .pair_regression import pair_regression
from .picture import Arrow, Mark, Outline, Tone
from .solids import as_vector, corners, middle, moved, push_out
from .tracks import SOLID, TRIGGER, Tracks, norm
from .window import AHEAD, BEHIND, Window
from .words import amount, heading

_EVERY = 6  # frames between two looks
_SPANS = (6, 15)  # frames in which it must get deeper, twice running; whole numbers creep in steps
# Shares of its own size in a frame:
_FASTEST = 1 / 12
_SLOW = 1 / 24  # slower than a character walks or climbs
_CREEPING = 1 / 80  # slower than anything is made to move
_LEAST_GROWTH = 1 / 200  # of its size, in all


class _Descent(NamedTuple):
    a: Item  # both in its first frame
    b: Item
    direction: Floats
    depths: Floats  # in each frame from then on


class _Open(dict[str, tuple[int, Floats, float]]):
    """Those that may yet come to rest on something inside: by name, the first frame, the direction and the creep."""


def _relative_travel(t: Tracks, pairs: Pairs, start: int, stop: int) -> tuple[Floats, Bools]:
    """With whether it is known."""
    known, travel = t.has_step(pairs.row, stop), np.zeros_like(pairs.lo)
    for sign, rows, moves in ((1, pairs.row, True), (-1, np.maximum(pairs.other, 0), pairs.other >= 0)):
        first, last = (np.minimum(rows + shift, t.end[rows]) for shift in (start, stop))
        travel += sign * moves * t.travel_between(first, last)
    return travel, known & ((pairs.other < 0) | t.has_step(np.maximum(pairs.other, 0), stop))


def _creeps(t: Tracks, pairs: Pairs) -> Floats:
    """For a box, (d, N): 1 or -1 on the axis along which it creeps in. For another shape, 1 if it may."""
    rows = pairs.row
    lo, hi, extent = (values.take(rows, axis=1) for values in (t.lo, t.hi, t.extent))
    creeps, overlaps = np.zeros_like(lo), depths(lo, hi, pairs.lo, pairs.hi)
    for span in _SPANS:
        (first, _), (second, known) = _relative_travel(t, pairs, 0, span), _relative_travel(t, pairs, span, 2 * span)
        depth = np.where(first > 0, hi - pairs.lo, pairs.hi - lo)
        small, large = np.minimum(abs(first), abs(second)), np.maximum(abs(first), abs(second))
        steady = (first * second > 0) & (small > t.noise[rows]) & (large <= 3 * small)
        steady &= (large <= span * _FASTEST * extent) & (depth <= extent) & known
        steady &= (overlaps > np.minimum(t.size[rows], (pairs.hi - pairs.lo).min(axis=0)) / 4).sum(axis=0) + (
            overlaps <= np.minimum(t.size[rows], (pairs.hi - pairs.lo).min(axis=0)) / 4
        ) >= t.dimension
        other_shape = (
            known & (np.minimum(norm(first), norm(second)) > t.noise[rows]) & (t.index[rows] % (2 * _EVERY) == 0)
        )
        creeps = np.where(pairs.core == 1, np.where(steady, np.sign(first), creeps), np.maximum(creeps, other_shape))
    return creeps


def _overlaps(t: Tracks, pairs: Pairs) -> Bools:
    rows = pairs.row
    deep = depths(t.lo.take(rows, axis=1), t.hi.take(rows, axis=1), pairs.lo, pairs.hi).min(axis=0) > t.noise[rows]
    keep = deep & (pairs.role != TRIGGER) & ((pairs.hi - pairs.lo).max(axis=0) >= t.size[rows] / 2)
    keep[keep] = _creeps(t, pairs.take(keep)).any(axis=0)
    return keep  # type: ignore[no-any-return]


def _longest_pause(steps: Floats) -> int:
    return int(np.diff(np.flatnonzero(np.concatenate([[1], steps, [1]]))).max()) - 1


def _way_in(t: Tracks, row: int, pairs: Pairs, k: int, creeps: Floats) -> tuple[Floats, float] | None:
    """The direction in which it sinks, and how deep it is."""
    other = int(pairs.other[k])
    if pairs.core[k] == 1:
        face = np.where(creeps > 0, t.hi[:, row] - pairs.lo[:, k], pairs.hi[:, k] - t.lo[:, row])
        axis = int(np.where(creeps != 0, face, np.inf).argmin())
        return np.eye(t.dimension)[axis] * creeps[axis], float(face[axis])
    pushes: list[Any] = []
    for shift in (0, _SPANS[0], 2 * _SPANS[0]):
        push = push_out(t.shape(row + shift), t.shape(t.later(other, shift) or other))
        if not push or (
            pushes and (push.depth <= pushes[-1].depth + t.noise[row] or np.dot(push.normal, pushes[0].normal) < 0.95)
        ):
            return None
        pushes.append(push)
    return -np.array(pushes[0].normal), pushes[0].depth


class _Run:
    """The steady creep around one row, followed back to where it began."""

    def __init__(self, t: Tracks, row: int, other: int, direction: Floats, depth: float) -> None:
        behind, ahead = min(row - t.begin[row], BEHIND - 4), min(t.end[row] - row, AHEAD)
        steps = t.relative_steps(row, other, np.arange(1 - behind, ahead + 1))
        self.steps = steps = np.where(abs(direction @ steps) > t.noise[row], direction @ steps, 0)
        most = 2 * np.sort(steps[behind : behind + 2 * _SPANS[1]][: 2 * _SPANS[0]])[-1] or 2 * steps[behind:].max()
        creeping = np.append((steps >= 0) & (steps <= most), False)
        stop = behind + int(creeping[behind:].argmin())
        stop = behind + len(np.trim_zeros(steps[behind:stop], "b"))
        self.pause = _longest_pause(steps[behind:stop])
        start = behind
        while start and creeping[start - 1] and depth > t.noise[row]:
            start -= 1
            depth -= steps[start]
        self.first, self.last = row - behind + start, row - behind + stop
        self.depths = depth + np.cumsum(np.append(0, steps[start:stop]))
        self.before = steps[:start]
        self.creep = float(steps[start:stop].mean()) if stop > start else 0.0
        self.long_enough = stop - start >= 2 * _SPANS[0] and np.count_nonzero(steps[start:stop]) >= 3
        halves = [part.mean() for part in np.array_split(steps[start:stop], 2)] if self.long_enough else [0, 1]
        self.steady = max(halves) <= 2.5 * min(halves)


def _doubt(t: Tracks, row: int, other: int, role: int, run: _Run, span: float) -> str | None:
    """None if it is nothing at all."""
    rate, approach = run.creep / span, float(run.before[-3:].max(initial=0))
    if not run.long_enough or not run.steady or run.depths[-1] - run.depths[0] < span * _LEAST_GROWTH:
        return None
    if not len(run.before):
        return "" if (rate <= _SLOW and run.depths[0] <= span / 4) or role == SOLID else None
    if run.depths[0] > approach + t.skin[row]:
        return None
    if role == SOLID:
        return ""
    if approach < 3 * run.creep:
        from_rest = not run.before[-4:].any() or (
            approach <= 3 * run.creep and rate <= _CREEPING / 2 and t.index[run.first] - t.index[t.begin[row]] < 8
        )
        if not from_rest or rate > _CREEPING:
            return None
        walks = norm(t.step[:, max(t.begin[row], row - BEHIND) : run.last + 1]).max() > 4 * run.creep
        return "" if walks or len(run.before) < 8 else "It had been at rest there, so it may be made to slide in."
    gains = np.diff(run.before[-6:])
    falling = (gains > 0).sum() >= 3 or (len(gains) > 1 and (gains[:-1] > 0).all())
    if falling and rate > _CREEPING and run.creep > 1.5 * np.median(gains[gains > 0]) + t.noise[row]:
        return None
    if not falling and (rate > _SLOW or approach < 4 * run.creep):
        return None
    moving = other >= 0 and t.speed[other] > 0
    if falling and not moving and rate > _CREEPING / 4 and _longest_pause(run.before) >= run.pause + 6:
        return (
            'It had rested on something else without sinking, so this may be water. If not, give it the role "solid".'
        )
    return ""


def _account(t: Tracks, row: int, other: int, direction: Floats, run: _Run, doubt: str, role: int) -> Account:
    then = t.later(other, run.first - row)
    b = t.item(other, t.scroll_between(row, run.first)) if then is None else t.item(then)
    descent, steps = _Descent(t.item(run.first), b, direction, run.depths.clip(0)), np.diff(run.depths)
    facts = (
        f"{quoted(descent.a.name)} sinks into {quoted(b.name)} along {heading(direction)}, by about "
        f"{amount(float(f'{run.creep:.3g}'))} a frame: from a depth of {amount(descent.depths[0])} to "
        f"{amount(descent.depths[-1])} in {len(steps)} frames."
    )
    advice = (
        "The code probably stops the velocity on contact but leaves the position, or corrects only part of it, so "
        "each frame's acceleration takes it a little deeper. Move it out by the whole depth, and then zero the "
        "velocity along the normal."
    )
    excuses = () if role == SOLID else (("rests within", descent.a.name, int(t.index[run.first])),)
    return Account((descent.a.name, b.name), facts, advice, descent, doubt, excuses)


def _note_rests(t: Tracks, log: Log) -> None:
    """What sinks gently onto a bottom, and rests there, was in water or on a ladder."""
    descents = log.state(_Open)
    for name, (since, direction, creep) in list(descents.items()):
        rows = np.flatnonzero((t.code == t.window.codes.get(name, -1)) & (t.index > since))
        if len(direction) != t.dimension or not rows.size:
            continue
        steps = direction @ t.step[:, rows]
        gentle = np.logical_and.accumulate(
            t.linked[rows] | (rows == rows[0]) & (steps < np.inf)
        ) & np.logical_and.accumulate(steps <= 4 * creep + 1e-300)
        halts = rows[:-1][gentle[:-1] & (steps[:-1] > 0) & (steps[1:] == 0)]
        for shift in range(1, 5):
            halts = halts[t.has_step(halts, shift) & (direction @ t.step_at(halts, shift) == 0)]
        pairs = near(t, halts, t.skin[halts])
        gaps = np.where(direction[:, None] > 0, pairs.lo - t.hi[:, pairs.row], t.lo[:, pairs.row] - pairs.hi)
        if (flush := np.flatnonzero(np.abs(np.abs(direction) @ gaps) <= t.noise[pairs.row])).size and creep < np.inf:
            bottom = quoted(t.name(int(pairs.other[flush[0]])))
            log.excuse(
                ("rests within", name, since), f"It then comes to rest on {bottom}, so this may be water or a ladder."
            )
        if flush.size or not gentle[-1]:
            del descents[name]


class Sink(Finding):
    kind, color = "sink", 0x8FA8FF

    @classmethod
    def search(cls, window: Window, log: Log) -> None:
        for t in window.spaces:
            rows = np.flatnonzero(t.judged & (t.index % _EVERY == 0) & (t.size > 0))
            rows = rows[t.has_step(rows, 2 * _SPANS[0])]
            moves = np.cumsum(t.speed > 0)
            rows = rows[moves[np.minimum(rows + 2 * _SPANS[1], t.end[rows])] - moves[rows] > 1]
            pairs = near(t, rows, 0, partial(_overlaps, t))
            creeps = _creeps(t, pairs)
            for row, places in pairs.by_row():
                any(cls._report(t, log, row, pairs, k, creeps[:, k]) for k in places)
            _note_rests(t, log)

    @classmethod
    def _report(cls, t: Tracks, log: Log, row: int, pairs: Pairs, k: int, creeps: Floats) -> bool:
        other, name, index, role = int(pairs.other[k]), t.name(row), int(t.index[row]), int(pairs.role[k])
        if not (way_in := _way_in(t, row, pairs, k, creeps)):
            return False
        direction, span = way_in[0], float(t.extent[:, row] @ np.abs(way_in[0]))
        run = _Run(t, row, other, *way_in)
        first, last = int(t.index[run.first]), int(t.index[run.last])
        if log.extend(cls, name, index, last):
            return True
        if other >= 0 and log.covers(cls, t.name(other), first, last):
            return False
        own = abs(direction @ t.travel_between(run.first, run.last)) >= abs(direction @ pairs.step[:, k]) * (
            last - first
        )
        if not own and (pairs.hi[:, k] - pairs.lo[:, k]).max() < t.extent[:, row].max():
            return False  # the smaller of the two, which moves more, is the one that sinks
        if (doubt := _doubt(t, row, other, role, run, span)) is None:
            return False
        if not log.extend(cls, name, first, last):
            log.add(cls, name, _account(t, row, other, direction, run, doubt, role), first, last, index)
            log.state(_Open)[name] = first, direction, float(np.diff(run.depths).max())
        return True

    def picture(self, footage: Footage) -> list[Mark]:
        a, _, direction, depths = self.event
        lo, hi = corners(shape := solid_shape(a))
        across = np.roll(np.abs(direction), 1)
        across *= 1.5 * ((hi - lo) @ across)
        foot = middle(shape) + direction * ((hi - lo) @ np.abs(direction) / 2 - depths[0])
        marks: list[Mark] = []
        for place, frames in enumerate((0, (len(depths) - 1) // 2, len(depths) - 1)):
            there = moved(shape, direction * (depths[frames] - depths[0]) + across * place)
            start = foot + across * place
            marks += [
                Outline(there, Tone.FAULT, f"+{frames} frames" if place else "now", dashed=place > 0),
                Arrow(
                    as_vector(start),
                    as_vector(start + direction * depths[frames]),
                    Tone.MEASURE,
                    f"depth {amount(round(depths[frames], 4))}",
                ),
            ]
        return marks

    def regression(self, footage: Footage) -> Regression:
        """At its deepest, with the push-out that was left undone."""
        a, b, direction, depths = self.event
        deepest = Item(0, a.name, moved(a.body, direction * (depths[-1] - depths[0])))
        return pair_regression(deepest, b, None)
