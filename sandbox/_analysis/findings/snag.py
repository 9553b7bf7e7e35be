"""A shape that slides along a surface, and is stopped at the seam of two flush solids with nothing in its way."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..._geometry.answers import Bools, Floats, Ints
from ..._geometry.checks import AXES
from ..._scene.item import Item, solid_shape
from ..._scene.settings import Settings
from ..._text import quoted
from ..._timeline.frames import Footage
from ..export.python_code import literal
from .finding import Finding, Regression
from .log import Account, Log
from .neighbours import Pairs, near
from .picture import Arrow, Mark, Segment, Tone
from .solids import as_vector, axis_directions, corners, deeper_than, middle, moved, overlap, push_out, way_out, within
from .tracks import TRIGGER, Tracks, group_of
from .window import AHEAD, BEHIND, Window
from .words import amount, heading

_STEADY = 8  # steps by which the speed before is judged
_SUNK = 1 / 8  # of its size: how deep gravity may have pressed it into the surface


class _Stops(NamedTuple):
    """Steps along one axis that end early. Each field has an entry for every row of the tracks."""

    way: Floats  # the sign of the motion; 0 where there is no such step
    due: Floats  # the step that it would have taken
    clear: Bools  # the step is shorter than any unevenness explains
    stays: Bools
    whole: Bools  # it moves by whole numbers, so that it ends on a seam by chance now and then


class _Catch(NamedTuple):
    a: Item
    beneath: Item
    ahead: Item
    direction: Floats
    normal: Floats  # of the surface
    due: float


def _least_due(speeds: Floats, known: Bools) -> tuple[Floats, Floats]:
    """From (_STEADY, N) speeds, the latest first: the least that the next can be, and how uneven they are."""
    change = np.where(known[1:], speeds[:-1] - speeds[1:], np.nan)
    bend = np.abs(np.nan_to_num(change[:2] - change[1:3])).max(axis=0)
    slowing = np.minimum(np.nan_to_num(change[0]), 0)
    rising = (np.nan_to_num(change[:3]) >= 0).all(axis=0) & (np.nan_to_num(change[:3]) > 0).any(axis=0)
    return np.where(rising, speeds[0], speeds[0] + slowing - 1.5 * bend), np.where(rising, 0, bend)


def _stops(t: Tracks, axis: int) -> _Stops:
    along = t.step[axis]
    last = np.roll(along, 1)
    rows = np.flatnonzero(t.judged & (along * last > 0) & (np.abs(along) != np.abs(last)))
    rows = rows[t.has_step(rows, 1)]
    way, cut = np.sign(along[rows]), np.abs(along[rows])
    following, then = (t.step_at(rows, shift)[axis] * way for shift in (1, 2))
    stays = (following == 0) & (then >= 0)
    dips = (cut < np.abs(last[rows]) * np.maximum(t.pace[t.frame[rows]], 1)) & (following > 0) & (then >= following / 2)
    chosen = stays | dips
    rows, way, cut, stays, following, then = (it[chosen] for it in (rows, way, cut, stays, following, then))
    shifts = -np.arange(1, _STEADY + 1)[:, None]
    earlier = along.take(rows + shifts, mode="clip") * way
    known = np.logical_and.accumulate(t.has_step(rows, shifts) & (earlier > 0), axis=0)
    paces = np.cumprod(t.pace.take(t.frame[rows] + shifts + 1, mode="clip"), axis=0)
    by_frame, by_time = _least_due(earlier, known), _least_due(earlier * paces, known)
    timed = (by_time[1] <= by_frame[1]) & (paces != 1).any(axis=0)
    least, uneven = np.where(timed, by_time, by_frame)
    due, noise = np.where(timed, earlier[0] * paces[0], earlier[0]), t.noise[rows]
    whole = (np.abs(np.where(known, earlier - earlier.round(), 0)) <= noise).all(axis=0) & (
        abs(cut - cut.round()) <= noise
    )
    repeated = (known & (np.abs(earlier - cut) <= noise)).any(axis=0)
    ramp = (np.diff(np.where(known, earlier, 0), axis=0) <= 0).all(axis=0)
    least = np.where(whole & ~repeated & (uneven <= 2), np.where(known, earlier, np.inf)[:4].min(axis=0), least)
    least = np.where(whole & ramp, earlier[0], least)
    slowing = (
        known[2] & (earlier[0] < earlier[1]) & (earlier[1] <= earlier[2]) & (2 * earlier[0] - earlier[1] <= cut + 1)
    )
    clear = (cut < least - np.maximum(4 * noise, least * timed / 50)) & ~(whole & (slowing | (repeated & ~ramp)))
    resumes = (np.abs(following - cut) > 4 * noise) & ((following > cut) | (then > following))
    chosen = np.where(stays, clear | (~whole & ~repeated & (uneven > 4 * noise)), clear & resumes & known[1])
    stops = _Stops(np.zeros(len(along)), np.zeros(len(along)), *np.zeros((3, len(along)), np.bool_))
    for field, values in zip(stops, (way, np.maximum(due, cut), clear, stays, whole), strict=True):
        field[rows[chosen]] = values[chosen]
    return stops


def _tolerance(t: Tracks, stops: _Stops, rows: Ints | int) -> Floats:
    """The weaker the sign of a stop, the more exactly it must be on the seam."""
    return np.where(stops.clear[rows] & stops.stays[rows], t.skin[rows], t.noise[rows])  # type: ignore[no-any-return]


def _meets_a_side(t: Tracks, axis: int, stops: _Stops, pairs: Pairs) -> Bools:
    rows = pairs.row
    gap = np.where(stops.way[rows] > 0, pairs.lo[axis] - t.hi[axis, rows], t.lo[axis, rows] - pairs.hi[axis])
    curved = (t.core[rows] * pairs.core < 1) & stops.clear[rows] & stops.stays[rows]
    return ((np.abs(gap) <= _tolerance(t, stops, rows)) | curved) & (pairs.role != TRIGGER)  # type: ignore[no-any-return]


def _catch(t: Tracks, axis: int, stops: _Stops, row: int, ahead: int, around: list[int]) -> _Catch | None:
    a, b, skin, sunk = t.shape(row), t.shape(ahead), float(t.skin[row]), float(t.size[row] * _SUNK)
    direction, due = np.eye(t.dimension)[axis] * stops.way[row], float(stops.due[row])
    (lo, hi), (other_lo, other_hi) = corners(a), corners(b)
    gap = other_lo[axis] - hi[axis] if stops.way[row] > 0 else lo[axis] - other_hi[axis]
    if abs(gap) > _tolerance(t, stops, row):  # a seam that follows no axis
        direction = t.step_at(row, -1) / t.speed[row - 1]
        if not within(a, b, skin / 4) or within(moved(a, -direction * 4 * skin), b, 2 * skin):
            return None
    onward = moved(a, direction * max(due, t.extent[axis, row] * 0.75))
    for beneath in (other for other in around if other != ahead):
        surface = t.shape(beneath)
        if deeper_than(a, surface, sunk) or not within(surface, b, skin) or deeper_than(surface, b, skin):
            continue
        for press in (way for way in axis_directions(t.dimension) if abs(way @ direction) < 0.7):
            pushes = push_out(moved(a, press * 2 * skin), surface), push_out(moved(onward, press * 2 * skin), b)
            if not pushes[0] or not pushes[1] or abs(np.dot(pushes[0].normal, direction)) > 0.05:
                continue
            normal = np.array(pushes[0].normal)
            level = abs(way_out(moved(onward, press * 2 * skin), b, normal, 2 * sunk) - pushes[0].depth) <= skin / 2
            slid = overlap(moved(t.shape_before(row), press * 2 * skin), t.shape_before(beneath))
            lifted = moved(a, normal * pushes[0].depth + direction * max(due, 4 * skin))
            if level and slid and not any(_blocks(t, row, lifted, other) for other in around):
                return _Catch(t.item(row), t.item(beneath), t.item(ahead), direction, normal, due)
    return None


def _blocks(t: Tracks, row: int, lifted: object, other: int) -> bool:
    """What it is inside already, such as water, has not stopped it."""
    shape = t.shape(other)
    return deeper_than(lifted, shape, t.skin[row] / 2) and not deeper_than(
        t.shape_before(row), shape, t.size[row] * _SUNK
    )


def _habit(t: Tracks, axis: int, row: int) -> Hashable:
    return "slows so", group_of(t.name(row)), axis, *(round(abs(step)) for step in t.step[axis, row - 1 : row + 2])


def _moves_by_cells(t: Tracks, axis: int, row: int, catch: _Catch) -> bool:
    """As large as a tile, at one speed, and from one whole cell to another."""
    lo, hi = corners(solid_shape(catch.ahead))
    cell, steps = hi[axis] - lo[axis], t.step[axis, max(t.begin[row] + 1, row - BEHIND) : row + 1]
    steps = steps[np.flatnonzero(np.append(True, steps * steps[-1] <= 0))[-1] :]
    if abs(cell - t.extent[axis, row]) > t.skin[row] or not cell:
        return False
    cells = abs(steps.sum()) / cell
    return bool(abs(cells - round(cells)) * cell <= t.skin[row] or len(steps) >= BEHIND) and not _speeds_up(steps)


def _speeds_up(steps: Floats) -> bool:
    return len(steps) > 3 and bool((np.diff(np.abs(steps[:4])) > abs(steps[0]) / 4).all())


def _account(t: Tracks, axis: int, stops: _Stops, row: int, catch: _Catch) -> Account:
    a, beneath, ahead = (quoted(item.name) for item in catch[:3])
    edge = (t.hi if stops.way[row] > 0 else t.lo)[axis, row]
    facts = (
        f"{a} was sliding along {beneath} at {amount(catch.due)} a frame, and was stopped at {AXES[axis]} = "
        f"{amount(edge)}, the seam with {ahead}, after a step of {amount(abs(t.step[axis, row]))}. The two are level, "
        "and nothing was in its way."
    )
    advice = (
        f"Pressed a little into the surface, it overlaps the side of {ahead} by less still, so the code takes that "
        f"side for a wall. Move and push out along {heading(catch.normal).lstrip('+-')} apart from the other motion, "
        "or ignore sides that another solid covers, or merge the tiles."
    )
    doubt = "It fills one cell and went from cell to cell, so it may move on a grid." * _moves_by_cells(
        t, axis, row, catch
    )
    excuses = (_habit(t, axis, row),) if stops.whole[row] else ()
    return Account((catch.a.name, catch.ahead.name, catch.beneath.name), facts, advice, catch, doubt, excuses)


class Snag(Finding):
    kind, color = "snag", 0x7CE8D5

    @classmethod
    def search(cls, window: Window, log: Log) -> None:
        for t in window.spaces:
            for axis in range(t.dimension):
                cls._search_along(t, axis, log)

    @classmethod
    def _search_along(cls, t: Tracks, axis: int, log: Log) -> None:
        stops = _stops(t, axis)
        rows = np.flatnonzero(stops.way)
        pairs = near(t, rows, t.skin[rows], partial(_meets_a_side, t, axis, stops))
        free = np.setdiff1d(rows[stops.whole[rows]], pairs.row)
        steps = np.abs([t.step[axis, free + shift] for shift in (-1, 0, 1)]).round()
        for row in free[np.unique(np.vstack([t.code[free], steps]), axis=1, return_index=True)[1]].tolist():
            number = t.window.number(t.index[row])
            log.excuse(_habit(t, axis, row), f"But in frame {number} it slows in just that way where there is no seam.")
        faces = np.where(
            stops.way[pairs.row] > 0, pairs.lo[axis] - t.hi[axis, pairs.row], t.lo[axis, pairs.row] - pairs.hi[axis]
        )
        shared = np.delete(np.minimum(t.hi[:, pairs.row] - pairs.lo, pairs.hi - t.lo[:, pairs.row]), axis, axis=0)
        walls = (
            (t.core[pairs.row] * pairs.core == 1) & (shared.min(axis=0) > t.size[pairs.row] * _SUNK) & (faces < np.inf)
        )
        pairs = pairs.take(~np.isin(pairs.row, pairs.row[walls]))
        rows = np.unique(pairs.row)
        around = near(t, rows, stops.due[rows] + 4 * t.skin[rows], lambda pairs: pairs.role != TRIGGER)
        for (row, places), (_, nearby) in zip(pairs.by_row(), around.by_row(), strict=True):
            others = around.other[nearby].tolist()
            catches = (_catch(t, axis, stops, row, ahead, others) for ahead in pairs.other[places].tolist())
            if len(others) > 1 and (catch := next(filter(None, catches), None)):
                index, name = int(t.index[row]), t.name(row)
                held = np.append(t.step[axis, row + 1 : min(t.end[row], row + AHEAD) + 1], 1).astype(np.bool_).argmax()
                if not log.extend(cls, name, index, index + int(held)):
                    log.add(cls, name, _account(t, axis, stops, row, catch), index, index + int(held), index)

    def picture(self, footage: Footage) -> list[Mark]:
        a, _, ahead, direction, normal, due = self.event
        lo, hi = corners(shape := solid_shape(a))
        height, width = (hi - lo) @ np.abs(normal), (hi - lo) @ np.abs(direction)
        foot = middle(shape) + direction * width / 2 - normal * height / 2
        seam = min(np.subtract(*corners(solid_shape(ahead))[::-1]) @ np.abs(normal), height * 1.5)
        return [
            Segment(as_vector(foot), as_vector(foot - normal * seam), Tone.MEASURE, "the seam"),
            Segment(as_vector(foot), as_vector(foot + normal * height * 1.4), Tone.FAULT, "the phantom wall", True),
            Arrow(
                as_vector(middle(shape)),
                as_vector(middle(shape) + direction * max(due, width * 1.5)),
                Tone.RIGHT,
                "nothing in the way",
            ),
        ]

    def regression(self, footage: Footage) -> Regression:
        """It stands just clear of the surface, and nothing must stop its next step."""
        a, beneath, ahead, direction, normal, due = self.event
        lo, hi = corners(shape := solid_shape(a))
        size = float((hi - lo) @ np.abs(normal))
        lift = max(way_out(moved(shape, direction * due), solid_shape(ahead), normal, size), 0) + size / 1024
        lines = [
            f"a, beneath, ahead = scene[{a.name!r}], scene[{beneath.name!r}], scene[{ahead.name!r}]",
            f"assert a.translated({literal(as_vector(-normal * size / 16))}).intersects(beneath)  # it is on it",
            f"a = a.translated({literal(as_vector(normal * lift))})  # push out of the surface first",
            f"a = a.translated({literal(as_vector(direction * due))})  # and then slide",
            "assert not a.intersects(beneath) and not a.intersects(ahead)  # YOURS",
        ]
        return Regression((a, beneath, ahead), Settings(), lines)
