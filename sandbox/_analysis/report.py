"""What `sandbox check` finds in a scene or a trace."""

import textwrap
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._formats.text.fields import at
from .._formats.trace.reader import Trace
from .._geometry.answers import State
from .._scene.casting import NamedHit, nearest_hit, seen_by
from .._scene.contact import Contact, contacts_of
from .._scene.settings import Expectation
from .._scene.store import Store
from .._text import brief, brief_vector, counted, quoted
from .explain.explanation import Explanation, a_hit
from .explain.pairs import explain_items
from .findings.detector import Detector
from .findings.finding import Finding


@dataclass
class Report:
    contacts: list[Contact] = field(default_factory=list)
    rays: dict[str, NamedHit | None] = field(default_factory=dict)
    expectations: int = 0
    failures: list[tuple[Expectation, Explanation]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    frames: int | None = None  # of a trace
    warnings: list[str] = field(default_factory=list)
    unanswered: bool = False  # a trace in which the game gives no answers of its own

    def as_json(self) -> dict[str, Any]:
        return {
            "contacts": [_contact_json(contact) for contact in self.contacts],
            "rays": [
                {"name": name, "hit": hit and hit.name, **(hit._asdict() if hit else _NO_HIT)}
                for name, hit in self.rays.items()
            ],
            "failures": [
                {
                    "a": expectation.a,
                    "b": expectation.b,
                    "expected": expectation.hit,
                    "hit": why.hit,
                    "message": str(why),
                }
                for expectation, why in self.failures
            ],
            "findings": [finding.as_json() for finding in self.findings],
            **({} if self.frames is None else {"frames": self.frames}),
        }

    def summary(self) -> str:
        hits = sum(contact.hit for contact in self.contacts)
        parts = [f"{counted(len(self.contacts), 'contact')}, {counted(hits, 'hit')}"]
        if self.frames is not None:
            parts = [f"{counted(self.frames, 'frame')}, {counted(len(self.findings), 'finding')}"]
        if self.expectations:
            parts.append(
                f"{self.expectations - len(self.failures):,} of {counted(self.expectations, 'expectation')} met"
            )
        return "; ".join(parts)

    def lines(self) -> list[str]:
        lines = [
            f"{'hit' if contact.hit else 'no hit':6}  {quoted(contact.a)} and {quoted(contact.b)}: {describe(contact)}"
            for contact in self.contacts
        ]
        for name, hit in self.rays.items():
            outcome = f"hits {quoted(hit.name)} at distance {brief(hit.distance)}" if hit else "hits nothing"
            lines.append(f"ray     {quoted(name)} {outcome}")
        for expectation, why in self.failures:
            lines.append(
                f"FAILED  {quoted(expectation.a)} and {quoted(expectation.b)}: expected {a_hit(expectation.hit)}"
            )
            lines += [f"        {line}" for line in str(why).split("\n")]
        for finding in self.findings:
            lasting = f", for {finding.frames:,} frames" if finding.frames > 1 else ""
            lines.append(f"{finding.kind} at frame {finding.frame}{lasting}")
            lines += textwrap.wrap(finding.message, 100, initial_indent="  ", subsequent_indent="  ")
        if self.unanswered and not self.findings:
            lines.append('No frame has "expect", so sinking into a wall, or creeping through it, would not show.')
        return lines


_NO_HIT = {"distance": None, "point": None, "normal": None}


def _contact_json(contact: Contact) -> dict[str, Any]:
    result = {name: getattr(contact, name) for name in ("a", "b", "state", "hit", "depth", "normal", "inside")}
    return result if contact.pixels is None else result | {"pixels": contact.pixels}


def describe(contact: Contact) -> str:
    if contact.state is State.TOUCHING:
        return "touching"
    if contact.normal is None or contact.depth is None:
        text = "overlapping" if contact.pixels is None else f"{counted(contact.pixels, 'pixel')} shared"
    else:
        text = f"depth {brief(contact.depth)}, normal {brief_vector(contact.normal)}"
    return f"{text}; {quoted(contact.inside)} is inside" if contact.inside else text


def judge(store: Store, expectation: Expectation) -> Explanation:
    return explain_items(store.named(expectation.a), store.named(expectation.b), store.settings.touching)


def _failures(store: Store) -> list[tuple[Expectation, Explanation]]:
    return [
        (expectation, why)
        for expectation in store.settings.expect
        if (why := judge(store, expectation)).hit != expectation.hit
    ]


def check_scene(store: Store) -> Report:
    rows, expect = store.rows, store.settings.expect
    rays = {}
    for ray in rows.take(np.flatnonzero(rows.rays)).items():
        shape: Any = ray.shape
        rays[ray.name] = nearest_hit(rows, shape, ray.length, seen_by(rows, ray))
    return Report(contacts_of(store, store.contacts()), rays, len(expect), _failures(store))


def check_trace(trace: Trace) -> Report:
    """Reads one frame at a time. The expectations are those of the first line."""
    detector, answers = Detector(), 0
    for index in range(max(len(trace), 1)):
        frame = trace.frame(index)
        answers += len(frame.expect)
        with at(f"{trace.path}: frame {frame.number}"):
            detector.take(frame)
    report = Report([], {}, len(frame.still.settings.expect), _failures(frame.still), detector.findings, len(trace))
    notes = trace.notes + detector.warnings + ([] if len(trace) else ["the trace has no frames"])
    return replace(report, unanswered=not answers, warnings=[f"{trace.path}: {note}" for note in notes])
