"""Writes a trace from a running game."""

import contextlib
import json
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from .._files import PathLike, write_atomically
from .._geometry.answers import touching_hits
from .._geometry.base import ShapeArray
from .._geometry.sprite import Sprite
from .._scene.files.assets import ImageReferences
from .._scene.files.item_json import body_json
from .._scene.item import TYPE_NAMES
from .._text import quoted
from .frame_json import TRACE_FORMAT, TRACE_VERSION

_KINDS = "one of ours, a pygame Rect, FRect or Circle, something with a .rect, (x, y, width, height) or a dict"


def _plain(value: Any) -> Any:
    """For what `json` does not know: numpy's numbers, pygame's vectors, fractions."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__") or hasattr(value, "__len__"):
        return float(value) if hasattr(value, "__float__") else list(value)
    raise TypeError(f"a trace holds numbers and text, not {type(value).__name__}")


_encode = json.JSONEncoder(default=_plain, check_circular=False).encode


def _name(name: object) -> str:
    if not isinstance(name, str | Integral) or name == "":
        raise TypeError(f"a shape's name must be text, not {name!r:.80}")
    return str(name)


def _is_number(value: object) -> bool:
    return hasattr(value, "__float__") and not hasattr(value, "__len__")


def _listed(static: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in static.items():
        if isinstance(value, ShapeArray) or (isinstance(value, list | tuple) and not any(map(_is_number, value))):
            yield from ((f"{name}[{k}]", shape) for k, shape in enumerate(value))
        else:
            yield _name(name), value


class _File:
    """Each line goes straight to the system, so that a killed game loses none."""

    def __init__(self, path: Path, header: bytes, keep_last: int | None) -> None:
        self._path, self._header = path, header
        self._kept: deque[bytes] = deque(maxlen=keep_last or 0)
        self._frames = 0  # in the file
        self._stream = path.open("wb")
        self._write(header)

    def _write(self, line: bytes) -> None:
        self._stream.write(line)
        self._stream.flush()

    def add(self, line: bytes) -> None:
        self._write(line)
        self._kept.append(line)
        self._frames += 1
        if self._kept and self._frames >= 2 * len(self._kept):
            self._trim()
            self._stream = self._path.open("ab")

    def _trim(self) -> None:
        self._stream.close()
        with contextlib.suppress(PermissionError):  # on Windows, while a reader has it open; the next frame tries again
            write_atomically(self._path, b"".join([self._header, *self._kept]), sync=False)
            self._frames = len(self._kept)

    def close(self) -> None:
        if self._kept and self._frames > len(self._kept):
            self._trim()
        self._stream.close()


class Recorder:
    """Records a game's shapes, a frame at a time, for `sandbox check` and the editor's timeline.

    `static` names what never moves; a list there becomes "name[0]", "name[1]" and so on. With `keep_last` the file
    ends up with only that many frames, and holds up to twice as many until it is closed. `touching` is the game's
    rule, as for `intersects`. The file is readable at every moment, so closing it is optional.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        static: Mapping[str, Any] | None = None,
        keep_last: int | None = None,
        touching: bool | None = None,
    ) -> None:
        if keep_last is not None and (not isinstance(keep_last, Integral) or keep_last < 1):
            raise ValueError(f"keep_last must be a whole number of frames above 0, not {keep_last!r}")
        if not isinstance(static, Mapping | None):
            raise TypeError(f'static must be a dict, such as {{"wall": wall}}, not {type(static).__name__}')
        path = Path(path).absolute()
        self._folder, self._images, self._count = path.parent, ImageReferences(path.parent), 0
        shapes = [self._shape(name, shape) for name, shape in _listed(static or {})]
        self._static = {shape["name"] for shape in shapes}
        rule = {} if touching is None else {"touching": touching_hits(2, touching)}
        header = {"format": TRACE_FORMAT, "version": TRACE_VERSION, **rule, "shapes": shapes}
        self._file = _File(path, f"{_encode(header)}\n".encode(), keep_last and int(keep_last))
        self._closer = weakref.finalize(self, self._file.close)  # also runs when the program ends

    def _shape(self, name: str, shape: Any) -> dict[str, Any]:
        """Nothing is checked or rounded: a bad value is what the user is looking for."""
        if type(shape) in TYPE_NAMES:
            if isinstance(shape, Sprite):
                return {"name": name, "type": "sprite", **body_json(shape, self._folder, self._images)}
            fields = zip(shape._fields, shape._arguments(), strict=True)
            return {"name": name, "type": TYPE_NAMES[type(shape)], **dict(fields)}
        if hasattr(shape, "rect"):
            shape = shape.rect
        if hasattr(shape, "width") and hasattr(shape, "x"):
            x, y, width, height = shape.x, shape.y, shape.width, shape.height
        elif hasattr(shape, "radius") and hasattr(shape, "center"):
            kind = "circle" if len(shape.center) == 2 else "sphere"
            return {"name": name, "type": kind, "center": shape.center, "radius": shape.radius}
        elif isinstance(shape, Mapping):
            return {**shape, "name": name}
        elif hasattr(shape, "__len__") and len(shape) == 4 and all(map(_is_number, shape)):
            x, y, width, height = shape
        else:
            raise TypeError(f"{quoted(name)} is a {type(shape).__name__}, and a shape must be {_KINDS}")
        return {"name": name, "type": "rect", "x": x, "y": y, "width": width, "height": height}

    def frame(
        self,
        shapes: Mapping[str, Any],
        *,
        expect: Iterable[tuple[str, str, object]] = (),
        teleported: Iterable[str] = (),
        time: float | None = None,
    ) -> None:
        """Writes one frame: everything that moves and exists now, each under a name that it keeps.

        `expect` is what the game's own code answered for these positions, as (a, b, hit). `teleported` names what has
        jumped on purpose since the last frame. `time` is in seconds, and sets the pace of playback.
        """
        if not self._closer.alive:
            raise ValueError("the Recorder is closed")
        if not isinstance(shapes, Mapping):
            raise TypeError(f'shapes must be a dict, such as {{"player": player}}, not {type(shapes).__name__}')
        entries = [self._shape(name if type(name) is str else _name(name), shape) for name, shape in shapes.items()]
        if both := self._static.intersection(shapes):
            raise ValueError(f"{quoted(min(both))} is static, and cannot be in a frame too")
        frame = {"frame": self._count, **({} if time is None else {"time": time}), "shapes": entries}
        try:
            answers = [{"a": _name(a), "b": _name(b), "hit": bool(hit)} for a, b, hit in expect]
        except (TypeError, ValueError):
            raise TypeError('expect must be a list of (name, name, hit), such as [("player", "wall", False)]') from None
        jumped = [teleported] if isinstance(teleported, str) else list(map(_name, teleported))
        frame |= {key: value for key, value in (("expect", answers), ("teleported", jumped)) if value}
        self._file.add(f"{_encode(frame)}\n".encode())
        self._count += 1

    def close(self) -> None:
        self._closer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()
