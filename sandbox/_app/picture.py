"""A scene's views as pixels, with no window."""

from contextlib import ExitStack

import moderngl

from .._editor.document import Document
from .._editor.workspace import Workspace
from .._geometry.images import Rgba
from .._limits import LimitError
from .._render.gpu import Target, read_pixels
from .._scene.store import Store
from .._ui.workbench import Workbench

_DESIGN_SIZE = (1600, 900)  # larger pictures get thicker lines and larger text, not more of them


def draw_picture(ctx: moderngl.Context, store: Store, size: tuple[int, int]) -> Rgba:
    if max(size) > (most := min(ctx.info["GL_MAX_TEXTURE_SIZE"], ctx.info["GL_MAX_RENDERBUFFER_SIZE"])):
        raise LimitError(f"size is {size[0]} x {size[1]}, past this OpenGL's limit of {most} a side")
    scale = max(1.0, min(size[0] / _DESIGN_SIZE[0], size[1] / _DESIGN_SIZE[1]))
    workspace = Workspace(Document(store))
    workspace.editor.options.light_all = True  # a picture has no selection to light instead
    with ExitStack() as cleanup:
        cleanup.callback((target := Target(ctx, size)).release)
        cleanup.callback((workbench := Workbench(ctx, workspace)).release)
        for _ in range(2):  # ImGui lays a window out in one frame, and shows it in the next
            workbench.frame(target.framebuffer, size, scale=scale, panels=False)
        return read_pixels(target.framebuffer, size)
