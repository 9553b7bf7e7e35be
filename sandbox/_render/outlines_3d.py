"""Draws the lines of solids: a thin quad for each edge, and the silhouettes of round ones."""

from itertools import pairwise
from typing import Any

import moderngl

from .form_data import FormData
from .gpu import GlResources
from .shape_quads import ShapeQuads
from .solid_instances import planes_and_edges

_BEHIND = 0.3  # the strength of a selected shape's line where something hides it
_EDGE_COUNTS = (0, 12, 36, 120)  # solids are drawn in groups, each with as many quads as its largest may need


class Outlines3D(GlResources):
    def __init__(self, ctx: moderngl.Context, forms: FormData) -> None:
        super().__init__(ctx)
        self._edges = self.own(ShapeQuads(ctx, "edge.vert", "edge.frag", forms))
        self._silhouettes = self.own(ShapeQuads(ctx, "solid.vert", "solid_outline.frag", forms))

    def set(self, **uniforms: Any) -> None:
        self._edges.set(**uniforms)
        self._silhouettes.set(**uniforms)

    def draw(self, instances: Any) -> None:
        instances = instances[instances["style"][:, 0] > 0]
        chosen = instances["style"][:, 2] > 0
        self._draw(instances[~chosen], 1.0)
        if chosen.any():  # last, so that no neighbour's edge covers theirs
            self._draw(instances[chosen], 1.0)
            self.ctx.depth_func = ">"
            self._draw(instances[chosen], _BEHIND)
            self.ctx.depth_func = "<="

    def _draw(self, instances: Any, strength: float) -> None:
        planes, edges = planes_and_edges(instances)
        spheres = instances["ball_a"][:, 3] >= 0
        self._silhouettes.draw(instances[spheres], general=False, strength=strength)
        self._silhouettes.draw(instances[(planes == 0) & (edges > 0)], strength=strength)
        self._edges.draw(instances[(planes + edges == 0) & ~spheres], general=False, quads=12, strength=strength)
        for fewer, most in pairwise(_EDGE_COUNTS):
            if (group := (planes > 0) & (edges > fewer) & (edges <= most)).any():
                self._edges.draw(instances[group], quads=int(edges[group].max()), strength=strength)
