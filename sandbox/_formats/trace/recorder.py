"""Writes a trace from a running game."""

import contextlib
import json
import weakref
from collections import deque
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from ..._files import PathLike, write_atomically
from ..._geometry.answers import touching_hits
from ..._text import quoted
from .frame_json import TRACE_FORMAT, TRACE_VERSION
from .game_shapes import GameShapes


def _plain(value: Any) -> Any:
    """For what `json` does not know: numpy's numbers, pygame's vectors, fractions."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__") or hasattr(value, "__len__"):
        return float(value) if hasattr(value, "__float__") else list(value)
    raise TypeError(f"a trace holds numbers and text, not {type(value).__name__}")


_encode = json.JSONEncoder(default=_plain, check_circular=False).encode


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

    `static` names what never moves. A list or a sprite group becomes "name[0]", "name[1]"... With `keep_last` the file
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
        self._shapes, self._count = GameShapes(path.parent), 0
        shapes = self._shapes.still(static or {})
        self._static = {shape["name"] for shape in shapes}
        rule = {} if touching is None else {"touching": touching_hits(2, touching)}
        header = {"format": TRACE_FORMAT, "version": TRACE_VERSION, **rule, "shapes": shapes}
        self._file = _File(path, f"{_encode(header)}\n".encode(), keep_last and int(keep_last))
        self._closer = weakref.finalize(self, self._file.close)  # also runs when the program ends

    def frame(
        self,
        shapes: Mapping[str, Any],
        *,
        expect: Iterable[tuple[Any, Any, object]] = (),
        teleported: Iterable[Any] = (),
        time: float | None = None,
    ) -> None:
        """Writes one frame: everything that moves and exists now, each under a name that it keeps.

        `expect` is what the game's own code answered for these positions, as (a, b, hit). `teleported` names what has
        jumped on purpose since the last frame. In both, a member of a group can stand for its own name. `time` is in
        seconds, and sets the pace of playback.
        """
        if not self._closer.alive:
            raise ValueError("the Recorder is closed")
        if not isinstance(shapes, Mapping):
            raise TypeError(f'shapes must be a dict, such as {{"player": player}}, not {type(shapes).__name__}')
        entries = self._shapes.moving(shapes)
        if both := self._static.intersection([entry["name"] for entry in entries]):
            raise ValueError(f"{quoted(min(both))} is static, and cannot be in a frame too")
        frame = {"frame": self._count, **({} if time is None else {"time": time}), "shapes": entries}
        name_of = self._shapes.name_of
        try:
            answers = [{"a": name_of(a), "b": name_of(b), "hit": bool(hit)} for a, b, hit in expect]
        except (TypeError, ValueError):
            raise TypeError('expect must be a list of (name, name, hit), such as [("player", "wall", False)]') from None
        jumped = [teleported] if isinstance(teleported, str) else list(map(name_of, teleported))
        frame |= {key: value for key, value in (("expect", answers), ("teleported", jumped)) if value}
        self._file.add(f"{_encode(frame)}\n".encode())
        self._count += 1

    def close(self) -> None:
        self._closer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()
