"""Judges a user's picking rays, and names the mistakes that reproduce them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._geometry.answers import Floats, Vector
from ..._geometry.shapes.ray import Ray
from ..._scene.pick_case import PickCase, Sample
from .evidence import Evidence
from .fitting import Fit, fits
from .hints import hints
from .landing import misses
from .measures import fitted_numbers, is_not_normalized, start_causes
from .mistakes import REPRODUCED, RIGHT, choices
from .search import ENOUGH_CLICKS, could_be_a_model_matrix, explanations

# Fractions of the viewport. They are far apart, and off its middle lines and diagonals, where symmetry hides mistakes.
PROBES = ((0.83, 0.21), (0.12, 0.69), (0.71, 0.92), (0.27, 0.08), (0.58, 0.37), (0.94, 0.61), (0.36, 0.79), (0.06, 0.3))
_SEARCHED = 16  # clicks that the search uses; its result is then checked against all clicks


@dataclass(frozen=True)
class Diagnosis:
    case: PickCase
    ray: Ray  # the right one, for the first click
    correct: bool | None  # None when the case has no ray to judge
    error_pixels: float | None = None  # the largest; None when a ray of the user's never enters the view
    causes: tuple[str, ...] = ()  # in every explanation that fits
    alternatives: tuple[tuple[str, ...], ...] = ()  # the explanations, where there are several
    hidden: tuple[str, ...] = ()  # mistakes that these clicks would not show, though another would
    backwards: bool = False  # it points the other way, and no known mistake explains that
    fit: dict[str, Any] = field(default_factory=dict)
    samples: tuple[Sample, ...] = ()  # those with a ray
    errors: tuple[Vector | None, ...] = ()  # from each one's click to its ray, in window units
    on_line: bool = False
    explained: bool = False
    resolution: float = 1.0  # pixels: a smaller error is lost in rounding
    next_click: Vector | None = None
    variants: dict[str, str] = field(default_factory=dict)  # of the causes, where all explanations agree
    hints: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        names = ("correct", "causes", "error_pixels", "alternatives", "hidden", "fit", "next_click")
        return {
            "ray": {"origin": self.ray.origin, "direction": self.ray.direction},
            **{name: getattr(self, name) for name in names},
            "samples": [{"click": s.click, "error": error} for s, error in zip(self.samples, self.errors, strict=True)],
        }


def probe_clicks(case: PickCase) -> Floats:
    corner, size = case.area
    clicks: Floats = corner + size * PROBES
    return clicks.round() if size.min() >= 50 else clicks


def _next_click(case: PickCase, clicks: Floats) -> Vector:
    """The probe that is farthest from the clicks so far, on both axes."""
    probes = probe_clicks(case)
    apart = np.abs(probes[:, None] - clicks) / case.area[1]
    return tuple(probes[np.argmax(apart.prod(axis=2).min(axis=1))].tolist())


def _spread_out(evidence: Evidence, worst: int) -> list[int]:
    chosen = [worst]
    while len(chosen) < _SEARCHED:
        gaps = np.linalg.norm(evidence.clicks[:, None] - evidence.clicks[chosen], axis=2).min(axis=1)
        chosen.append(int(np.argmax(gaps)))
    return sorted(set(chosen))


def _explanations(evidence: Evidence, errors: Floats) -> list[Fit]:
    if not evidence.complete and not evidence.model.far_is_infinite:
        return []
    if not evidence.complete and (
        evidence.independent_clicks < 3 or evidence.origin_error.max() > 1e-3 * abs(evidence.model.near)
    ):
        return fits(evidence, RIGHT)  # with only a few or imprecise origins, a second mistake would fit by chance
    if len(evidence.clicks) <= _SEARCHED:
        return explanations(evidence)
    chosen, samples = _spread_out(evidence, int(np.argmax(np.linalg.norm(errors, axis=1)))), evidence.case.samples
    found = explanations(Evidence(evidence.case.with_samples(*(samples[k] for k in chosen))))
    return [again for fit in found for again in fits(evidence, fit.made) if again.backwards == fit.backwards]


def _hidden_mistakes(evidence: Evidence, fit: Fit) -> tuple[str, ...]:
    """The mistakes that would not change the rays of these clicks, but would change that of another click."""
    case, probe = evidence.case, probe_clicks(evidence.case)[:1]
    rays = evidence.model.rays(probe[None], fit.made, {})
    there = Evidence(case.with_samples(Sample(*(tuple(part.ravel().tolist()) for part in (probe, *rays[:2])))))
    return tuple(
        cause
        for cause in REPRODUCED
        if cause not in fit.made
        and any(
            any(not other.backwards for other in fits(evidence, {**more, **fit.made}))
            and not fits(there, {**more, **fit.made})
            for more in choices(case, (cause,))
        )
    )


def _cause_sets(evidence: Evidence, found: list[Fit]) -> list[tuple[str, ...]]:
    sets = [{*fit.causes, *start_causes(evidence, fit)} for fit in found]
    for fit in found:
        if could_be_a_model_matrix(evidence, fit):
            sets.append({"camera"})
        if "camera" in fit.values and fit.backwards and "reversed-z" not in start_causes(evidence, fit):
            sets.append({"camera", "y-flip"})  # the same rays, seen from behind
    return sorted({tuple(sorted(causes)) for causes in sets})


def _judge(case: PickCase, evidence: Evidence) -> Diagnosis:
    samples = evidence.case.samples
    errors = misses(case, samples)
    residual, allowance = evidence.compare(RIGHT, {})
    forwards = evidence.complete and evidence.senses(evidence.rays(RIGHT, {})).min() > 0
    on_line = bool(forwards and (np.abs(errors).max() <= 1.02 or allowance.within_a_pixel(residual)))
    found = [Fit(RIGHT, {}, {}, close=True, backwards=False)] if on_line else _explanations(evidence, errors)
    if not on_line and forwards and found and not found[0].causes:
        found = []  # the rays are so nearly right that any mistake with no effect would seem to fit

    sets = _cause_sets(evidence, found)
    causes = set.intersection(*map(set, sets)) if sets else set()
    causes |= {"not-normalized"} if is_not_normalized(evidence) else set()
    causes |= {"infinite-far"} if evidence.model.far_is_infinite and not evidence.complete else set()
    numbers = [fitted_numbers(evidence, fit) for fit in found]
    agreed = {
        name: value
        for name, value in (numbers[0] if numbers else {}).items()
        if all(name in other and np.allclose(other[name], value, rtol=0.01, atol=0.01) for other in numbers)
    }
    few = evidence.independent_clicks < ENOUGH_CLICKS
    hidden = _hidden_mistakes(evidence, found[0]) if few and len(sets) == 1 and not found[0].values else ()
    unsure = hidden or len(sets) != 1
    sizes = np.linalg.norm(errors, axis=1)
    return Diagnosis(
        case,
        case.ray(),
        correct=on_line and not causes,
        error_pixels=float(sizes.max()) if np.isfinite(sizes).all() else None,
        causes=tuple(sorted(causes)),
        alternatives=tuple(sets) if len(sets) > 1 else (),
        hidden=hidden,
        backwards=bool(found) and all(fit.backwards for fit in found) and not {"reversed-z", "infinite-far"} & causes,
        fit={name: value for name, value in agreed.items() if name != "height" or "field-of-view" in causes},
        samples=samples,
        errors=tuple(tuple(error.tolist()) if np.isfinite(error).all() else None for error in errors),
        on_line=on_line,
        explained=bool(found),
        resolution=evidence.resolution,
        next_click=_next_click(case, evidence.clicks) if few and unsure else None,
        variants={c: v for c, v in found[0].made.items() if all(f.made.get(c) == v for f in found)} if found else {},
        hints=() if on_line else hints(evidence, explained=bool(found)),
    )


def diagnose(case: PickCase) -> Diagnosis:
    samples = [sample for sample in case.samples if sample.origin]
    if not samples:
        return Diagnosis(case, case.ray(), None)
    with np.errstate(all="ignore"):
        return _judge(case, Evidence(case.with_samples(*samples)))
