"""Draws instances of shapes. A scene of boxes and balls alone gets smaller instances and a faster shader."""

from typing import Any

import moderngl
import numpy as np

from .form_data import TEXTURE_UNIT, FormData
from .gpu import GlResources, Quads


def layouts(fields: list[tuple[str, str]], dimension: int) -> tuple[Any, Any]:
    """The record types of instances: without general shapes, and with them."""
    general = [
        (f"{name}_{side}", f"{size}f4") for side in "ab" for name, size in (("place", dimension + 1), ("form", 3))
    ]
    return np.dtype(fields), np.dtype(fields + general)


class ShapeQuads(GlResources):
    """Each variant is compiled when it is first needed."""

    def __init__(self, ctx: moderngl.Context, vertex: str, fragment: str, forms: FormData, define: str = "") -> None:
        super().__init__(ctx)
        self._files, self._forms, self._define = (vertex, fragment), forms, define
        self._variants: dict[tuple[Any, bool], Quads] = {}
        self._current: set[tuple[Any, bool]] = set()  # the variants that have the latest uniforms
        self._uniforms: dict[str, Any] = {"form_data": TEXTURE_UNIT}

    def set(self, **uniforms: Any) -> None:
        self._uniforms |= uniforms
        self._current.clear()

    def draw(self, instances: Any, *, general: bool = True, quads: int = 1, **uniforms: Any) -> None:
        """Without `general`, the instances are all boxes and balls, whatever their layout."""
        if not len(instances):
            return
        general = general and "form_a" in instances.dtype.names
        if (key := (instances.dtype, general)) not in self._variants:
            define = f"{self._define} {'GENERAL' * general}"
            self._variants[key] = self.own(Quads(self.ctx, *self._files, instances.dtype, define))
        if key not in self._current:
            self._variants[key].set(**self._uniforms)
            self._current.add(key)
        if general:
            self._forms.bind()
        self._variants[key].draw(instances, quads, **uniforms)
