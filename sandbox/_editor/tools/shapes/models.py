"""Models."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...._geometry.answers import Floats
from ...._geometry.rotations import rotation_matrix
from ...._scene.item import Item
from ...._scene.model import Model
from ...._text import brief, brief_vector
from ...model.editor import rounded
from ...view.views import OrbitView
from ..events import Pointer
from ..handles import (
    RING_RADIUS,
    Handle,
    item_handle,
    rotation_rings,
)
from ..reshape import SCALE_STEPS, Reshape


def model_axis(model: Model, axis: int) -> Floats:
    """The world direction about which one of the model's three angles turns it."""
    later = tuple(angle if k > axis else 0.0 for k, angle in enumerate(model.rotation))
    return rotation_matrix(later)[axis]  # type: ignore[no-any-return]


class RotateModel(Reshape):
    """`grip` is the axis."""

    label = "Rotate"

    def reshaped(self, pointer: Pointer) -> Any:
        model: Model = self.body
        angle = model.rotation[self.grip] + self.turned_about(pointer, model.position, model_axis(model, self.grip))
        angle = math.remainder(float(rounded(angle, self.angle_step(pointer))), 360)
        self.readout = f"{brief(angle)}° about {'xyz'[self.grip]}"
        return replace(model, rotation=tuple(angle if k == self.grip else a for k, a in enumerate(model.rotation)))


class ScaleModel(Reshape):
    label = "Scale"

    def reshaped(self, pointer: Pointer) -> Any:
        start, now = (math.dist(p.at, self.view.project(self.body.position)) for p in (self.press, pointer))
        step = SCALE_STEPS[self.editor.snaps_to_grid(pointer)]
        scale = np.multiply(self.body.scale, max(float(rounded(now / max(start, 1), step)), step))
        self.readout = f"scale {brief_vector(scale)}"
        return replace(self.body, scale=tuple(scale))


def model_handles(view: OrbitView, item: Item, model: Model) -> Iterator[Handle]:
    yield from rotation_rings(view, item, model.position, [model_axis(model, k) for k in range(3)], RotateModel)
    radius = RING_RADIUS * view.point_size(model.position)
    corner = model.position + (view.pose.up - view.pose.right) * radius * 0.85
    yield item_handle(view, item, "scale", corner, ScaleModel)
