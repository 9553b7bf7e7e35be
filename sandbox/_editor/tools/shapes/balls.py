"""Circles and spheres."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...._geometry.shapes.circle import Circle
from ...._geometry.shapes.sphere import BoundingSphere
from ...._scene.item import Item
from ...._text import brief
from ...view.views import OrbitView, View
from ..events import Pointer
from ..handles import (
    Handle,
    item_handle,
)
from ..place import Place
from ..reshape import Reshape


class PlaceBall(Place):
    def clicked(self) -> Circle | BoundingSphere:
        return self._ball(self.size)

    def dragged(self, pointer: Pointer, step: float) -> Circle | BoundingSphere:
        radius = self.dragged_length(pointer, step)
        self.readout = f"radius {brief(radius)}"
        return self._ball(radius)

    def _ball(self, radius: float) -> Circle | BoundingSphere:
        kind, normal = Circle if self.view.dimension == 2 else BoundingSphere, self.surface.normal
        return self.rested(kind(self.start + normal * radius, radius), normal)  # type: ignore[no-any-return]


class DragRadius(Reshape):
    def reshaped(self, pointer: Pointer) -> Any:
        center = self.body.center
        start, now = (math.dist(p.at, self.view.project(center)) for p in (self.press, pointer))
        change = (now - start) * self.view.unit_size(np.array(center))
        radius = max(float(self.shifted(self.body.radius, change, center, pointer)), 0.0)
        self.readout = f"radius {brief(radius)}"
        return type(self.body)(center, radius)


def ball_handles(view: View, item: Item, ball: Circle | BoundingSphere) -> Iterator[Handle]:
    right, down = (view.pose.right, -view.pose.up) if isinstance(view, OrbitView) else np.eye(2)
    for name, way in (("left", -right), ("top", -down), ("right", right), ("bottom", down)):
        yield item_handle(view, item, f"radius {name}", ball.center + way * ball.radius, DragRadius)
