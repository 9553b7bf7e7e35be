"""One fixed step of one space: move, bounce, slide, remove and push out. There is no mass, spin or stacking."""

from typing import Any

import numpy as np

from .._geometry.answers import Bools, Floats, Ints
from .._geometry.ops import dot
from .._limits import LimitError
from .._scene.item import RESPONSES, layers_meet
from .._scene.rows import Rows
from .._scene.settings import Arena, Switches
from .._spatial.broad_phase import Bounds, meeting_bounds
from .bodies import Bodies
from .frames import STEP

_NONE, _BOUNCE, _SLIDE, _REMOVE = map(RESPONSES.index, ("none", "bounce", "slide", "remove"))
_GIVES_WAY = np.zeros((len(RESPONSES), len(RESPONSES)), np.bool_)  # by its own response, then by the other's
_GIVES_WAY[_BOUNCE] = True
_GIVES_WAY[_SLIDE, [_NONE, _SLIDE]] = True  # a player is not stopped by a ball, or by a coin
_IMPACTS = 4  # in one step, for one item; the rest of its motion is dropped
_PUSHES = 3  # a floor, a wall, and what rounding has left of either
_SKIN = 2**-36  # of a coordinate: far more than its rounding, and far less than can be seen
_MAX_PAIRS = 500_000  # in one step; more would take seconds


def _least_of_each(owners: Ints, *keys: Floats) -> Ints:
    """The place of each owner's least key. Later keys break ties, and then the first place wins."""
    order = np.lexsort((*keys[::-1], owners))
    return order[np.diff(owners[order], prepend=-1) != 0]  # type: ignore[no-any-return]


class Step:
    """Changes `bodies`, `velocity` and `alive` in place. `rows` has the responses and the layers."""

    def __init__(self, rows: Rows, bodies: Bodies, velocity: Floats, alive: Bools, switches: Switches) -> None:
        self._rows, self._bodies, self._velocity, self._alive = rows, bodies, velocity, alive
        self._switches, self._response = switches, rows.response
        self._removed = np.zeros(len(rows), np.bool_)

    def run(self, arena: Arena | None, touching_hits: bool) -> None:
        motion = self._velocity * STEP * self._alive
        lo, hi = self._bodies.bounds()
        speeds = np.sqrt(dot(motion, motion))
        self._skin = (np.maximum(-lo, hi).max(axis=0) + speeds) * _SKIN
        reach = speeds + self._skin  # every way, since a bounce can turn the motion
        i, j = self._candidates(Bounds(lo - reach, hi + reach), speeds > 0)
        if self._switches.sweep:
            self._sweep(i, j, motion, arena)
        else:
            self._bodies.move(motion)
        self._resolve_overlaps(i, j, touching_hits)
        if arena:
            self._hold_in(arena)
        self._alive &= ~self._removed

    def _candidates(self, bounds: Bounds, moving: Bools) -> tuple[Ints, Ints]:
        """The sorted pairs (i, j) in which i responds to j."""
        rows, response = self._rows, self._response
        solid = rows.solid & self._alive
        active = moving | (response == _BOUNCE) | (response == _SLIDE)
        movers, others = np.flatnonzero(solid & active), np.flatnonzero(solid & ~active)
        near, far = (Bounds(bounds.lo[:, group], bounds.hi[:, group]) for group in (movers, others))
        keys, total = [np.empty(0, np.int64)], 0
        for partners, chunks in ((movers, meeting_bounds(near)), (others, meeting_bounds(near, far))):
            for first, second in chunks:
                if (total := total + len(first)) > _MAX_PAIRS:
                    raise LimitError(f"more than {_MAX_PAIRS:,} pairs are close together, which is the limit in play")
                keys += [movers[first] << 32 | partners[second], partners[second] << 32 | movers[first]]
        ordered = np.sort(np.concatenate(keys))
        i, j = ordered >> 32, ordered & 0xFFFFFFFF
        responds = _GIVES_WAY[response[i], response[j]] | (response[i] == _REMOVE)
        responds &= layers_meet(rows.layer[i], rows.mask[i], rows.layer[j], rows.mask[j])
        return i[responds], j[responds]

    def _wall_impacts(self, motion: Floats, arena: Arena) -> tuple[Ints, Floats, Floats]:
        lo, hi = self._bodies.bounds()
        low, high = np.array(arena._form[:2])[..., None]
        with np.errstate(all="ignore"):
            times = np.where(motion == 0, np.inf, np.maximum(np.where(motion > 0, high - hi, low - lo) / motion, 0))
        axes, owners = np.nonzero(times < 1)
        return owners, times[axes, owners], np.eye(len(lo))[:, axes] * -np.sign(motion[axes, owners])

    def _sweep(self, i: Ints, j: Ints, motion: Floats, arena: Arena | None) -> None:
        """Each item goes to its first impact, turns, and goes on with what is left of its motion."""
        if not self._switches.push_out:  # what is already inside is left to the naive code, which flips it
            clear = self._bodies.depths(i, j)[0] <= self._skin[i]
            i, j = i[clear], j[clear]
        for _ in range(_IMPACTS):
            relative = motion[:, i] - motion[:, j]
            closing = np.flatnonzero(relative.any(axis=0))
            owners, others, relative = i[closing], j[closing], relative[:, closing]
            times, normals = self._bodies.impacts(owners, others, relative, self._skin[owners])
            vanishes = self._response[owners] == _REMOVE
            approaching = (dot(relative, normals) < 0) & (dot(motion[:, owners], normals) < 0)
            real = (times <= 1) & (approaching | vanishes)
            events: list[tuple[Any, ...]] = [(owners[real], times[real], normals[:, real], others[real])]
            if arena:
                at_walls = self._wall_impacts(motion, arena)
                events.append((*at_walls, at_walls[0]))
            motion = self._advance(motion, *(np.concatenate(parts, axis=-1) for parts in zip(*events, strict=True)))
            if not motion.any():
                break

    def _advance(self, motion: Floats, owners: Ints, times: Floats, normals: Floats, others: Ints) -> Floats:
        """Takes impacts, in which a wall is the owner itself, and returns the motion that remains."""
        at_wall, vanishes = owners == others, self._response[owners] == _REMOVE
        stops = np.flatnonzero(at_wall | ~vanishes)
        stops = stops[_least_of_each(owners[stops], times[stops])]
        shares = np.ones(len(self._alive))
        shares[owners[stops]] = times[stops]
        # Only if neither is stopped before: a coin behind a wall is not reached.
        reached = times <= np.minimum(shares[owners], shares[others])
        self._removed[owners[vanishes & reached]] = True
        self._bodies.move(motion * shares)
        motion = motion * (1 - shares)
        owners, normals = owners[stops], normals[:, stops]
        bounces = self._response[owners] == _BOUNCE
        motion[:, owners] -= normals * dot(motion[:, owners], normals) * (1 + bounces)
        self._reflect(owners[bounces], normals[:, bounces])
        return motion * ~self._removed

    def _reflect(self, owners: Ints, normals: Floats) -> None:
        self._velocity[:, owners] -= 2 * normals * dot(self._velocity[:, owners], normals)

    def _resolve_overlaps(self, i: Ints, j: Ints, touching_hits: bool) -> None:
        """One contact an item at a time, the deepest first: in a tiled floor, that one frees it from the rest."""
        for push in range(_PUSHES):
            depths, normals = self._bodies.depths(i, j)
            vanishes = self._response[i] == _REMOVE
            if push == 0:
                self._removed[i[vanishes & (depths >= 0 if touching_hits else depths > 0)]] = True
            inside = np.flatnonzero(~vanishes & (depths > (0 if self._switches.push_out else self._skin[i])))
            # On a tie the broader one: the tile that a shape has almost left would push it sideways.
            inside = inside[_least_of_each(i[inside], -depths[inside], -self._bodies.shared(i[inside], j[inside]))]
            owners, others, depths, normals = i[inside], j[inside], depths[inside], normals[:, inside]
            turns = self._response[owners] == _BOUNCE
            if not self._switches.push_out:  # the naive code flips on every frame of an overlap
                self._reflect(owners[turns], normals[:, turns])
                return
            if not inside.size:
                return
            own, relative = self._velocity[:, owners], self._velocity[:, owners] - self._velocity[:, others]
            turns &= (dot(own, normals) < 0) & (dot(relative, normals) < 0) & (depths > self._skin[owners])
            self._reflect(owners[turns], normals[:, turns])
            shared = _GIVES_WAY[self._response[others], self._response[owners]] & (push < _PUSHES - 1)
            least = self._bodies.least_move(owners, normals)
            offsets = np.zeros_like(self._velocity)
            offsets[:, owners] = normals * np.maximum(depths / (1 + shared), least)
            self._bodies.move(offsets)
            pushed = np.abs(offsets).max(axis=0) > 0
            i, j = i[pushed[i] | pushed[j]], j[pushed[i] | pushed[j]]

    def _hold_in(self, arena: Arena) -> None:
        lo, hi = self._bodies.bounds()
        low, high = np.array(arena._form[:2])[..., None]
        held = self._alive & (self._rows.moves | (self._response == _BOUNCE) | (self._response == _SLIDE))
        inwards = np.where(lo < low, low - lo, np.maximum(np.minimum(high - hi, 0), low - lo)) * held
        self._bodies.move(inwards)
        outwards = inwards * self._velocity < 0
        self._velocity[outwards & (self._response == _BOUNCE)] *= -1
        self._removed |= outwards.any(axis=0) & (self._response == _REMOVE)
