"""What the test driver's views show."""

import numpy as np

from sandbox._editor.view.pick_map import PickMap
from sandbox._render.renderer import Renderer


def picture(ctx, d, dimension):
    texture = Renderer(ctx).view(d.editor.view_content(), d.editor.cameras.views[dimension])
    return np.frombuffer(texture.read(), np.uint8).reshape(600, 800, 4)[::-1, :, :3].astype(int)


def is_lit(pixels):
    return (pixels[..., 0] > 140) & (pixels[..., 0] > 1.8 * pixels[..., 1]) & (pixels[..., 0] > 2.5 * pixels[..., 2])


def picks_of(ctx, d, size):
    return PickMap.of(
        d.editor.store.rows,
        d.editor.cameras.orbit,
        Renderer(ctx).drawn_rows(d.editor.store, d.editor.cameras.orbit, size),
    )
