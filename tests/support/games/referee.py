"""Says which bugs showed, from what a trace does not hold: each intended step, and what was meant to block it."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from .bodies import EPSILON, depth


@dataclass
class Event:
    kinds: tuple  # the cause first, then any other name that is right for it
    shape: str
    frame: int
    clear: bool  # if not, it is too slight to demand a finding, yet too much for a correct game


@dataclass
class Track:
    steps: list = field(default_factory=lambda: [(0, 0)])
    free: list = field(default_factory=list)  # (frame, step) where nothing interfered
    reversals: int = 0
    deepening: int = 0
    depth: float = 0
    snagged: int = -9
    wedged: int | None = None


class Referee:
    def __init__(self, pixel):
        self.pixel, self.moves, self.tracks, self.events = pixel, {}, defaultdict(Track), []

    def watch(self, frame, bodies):
        for body, (wish, solids) in self.moves.items():
            if body.was and body in bodies:
                found = self.judge(frame, body, wish, solids, bodies)
                self.events += [Event(kinds, body.name, start, clear) for kinds, start, clear in found]
        self.moves = {}

    def judge(self, frame, body, wish, solids, bodies):
        track, size, inside = self.tracks[body], min(body.size), max(0, depth(body, solids))
        step = [body.middle(k) - body.was.middle(k) for k in (0, 1)]
        reshaped = (body.size, body.angle) != (body.was.size, body.was.angle)
        pushed = max(abs(step[k] - wish[k]) for k in (0, 1)) > 1e-6
        # How far it ended outside the span from where it was to where it was going, in its own lengths.
        thrown = max(max(step[k] - max(0, wish[k]), min(0, wish[k]) - step[k]) / body.size[k] for k in (0, 1))
        squarely, from_outside = max((crossing(body, solid) for solid in solids), default=(0, False))
        if squarely > 0.4 and pushed:
            yield ("pop", "tunnel") if from_outside else ("pop",), frame, True
        elif thrown > 0.4 and not reshaped:
            yield ("pop",), frame, thrown > 0.9
        elif squarely > 0:
            yield ("tunnel",), frame, squarely > 0.4
        elif any(crossing(body, other) > (0, True) for other in bodies if not other.solid):
            yield ("skipped a trigger",), frame, False
        elif pushed and not reshaped and inside < 0.05 * size:
            for k in (0, 1):
                lost = wish[k] - step[k]
                if lost * wish[k] > 1e-7 and way_is_clear(body, k, lost, solids, inside):
                    track.snagged = frame
                    yield ("snag",), frame, False
        before = max(abs(x) for x, _ in track.steps[-3:])
        if frame - track.snagged <= 1 and len(track.steps) > 10 and abs(step[0]) < 0.25 * before:
            yield ("snag",), track.snagged, True

        swing = max((abs(a) for a, b in zip(step, track.steps[-1], strict=True) if a * b < -1e-12), default=0)
        track.reversals = track.reversals + 1 if swing and depth(body, solids) > -2 * swing else 0
        if track.reversals >= 3:
            yield ("jitter",), frame - track.reversals + 1, track.reversals >= 10 and swing > 0.01 * size

        deeper = inside > track.depth + EPSILON
        track.deepening = track.deepening + 1 if deeper and not reshaped and track.reversals < 2 else 0
        if track.deepening >= 4:
            yield ("sink",), frame - track.deepening + 1, track.deepening >= 8 and inside > 0.2 * size

        if inside <= EPSILON:
            track.wedged = None
        elif track.wedged is None and reshaped and deeper:
            track.wedged = frame
        if track.wedged is not None and frame - track.wedged >= 3:
            yield ("stuck",), track.wedged, frame - track.wedged >= 25 and inside > 0.1 * size

        track.steps.append(step)
        track.depth = inside
        if self.pixel and step[0] and abs(step[0] - wish[0]) < EPSILON:
            track.free.append((frame, step[0] / self.pixel))

    def verdict(self):
        events = self.events[:]
        for body, track in self.tracks.items():
            ways = [[abs(step) for _, step in track.free if step * sign > 0] for sign in (-1, 1)]
            if min(map(len, ways)) >= 5 and 0.7 < abs(fmean(ways[0]) - fmean(ways[1])) < 1.3:
                events.append(Event(("rounding",), body.name, track.free[0][0], min(map(len, ways)) >= 25))
        return events


def crossing(body, other):
    """How squarely the step took `body` through `other` (0 is a miss), and whether it began outside."""
    if other.was and not other.angle:
        for k, j in ((0, 1), (1, 0)):
            start, end = body.was.middle(k) - other.was.middle(k), body.middle(k) - other.middle(k)
            reach = (body.size[k] + other.size[k]) / 2
            if start * end < 0 and abs(end) > reach - 0.25 * body.size[k]:
                share = start / (start - end)
                aside = (body.was.middle(j) - other.was.middle(j)) * (1 - share)
                aside += (body.middle(j) - other.middle(j)) * share
                cover = ((body.size[j] + other.size[j]) / 2 - abs(aside)) / min(body.size[j], other.size[j])
                if cover > 1e-6:
                    return cover if abs(end) > reach - EPSILON else 0.1, abs(start) > reach - EPSILON
    return 0, False


def way_is_clear(body, axis, length, solids, inside):
    probe = body.copy()
    for _ in range(8):
        probe.pos[axis] += length / 8
        if depth(probe, solids) > inside + EPSILON:
            return False
    return True
