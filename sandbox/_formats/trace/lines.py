"""An index of the lines of a text file of any length, which may be growing, or starting again, while it is read."""

import re
import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..._files import opened
from ..._limits import MAX_SCENE_BYTES, LimitError, SceneError
from ..text.loose_json import encoding_of

_CHUNK = 2**20  # bytes
_HEAD = 512  # bytes of a line that tell what kind it is
_CHECKSUMMED = 2**16  # bytes at each end of what has been indexed, by which a new file is told from a grown one
_UNITS = {"utf-8": "u1", "utf-16-le": "<u2", "utf-16-be": ">u2", "utf-32-le": "<u4", "utf-32-be": ">u4"}
_LF, _CR = 10, 13
_COMMENTS = re.compile(r"(?:[\s\ufeff]++|//.*+|/\*.*?\*/)*+")


class Lines:
    """The lines that hold more than space and comments. Each costs 16 bytes, and its text is read on demand.

    The file is never held open: on Windows that would keep its writer from replacing it.
    """

    def __init__(self, path: Path, marker: re.Pattern[str]) -> None:
        self.path, self._marker = path, marker
        self._reset()

    def _reset(self) -> None:
        self._starts, self._sizes, self.numbers = array("q"), array("I"), array("I")
        self.marked: list[int] = []  # the lines near whose start the marker is found
        self.unfinished = False  # whether the last one has no line break yet
        self._encoding, self._done, self._line, self._size = "utf-8", 0, 1, 0
        self._after_cr = self._in_comment = False
        self._checksum = 0

    def __len__(self) -> int:
        return len(self._starts)

    def text(self, index: int) -> str:
        with opened(self.path) as stream:
            stream.seek(self._starts[index])
            data = stream.read(self._sizes[index])
        try:
            return data.decode(self._encoding).lstrip("\ufeff")
        except UnicodeDecodeError:
            raise SceneError("this is not UTF-8 or UTF-16 text; write it as UTF-8") from None

    def _checksum_of(self, stream: BinaryIO) -> int:
        checksum = 0
        for start in (0, max(self._size - _CHECKSUMMED, 0)):
            stream.seek(start)
            checksum = zlib.crc32(stream.read(min(self._size, _CHECKSUMMED)), checksum)
        return checksum

    def refresh(self) -> tuple[bool, bool]:
        """Indexes what is new. Returns whether anything has changed, and whether the file has started again."""
        with opened(self.path) as stream:
            size = stream.seek(0, 2)
            if restarted := size < self._size or self._checksum_of(stream) != self._checksum:
                self._reset()
            if size == self._size:
                return restarted, restarted
            if self.unfinished:
                self._drop_last()
            if self._done == 0:
                stream.seek(0)
                self._encoding = encoding_of(stream.read(4))
            for start, end, head, ending in self._split(stream, size):
                self._take(stream, start, end, head, ending)
            self._size = size
            self._checksum = self._checksum_of(stream)
        return True, restarted

    def _drop_last(self) -> None:
        for column in (self._starts, self._sizes, self.numbers):
            column.pop()
        self.marked, self.unfinished = [index for index in self.marked if index < len(self)], False

    def _split(self, stream: BinaryIO, size: int) -> Iterator[tuple[int, int, bytes, int | None]]:
        """Each line's start and end, its first bytes, and the character that ends it."""
        unit = np.dtype(_UNITS[self._encoding])
        start, head = self._done, b""
        for offset in range(start, size, _CHUNK):
            stream.seek(offset)
            chunk = stream.read(min(_CHUNK, size - offset))
            codes = np.frombuffer(chunk, unit, len(chunk) // unit.itemsize)
            breaks = np.flatnonzero((codes == _LF) | (codes == _CR))
            for end, ending in zip((offset + breaks * unit.itemsize).tolist(), codes[breaks].tolist(), strict=True):
                begin = max(start - offset, 0)
                yield start, end, head + chunk[begin : min(end - offset, begin + _HEAD - len(head))], ending
                start, head = end + unit.itemsize, b""
            begin = max(start - offset, 0)
            head += chunk[begin : begin + _HEAD - len(head)]
            self._check_length(offset + len(chunk) - start)
        yield start, size - (size - start) % unit.itemsize, head, None

    def _check_length(self, size: int) -> None:
        if size > MAX_SCENE_BYTES:
            raise LimitError(f"{self.path}: line {self._line} is past the limit of {MAX_SCENE_BYTES >> 20} MiB")

    def _take(self, stream: BinaryIO, start: int, end: int, head: bytes, ending: int | None) -> None:
        self._check_length(end - start)
        text, in_comment = head.decode(self._encoding, "ignore"), self._in_comment
        if in_comment or not text.startswith("{"):
            stream.seek(start)
            text = stream.read(end - start).decode(self._encoding, "replace")
            rest = "/*" * in_comment + text
            rest = rest[_COMMENTS.match(rest).end() :]  # type: ignore[union-attr]
            start += len(text[: max(len(text) - len(rest), 0)].encode(self._encoding))
            in_comment = rest.startswith("/*")
            text = "" if in_comment else rest[:_HEAD]
        if text:
            if self._marker.search(text):
                self.marked.append(len(self))
            self._starts.append(min(start, end))
            self._sizes.append(max(end - start, 0))
            self.numbers.append(self._line)
            self.unfinished = ending is None
        if ending is not None:
            self._line += not (ending == _LF and self._after_cr and not head)
            self._after_cr, self._in_comment = ending == _CR, in_comment
            self._done = end + np.dtype(_UNITS[self._encoding]).itemsize
