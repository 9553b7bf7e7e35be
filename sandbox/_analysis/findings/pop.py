"""A push-out that throws a shape out on the far side of something, or along the wrong axis."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._geometry.answers import Bools, Floats, Ints
from ..._scene.item import Item, solid_shape
from ..._text import quoted
from ..._timeline.frames import Footage
from .finding import Finding, Regression
from .log import Account, Log
from .neighbours import Pairs, depths, near
from .pair_regression import pair_regression
from .picture import Arrow, Mark, Outline, Tone
from .sink import Sink
from .solids import as_vector, axis_directions, corners, deeper_than, length, middle, moved, overlap, push_out, within
from .tracks import ONE_WAY, TRIGGER, Tracks, norm
from .window import Window
from .words import amount, heading

_THROWN = 0.55  # of its own size. Less is a step up a stair, or a nudge round a corner
_CHANGED = 0.1  # of its size: a step that differs so much from the last was not the velocity's alone
_INSIDE_FRAMES = 3  # at most, between going in at one face and being put out at the other
_ONE_EVENT = 8  # frames: one push-out often leaves it in the next tile


class _Throw(NamedTuple):
    a: Item  # where the push-out found it, as near as can be told
    b: Item
    end: Any  # its shape, where it was put
    direction: Floats
    back: Floats  # the move that would have been right
    far_side: bool


def _expected(t: Tracks, rows: Any) -> Floats:
    """The step that it would have taken."""
    return t.step_at(rows, -1)


def _suspects(t: Tracks) -> Ints:
    rows = np.flatnonzero(t.judged & (t.speed > 0) & (t.size > 0))
    step, last = t.step.take(rows, axis=1), _expected(t, rows)
    change = np.minimum(norm(step - last), norm(step - last * t.pace[t.frame[rows]]))
    return rows[change > np.maximum(_CHANGED * t.size[rows], norm(last) / 5)]


def _leaves_flush(t: Tracks, pairs: Pairs) -> Bools:
    """With a face behind it, along an axis on which it has moved."""
    rows = pairs.row
    lo, hi, step = t.lo.take(rows, axis=1), t.hi.take(rows, axis=1), t.step.take(rows, axis=1) - pairs.step
    flush = (np.abs(np.where(step > 0, lo - pairs.hi, pairs.lo - hi)) <= t.skin[rows]) & (np.abs(step) > t.skin[rows])
    apart = (depths(lo - step, hi - step, pairs.lo, pairs.hi) < 0).any(axis=0) & (norm(step) < _THROWN * t.size[rows])
    curved = (t.core[rows] * pairs.core < 1) & ~apart
    return (flush.any(axis=0) | curved) & (pairs.role != TRIGGER)  # type: ignore[no-any-return]


def _is_behind(a: Any, b: Any, direction: Floats, skin: float) -> bool:
    """Whether `a` has only just left `b`, going that way: by their bounds, as many games test, or exactly."""
    (lo, hi), (other_lo, other_hi), axis = corners(a), corners(b), int(np.abs(direction).argmax())
    gap = lo[axis] - other_hi[axis] if direction[axis] > 0 else other_lo[axis] - hi[axis]
    if abs(direction[axis]) == 1 and abs(gap) <= skin and depths(lo, hi, other_lo, other_hi).min() >= -skin:
        return True
    return not deeper_than(a, b, skin) and deeper_than(moved(a, -direction * 4 * skin), b, skin)


def _span(shape: Any, direction: Floats) -> float:
    lo, hi = corners(shape)
    return float((hi - lo) @ np.abs(direction))


class _Step:
    """One suspect step, among the shapes near it."""

    def __init__(self, t: Tracks, row: int, around: list[int]) -> None:
        self.t, self.row, self.skin, self.end = t, row, float(t.skin[row]), t.shape(row)
        self.shapes = {other: t.shape(other) for other in around}
        self.last, self.step = _expected(t, row), t.step[:, row]

    def throw(self, other: int, own_step: Floats) -> _Throw | None:
        step, last = self.t.relative_steps(self.row, other, np.array([0, -1])).T
        directions = [way for way in axis_directions(len(step)) if way @ step > self.skin]
        if (push := push_out(moved(self.end, -step / length(step) * 4 * self.skin), self.shapes[other])) is not None:
            directions += [np.array(push.normal)] * (max(map(abs, push.normal)) < 1)
        for direction in sorted(directions, key=lambda way: -way @ step):
            if _is_behind(self.end, self.shapes[other], direction, self.skin) and (
                throw := self._after_a_stay(other, direction) or self._at_once(other, direction, step, last)
            ):
                return throw
        return None

    def _after_a_stay(self, other: int, direction: Floats) -> _Throw | None:
        """It went in at one face a frame or two ago, and is now flush with the opposite one."""
        t, b = self.t, self.shapes[other]
        steps = t.relative_steps(self.row, other, -np.arange(_INSIDE_FRAMES + 1))
        places = [moved(self.end, -back) for back in np.cumsum(steps, axis=1).T]
        inside = [deeper_than(place, b, self.skin) for place in places]
        if not inside[0] or all(inside) or not t.has_step(self.row, -(stay := inside.index(False))):
            return None
        entry = steps[:, stay] / (length(steps[:, stay]) or 1)
        (lo, hi), (other_lo, other_hi) = corners(places[stay]), corners(b)
        short_of_it = (np.where(direction > 0, other_lo - hi, lo - other_hi) @ np.abs(direction)) >= -self.skin
        if entry @ direction <= 0 or not (short_of_it or (type(b) is not type(b.bounds) and entry @ direction > 0.7)):
            return None
        back = -np.sum(steps[:, 1 : stay + 1], axis=1)
        impact = places[stay].sweep(as_vector(-back), b) if push_out_is_exact(places[0], b) else None
        back *= 1 - (impact.time if impact else 0)
        return _Throw(t.item(self.row, -steps[:, 0]), t.item(other), self.end, direction, back, far_side=True)

    def _at_once(self, other: int, direction: Floats, step: Floats, last: Floats) -> _Throw | None:
        t, row, distance = self.t, self.row, float(step @ direction)
        if distance - abs(last @ direction) < _THROWN * _span(self.end, direction) - self.skin:
            return None
        aside = step - direction * distance
        if not self._explains(aside, last - direction * (last @ direction)):
            return None
        start = moved(self.end, -step)  # with its new size
        for found in (moved(start, last), moved(start, aside), start):
            if (first := self._met(found, other, direction, distance)) is not None:
                break
        else:
            return None
        if self._is_launch(other, direction, step, last, start):
            return None
        found, met = first
        push = push_out(found, self.shapes[met])
        if push is None or 2 * push.depth > distance:
            return None
        back = np.array(push.normal) * push.depth
        far_side = bool(back @ direction < -0.7 * push.depth)
        if far_side and last @ direction > 0 and (middle(found) - middle(self.shapes[met])) @ direction > 0:
            return None  # its own speed took it past the middle, which is a tunnel
        return _Throw(t.item(row, middle(found) - middle(self.end)), t.item(met), self.end, direction, back, far_side)

    def _explains(self, aside: Floats, last: Floats) -> bool:
        """Its move across the push is its own, or a second push-out. A respawn's is neither."""
        for way in axis_directions(len(aside)):
            if aside @ way > abs(last @ way) + _span(self.end, way) / 3 and not any(
                _is_behind(self.end, shape, way, self.skin) and aside @ way <= _span(shape, way) + _span(self.end, way)
                for shape in self.shapes.values()
            ):
                return False
        return True

    def _met(self, found: Any, other: int, direction: Floats, distance: float) -> tuple[Any, int] | None:
        """What it ran into, if the push took it from there through solids alone. With where it then was.

        A step that was never recorded may have pressed it into anything that it touched.
        """
        span = _span(self.end, direction)
        beyond = (middle(self.end) - middle(found)) @ direction
        presses = [way for way in axis_directions(len(direction)) if way @ direction < 0.5 or span < beyond]
        for press in (np.zeros(len(direction)), *sorted(presses, key=lambda way: -abs(way @ direction))):
            pressed = moved(found, press * 3 * self.skin)
            met = [key for key, shape in self.shapes.items() if deeper_than(pressed, shape, self.skin)]
            met = [key for key in met if overlap(moved(pressed, direction * 4 * self.skin), self.shapes[key])]
            if other in met:
                return pressed, other
            # Along a floor, a respawn too may end on a seam; so only a push that is held up can pass many tiles.
            if met and deeper_than(moved(self.end, -direction * 4 * self.skin), self.shapes[other], self.skin / 8):
                path = (moved(pressed, direction * far) for far in np.linspace(0, beyond, 10)[1:-1])
                if all(any(overlap(place, shape) for shape in self.shapes.values()) for place in path):
                    return pressed, met[0]
        return None

    def _is_launch(self, other: int, direction: Floats, step: Floats, last: Floats, start: Any) -> bool:
        """A jump, a dash or a wrap that happens to end level with a face."""
        t, row, b, distance = self.t, self.row, self.shapes[other], step @ direction
        if t.resized[row] or any(deeper_than(self.end, shape, self.skin) for shape in self.shapes.values()):
            return False
        following = t.relative_steps(row, other, np.array([1]))[:, 0] @ direction
        if abs(following - distance) <= distance / 4 and abs(following - _span(b, direction)) > self.skin:
            return True
        if deeper_than(moved(self.end, -direction * 4 * self.skin), b, self.skin / 8):
            return False
        wraps = distance > 4 * _span(start, direction) and not within(
            moved(start, -direction * t.size[row]), b, self.skin
        )
        return bool(wraps or last @ direction >= 0 or following == distance)


def push_out_is_exact(a: Any, b: Any) -> bool:
    try:
        a.penetration(b)
    except TypeError:
        return False
    return True


def _account(t: Tracks, row: int, throw: _Throw, role: int) -> Account:
    a, b = quoted(throw.a.name), quoted(throw.b.name)
    distance = (middle(throw.end) - middle(solid_shape(throw.a))) @ throw.direction
    depth, way = length(throw.back), heading(throw.back / (length(throw.back) or 1))
    right = f"A move of {amount(depth)} along {way}" if depth > 3.5 * t.skin[row] else f"A small move along {way}"
    where = "on the far side" if throw.far_side else "along the wrong axis"
    facts = (
        f"{a} ran into {b} and was thrown out {where}, by {amount(distance)} along {heading(throw.direction)}, where "
        f"its step before was {amount(length(_expected(t, row)))}. {right} would have freed it."
    )
    if t.resized[row]:
        old, new = (" by ".join(map(amount, t.extent[:, at])) for at in (row - 1, row))
        advice = (
            f"In this frame it changed from {old} to {new}. The code takes every overlap to come from moving, and "
            "pushes against the velocity. Keep one hitbox for all frames of the animation, or push out by the "
            "shortest way."
        )
    elif throw.far_side:
        advice = (
            "The code chooses the side by where the shape is now, or by its velocity now, which need not be how it "
            "got in. Choose the side by where it was before the step, relative to the solid."
        )
    else:
        advice = (
            "The code resolves this axis without knowing that the overlap came along another. Move along one axis, "
            "push out along that one, and only then do the next; or push out by the shortest way."
        )
    doubt = f"{b} is one-way, so this may be how it lets things on." * (role == ONE_WAY)
    return Account((throw.a.name, throw.b.name), facts, advice, throw, doubt)


class Pop(Finding):
    kind, color = "pop", 0xFF9F5A

    @classmethod
    def search(cls, window: Window, log: Log) -> None:
        for t in window.spaces:
            rows = _suspects(t)
            pairs = near(t, rows, t.skin[rows], partial(_leaves_flush, t))
            pairs = pairs.take(_thrown_or_was_inside(t, pairs))
            rows = np.unique(pairs.row)
            reach = 4 * t.skin[rows] + np.abs(_expected(t, rows))
            around = near(t, rows, reach, lambda pairs: pairs.role != TRIGGER, swept=True)
            for (row, places), (_, nearby) in zip(pairs.by_row(), around.by_row(), strict=True):
                index, name = int(t.index[row]), t.name(row)
                step = _Step(t, row, [*around.other[nearby].tolist(), *pairs.other[places].tolist()])
                for k in places:
                    if throw := step.throw(int(pairs.other[k]), pairs.step[:, k]):
                        if not log.covers(Sink, name, index - 1, index) and not log.extend(
                            cls, name, index, index, _ONE_EVENT
                        ):
                            log.add(cls, name, _account(t, row, throw, int(pairs.role[k])), index, index, index)
                        break

    def picture(self, footage: Footage) -> list[Mark]:
        found, end, back = solid_shape(self.event.a), self.event.end, self.event.back
        start = middle(found)
        reach = max(length(back), _span(found, back / (length(back) or 1)) * 0.75) / (length(back) or 1)
        return [
            Outline(found, Tone.EARLIER, dashed=True),
            Outline(moved(found, back), Tone.RIGHT),
            Outline(end, Tone.FAULT),
            Arrow(as_vector(start), as_vector(start + back * reach), Tone.RIGHT, "the right way out"),
            Arrow(as_vector(start), as_vector(middle(end)), Tone.FAULT, f"thrown {length(middle(end) - start):.4g}"),
        ]

    def regression(self, footage: Footage) -> Regression:
        return pair_regression(self.event.a, self.event.b, None)


def _thrown_or_was_inside(t: Tracks, pairs: Pairs) -> Bools:
    rows = pairs.row
    step = t.step.take(rows, axis=1) - pairs.step
    last = _expected(t, rows) - np.where(pairs.other < 0, 0, _expected(t, np.maximum(pairs.other, 0)))
    far = norm(np.maximum(np.abs(step) - np.abs(last), 0)) >= _THROWN * t.size[rows] - t.skin[rows]
    lo, hi = t.lo.take(rows, axis=1) - step, t.hi.take(rows, axis=1) - step
    inside = (depths(lo, hi, pairs.lo, pairs.hi).min(axis=0) > t.skin[rows]) & ((step * last).sum(axis=0) > 0)
    return (far | inside) & (norm(step) > t.skin[rows])  # type: ignore[no-any-return]
