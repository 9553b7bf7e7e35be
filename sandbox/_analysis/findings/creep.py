"""Tells a shape that creeps into a solid from one that swims, climbs or wades.

Code that stops the velocity but never corrects the position lets a shape creep by one frame's acceleration. That is
far slower than it came, and steady. Water, ladders and mud are faster, or take in a shape that rests well elsewhere.
"""

import numpy as np

from ..._geometry.answers import Floats
from .tracks import SOLID, Tracks, norm
from .window import AHEAD, BEHIND

LEAST_FRAMES = 12
# Shares of its own size in a frame:
FASTEST = 1 / 12
_SLOW = 1 / 24  # slower than a character walks or climbs
_CREEPING = 1 / 80  # slower than anything is made to move
_LEAST_GROWTH = 1 / 200  # of its size, in all
RESTED = 8  # frames
WATER = 'So this may be water; if not, give it the role "solid".'


def _longest_pause(steps: Floats) -> int:
    return int(np.diff(np.flatnonzero(np.concatenate([[1], steps, [1]]))).max()) - 1


class Creep:
    """The steady motion of one row into another, followed back to where it began."""

    def __init__(self, t: Tracks, row: int, other: int, direction: Floats, depth: float) -> None:
        self._t, self._row, self._other, self._direction = t, row, other, direction
        self._noise = float(t.noise[row])
        self._span = float(t.extent[:, row] @ np.abs(direction))
        self._both_move = other >= 0 and bool(t.step_at(other, np.arange(LEAST_FRAMES)).any())
        # Whether the other moves towards it, as a lift does.
        self.carried = other >= 0 and bool(direction @ t.step_at(other, np.arange(1, LEAST_FRAMES)).sum(axis=1) < 0)
        behind, ahead = min(row - t.begin[row], BEHIND - 4), min(t.end[row] - row, AHEAD)
        steps = direction @ t.relative_steps(row, other, np.arange(1 - behind, ahead + 1))
        steps[np.abs(steps) <= self._noise] = 0
        most = 1.5 * (steps[behind : behind + LEAST_FRAMES].max() or steps[behind:].max())
        creeping = np.append((steps >= 0) & (steps <= most), False)
        stop = behind + len(np.trim_zeros(steps[behind : behind + int(creeping[behind:].argmin())], "b"))
        start = behind
        while start and creeping[start - 1] and depth > self._noise:
            start -= 1
            depth -= steps[start]
        self._before, self._steps, self._pause = steps[:start], steps[start:stop], _longest_pause(steps[behind:stop])
        self.may_be_water = False  # known once `doubt` has been asked
        self.first, self.last = row - behind + start, row - behind + stop  # rows
        self.depths = depth + np.cumsum(np.append(0, self._steps))
        self.step = float(self._steps.mean()) if stop > start else 0.0

    def _is_steady(self) -> bool:
        if len(self._steps) < LEAST_FRAMES or np.count_nonzero(self._steps) < 3:
            return False
        halves = [part.mean() for part in np.array_split(self._steps, 2)]
        return bool(max(halves) <= 2.5 * min(halves) and self._steps.sum() >= self._span * _LEAST_GROWTH)

    def _came_in(self) -> Floats:
        """The steps before, up to the one that took it in. A push-out that is partial slows it over several."""
        before, depth = self._before, self.depths[0]
        while self.step <= _SLOW * self._span and len(before) > 1 and depth > before[-1] > 0:
            before, depth = before[:-1], depth - before[-1]
        return before if depth <= before[-3:].max(initial=0) + self._t.skin[self._row] else before[:0]

    def doubt(self, role: int, *, inside_another: bool) -> str | None:
        """Why it may be meant; "" if there is no such reason; None if it is no sinking at all."""
        rate, skin = self.step / self._span, self._t.skin[self._row]
        if not self._is_steady():
            return None
        if not len(self._before):  # it was so from its first frame
            at_the_surface = self.depths[0] <= (self._span / 4 if rate <= _CREEPING else 2 * self.step + skin)
            slow = rate <= (_CREEPING if self._both_move else _SLOW)
            return "" if role == SOLID or (slow and at_the_surface and not inside_another) else None
        if not len(before := self._came_in()):
            return None
        if role == SOLID:
            return ""
        return self._doubt_from_rest(rate) if not before[-4:].any() else self._doubt_on_arrival(rate, before)

    def _doubt_from_rest(self, rate: float) -> str | None:
        t, row = self._t, self._row
        if self.carried:  # what it stood on has risen through it, if that is wide and flat as a lift is
            extent = t.extent[:, self._other]
            return "" if extent.max() > 1.2 * (extent @ np.abs(self._direction)) else None
        if rate > _CREEPING:
            return None
        walks = norm(t.step[:, max(t.begin[row], row - BEHIND) : self.last + 1]).max() > 4 * self.step
        return "" if walks or len(self._before) < 8 else None  # a door that slides into its wall

    def _doubt_on_arrival(self, rate: float, before: Floats) -> str | None:
        run_up = np.trim_zeros(before[-8:], "f")
        run_up = run_up[: len(run_up) - int(run_up[::-1].argmax())]  # the last step may be cut short
        approach, gain = before[-3:].max(), (run_up[-1] - run_up[0]) / max(len(run_up) - 1, 1)
        # It gains a little in each frame, and not all in one.
        falling = gain > self._noise and np.diff(run_up).max() <= max(3 * gain, run_up[-1] / 2)
        falling = falling and run_up[: len(run_up) // 2].mean() < 0.95 * run_up[len(run_up) // 2 :].mean()
        # A whole number cannot creep by less than 1, unless the fraction is kept elsewhere.
        by_ones = bool((self._steps == 1).all() and (run_up == run_up.round()).all())
        if falling:
            # A push-out of a third of the depth, with the velocity kept, lets it gain two frames' worth.
            slow = (
                rate <= _CREEPING
                or self.step <= (2.5 if rate <= _SLOW / 2 else 1.5) * gain
                or (by_ones and len(before) == len(self._before))
            )
            stopped = approach >= (2 if by_ones or self.step <= 1.5 * gain else 3) * self.step
        else:
            slow, stopped = rate <= _SLOW and not self._both_move, np.sort(before[-3:])[-2:].min() >= 4 * self.step
            slow &= len(before) == len(self._before) or rate <= _CREEPING
        if not slow or not stopped:
            return None
        self.may_be_water = falling and not self.carried and rate > _CREEPING / 4 and self._pause < RESTED // 2
        if self.may_be_water and _longest_pause(before) >= RESTED:
            return f"It had rested well on something else. {WATER}"
        return ""
