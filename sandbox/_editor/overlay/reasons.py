"""The explanation, drawn where it happens."""

from typing import Any

import numpy as np

from ..._geometry.forms import Ball
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from ..._scene.model import Model
from ..._text import brief, counted
from ..model.live_analysis import ExplainedPair
from ..view.extents import along
from ..view.palette import AXIS_COLORS, HIGHLIGHT_COLORS, MEASURE, Highlight, faded
from .sketch import Sketch


def draw_reasons(sketch: Sketch, pair: ExplainedPair) -> None:
    values = pair.why.values
    a, b = (item.shape if isinstance(item.shape, Ray) else item.shape._collider for item in pair[:2])
    if isinstance(a, Ray) or isinstance(b, Ray):
        ray, shape = (a, b) if isinstance(a, Ray) else (b, a)
        _ray_reasons(sketch, ray, shape, values)
    elif "pixels" in values:
        if shared := values["shared_bounds"]:
            sketch.outline(Rectangle(*shared)._form, MEASURE, dashed=True)
            text = counted(values["pixels"], "pixel") if values["pixels"] else "no pixel shared"
            sketch.label((shared[0] + shared[2], shared[1]), text, MEASURE)
    elif values["normal"]:
        _push_out(sketch, a, b, np.array(values["normal"]), values["depth"])
    else:
        start, end = values["closest_a"], values["closest_b"]
        color = MEASURE if values["gap"] else HIGHLIGHT_COLORS[Highlight.TOUCHING]
        sketch.line(start, end, color, 1.75)
        sketch.dot(start, color)
        sketch.dot(end, color)
        sketch.label(np.add(start, end) / 2, f"gap {brief(values['gap'])}" if values["gap"] else "touching", color)


def _push_out(sketch: Sketch, a: Any, b: Any, normal: Any, depth: float) -> None:
    sketch.outline(a.translated(normal * depth)._form, faded(MEASURE, 0.75), dashed=True)
    if isinstance(a._form, Ball):
        deepest = a.center - normal * a.radius
    elif isinstance(b._form, Ball):
        deepest = b.center + normal * (b.radius - depth)
    else:
        (a_lo, a_hi, _), (b_lo, b_hi, _) = a._form.bounds, b._form.bounds
        middle = (np.maximum(a_lo, b_lo) + np.minimum(a_hi, b_hi)) / 2
        deepest = np.where(normal > 0, a_lo, np.where(normal < 0, a_hi, middle))
    sketch.dot(deepest, MEASURE, 3)
    sketch.arrow(deepest, deepest + normal * depth, MEASURE)
    sketch.label(deepest + normal * depth / 2, f"depth {brief(depth)}", MEASURE)


def _ray_reasons(sketch: Sketch, ray: Any, shape: Any, values: dict[str, Any]) -> None:
    if values["miss"] == "behind":
        behind = values.get("leave", values.get("along"))
        sketch.line(ray.origin, along(ray, behind or 0), faded(MEASURE, 0.7), dashed=True)
    if "closest_point" in values:
        sketch.line(values["closest_point"], shape.center, MEASURE, dashed=True)
        sketch.dot(shape.center, MEASURE, 2.5)
        sketch.dot(values["closest_point"], MEASURE, 3)
        if values["miss"] == "wide":
            sketch.label(
                values["closest_point"], f"{brief(values['squared_distance'] ** 0.5)} from the centre", MEASURE
            )
    elif values["miss"] == "disjoint":
        for k, slab in enumerate(values["slabs"]):
            for end, verb in (("enter", "enters"), ("leave", "leaves")):
                if slab[end] is not None and slab[end] == values[end]:
                    sketch.dot(along(ray, slab[end]), AXIS_COLORS[k], 4)
                    sketch.label(along(ray, slab[end]), f"{verb} {slab['axis']}", AXIS_COLORS[k])


def draw_other_volume(sketch: Sketch, model: Model) -> None:
    """The volume that the model does not use, for comparison."""
    sketch.outline((model.sphere if model.collider == "box" else model.box)._form, faded(MEASURE, 0.45), 1, dashed=True)
