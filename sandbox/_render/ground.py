"""Draws the ground of the 3D view: its grid, its axes, and the shadows that fall on it."""

import math
from typing import Any

import moderngl
import numpy as np

from .._editor.view.palette import AXIS_COLORS, GRID
from .._geometry.answers import Floats
from .camera_uniforms import CameraUniforms
from .gpu import GlResources, Quads


def _lines(camera: CameraUniforms, focus: Floats, point_size: float) -> tuple[Floats, float]:
    """A crossing of major lines, from the eye, and the spacing of minor ones."""
    spacing = 8.0 ** math.ceil(math.log(float(camera.pixel_size(focus)) * point_size * 10, 8))
    return np.round(focus / (spacing * 8)) * spacing * 8 - camera.eye, spacing


def floor_grid(camera: CameraUniforms, focus: Floats, point_size: float) -> tuple[float, float, float]:
    crossing, spacing = _lines(camera, focus, point_size)
    return float(crossing[0]), float(crossing[2]), spacing


class Ground(GlResources):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._variants: dict[bool, Quads] = {}

    def draw(
        self, camera: CameraUniforms, focus: Floats, point_size: float, extent: int, shadows: dict[str, Any]
    ) -> None:
        # Seen from straight ahead the ground is a line, so the plane that faces the camera stands in for it.
        facing = np.abs(camera.forward)
        axes = [0, 2, 1] if facing[1] > 1e-3 else [0, 1, 2] if facing[2] >= facing[0] else [2, 1, 0]
        if (shaded := axes[2] == 1 and "to_shadow_map" in shadows) not in self._variants:
            self._variants[shaded] = self.own(Quads(self.ctx, "screen.vert", "ground.frag", None, "SHADOWS" * shaded))
        crossing, spacing = _lines(camera, focus, point_size)
        self._variants[shaded].set(point_size=point_size, **camera.uniforms, **shadows)
        self._variants[shaded].draw(
            to_plane=np.eye(3)[:, axes],
            origin=-camera.eye[axes],
            phase=crossing[axes[:2]],
            focus=(focus - camera.eye)[axes[:2]],
            reach=float(camera.pixel_size(focus)) * extent * 1.3,
            spacing=spacing,
            ink=GRID[:3],
            x_ink=AXIS_COLORS[axes[0]][:3],
            y_ink=AXIS_COLORS[axes[1]][:3],
        )
