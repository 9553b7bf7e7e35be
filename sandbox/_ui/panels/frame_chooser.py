"""A sprite sheet to choose a frame from."""

from typing import Any

import moderngl
import numpy as np
from imgui_bundle import imgui

from ..._editor.view.palette import ACCENT, DIM_TEXT, faded
from ..._geometry.images.texture import Texture
from ..._geometry.shapes.sprite import Sprite
from ..backend import Backend
from ..theme import FIELD
from ..widgets import packed, paragraph, pt, room

_PREVIEW_TEXELS = 1024
_PREVIEW_HEIGHT = 150  # points


def _preview(ctx: moderngl.Context, texture: Texture) -> moderngl.Texture:
    stride = -(-max(texture.width, texture.height) // _PREVIEW_TEXELS)
    texels = texture.rgba[::stride, ::stride]
    preview = ctx.texture(texels.shape[1::-1], 4, texels.tobytes())
    preview.filter = moderngl.NEAREST, moderngl.NEAREST
    return preview


def frame_chooser(backend: Backend, sprite: Sprite) -> tuple[int, ...] | None:
    """The source that the user has just chosen: () for the whole image, None for no change."""
    texture, source = sprite.texture, np.array(sprite._resampler.source)
    size = np.array([texture.width, texture.height])
    if not size.all():
        return None
    zoom = min(room() / texture.width, pt(_PREVIEW_HEIGHT) / texture.height)
    corner, canvas = np.array([*imgui.get_cursor_screen_pos()]), imgui.get_window_draw_list()

    def screen(start: object, end: object) -> tuple[Any, Any]:
        low, high = (corner + np.array([start, end]) * zoom).tolist()
        return low, high

    released = imgui.invisible_button("##sheet", np.maximum(size * zoom, 1).tolist())
    canvas.add_rect_filled(*screen((0, 0), size), packed(FIELD))
    canvas.add_image(backend.keep(texture, lambda: _preview(backend.ctx, texture)), *screen((0, 0), size))
    canvas.add_rect(*screen(source[:2], source[:2] + source[2:]), packed(ACCENT), thickness=pt(1.5))

    chosen = None
    if imgui.is_item_hovered() or imgui.is_item_active() or imgui.is_item_deactivated():
        now = ((np.array([*imgui.get_mouse_pos()]) - corner) / zoom).clip(0, size)
        dragged = np.array([*imgui.get_mouse_drag_delta()])
        if dragged.any():
            start = ((np.array([*imgui.get_mouse_pos()]) - dragged - corner) / zoom).clip(0, size)
            lo, hi = np.minimum(start, now).round(), np.maximum(start, now).round()
        else:  # the cell under the cursor, on the grid that the present frame lies on
            cell = np.maximum(source[2:], 1)
            lo = source[:2] + (np.minimum(now, size - 0.5) - source[:2]) // cell * cell
            hi = lo + cell
        if (lo >= 0).all() and (hi <= size).all() and (lo < hi).all():
            canvas.add_rect_filled(*screen(lo, hi), packed(faded(ACCENT, 0.25)))
            chosen = tuple(map(int, (*lo, *(hi - lo)))) if released or imgui.is_item_deactivated() else None
    paragraph("Drag out one frame; a click then picks another of that size.", DIM_TEXT)
    return () if sprite.source and imgui.button("Whole image") else chosen
