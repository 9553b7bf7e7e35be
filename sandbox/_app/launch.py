"""`show` and `render`. The graphics stack is imported when they are called, not before."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._api.scene import Scene
from .._files import PathLike, write_atomically
from .._geometry.images.codec import check_pixel_count
from .._geometry.shapes.base import ShapeArray
from .._geometry.shapes.ray import RayArray
from .._scene.item import Item, type_name
from .._scene.store import Store
from .graphics import NoDisplayError, display_name, loading_graphics, offscreen_context

if TYPE_CHECKING:
    from .._editor.model.document import Document
    from .._editor.model.editor import Editor
    from .._editor.model.live_check import LiveCheck


def _flattened(things: Iterable[Any]) -> Iterator[Any]:
    for thing in things:
        if isinstance(thing, list | tuple | RayArray):
            yield from _flattened(thing)
        else:
            yield thing


def store_of(things: tuple[Any, ...]) -> Store:
    if len(things) == 1 and isinstance(things[0], Scene):
        return things[0]._store
    store, singles = Store(), []
    for thing in _flattened(things):
        if isinstance(thing, Scene):
            singles += thing._store.rows.items()
        elif isinstance(thing, ShapeArray):
            store.apply([store.adding(singles)])
            store.apply([store.adding_array(thing)])
            singles = []
        else:
            singles.append(Item(0, type_name(thing), thing))
    store.apply([store.adding(singles)])
    return store


def show(*things: Any) -> None:
    """Opens the editor on a scene, or on shapes, arrays and rays, and returns when it is closed.

    A `Scene` given alone is edited in place. Raises `RuntimeError` with no display or no OpenGL.
    """
    from .._editor.model.document import Document

    open_window(Document(store_of(things)), [])


def open_window(
    document: "Document",
    warnings: list[str],
    track: str | None = None,
    check: "Callable[[Editor], LiveCheck] | None" = None,
) -> None:
    if display_name() is None:
        raise NoDisplayError("There is no display to open a window on.")
    with loading_graphics():
        from .window import run_window
    run_window(document, warnings, track, check)


def render(scene: Scene, path: PathLike, *, size: tuple[int, int] = (1280, 720)) -> None:
    """Draws a scene into a PNG file, or its play into a GIF. It needs OpenGL, if only in software, but no display."""
    if not isinstance(scene, Scene):
        raise TypeError(f"render() takes a Scene, not {type(scene).__name__}")
    from .._editor.model.document import Document

    render_document(Document(scene._store), Path(path), size, None)


def render_document(
    document: "Document", path: Path, size: tuple[int, int], frame: int | None, track: str | None = None
) -> None:
    if path.suffix.lower() not in (".png", ".gif"):
        raise ValueError(f"{path}: the name must end in .png, or in .gif for the motion")
    if len(size) != 2 or not all(isinstance(side, Integral) and side > 0 for side in size):
        raise ValueError(f"size must be two whole numbers above 0, not {size!r}")
    width, height = map(int, size)
    check_pixel_count("size", width, height)
    with offscreen_context() as ctx:
        with loading_graphics():
            from .picture import draw_gif, draw_png
        draw = draw_png if path.suffix.lower() == ".png" else draw_gif
        data = draw(ctx, document, (width, height), frame, track)
    write_atomically(path, data)
