"""Watches frames go by, and reports each episode of tunnelling, mismatch, jitter or invalid values once."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..._limits import LimitError
from ..._scene.item import MissingFile
from ..._scene.settings import Expectation
from ..._text import brief, brief_vector, quoted
from ..._timeline.frames import Footage, Frame
from ..explain.explanation import a_hit
from .finding import Finding
from .invalid import InvalidShape
from .jitter import JITTER_FRAMES, Jitter, jitters
from .mismatch import Mismatch, causes_of
from .pair_regression import geometry_says
from .tunnel import Crossing, Path, StaticShapes, Tunnel, paths_between, tunnels

MAX_FINDINGS = 100_000
CONTEXT_FRAMES = JITTER_FRAMES  # searched on each side of a frame, to know what begins in it
_SUDDEN = 4  # times the step before, from which a tunnel may well be a jump


Sighting = tuple[type[Finding], tuple[str, ...], Callable[[], tuple[str, tuple[str, ...]]]]


def _tunnel_words(tunnel: Crossing, step_before: dict[str, Path]) -> tuple[str, tuple[str, ...]]:
    advice = "Test the path with a sweep, or take shorter steps. If the jump was meant, list it as teleported."
    earlier = step_before.get(tunnel.a.after.name)
    if earlier and math.hypot(*earlier.motion) * _SUDDEN < math.hypot(*tunnel.a.motion):
        advice = (
            f"A frame earlier it moved only {brief(math.hypot(*earlier.motion))}. If it wrapped round or respawned, "
            "list it as teleported; if its name passed to something else, give each a lasting name. "
            "Otherwise test the path with a sweep."
        )
    a, b = (quoted(path.after.name) for path in tunnel[:2])
    motion = f"{brief(math.hypot(*tunnel.motion))} in one step, by {brief_vector(tunnel.motion)}"
    return (
        f"{a} passed through {b} between two frames, and hit it in neither. It moved {motion}"
        f"{f' relative to {b}' if any(tunnel.b.motion) else ''}, and met {b} {tunnel.time:.0%} of the way. {advice}"
    ), ()


def _mismatch_words(expectation: Expectation, frame: Frame, before: Frame | None) -> tuple[str, tuple[str, ...]]:
    a: Any = frame.find(expectation.a)
    b: Any = frame.find(expectation.b)
    touching = frame.still.settings.touching
    causes = causes_of(a, b, touching, expectation.hit)
    names = f"{quoted(expectation.a)} and {quoted(expectation.b)}"
    text = f"The game says {a_hit(expectation.hit)} for {names}, but it is {a_hit(not expectation.hit)}."
    if causes:
        text += f" The game's answer is reproduced by {'; and by '.join(causes.values())}."
        if expectation.hit and "touching" in causes:
            text += " Or was the test made before a push-out, and the record after it?"
        return text, tuple(causes)
    old_a, old_b = (before.find(name) if before else None for name in (expectation.a, expectation.b))
    comparable = old_a and old_b and (type(old_a.body), type(old_b.body)) == (type(a.body), type(b.body))
    if old_a and old_b and comparable and old_a.dimension == old_b.dimension:
        was_right = geometry_says(old_a, old_b, touching) == expectation.hit
        text += " That was right a frame earlier: was something moved between the test and the record?" * was_right
    return text + " If the game tests pixels, or a smaller hitbox, record that shape." * (not expectation.hit), ()


def _jitter_words(a: str, b: str) -> tuple[str, tuple[str, ...]]:
    return (
        f"{quoted(a)} stays inside {quoted(b)} and reverses direction on every frame. "
        "Bounce only while the two approach, and push them apart."
    ), ()


def _invalid_words(name: str, problem: str) -> tuple[str, tuple[str, ...]]:
    return f"{quoted(name)} is no shape: {problem}.", ()


class Detector:
    """Holds the last few frames only."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []  # by their first frames
        self.notes: list[Finding] = []  # what may well be meant
        self.seen = 0
        self.warnings: list[str] = []
        self._frames: deque[Frame] = deque(maxlen=JITTER_FRAMES)
        self._steps: deque[dict[str, Path]] = deque(maxlen=JITTER_FRAMES - 1)
        self._episodes: dict[tuple[type[Finding], frozenset[str]], Finding] = {}
        self._static: StaticShapes | None = None

    def take(self, frame: Frame) -> None:
        if self._frames and not frame.follows(last := self._frames[-1]):
            if frame.still is last.still:
                gap = f"frame {frame.number} follows frame {last.number}"
                self.warnings = self.warnings or [f"{gap}: no tunnel or jitter is looked for across such a gap"]
            else:
                self._episodes = {}
            self._frames.clear()
            self._steps.clear()
        if self._static is None or self._static.store is not frame.still:
            self._static = StaticShapes(frame.still)
        self._frames.append(frame)
        earlier, self._episodes = self._episodes, {}
        for kind, shapes, words in self._sightings(frame, self._static):
            if (key := (kind, frozenset(shapes))) in self._episodes:
                continue
            if finding := earlier.get(key):
                finding.frames += 1
            self._episodes[key] = finding or self._begin(kind, shapes, *words())
        self.seen += 1

    def advance(self, footage: Footage, stop: int) -> None:
        """Searches on towards frame `stop`, for some milliseconds. If frame `seen` is unreadable, raises ValueError."""
        if self.seen < stop:
            self.take(footage.frame(self.seen))

    def skip(self) -> None:
        """Passes over a frame that cannot be read."""
        self._frames.clear()
        self._steps.clear()
        self.seen += 1

    def _begin(self, kind: type[Finding], shapes: tuple[str, ...], message: str, causes: tuple[str, ...]) -> Finding:
        if len(self.findings) >= MAX_FINDINGS:
            raise LimitError(f"there are more than {MAX_FINDINGS:,} findings, which is the limit; {self._first()}")
        length = JITTER_FRAMES if kind is Jitter else 1
        finding = kind(self._frames[-length].number, self.seen + 1 - length, shapes, message, causes, length)
        place = len(self.findings)
        while place and self.findings[place - 1].index > finding.index:
            place -= 1
        self.findings.insert(place, finding)
        return finding

    def _first(self) -> str:
        return f"the first, in frame {self.findings[0].frame}: {self.findings[0].message}"

    def _sightings(self, frame: Frame, static: StaticShapes) -> Iterator[Sighting]:
        before = self._frames[-2] if len(self._frames) > 1 else None
        for name, invalid in frame.invalid.items():
            yield InvalidShape, (name,), partial(_invalid_words, name, invalid.problem)
        if before:
            step_before = self._steps[-1] if self._steps else {}
            self._steps.append(paths_between(before, frame))
            for tunnel in tunnels(self._steps[-1], static):
                yield Tunnel, (tunnel.a.after.name, tunnel.b.after.name), partial(_tunnel_words, tunnel, step_before)
        for expectation in frame.expect:
            pair: list[Any] = [frame.find(expectation.a), frame.find(expectation.b)]
            if any(isinstance(item.body, MissingFile) for item in pair):
                continue
            if geometry_says(pair[0], pair[1], frame.still.settings.touching) != expectation.hit:
                yield Mismatch, (expectation.a, expectation.b), partial(_mismatch_words, expectation, frame, before)
        if len(self._frames) == JITTER_FRAMES:
            for a, b in jitters(self._frames, self._steps, static):
                yield Jitter, (a, b), partial(_jitter_words, a, b)
