"""Takes out of a frame what a card does, and a software renderer does on the CPU."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import moderngl

_CARDS_WORK = (
    (moderngl.VertexArray, "render"),
    (moderngl.Framebuffer, "clear"),
    (moderngl.Context, "copy_framebuffer"),
    (moderngl.Context, "finish"),
)


@contextmanager
def no_drawing() -> Iterator[None]:
    """What is left is our own work, uploads included."""
    with ExitStack() as patches:
        for owner, name in _CARDS_WORK:
            patches.enter_context(patch.object(owner, name, lambda *arguments, **options: None))
        yield
