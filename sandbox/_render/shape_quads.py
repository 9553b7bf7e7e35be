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

    def __init__(self, ctx: moderngl.Context, vertex: str, fragment: str, forms: FormData) -> None:
        super().__init__(ctx)
        self._files, self._forms = (vertex, fragment), forms
        self._variants: dict[bool, Quads] = {}
        self._uniforms: dict[str, Any] = {"form_data": TEXTURE_UNIT}

    def set(self, **uniforms: Any) -> None:
        self._uniforms |= uniforms
        for quads in self._variants.values():
            quads.set(**uniforms)

    def draw(self, instances: Any, **uniforms: Any) -> None:
        if not len(instances):
            return
        if (general := "form_a" in instances.dtype.names) not in self._variants:
            self._variants[general] = self.own(Quads(self.ctx, *self._files, instances.dtype, "GENERAL" * general))
            self._variants[general].set(**self._uniforms)
        if general:
            self._forms.bind()
        self._variants[general].draw(instances, **uniforms)
