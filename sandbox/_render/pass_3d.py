"""Draws the 3D view. Solids and their shared volumes are all ray-cast on instanced quads."""

import math
from typing import Any

import moderngl
import numpy as np

from .._editor.view.extents import finite_bounds
from .._editor.view.outlines import patch_of
from .._editor.view.palette import AXIS_COLORS, BACKGROUND, GRID
from .._geometry.answers import Bools, Floats, Ints
from .._geometry.convex import Convex
from .._geometry.shapes.plane import Plane
from .._scene.rows import Rows
from .batch import Batch
from .camera_uniforms import CameraUniforms
from .form_data import FormData
from .gpu import GlResources, Pool, Quads, Target, begin_painting, read_pixels
from .meshes import MeshPass, surface_rows
from .overdraw import worth_drawing_3d
from .shape_quads import ShapeQuads, layouts
from .styles import DrawState, Regions, style_regions, thicken_touches

_INSTANCES = layouts(
    [
        *[("lo", "3f4"), ("hi", "3f4"), ("ball_a", "4f4"), ("ball_b", "4f4")],
        *[("fill", "4f4"), ("line", "4f4"), ("style", "3f4")],
    ],
    3,
)
_FILL_OPACITY = 0.27
_SMALLEST_OUTLINED = 8  # points; smaller shapes are filled in their state's colour instead
_CROWD, _SMALLEST_OUTLINED_IN_A_CROWD = 2000, 40  # items, and points: there, outlines would be all one saw


def _instances(camera: CameraUniforms, regions: Regions) -> Any:
    instances = np.zeros(len(regions.lo), _INSTANCES[regions.forms is not None])
    instances["lo"], instances["hi"] = regions.lo - camera.eye, regions.hi - camera.eye
    instances["ball_b"][:, 3] = -1
    for field, balls in zip(("ball_a", "ball_b"), regions.balls.swapaxes(0, 1), strict=False):
        instances[field] = balls - (*camera.eye, 0)
    for side, forms in zip("ab", () if regions.forms is None else regions.forms.swapaxes(0, 1), strict=False):
        instances[f"place_{side}"], instances[f"form_{side}"] = forms[:, :4] - (*camera.eye, 0), forms[:, 4:]
    return instances


def _solid_rows(rows: Rows) -> Ints:
    return np.flatnonzero(rows.collides & (rows.dimension == 3) & ~rows.hidden)


class Pass3D(GlResources):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._ground = self.own(Quads(ctx, "screen.vert", "ground.frag"))
        self._forms = self.own(FormData(ctx))
        self._fill, self._outline, self._region, self._id = (
            self.own(ShapeQuads(ctx, "solid.vert", f"solid_{name}.frag", self._forms))
            for name in ("fill", "outline", "region", "id")
        )
        self._meshes = self.own(MeshPass(ctx))
        self._batches = Batch(3), Batch(3)  # the view's, and the inset's
        self._patches: dict[int, Convex] = {}
        self._smooth_targets = self.own(Pool())

    def draw(
        self,
        target: Target,
        camera: CameraUniforms,
        state: DrawState,
        focus: Floats,
        point_size: float,
        inset: bool = False,
    ) -> int:
        """`focus` is where the grid is brightest, and `point_size` is pixels a point. Returns as the 2D pass does."""
        for quads in (self._ground, self._fill, self._outline, self._region):
            quads.set(point_size=point_size, **camera.uniforms)
        self._forms.begin()
        height, planes = float(camera.pixel_size(focus)) * target.size[1], np.flatnonzero(state.rows.of_type(Plane))
        self._patches = {row: patch_of(state.rows.form(row), focus, height) for row in planes.tolist()}
        self._draw_opaque(target, camera, state, focus, point_size)

        def far_to_near() -> tuple[Ints, Bools]:
            shown = _solid_rows(rows := state.rows)
            lo, hi = (side.T for side in finite_bounds(rows, 3))
            shown = shown[np.argsort(-camera.depth((lo + hi)[shown] / 2))]
            return shown, worth_drawing_3d(camera, lo[shown], hi[shown], target.size)

        key = camera.eye.tobytes(), camera.uniforms["to_clip"].tobytes(), target.size, point_size
        batch = self._batches[inset]
        batch.update(
            state,
            (key, state.has_general, self._forms.generation),
            far_to_near,
            lambda rows: self._styled(camera, state, rows, point_size),
        )
        solids = batch.instances[~state.rows.are_meshes(batch.rows)] if state.has_general else batch.instances
        self._fill.draw(solids)
        self._draw_regions(camera, state, point_size, target.size)
        self._outline.draw(solids[solids["style"][:, 0] > 0])
        return batch.skipped

    def _styled(self, camera: CameraUniforms, state: DrawState, rows: Ints, point_size: float) -> Any:
        shapes = state.shapes(rows, 3, self._forms, self._patches)
        sizes = camera.pixel_size((shapes.lo + shapes.hi) / 2) * point_size
        least = _SMALLEST_OUTLINED if len(state.rows) < _CROWD else _SMALLEST_OUTLINED_IN_A_CROWD
        small = (shapes.hi - shapes.lo).max(axis=1) < least * sizes
        if shapes.forms is not None:  # a solid with too many edges to draw shows its state by its fill, too
            small |= (shapes.forms[:, 0, 5] > 0) & (shapes.forms[:, 0, 6] == 0)
        self._enlarge_tiny(shapes, sizes)
        instances = _instances(camera, shapes)
        state.set_style(instances, rows, _FILL_OPACITY)
        instances["fill"][small] = (
            instances["line"][small] + instances["fill"][small] * 0.6
        ) * 0.5  # under the regions
        instances["style"][small & (instances["style"][:, 2] == 0), 0] = 0
        return instances

    @staticmethod
    def _enlarge_tiny(shapes: Regions, sizes: Floats) -> None:
        """What is under two points across would slip between the pixels' rays."""
        padding = np.maximum(2 * sizes - (shapes.hi - shapes.lo).max(axis=1), 0) / 2
        shapes.lo[:] -= padding[:, None]
        shapes.hi[:] += padding[:, None]
        shapes.balls[:, 0, 3] += padding * (shapes.balls[:, 0, 3] >= 0)
        if shapes.forms is not None:
            shapes.forms[:, 0, 3] += padding

    def _draw_opaque(
        self, target: Target, camera: CameraUniforms, state: DrawState, focus: Floats, point_size: float
    ) -> None:
        """Meshes alone have jagged edges, so only they bring in multisampling, which is slow in software."""
        models, canvas = surface_rows(state.rows), target
        if models:
            samples = min(4, self.ctx.max_samples)
            canvas = self._smooth_targets.get(
                target.size, lambda: Target(self.ctx, target.size, depth=True, samples=samples)
            )
        begin_painting(self.ctx, canvas.framebuffer)
        canvas.framebuffer.clear(*BACKGROUND)
        self._draw_ground(camera, focus, point_size, max(target.size))
        if models:
            self._meshes.draw(camera, state, models)
            self.ctx.copy_framebuffer(target.framebuffer, canvas.framebuffer)
            begin_painting(self.ctx, target.framebuffer)

    def release_unused(self) -> None:
        self._meshes.uploaded.release_unused()
        self._smooth_targets.release_unused()

    def _draw_ground(self, camera: CameraUniforms, focus: Floats, point_size: float, extent: int) -> None:
        # Seen from straight ahead the ground is a line, so the plane that faces the camera stands in for it.
        facing = np.abs(camera.forward)
        axes = [0, 2, 1] if facing[1] > 1e-3 else [0, 1, 2] if facing[2] >= facing[0] else [2, 1, 0]
        pixel = float(camera.pixel_size(focus))
        spacing = 8.0 ** math.ceil(math.log(pixel * point_size * 10, 8))
        crossing = np.round(focus / (spacing * 8)) * spacing * 8
        self._ground.draw(
            to_plane=np.eye(3)[:, axes],
            origin=-camera.eye[axes],
            phase=(crossing - camera.eye)[axes[:2]],
            focus=(focus - camera.eye)[axes[:2]],
            reach=pixel * extent * 1.3,
            spacing=spacing,
            ink=GRID[:3],
            x_ink=AXIS_COLORS[axes[0]][:3],
            y_ink=AXIS_COLORS[axes[1]][:3],
        )

    def _draw_regions(self, camera: CameraUniforms, state: DrawState, point_size: float, size: tuple[int, int]) -> None:
        i, j, highlights = state.lit_pairs(3)
        solid = ~(state.rows.are_meshes(i) | state.rows.are_meshes(j))
        self._meshes.draw_contacts(camera, state, i[~solid], j[~solid], highlights[~solid])
        regions = state.regions(i[solid], j[solid], highlights[solid], 3, self._forms)
        middles = (regions.lo + regions.hi) / 2
        thicken_touches(regions, camera.pixel_size(middles) * point_size * 0.8)
        if regions.forms is not None:  # the cut that a plane makes is lit as a thin slice
            sheets = regions.forms[:, :, 5] == 2
            regions.forms[:, :, 3] += sheets * (camera.pixel_size(middles) * point_size * 0.5)[:, None]
        instances = _instances(camera, regions)
        style_regions(instances, regions.highlights)
        # Far to near, by the far side: what lies inside a large region is then painted after it.
        backs = camera.depth(middles) + (regions.hi - regions.lo) @ np.abs(camera.forward) / 2
        order = np.argsort(-backs)
        self._region.draw(instances[order[worth_drawing_3d(camera, regions.lo[order], regions.hi[order], size)]])

    def drawn_rows(self, camera: CameraUniforms, state: DrawState, size: tuple[int, int], focus: Floats) -> Ints:
        """The row of the nearest shape in each pixel, as the GPU draws it; -1 for none. A model is its triangles."""
        surfaces = [row for row in surface_rows(state.rows) if state.rows.surface(row).count]
        shown, typical_depth = np.setdiff1d(_solid_rows(state.rows), surfaces), abs(float(camera.depth(focus))) or 1.0
        shapes = state.shapes(shown, 3, self._forms)
        if shapes.forms is not None:  # a plane needs a thickness
            shapes.forms[:, 0, 3] += (shapes.forms[:, 0, 5] == 2) * camera.pixel_size(focus) / 256
        instances = _instances(camera, shapes)
        instances["fill"] = (shown[:, None] + 1 >> np.array([0, 8, 16, 24]) & 255) / 255
        target = Target(self.ctx, size, depth=True)
        try:
            target.framebuffer.use()
            target.framebuffer.clear()
            self.ctx.enable_only(moderngl.DEPTH_TEST)
            self._id.draw(instances, typical_depth=typical_depth, point_size=1.0, **camera.uniforms)
            self._meshes.draw_ids(camera, state.rows, surfaces, typical_depth)
            codes = np.ascontiguousarray(read_pixels(target.framebuffer, size, 4))
        finally:
            target.release()
        return codes.view("<u4")[..., 0].astype(np.int64) - 1
