"""Models."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...._scene.item import Item
from ...._scene.model import Model
from ...._text import brief_vector
from ...model.editor import rounded
from ...view.views import OrbitView
from ..events import Pointer
from ..handles import (
    RING_RADIUS,
    Handle,
    item_handle,
    rotation_rings,
)
from ..reshape import SCALE_STEPS, Reshape, angle_axis


class RotateModel(Reshape):
    """`grip` is the axis."""

    label = "Rotate"

    def reshaped(self, pointer: Pointer) -> Any:
        return replace(self.body, rotation=self.turned_angles(pointer, self.body.position, self.body.rotation))


class ScaleModel(Reshape):
    label = "Scale"

    def reshaped(self, pointer: Pointer) -> Any:
        start, now = (math.dist(p.at, self.view.project(self.body.position)) for p in (self.press, pointer))
        step = SCALE_STEPS[self.editor.snaps_to_grid(pointer)]
        scale = np.multiply(self.body.scale, max(float(rounded(now / max(start, 1), step)), step))
        self.readout = f"scale {brief_vector(scale)}"
        return replace(self.body, scale=tuple(scale))


def model_handles(view: OrbitView, item: Item, model: Model) -> Iterator[Handle]:
    yield from rotation_rings(
        view, item, model.position, [angle_axis(model.rotation, k) for k in range(3)], RotateModel
    )
    radius = RING_RADIUS * view.point_size(model.position)
    corner = model.position + (view.pose.up - view.pose.right) * radius * 0.85
    yield item_handle(view, item, "scale", corner, ScaleModel)
