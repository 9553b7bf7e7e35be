"""Judges a user's picking ray, and names the mistakes that reproduce it."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from ..._geometry.answers import Floats, Vector
from ..._geometry.shapes.ray import Ray
from ..._scene.pick_case import PickCase
from ..._text import brief, brief_vector, exact
from .mistakes import MISTAKES, NOT_NORMALIZED, Choice, choices, is_orthographic, mistaken_ray

_GEOMETRIC = tuple(sorted(set(MISTAKES) - {NOT_NORMALIZED}))
_FLOAT32 = 2**-19  # relative error allowed to a ray that came through a float32 matrix inverse
_PIXEL = 1.02  # "within a pixel" must hold for `height - y - 1`, after rounding
_UNIT_LENGTH = 1e-3  # lets through a direction that was printed with three decimals
_MAX_SENSITIVITY = 0.05  # radians for a pixel; a mistaken ray that swings more could be made to fit anything
_PROBE = (0.83, 0.21)  # an off-centre place in the viewport, where no symmetry hides a mistake


@dataclass(frozen=True)
class Diagnosis:
    case: PickCase
    ray: Ray  # the right one
    correct: bool | None  # None when the case has no ray to judge
    error_pixels: float | None = None  # None when the user's ray never enters the view
    causes: tuple[str, ...] = ()  # in every explanation that fits
    alternatives: tuple[tuple[str, ...], ...] = ()  # the explanations, where there are several
    hidden: tuple[str, ...] = ()  # mistakes that this click would not show, though another would
    backwards: bool = False  # on the right line, pointing the other way

    def as_json(self) -> dict[str, Any]:
        return {
            "ray": {"origin": self.ray.origin, "direction": self.ray.direction},
            **{name: getattr(self, name) for name in ("correct", "causes", "error_pixels", "alternatives", "hidden")},
        }

    def verdict(self) -> list[str]:
        if self.correct is None:
            return ['The case has no "ray" of yours to judge: add it to have it checked.']
        lines = ["Your ray is right." if self.correct else f"Your ray is wrong: {self._error()}."]
        if self.alternatives:
            options = "; or ".join(" + ".join(causes) for causes in self.alternatives)
            lines.append(f"Several mistakes fit this click: {options}.")
        elif self.backwards:
            lines.append("It lies on the right line, but backwards. Fix: direction = far - near")
        elif not self.correct and not self.causes:
            lines.append("No known mistake reproduces it. Compare your code's values with the stages, in order.")
        for cause in sorted({*self.causes, *(cause for causes in self.alternatives for cause in causes)}):
            lines += [f"{cause}: {MISTAKES[cause].fault}.", f"  Fix: {MISTAKES[cause].fix}"]
        if "transposed" in self.causes:
            lines.append("If your matrices are for column vectors, the case may be at fault: record their transposes.")
        if not all(0 <= at <= side for at, side in zip(self.case.click, self.case.window, strict=True)):
            lines.append("The click lies outside the window: is it in framebuffer pixels already?")
        if self.hidden:
            lines.append(f"This click would hide {' and '.join(self.hidden)}: with or without, the ray is the same.")
        if self.hidden or self.alternatives:
            lines.append("Try another click, away from the middle lines and the corners of the viewport.")
        return lines

    def _error(self) -> str:
        if self.error_pixels is None:
            return "it points away from what the camera sees"
        if self.causes == (NOT_NORMALIZED,) and not self.alternatives:
            return f"it is on the right line, but its length is {brief(math.hypot(*self.case.user_direction or ()))}"
        return f"it is {self.error_pixels:,.1f} pixels from the click"


def stage_lines(case: PickCase, *, with_users: bool = False) -> list[tuple[str, str]]:
    """Each stage from the click to the right ray, with its numbers."""
    stages, ray = case.stages(), case.ray()
    in_view = Ray(stages.view_origin, np.divide(stages.view_direction, math.hypot(*stages.view_direction)))

    def size(pair: Vector) -> str:
        return " x ".join(map(exact, pair))

    lines = [
        ("window", f"{brief_vector(case.click)} of {size(case.window)}"),
        ("framebuffer", f"{brief_vector(case.pixel)} of {size(case.framebuffer)}"),
        (
            "viewport",
            f"{brief_vector(stages.in_viewport)} of {size(case.viewport[2:])} at {brief_vector(case.viewport[:2])}",
        ),
        ("NDC", brief_vector((*stages.ndc, case.depth_range[0]))),
        ("view space", f"from {brief_vector(in_view.origin)} along {brief_vector(in_view.direction)}"),
        ("world ray", f"from {brief_vector(ray.origin)} along {brief_vector(ray.direction)}"),
    ]
    if with_users and case.user_origin and case.user_direction:
        lines.append(("your ray", f"from {brief_vector(case.user_origin)} along {brief_vector(case.user_direction)}"))
    return lines


def _screen_offsets(case: PickCase, ray: Ray) -> list[Floats] | None:
    """How far from the click the ray appears, in window units, close to the camera and far from it."""
    view, projection = np.reshape(case.view, (4, 4)), np.reshape(case.projection, (4, 4))
    start, step = (np.array([*ray.origin, 1]) @ view)[:3], (np.array([*ray.direction, 0]) @ view)[:3]
    stages = case.stages()
    near, forward = stages.view_origin[2], np.sign(stages.view_direction[2])
    if step[2] * forward <= 0:
        return None
    if is_orthographic(case):
        depths = [near, near + stages.view_direction[2]]
    else:
        # At a near plane of 0.01, a pixel is smaller than the rounding of a printed or float32 origin.
        close = max(abs(near) * 10, float(np.abs(ray.origin).max()) * 0.1)
        depths = [forward * close, forward * close * 1e4]
    offsets = []
    for depth in depths:
        clip = np.array([*(start + step * (depth - start[2]) / step[2]), 1]) @ projection
        pixels = (clip[:2] / clip[3] - stages.ndc) * case.viewport[2:] / 2
        offsets.append(pixels * np.divide(case.window, case.framebuffer))
    return offsets


def _reproduces(case: PickCase, ray: Ray, made: Choice) -> bool:
    """Whether the ray is what code with these mistakes gives for a click within a pixel of the case's."""
    click = np.array(case.click)
    models = [mistaken_ray(case, click + step, made) for step in ((0, 0), (1, 0), (0, 1))]
    if any(model is None for model in models):
        return False
    (origin, direction), *others = (model for model in models if model)
    turned = sum(float(np.linalg.norm(other[1] - direction)) for other in others)
    shifted = sum(float(np.linalg.norm(other[0] - origin)) for other in others)
    if turned > _MAX_SENSITIVITY:
        return False
    to_origin = ray.origin - origin
    aside = np.linalg.norm(np.cross(to_origin, direction))
    slack = _FLOAT32 * 64 * max(np.abs(origin).max(), np.abs(ray.origin).max())
    return bool(
        np.linalg.norm(ray.direction - direction) <= turned * _PIXEL + _FLOAT32 * 64
        and aside <= (shifted + turned * np.linalg.norm(to_origin)) * _PIXEL + slack
    )


def _fits(case: PickCase, ray: Ray, causes: tuple[str, ...]) -> list[Choice]:
    return [made for made in choices(causes) if _reproduces(case, ray, made)]


def _hidden_mistakes(case: PickCase, ray: Ray, made: Choice) -> tuple[str, ...]:
    pixel = np.add(case.viewport[:2], np.multiply(case.viewport[2:], _PROBE))
    probe = replace(case, click=tuple(pixel * np.divide(case.window, case.framebuffer)))
    if (elsewhere := mistaken_ray(probe, np.array(probe.click), made)) is None:
        return ()
    return tuple(
        cause
        for cause in _GEOMETRIC
        if cause not in made
        and any(
            _reproduces(case, ray, {**made, **more}) and not _reproduces(probe, Ray(*elsewhere), {**made, **more})
            for more in choices((cause,))
        )
    )


def diagnose(case: PickCase) -> Diagnosis:
    if case.user_origin is None or case.user_direction is None:
        return Diagnosis(case, case.ray(), None)
    ray = Ray(case.user_origin, case.user_direction)
    with np.errstate(all="ignore"):
        offsets = _screen_offsets(case, ray)
    if offsets is not None and not np.isfinite(offsets).all():
        offsets = None
    on_line = offsets is not None and bool(np.abs(offsets).max() <= _PIXEL)
    error = None if offsets is None else float(np.linalg.norm(offsets, axis=1).max())
    scaled = (NOT_NORMALIZED,) if abs(math.hypot(*case.user_direction) - 1) > _UNIT_LENGTH else ()
    found = Diagnosis(case, case.ray(), on_line and not scaled, error)
    if on_line:
        return replace(found, causes=scaled, hidden=_hidden_mistakes(case, ray, {}))
    if _reproduces(case, Ray(ray.origin, np.negative(ray.direction)), {}):
        return replace(found, backwards=True)
    if _reproduces(case, ray, {}):  # so nearly right that any mistake without effect would seem to fit
        return found
    for count in (1, 2):
        fits = {causes: made for causes in combinations(_GEOMETRIC, count) if (made := _fits(case, ray, causes))}
        if len(fits) == 1:
            [(causes, made)] = fits.items()
            return replace(found, causes=tuple(sorted(causes + scaled)), hidden=_hidden_mistakes(case, ray, made[0]))
        if fits:
            certain = set.intersection(*map(set, fits))
            return replace(found, causes=tuple(sorted([*certain, *scaled])), alternatives=tuple(fits))
    return found
