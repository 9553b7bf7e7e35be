"""Draws the 3D view. Solids and their shared volumes are all ray-cast on instanced quads."""

from typing import Any

import moderngl
import numpy as np

from .._editor.view.extents import finite_bounds
from .._editor.view.outlines import patch_of
from .._editor.view.palette import Highlight
from .._geometry.answers import Bools, Floats, Ints
from .._geometry.convex import Convex
from .._geometry.shapes.plane import Plane
from .._scene.kinds import Kind
from .._scene.rows import Rows
from .batch import Batch
from .camera_uniforms import CameraUniforms
from .form_data import FormData
from .gpu import GlResources, Pool, Target, begin_painting, read_pixels
from .ground import Ground, floor_grid
from .meshes import MeshPass, surface_rows
from .outlines_3d import Outlines3D
from .overdraw import worth_drawing_3d
from .shadows import MOST_CAST_TRIANGLES, MOST_CASTERS, NO_SHADOWS, ShadowMap, without_floors
from .shape_quads import ShapeQuads
from .solid_instances import planes_and_edges, solid_instances
from .solid_styles import SMALLEST_OUTLINED_IN_A_CROWD, styled_solids
from .styles import DrawState, style_regions, thicken_touches

_SMOOTH_REGIONS = 200  # more get one ray a pixel, not four
_THROUGH = {"touch": 0.22, "overlap": 1.0}  # how much of a region shows through the two opaque solids that share it


def _solid_rows(rows: Rows) -> Ints:
    return np.flatnonzero(rows.collides & (rows.dimension == 3) & ~rows.hidden)


def _draw_by_kind(quads: ShapeQuads, instances: Any) -> None:
    """With a depth buffer the order is free, so boxes and spheres need not wait in the slower shader."""
    if "form_a" not in instances.dtype.names:
        quads.draw(instances)
        return
    general = (instances["form_a"][:, 1:] + instances["form_b"][:, 1:]).any(axis=1)
    quads.draw(instances[~general], general=False)
    quads.draw(instances[general])


class Pass3D(GlResources):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._forms = self.own(FormData(ctx))

        def quads(name: str, define: str = "") -> ShapeQuads:
            return self.own(ShapeQuads(ctx, "solid.vert", f"solid_{name}.frag", self._forms, define))

        self._fill, self._shadowed_fill, self._region = quads("fill"), quads("fill", "SHADOWS"), quads("region", "PAIR")
        self._small_fill, self._small_region = quads("fill", "SMALL"), quads("region", "PAIR SMALL")
        self._id, self._depth = quads("id"), quads("depth")
        self._outlines, self._meshes = self.own(Outlines3D(ctx, self._forms)), self.own(MeshPass(ctx))
        self._ground, self._shadows = self.own(Ground(ctx, self._forms)), self.own(ShadowMap(ctx))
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
        self._forms.begin()
        height, planes = float(camera.pixel_size(focus)) * target.size[1], np.flatnonzero(state.rows.of_type(Plane))
        self._patches = {row: patch_of(state.rows.form(row), focus, height) for row in planes.tolist()}
        self.ctx.depth_func = "<="
        shadows = self._cast_shadows(camera, state, focus, height * max(target.size) / target.size[1])
        uniforms = camera.uniforms | shadows | {"point_size": point_size}
        for quads in (
            self._fill,
            self._shadowed_fill,
            self._small_fill,
            self._outlines,
            self._region,
            self._small_region,
        ):
            quads.set(**uniforms)
        self._shadowed_fill.set(floor_grid=floor_grid(camera, focus, point_size))
        self._draw_ground_and_meshes(target, camera, state, focus, point_size, shadows)

        def far_to_near() -> tuple[Ints, Bools]:
            shown = _solid_rows(rows := state.rows)
            lo, hi = (side.T for side in finite_bounds(rows, 3))
            shown = shown[np.argsort(-camera.depth((lo + hi)[shown] / 2))]
            return shown, worth_drawing_3d(camera, lo[shown], hi[shown], target.size)

        key = camera.eye.tobytes(), camera.uniforms["to_clip"].tobytes(), target.size, point_size
        batch = self._batches[inset]
        batch.update(
            state,
            (key, state.has_general, state.see_through, self._forms.generation),
            far_to_near,
            lambda rows: styled_solids(
                camera, state, rows, state.shapes(rows, 3, self._forms, self._patches), point_size
            ),
        )
        solids = batch.instances[~state.rows.are_meshes(batch.rows)] if state.has_general else batch.instances
        opaque = solids["fill"][:, 3] == 1
        self.ctx.enable_only(moderngl.DEPTH_TEST)
        if len(solids) <= MOST_CASTERS:
            _draw_by_kind(self._shadowed_fill, solids[opaque])
        else:
            small = opaque & (solids["style"][:, 0] == 0)
            if state.has_general:  # a hull with too many edges has no lines at any size
                planes, edges = planes_and_edges(solids)
                small &= (planes == 0) | (edges > 0)
            _draw_by_kind(self._fill, solids[opaque & ~small])
            _draw_by_kind(self._small_fill, solids.take(np.flatnonzero(small)[::-1]))  # near to far: most are hidden
        self.ctx.enable(moderngl.BLEND)
        target.framebuffer.depth_mask = False
        try:
            self._fill.draw(solids[~opaque])
            self._draw_regions(camera, state, point_size, target.size)
            self._outlines.draw(solids)
        finally:
            target.framebuffer.depth_mask = True
        return batch.skipped

    def _cast_shadows(self, camera: CameraUniforms, state: DrawState, focus: Floats, reach: float) -> dict[str, Any]:
        rows, shown = state.rows, _solid_rows(state.rows)
        if state.see_through or len(shown) > MOST_CASTERS:
            return NO_SHADOWS
        surfaces = shown[rows.has_surface[shown]]
        if sum(rows.surface(row).count for row in surfaces.tolist()) > MOST_CAST_TRIANGLES:
            surfaces = surfaces[:0]
        solids = shown[~rows.has_surface[shown] & ~state.translucent[shown]]
        casters = without_floors(rows, np.union1d(solids, surfaces))

        def draw(sun: CameraUniforms) -> None:
            self._depth.set(point_size=1.0, **sun.uniforms)
            shapes = state.shapes(np.intersect1d(casters, solids), 3, self._forms)
            _draw_by_kind(self._depth, solid_instances(sun, shapes))
            self._meshes.draw_depths(sun, rows, np.intersect1d(casters, surfaces).tolist())

        scene = state.store, state.store.revision, casters.tobytes()
        return self._shadows.update(scene, (rows.lo[:, casters], rows.hi[:, casters]), camera, focus, reach, draw)

    def _draw_ground_and_meshes(
        self,
        target: Target,
        camera: CameraUniforms,
        state: DrawState,
        focus: Floats,
        point_size: float,
        shadows: dict[str, Any],
    ) -> None:
        """Meshes alone have jagged edges, so only they bring in multisampling, which is slow in software."""
        models, canvas = surface_rows(state.rows), target
        if models:
            samples = min(4, self.ctx.max_samples)
            canvas = self._smooth_targets.get(
                target.size, lambda: Target(self.ctx, target.size, depth=True, samples=samples)
            )
        self._ground.draw(canvas, camera, focus, point_size)
        self._ground.draw_shadows(camera, self._shadows.casters, shadows)
        if models:
            self._meshes.draw(camera, state, models, shadows)
            self.ctx.copy_framebuffer(target.framebuffer, canvas.framebuffer)
            begin_painting(self.ctx, target.framebuffer)

    def release_unused(self) -> None:
        self._meshes.uploaded.release_unused()
        self._smooth_targets.release_unused()
        self._ground.kept.release_unused()

    def _draw_regions(self, camera: CameraUniforms, state: DrawState, point_size: float, size: tuple[int, int]) -> None:
        rows, (i, j, highlights) = state.rows, state.lit_pairs(3)
        quiet, solid = state.quiet(i, j, highlights), ~(rows.are_meshes(i) | rows.are_meshes(j))
        self._meshes.draw_contacts(camera, state, *(column[~solid & ~quiet] for column in (i, j, highlights)))
        i, j, highlights, quiet = i[solid], j[solid], highlights[solid], quiet[solid]
        regions = state.regions(i, j, highlights, 3, self._forms)
        middles = (regions.lo + regions.hi) / 2
        grown = thicken_touches(regions, camera.pixel_size(middles) * point_size * np.where(quiet, 0.7, 1.6))
        if regions.forms is not None:  # the cut that a plane makes is lit as a thin slice
            sheets = regions.forms[:, :, 5] == 2
            regions.forms[:, :, 3] += sheets * (camera.pixel_size(middles) * point_size * 0.5)[:, None]
        instances = solid_instances(camera, regions, of_pairs=True)
        style_regions(instances, highlights, quiet)
        for side, own in (("a", i), ("b", j)):
            lo, hi = ((bound[:, own].T - camera.eye).clip(-1e30, 1e30) for bound in (rows.lo, rows.hi))
            instances[f"{side}_lo"] = np.column_stack([lo, rows.kind[own] == Kind.SPHERE])
            instances[f"{side}_hi"] = np.column_stack([hi, grown])
        beads = quiet & (regions.balls[:, 0, -1] > 0)  # they lie between two round faces, and would be hidden
        instances["fill"][quiet, 3] *= np.where(beads[quiet], 2, 0.55)  # a lit solid needs less than a flat fill
        through = np.where(highlights == Highlight.TOUCHING, _THROUGH["touch"] * ~quiet + beads, _THROUGH["overlap"])
        instances["style"][:, 2] = np.where(state.translucent[i] & state.translucent[j] & ~quiet, 1, through)
        # A model lies within its volume, and is covered only while the pair is what the user asks about.
        on_art = (rows.has_art(i) | rows.has_art(j)) & ~(state.in_focus[i] & state.in_focus[j])
        instances["fill"][on_art, 3] *= 0.4
        # Far to near, by the far side: what lies inside a large region is then painted after it.
        backs = camera.depth(middles) + (regions.hi - regions.lo) @ np.abs(camera.forward) / 2
        order = np.argsort(-backs)
        order = order[worth_drawing_3d(camera, regions.lo[order], regions.hi[order], size)]
        if len(order) <= _SMOOTH_REGIONS:
            self._region.set(samples=1)
            _draw_by_kind(self._region, instances[order[quiet[order]]])
            self._region.draw(instances[order[~quiet[order]]], samples=4)
            return
        extents = np.maximum(*((rows.hi[:, own] - rows.lo[:, own]).max(axis=0) for own in (i, j)))
        small = (extents < SMALLEST_OUTLINED_IN_A_CROWD * point_size * camera.pixel_size(middles))[order]
        self._region.draw(instances[order[~small]], samples=1)
        self._small_region.draw(instances[order[small]], samples=1)

    def drawn_rows(self, camera: CameraUniforms, state: DrawState, size: tuple[int, int], focus: Floats) -> Ints:
        """The row of the nearest shape in each pixel, as the GPU draws it; -1 for none. A model is its triangles."""
        surfaces = [row for row in surface_rows(state.rows) if state.rows.surface(row).count]
        shown, typical_depth = np.setdiff1d(_solid_rows(state.rows), surfaces), abs(float(camera.depth(focus))) or 1.0
        shapes = state.shapes(shown, 3, self._forms)
        if shapes.forms is not None:  # a plane needs a thickness
            shapes.forms[:, 0, 3] += (shapes.forms[:, 0, 5] == 2) * camera.pixel_size(focus) / 256
        instances = solid_instances(camera, shapes)
        instances["fill"] = (shown[:, None] + 1 >> np.array([0, 8, 16, 24]) & 255) / 255
        before, target = self.ctx.fbo, Target(self.ctx, size, depth=True)
        try:
            target.framebuffer.use()
            target.framebuffer.clear()
            self.ctx.enable_only(moderngl.DEPTH_TEST)
            self._id.draw(instances, typical_depth=typical_depth, point_size=1.0, **camera.uniforms)
            self._meshes.draw_ids(camera, state.rows, surfaces, typical_depth)
            codes = np.ascontiguousarray(read_pixels(target.framebuffer, size, 4))
        finally:
            if before is not None and not isinstance(before.mglo, moderngl.InvalidObject):
                before.use()  # a released framebuffer that stays bound makes the next new one a GL error
            target.release()
        return codes.view("<u4")[..., 0].astype(np.int64) - 1
