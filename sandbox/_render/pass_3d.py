"""Draws the 3D view. Boxes, spheres and their shared volumes are all ray-cast on instanced quads."""

import math
from typing import Any

import moderngl
import numpy as np

from .._editor.view.palette import AXIS_COLORS, BACKGROUND, GRID
from .._geometry.answers import Bools, Floats, Ints
from .._scene.rows import Rows
from .batch import Batch
from .gpu import Owner, Pool, Quads, Target, begin_painting, read_pixels
from .lens import Lens
from .meshes import MeshPass, model_rows
from .overdraw import near_the_front
from .styles import Picture, Regions, dress_regions, thicken_touches

_INSTANCE = np.dtype(
    [
        *[("lo", "3f4"), ("hi", "3f4"), ("ball_a", "4f4"), ("ball_b", "4f4")],
        *[("fill", "4f4"), ("line", "4f4"), ("style", "3f4")],
    ]
)
_FILL_OPACITY = 0.27
_SMALLEST_OUTLINED = 8  # points; smaller shapes are filled in their state's colour instead
_CROWD, _SMALLEST_OUTLINED_IN_A_CROWD = 2000, 40  # items, and points: there, outlines would be all one saw


def _instances(lens: Lens, regions: Regions) -> Any:
    instances = np.zeros(len(regions.lo), _INSTANCE)
    instances["lo"], instances["hi"] = regions.lo - lens.eye, regions.hi - lens.eye
    instances["ball_b"][:, 3] = -1
    for field, balls in zip(("ball_a", "ball_b"), regions.balls.swapaxes(0, 1), strict=False):
        instances[field] = balls - (*lens.eye, 0)
    return instances


def _solid_rows(rows: Rows) -> Ints:
    return np.flatnonzero(rows.collides & (rows.dimension == 3) & ~rows.hidden)


def _shapes(picture: Picture, shown: Ints) -> Regions:
    return Regions(picture.rows.lo[:, shown].T, picture.rows.hi[:, shown].T, picture.balls(shown, 3)[:, None], 0)


class SolidPass(Owner):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._ground = self.own(Quads(ctx, "screen.vert", "ground.frag"))
        self._fill, self._outline, self._region, self._id = (
            self.own(Quads(ctx, "solid.vert", f"solid_{name}.frag", _INSTANCE))
            for name in ("fill", "outline", "region", "id")
        )
        self._meshes = self.own(MeshPass(ctx))
        self._batches = Batch(3), Batch(3)  # the view's, and the inset's
        self._smooth_targets = self.own(Pool())

    def draw(
        self, target: Target, lens: Lens, picture: Picture, focus: Floats, point_size: float, inset: bool = False
    ) -> int:
        """`focus` is where the grid is brightest, and `point_size` is pixels a point. Returns as the 2D pass does."""
        for quads in (self._ground, self._fill, self._outline, self._region):
            quads.set(point_size=point_size, **lens.uniforms)
        self._draw_opaque(target, lens, picture.rows, focus, point_size)

        def far_to_near() -> tuple[Ints, Bools]:
            shown = _solid_rows(rows := picture.rows)
            shown = shown[np.argsort(-lens.depth((rows.lo + rows.hi).T[shown] / 2))]
            return shown, near_the_front(lens, rows.lo[:, shown].T, rows.hi[:, shown].T, target.size)

        camera = lens.eye.tobytes(), lens.uniforms["to_clip"].tobytes(), target.size, point_size
        batch = self._batches[inset]
        batch.update(picture, camera, far_to_near, lambda rows: self._dressed(lens, picture, rows, point_size))
        self._fill.draw(batch.instances)
        self._draw_regions(lens, picture, point_size, target.size)
        self._outline.draw(batch.instances[batch.instances["style"][:, 0] > 0])
        return batch.buried

    def _dressed(self, lens: Lens, picture: Picture, rows: Ints, point_size: float) -> Any:
        shapes = _shapes(picture, rows)
        sizes = lens.pixel_size((shapes.lo + shapes.hi) / 2) * point_size
        least = _SMALLEST_OUTLINED if len(picture.rows) < _CROWD else _SMALLEST_OUTLINED_IN_A_CROWD
        small = (shapes.hi - shapes.lo).max(axis=1) < least * sizes
        self._enlarge_specks(shapes, sizes)
        instances = _instances(lens, shapes)
        picture.dress(instances, rows, _FILL_OPACITY)
        instances["fill"][small] = (
            instances["line"][small] + instances["fill"][small] * 0.6
        ) * 0.5  # under the regions
        instances["style"][small & (instances["style"][:, 2] == 0), 0] = 0
        return instances

    @staticmethod
    def _enlarge_specks(shapes: Regions, sizes: Floats) -> None:
        """What is under two points across would slip between the pixels' rays."""
        padding = np.maximum(2 * sizes - (shapes.hi - shapes.lo).max(axis=1), 0) / 2
        shapes.lo[:] -= padding[:, None]
        shapes.hi[:] += padding[:, None]
        shapes.balls[:, 0, 3] += padding * (shapes.balls[:, 0, 3] >= 0)

    def _draw_opaque(self, target: Target, lens: Lens, rows: Rows, focus: Floats, point_size: float) -> None:
        """Meshes alone have jagged edges, so only they bring in multisampling, which is slow in software."""
        models, canvas = model_rows(rows), target
        if models:
            samples = min(4, self.ctx.max_samples)
            canvas = self._smooth_targets.get(
                target.size, lambda: Target(self.ctx, target.size, depth=True, samples=samples)
            )
        begin_painting(self.ctx, canvas.framebuffer)
        canvas.framebuffer.clear(*BACKGROUND)
        self._draw_ground(lens, focus, point_size, max(target.size))
        if models:
            self._meshes.draw(lens, rows, models)
            self.ctx.copy_framebuffer(target.framebuffer, canvas.framebuffer)
            begin_painting(self.ctx, target.framebuffer)

    def sweep(self) -> None:
        self._meshes.uploaded.sweep()
        self._smooth_targets.sweep()

    def _draw_ground(self, lens: Lens, focus: Floats, point_size: float, extent: int) -> None:
        # Seen from straight ahead the ground is a line, so the plane that faces the camera stands in for it.
        facing = np.abs(lens.forward)
        axes = [0, 2, 1] if facing[1] > 1e-3 else [0, 1, 2] if facing[2] >= facing[0] else [2, 1, 0]
        pixel = float(lens.pixel_size(focus))
        spacing = 8.0 ** math.ceil(math.log(pixel * point_size * 10, 8))
        crossing = np.round(focus / (spacing * 8)) * spacing * 8
        self._ground.draw(
            to_plane=np.eye(3)[:, axes],
            origin=-lens.eye[axes],
            phase=(crossing - lens.eye)[axes[:2]],
            focus=(focus - lens.eye)[axes[:2]],
            reach=pixel * extent * 1.3,
            spacing=spacing,
            ink=GRID[:3],
            x_ink=AXIS_COLORS[axes[0]][:3],
            y_ink=AXIS_COLORS[axes[1]][:3],
        )

    def _draw_regions(self, lens: Lens, picture: Picture, point_size: float, size: tuple[int, int]) -> None:
        regions = picture.regions(*picture.lit_pairs(3), 3)
        middles = (regions.lo + regions.hi) / 2
        thicken_touches(regions, lens.pixel_size(middles) * point_size * 0.8)
        instances = _instances(lens, regions)
        dress_regions(instances, regions.looks)
        # Far to near, by the far side: what lies inside a large region is then painted after it.
        backs = lens.depth(middles) + (regions.hi - regions.lo) @ np.abs(lens.forward) / 2
        order = np.argsort(-backs)
        self._region.draw(instances[order[near_the_front(lens, regions.lo[order], regions.hi[order], size)]])

    def drawn_rows(self, lens: Lens, picture: Picture, size: tuple[int, int], focus: Floats) -> Ints:
        """The row of the nearest shape in each pixel, as the GPU draws it; -1 for none."""
        shown = _solid_rows(picture.rows)
        instances = _instances(lens, _shapes(picture, shown))
        instances["fill"] = (shown[:, None] + 1 >> np.array([0, 8, 16, 24]) & 255) / 255
        target = Target(self.ctx, size, depth=True)
        try:
            target.framebuffer.use()
            target.framebuffer.clear()
            self.ctx.enable_only(moderngl.DEPTH_TEST)
            self._id.draw(
                instances, typical_depth=abs(float(lens.depth(focus))) or 1.0, point_size=1.0, **lens.uniforms
            )
            codes = np.ascontiguousarray(read_pixels(target.framebuffer, size, 4))
        finally:
            target.release()
        return codes.view("<u4")[..., 0].astype(np.int64) - 1
