"""The mistakes that picking code makes, each as the ray that such code would give.

A mistake has several variants, because there is more than one way to write the same wrong line.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..._geometry.answers import Floats
from ..._scene.pick_case import PickCase


class Mistake(NamedTuple):
    variants: tuple[str, ...]
    fault: str
    fix: str


NOT_NORMALIZED = "not-normalized"
MISTAKES = {
    "y-flip": Mistake(
        ("in the viewport", "in the window"),
        "y is upside down: the mouse's y runs down, and NDC's runs up",
        "ndc_y = 1 - 2 * (y - viewport_y) / viewport_height",
    ),
    "pixel-ratio": Mistake(
        ("unscaled", "unscaled from the bottom", "scaled twice"),
        "window units and framebuffer pixels are mixed: the click is scaled never, or twice",
        "multiply the click exactly once by framebuffer_size / window_size",
    ),
    "viewport-offset": Mistake(
        ("not subtracted", "not subtracted from the bottom", "whole framebuffer"),
        "the viewport's place in the window is ignored",
        "subtract the viewport's x and y from the pixel, then divide by the viewport's size",
    ),
    "transposed": Mistake(
        ("product", "both", "view", "projection"),
        "a matrix is transposed: rows and columns are swapped",
        "use ndc @ inverse(view @ projection) for row vectors, inverse(projection * view) * ndc for columns",
    ),
    "view-space": Mistake(
        ("",),
        "the ray is still in view space: the view was never undone",
        "multiply by inverse(view) too, with w = 1 for the origin and w = 0 for the direction",
    ),
    "no-w-divide": Mistake(
        ("both points", "eye to far", "eye to near"),
        "the unprojected points were never divided by their w",
        "after multiplying by the inverse, take point.xyz / point.w",
    ),
    "eye-origin": Mistake(
        ("parallel", "eye to far", "eye to near"),
        "an orthographic ray starts at the eye, so every click starts at the same point",
        "start at the unprojected near point: orthographic rays differ in origin, not direction",
    ),
    NOT_NORMALIZED: Mistake(
        (),
        "the direction is not of unit length, so distances and sphere tests come out wrong",
        "divide the direction by its length",
    ),
}
Choice = Mapping[str, str]  # a variant for each mistake made


def choices(causes: tuple[str, ...]) -> Iterator[Choice]:
    for variants in product(*(MISTAKES[cause].variants for cause in causes)):
        yield dict(zip(causes, variants, strict=True))


def is_orthographic(case: PickCase) -> bool:
    return not any(case.projection[3:12:4])


def _ndc(case: PickCase, click: Floats, made: Choice) -> Floats:
    ratio, height = np.divide(case.framebuffer, case.window), case.framebuffer[1]
    scaling = made.get("pixel-ratio")
    pixel = click * {None: ratio, "scaled twice": ratio * ratio}.get(scaling, 1)
    if scaling == "unscaled from the bottom":
        pixel[1] += height - case.window[1]
    if made.get("y-flip") == "in the window":
        pixel[1] = height - pixel[1]
    corner, size = case.viewport[:2], case.viewport[2:]
    if offset := made.get("viewport-offset"):
        corner = (0, height - size[1]) if offset == "not subtracted from the bottom" else (0, 0)
        size = case.framebuffer if offset == "whole framebuffer" else size
    ndc: Floats = (2 * (pixel - corner) / size - 1) * (1, 1 if made.get("y-flip") == "in the viewport" else -1)
    return ndc


def mistaken_ray(case: PickCase, click: Floats, made: Choice) -> tuple[Floats, Floats] | None:
    """Origin and unit direction, or None where such code would give no ray at all."""
    view = np.eye(4) if "view-space" in made else np.reshape(case.view, (4, 4))
    unview, unprojection = np.linalg.inv(view), np.linalg.inv(np.reshape(case.projection, (4, 4)))
    swapped = made.get("transposed")
    inverse: Any = (unprojection.T if swapped in ("both", "projection") else unprojection) @ (
        unview.T if swapped in ("both", "view") else unview
    )
    inverse = inverse.T if swapped == "product" else inverse
    near, far = (np.array([*_ndc(case, click, made), z, 1]) @ inverse for z in case.depth_range)
    if "no-w-divide" in made:
        near[3] = far[3] = 1
    eye = unview[3, :3]
    route = made.get("eye-origin") if is_orthographic(case) else None
    route = route or made.get("no-w-divide")
    with np.errstate(all="ignore"):
        origin = eye if route in ("eye to far", "eye to near") else near[:3] / near[3]
        end = near if route == "eye to near" else far
        # Not end / w - origin: w is 0 on an infinite far plane.
        direction = (end[:3] - origin * end[3]) * np.sign(end[3] if abs(end[3]) > 1e-12 * abs(near[3]) else near[3])
        direction = direction / np.linalg.norm(direction)
    origin = eye if route == "parallel" else origin
    return (origin, direction) if np.isfinite([origin, direction]).all() else None
