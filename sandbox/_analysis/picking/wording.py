"""A diagnosis, and the stages of the right ray, as text."""

import math

import numpy as np

from ..._geometry.answers import Vector
from ..._geometry.shapes.ray import Ray
from ..._scene.pick_case import PickCase
from ..._text import brief, brief_vector, exact
from .diagnosis import Diagnosis
from .measures import projection_numbers
from .mistakes import MISTAKES
from .model import Model

_LISTED = 12  # clicks
_MOST_OPTIONS = 6
_COARSE = 2  # pixels: the report mentions rounding that is larger than this


def _size(pair: Vector) -> str:
    return " x ".join(exact(round(side, 1)) for side in pair)


def _numbers(vector: Vector) -> str:
    """Also for NaN and infinity."""
    finite = all(map(math.isfinite, vector))
    return brief_vector(vector) if finite else f"({', '.join(f'{part:.4g}' for part in vector)})"


def _shift(error: Vector) -> str:
    ways = (("left", "right"), ("up", "down"))
    parts = [f"{abs(by):,.1f} {way[by > 0]}" for by, way in zip(error, ways, strict=True) if abs(by) >= 0.05]
    return " and ".join(parts) or "on the click"


def stage_lines(case: PickCase, *, with_users: bool = False) -> list[tuple[str, str]]:
    """Each stage from the first click to the right ray, with its numbers."""
    stages, ray = case.stages(), case.ray()
    in_view = Ray(stages.view_origin, np.divide(stages.view_direction, math.hypot(*stages.view_direction)))
    x, y = stages.ndc
    place = f"of {_size(case.viewport[2:])} at {brief_vector(case.viewport[:2])}"
    lines = [
        ("window", f"{brief_vector(case.click)} of {_size(case.window)}"),
        ("framebuffer", f"{brief_vector(case.pixel)} of {_size(case.framebuffer)}"),
        ("viewport", f"{brief_vector(stages.in_viewport)} {place}"),
        ("NDC", brief_vector((x, y if case.ndc_y == "up" else -y, case.near_and_far[0]))),
        ("view space", f"from {brief_vector(in_view.origin)} along {brief_vector(in_view.direction)}"),
        ("world ray", f"from {brief_vector(ray.origin)} along {brief_vector(ray.direction)}"),
    ]
    if with_users and case.user_origin and case.user_direction:
        lines.append(("your ray", f"from {_numbers(case.user_origin)} along {_numbers(case.user_direction)}"))
    return lines


def click_lines(found: Diagnosis) -> list[tuple[str, str]]:
    """Where the ray of each click lands, if there are several."""
    if len(found.samples) < 2:
        return []
    lines = [
        (
            f"click {k}",
            f"{brief_vector(sample.click)}: "
            + (_shift(error) if error else "out of the view" if sample.ray() else "no ray"),
        )
        for k, (sample, error) in enumerate(zip(found.samples[:_LISTED], found.errors, strict=False), 1)
    ]
    return lines + [("", f"and {len(found.samples) - _LISTED:,} more")] * (len(found.samples) > _LISTED)


def _error(found: Diagnosis) -> str:
    if broken := next((sample for sample in found.samples if not sample.ray()), None):
        return f"it runs from {_numbers(broken.origin or ())} along {_numbers(broken.direction or ())}"
    if found.error_pixels is None:
        return "it points away from what the camera sees"
    if found.on_line and found.causes == ("not-normalized",):
        lengths = [math.hypot(*sample.direction or ()) for sample in found.samples]
        return f"it is on the right line, but its length is {brief(max(lengths, key=lambda size: abs(size - 1)))}"
    if found.on_line:
        return "it is on the right line, but starts in the wrong place"
    if len(found.samples) > 1:
        return f"it is up to {found.error_pixels:,.1f} pixels from the click"
    return f"it is {found.error_pixels:,.1f} pixels from the click"


def _fault(found: Diagnosis, cause: str) -> str:
    """In the user's own numbers, where they are known."""
    case, fit, general = found.case, found.fit, MISTAKES[cause].fault
    true = projection_numbers(case.projection, case.is_orthographic)
    if cause == "offset" and "offset" in fit:
        return f"your code shifts every click {_shift(fit['offset'])}, in window units, as a title bar or a panel does"
    if cause == "window-size" and "size" in fit:
        what = "window" if case.viewport == (0, 0, *case.framebuffer) else "viewport"
        units = "" if case.window == case.framebuffer else ", in window units"
        return f"your code divides by {_size(fit['size'])}, but the {what} is {_size(case.area[1].tolist())}{units}"
    if cause == "aspect" and "aspect" in fit:
        return f"your code has an aspect ratio of {fit['aspect']:.4g}, but the projection has {true['aspect']:.4g}"
    if cause == "field-of-view" and "fov_y" in fit:
        if abs(math.degrees(true["fov_y"]) % 360 - fit["fov_y"]) < 0.5:
            return f"your code passes {true['fov_y']:.4g} degrees to a function that takes radians"
        return (
            f"your code sees {fit['fov_y']:.4g} degrees from top to bottom, but the projection sees {true['fov_y']:.4g}"
        )
    if cause == "field-of-view" and "height" in fit:
        return (
            f"your code sees {fit['height']:.4g} units from top to bottom, but the projection sees {true['height']:.4g}"
        )
    if cause == "camera" and "eye" in fit:
        ours, yours = (brief_vector(np.round(eye, 3).tolist()) for eye in (Model(case).unview[0, 3, :3], fit["eye"]))
        if ours == yours:
            return f"{general}. Its eye is in the right place, but it is turned"
        return f"{general}. Its eye is at {yours}, but the view's is at {ours}"
    if cause == "view-space" and (part := found.variants.get(cause, "both")) != "both":
        return f"the ray's {part} is still in view space: the view was never undone for it"
    if cause == "y-flip" and case.ndc_y == "down":
        return "y is upside down: here NDC's y runs down, as the mouse's does"
    return general


def _fix(found: Diagnosis, cause: str) -> str:
    case = found.case
    if cause == "field-of-view" and case.is_orthographic:
        return "pick with the projection that you draw with, zoom included"
    if cause == "window-size" and np.allclose(found.fit.get("size", 0), case.area[1][::-1], atol=0.5):
        return "divide x by the width and y by the height: the two are exchanged, or the screen has been turned"
    if cause == "view-space" and found.variants.get(cause) == "origin":
        return "start at the camera's position in the world, or multiply the origin by inverse(view) with w = 1"
    if cause == "y-flip" and case.ndc_y == "down":
        return "ndc_y = 2 * (y - viewport_y) / viewport_height - 1"
    near, far = case.near_and_far
    return MISTAKES[cause].fix.format(
        near=exact(near), halfway=exact((3 * near + far) / 4 if far < 0 else (near + far) / 2)
    )


def _is_halved(found: Diagnosis) -> bool:
    half = projection_numbers(found.case.projection, found.case.is_orthographic, larger=0.5)
    return any(math.isclose(value, half[name], rel_tol=2e-3) for name, value in found.fit.items())


def _advice(found: Diagnosis) -> list[str]:
    case, lines = found.case, []
    if "y-flip" in found.causes and case.ndc_y == "up" and case.projection[5] < 0 and not case.is_orthographic:
        lines.append('This projection flips y, as Vulkan\'s do. If you draw with Vulkan, record "ndc_y": "down".')
    if "reversed-z" in found.causes and case.is_orthographic:
        lines.append("If you draw with reversed z, the case may be at fault: list the near plane first in depth_range.")
    if found.causes == ("field-of-view",) and _is_halved(found):
        lines.append("NDC that runs from -0.5 to 0.5 gives the same rays: is a factor of 2 missing?")
    if "offset" in found.causes and case.is_orthographic:
        lines.append("With no perspective, a camera that has panned by the same number of pixels gives the same rays.")
    if not all(0 <= at <= side for s in found.samples for at, side in zip(s.click, case.window, strict=True)):
        lines.append("The click lies outside the window: is it in framebuffer pixels already?")
    if found.resolution > _COARSE and (found.correct or not found.explained):
        lines.append(
            f"Rounding alone could move this ray by {found.resolution:,.0f} pixels, so a smaller error would not show: "
            "the numbers have few digits, or are float32 far from the origin."
        )
    if found.hidden:
        clicks = "This click" if len(found.samples) == 1 else "These clicks"
        lines.append(f"{clicks} would hide {' and '.join(found.hidden)}: the ray would be the same either way.")
    if found.next_click:
        lines.append(f'Record another click near {brief_vector(found.next_click)}, and list them all under "samples".')
    return lines


def verdict_lines(found: Diagnosis) -> list[str]:
    if found.correct is None:
        return ['The case has no "ray" of yours to judge: add it to have it checked.']
    count = len(found.samples)
    right = "Your ray is right." if count == 1 else f"Your ray is right at all {count:,} clicks."
    lines = [right if found.correct else f"Your ray is wrong: {_error(found)}."]
    if count == 1 and not found.on_line and (error := found.errors[0]):
        lines.append(f"It lands {_shift(error)}.")
    options = found.alternatives if len(found.alternatives) <= _MOST_OPTIONS else ()
    if found.alternatives and not options:
        lines.append("Many sets of mistakes fit. Record more digits, or clicks with the camera nearer the origin.")
    elif options:
        listed = "; or ".join(" + ".join(causes) or "no known mistake" for causes in options)
        lines.append(f"Several mistakes fit {'this click' if count == 1 else 'these clicks'}: {listed}.")
    elif found.backwards:
        where = (
            "It also points backwards"
            if set(found.causes) - {"not-normalized"}
            else "It lies on the right line, but backwards"
        )
        lines.append(f"{where}. Fix: direction = far - near, with near at NDC z = {exact(found.case.near_and_far[0])}")
        if Model(found.case).far_is_infinite:
            lines.append(f"Or rounding put the infinite far point behind the eye: {_fix(found, 'infinite-far')}.")
    elif not found.explained and not all(sample.ray() for sample in found.samples):
        if "infinite-far" not in found.causes:
            lines.append(
                "Look for a size of 0, a matrix with no inverse, or two equal points whose difference is normalized."
            )
    elif not found.explained and found.next_click and count == 1:
        lines.append("One click cannot tell an offset from another size, projection or camera, but several can.")
    elif not found.explained and not found.hints:
        lines.append("No known mistake reproduces it. Compare your code's values with the stages, in order.")
    lines += found.hints
    for cause in sorted({*found.causes, *(cause for causes in options for cause in causes)}):
        lines += [f"{cause}: {_fault(found, cause)}.", f"  Fix: {_fix(found, cause)}"]
    return lines + _advice(found)
