"""A shape that moves a whole unit a frame faster one way than the other, as truncation to integers makes it.

A position that is cut towards zero after each step gains n in one direction and n + 1 towards zero, for any speed
between the two.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..._geometry.checks import AXES
from ..._scene.item import Item, solid_shape
from ..._scene.settings import Settings
from ..._text import quoted
from ..._timeline.frames import Footage
from ..export.python_code import literal
from .finding import Finding, Regression
from .log import Account, Log
from .picture import Arrow, Mark, Outline, Tone
from .solids import as_vector, middle
from .tracks import Tracks, group_of
from .window import Window

_HELD = 8  # frames at one step, for which a speed counts once
_SHOWN = 20  # frames of motion in the picture and the test


@dataclass
class _Speed:
    """One step along one axis, which a shape has held."""

    count: int  # of spells of _HELD frames
    first: int  # the index and the number of the frame where it began
    number: int
    last: int
    item: Item
    side: int  # the sign of its coordinate; 0 under a scrolling view, where that is not known


@dataclass
class _Tally:
    speeds: dict[tuple[int, int], _Speed] = field(default_factory=dict)  # by axis and step
    falls: bool = False  # under gravity, up and down differ on purpose


@dataclass
class _Tallies:
    shapes: dict[str, _Tally] = field(default_factory=dict)
    counted: int = -1  # the last frame's index
    reported: dict[str, tuple[str, Finding]] = field(default_factory=dict)  # by group, with the member's name


class _Bias(NamedTuple):
    item: Item
    axis: int
    slow: int  # the two steps, with their signs
    fast: int


def _count(t: Tracks, tallies: _Tallies) -> set[str]:
    """Returns the names whose tallies have changed."""
    changed, places = set(), np.arange(len(t.index))
    fresh = t.judged & (t.index > tallies.counted)
    for axis, steps in enumerate(t.step):
        whole = steps.round()
        whole[(np.abs(steps - whole) > t.noise) | t.resized] = 0
        since = places - np.maximum.accumulate(np.where(np.diff(whole, prepend=0) == 0, 0, places)) + 1
        rows = np.flatnonzero(
            fresh
            & (whole != 0)
            & (since >= _HELD)
            & ((since == _HELD) | (t.index % _HELD == 0) & (since >= 1.5 * _HELD))
        )
        if not t.scrolls:
            rows = rows[np.abs(t.lo[axis, rows] - t.lo[axis, rows].round()) <= t.noise[rows]]
        keys = t.code[rows] << 32 | whole[rows].clip(-(2**30), 2**30).astype(np.int64) + 2**31
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        lasts = len(rows) - 1 - np.unique(keys[::-1], return_index=True)[1]
        for row, last, count in zip(rows[firsts].tolist(), t.index[rows[lasts]].tolist(), counts.tolist(), strict=True):
            changed.add(name := t.name(row))
            speeds, key = tallies.shapes.setdefault(name, _Tally()).speeds, (axis, int(whole[row]))
            if key not in speeds:
                start, side = row - int(since[row]) + 1, 0 if t.scrolls else 1 if t.lo[axis, row] >= 0 else -1
                speeds[key] = _Speed(0, int(t.index[start]), t.window.number(t.index[start]), last, t.item(start), side)
            speeds[key].count, speeds[key].last = speeds[key].count + count, last
    gains = np.sign(np.diff(t.step[1], prepend=0)) * t.linked
    falling = np.abs(gains + np.roll(gains, 1) + np.roll(gains, 2) + np.roll(gains, 3) + np.roll(gains, 4)) >= 4
    rows = np.flatnonzero(falling & fresh)
    for row in rows[np.unique(t.code[rows], return_index=True)[1]].tolist():
        changed.add(name := t.name(row))
        tallies.shapes.setdefault(name, _Tally()).falls = True
    return changed


def _bias(tally: _Tally) -> tuple[_Bias, _Speed] | None:
    """With the later of its two speeds."""
    found = []
    for (axis, step), slow in tally.speeds.items():
        sign, own = (1 if step > 0 else -1), {key[1]: speed for key, speed in tally.speeds.items() if key[0] == axis}
        fast = own.get(-step - sign)
        if not fast or slow.side == -sign or fast.side == -sign or (axis == 1 and tally.falls):
            continue
        least = min(slow.count, fast.count)
        if least < 2 or 3 * sum(own[other].count for other in (-step, step + sign) if other in own) >= least:
            continue
        # A ball that gains a unit at each bounce has such a pair too, but never goes back to a speed.
        unpaired = sum(speed.count for other, speed in own.items() if -other not in own) - slow.count - fast.count
        if 4 * unpaired <= least or (slow.first < fast.last and fast.first < slow.last):
            later = max(slow, fast, key=lambda speed: speed.first)
            found.append((_Bias(later.item, axis, step, -step - sign), later))
    return min(found, key=lambda pair: pair[1].first, default=None)


def _account(bias: _Bias) -> Account:
    item, axis, slow, fast = bias
    facts = (
        f"{quoted(item.name)} moves {slow:+} a frame along {AXES[axis]}, but {fast:+} the other way, and its position "
        "is always a whole number."
    )
    advice = (
        f"A speed between {abs(slow)} and {abs(fast)} is added to an integer position, such as a pygame Rect's, which "
        "drops the fraction in every frame. Keep the position in floats, and round only a copy of it."
    )
    return Account((item.name,), facts, advice, bias, causes=("truncation",))


class Rounding(Finding):
    kind, color = "rounding", 0xB5E06A

    @classmethod
    def search(cls, window: Window, log: Log) -> None:
        """The members of a group share their code, and so one finding."""
        tallies = log.state(_Tallies)
        for name in sorted(set().union(*(_count(t, tallies) for t in window.spaces))):
            found, group = _bias(tallies.shapes[name]), group_of(name)
            member, reported = tallies.reported.get(group, ("", None))
            if found and not reported:
                finding = log.add(cls, group, _account(found[0]), found[1].first, found[1].first, -1, found[1].number)
                tallies.reported[group] = name, finding
            elif not found and member == name:
                log.withdraw(tallies.reported.pop(group)[1])
        tallies.counted = max(tallies.counted, min(window.stop, window.clip.stop) - 1)
        tallies.shapes = {name: tally for name, tally in tallies.shapes.items() if name in window.codes}

    def picture(self, footage: Footage) -> list[Mark]:
        item, axis, slow, fast = self.event
        along, centre = np.eye(item.dimension)[axis], middle(solid_shape(item))
        arrows = [
            Arrow(
                as_vector(centre),
                as_vector(centre + along * step * _SHOWN),
                tone,
                f"{step * _SHOWN:+} in {_SHOWN} frames",
            )
            for step, tone in ((slow, Tone.MEASURE), (fast, Tone.FAULT))
        ]
        return [Outline(solid_shape(item), Tone.FAULT), *arrows]

    def regression(self, footage: Footage) -> Regression:
        """There and back at one speed must end where it began."""
        item, axis, slow, fast = self.event
        step = np.eye(item.dimension)[axis] * (slow - fast) / 2
        lines = [
            f"a = scene[{item.name!r}]",
            f"for step in [{literal(as_vector(step))}] * {_SHOWN} + [{literal(as_vector(-step))}] * {_SHOWN}:",
            "    a = a.translated(step)  # YOURS",
            f"assert a.bounds.center == pytest.approx({literal(as_vector(middle(item.shape.bounds)))})",
        ]
        return Regression([item], Settings(), lines)
