"""Draws each view into a texture of its own, again only when something in it has changed."""

from collections.abc import Callable
from typing import Any

import moderngl

from .._editor.model.editor import NOTHING, Editor
from .._editor.view.frustum import frustum_points
from .._editor.view.views import OrbitView, View, View2D
from .._geometry.answers import Ints
from .._scene.pick_case import PickCase
from .camera_uniforms import CameraUniforms
from .gpu import GlResources, Pool, Target
from .pass_2d import Pass2D
from .pass_3d import Pass3D
from .styles import DrawState


class _Canvas(Target):
    shows: Any = None


def camera_uniforms(view: OrbitView, size: tuple[int, int]) -> CameraUniforms:
    return CameraUniforms(view.pose.view, view.pose.projection, size)


class Renderer(GlResources):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._flat, self._solids = self.own(Pass2D(ctx)), self.own(Pass3D(ctx))
        self._canvases = self.own(Pool())
        self._drew_solids = False
        self.skipped = {2: 0, 3: 0}  # shapes that each view has left out, deep in piles

    def _painted(
        self, name: Any, size: tuple[int, int], shows: Any, paint: Callable[[Target], None]
    ) -> moderngl.Texture:
        canvas = self._canvases.get((name, size), lambda: _Canvas(self.ctx, size))
        if canvas.shows != shows:
            paint(canvas)
            canvas.shows = shows
        return canvas.color  # type: ignore[no-any-return]

    def view(self, editor: Editor, view: View) -> moderngl.Texture:
        size = max(1, round(view.area.width * view.pixel_ratio)), max(1, round(view.area.height * view.pixel_ratio))
        store, contacts = editor.store, editor.contacts()

        def paint(target: Target) -> None:
            picture = DrawState(store, editor.lit_contacts(), editor.selection, editor.hover, editor.options.masks)
            if isinstance(view, View2D):
                self.skipped[2] = self._flat.draw(target, view, picture)
            elif isinstance(view, OrbitView):
                point_size = view.scale * view.pixel_ratio
                self.skipped[3] = self._solids.draw(
                    target, camera_uniforms(view, size), picture, view.focus, point_size
                )
                self._drew_solids = True

        content = (
            store,
            store.revision,
            contacts is None,
            editor.selection.tobytes(),
            editor.hover,
            editor.options.masks,
        )
        return self._painted(view.dimension, size, (content, view.camera, view.scale, editor.options.light_all), paint)

    def frozen(self, editor: Editor, case: PickCase, size: tuple[int, int]) -> moderngl.Texture:
        """What the frozen camera sees."""
        store = editor.store

        def paint(target: Target) -> None:
            camera = CameraUniforms(case.view, case.projection, size, case.depth_range)
            focus = frustum_points(case, store.rows).mean(axis=0)
            point_size = editor.orbit.scale * editor.orbit.pixel_ratio * 0.7
            self._solids.draw(
                target, camera, DrawState(store, editor.contacts(), NOTHING), focus, point_size, inset=True
            )

        return self._painted("frozen", size, (store, store.revision), paint)

    def drawn_rows(self, editor: Editor, size: tuple[int, int]) -> Ints:
        picture = DrawState(editor.store, None, NOTHING)
        return self._solids.drawn_rows(camera_uniforms(editor.orbit, size), picture, size, editor.orbit.focus)

    def end_frame(self) -> None:
        """Frees what this frame has not used."""
        self._canvases.release_unused()
        if self._drew_solids:
            self._solids.release_unused()
        self._drew_solids = False
