"""Rectangles and boxes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...._geometry.shapes.box import BoundingBox
from ...._geometry.shapes.rectangle import Rectangle
from ...._scene.item import Item
from ...._text import brief
from ...model.editor import rounded
from ...view.palette import AXIS_COLORS, SELECTED
from ...view.views import View
from ..events import Pointer
from ..handles import (
    FACE_GRIPS,
    FLAT_GRIPS,
    Handle,
    facing_axes,
    item_handle,
    side_name,
)
from ..place import Place
from ..reshape import Reshape
from .oriented import turning_handles


class PlaceBox(Place):
    def clicked(self) -> Rectangle | BoundingBox:
        return self._centred(self.size)

    def dragged(self, pointer: Pointer, step: float) -> Rectangle | BoundingBox:
        if self.view.dimension == 3:
            half = self.dragged_length(pointer, step)
            self.readout = f"side {brief(2 * half)}"
            return self._centred(half)
        end = rounded(self.view.point_at(pointer.at, self.start), step)
        (x, y), (width, height) = np.minimum(self.start, end), np.maximum(np.abs(end - self.start), step)
        self.readout = f"{brief(width)} x {brief(height)}"
        return Rectangle(x, y, width, height)

    def _centred(self, half: float) -> Rectangle | BoundingBox:
        if self.view.dimension == 2:
            return Rectangle(self.start[0] - half, self.start[1] - half, 2 * half, 2 * half)
        return BoundingBox(self.start - half, self.start + half)


class DragSides(Reshape):
    """`grip` is -1, 0 or 1 for each axis: the low side, neither, or the high side."""

    def reshaped(self, pointer: Pointer) -> Any:
        sides = np.array(self.body._form[:2])
        axes = tuple(k for k, side in enumerate(self.grip) if side)
        handle = sides.mean(axis=0) + (sides[1] - sides[0]) / 2 * self.grip
        if (travel := self.travel(pointer, handle, axes)) is None:
            return None
        for k in axes:
            side = int(self.grip[k] > 0)
            sides[side, k] = self.shifted(sides[side, k], travel[k], handle, pointer)
        lo, hi = sides.min(axis=0), sides.max(axis=0)
        self.readout = " x ".join(map(brief, hi - lo))
        if isinstance(self.body, BoundingBox):
            return BoundingBox(lo, hi)
        width, height = np.where(self.grip, hi - lo, (self.body.width, self.body.height))
        return Rectangle(lo[0], lo[1], width, height)


def box_handles(view: View, item: Item, box: Rectangle | BoundingBox) -> Iterator[Handle]:
    lo, hi = np.array(box._form[:2])
    facing = np.abs(facing_axes(view, (lo + hi) / 2))
    for grip in FLAT_GRIPS if view.dimension == 2 else FACE_GRIPS:
        axis, at = int(np.argmax(np.abs(grip))), (lo + hi) / 2 + (hi - lo) / 2 * grip
        if facing[axis] < 0.97:
            color = AXIS_COLORS[axis] if view.dimension == 3 else SELECTED
            yield item_handle(view, item, f"side {side_name(grip)}", at, DragSides, grip, color=color)
    yield from turning_handles(view, item, box)
