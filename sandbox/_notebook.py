"""How scenes, explanations and failures get their pictures in a notebook, though drawing is layers above them."""

from collections.abc import Callable

_painters: list[Callable[[object], bytes | None]] = []


def set_painter(painter: Callable[[object], bytes | None]) -> None:
    _painters[:] = [painter]


class Pictured:
    __slots__ = ()

    def _repr_png_(self) -> bytes | None:
        """A picture for Jupyter, drawn with no window. None without OpenGL: the notebook then shows the text."""
        return _painters[0](self)
