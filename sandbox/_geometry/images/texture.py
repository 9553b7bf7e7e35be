"""An image that sprites share."""

import hashlib
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ..._files import PathLike, read_file
from ..._limits import MAX_PIXELS, LimitError, SceneError
from ..value import assign
from . import codec

_MAX_FILE_BYTES = MAX_PIXELS * 8 + 2**20  # the largest image, uncompressed at 16 bits a channel


class Texture:
    """Immutable RGBA pixels. Textures with the same pixels are equal, and share their masks."""

    __slots__ = ("_digest", "path", "rgba")
    rgba: codec.Rgba
    path: Path | None  # the file that it was loaded from
    _digest: bytes

    def __init__(self, rgba: Any) -> None:
        pixels = np.asarray(rgba)
        if pixels.ndim != 3 or pixels.shape[2] != 4 or pixels.dtype != np.uint8:
            raise ValueError(f"rgba must be (height, width, 4) uint8, not {pixels.shape} {pixels.dtype}")
        codec.check_pixel_count("rgba", pixels.shape[1], pixels.shape[0])
        pixels = np.array(pixels, order="C")
        pixels.flags.writeable = False
        digest = hashlib.sha256(repr(pixels.shape).encode())
        digest.update(pixels.reshape(-1).data)
        assign(self, "rgba", pixels)
        assign(self, "path", None)
        assign(self, "_digest", digest.digest())

    @classmethod
    def load(cls, path: PathLike) -> "Texture":
        """Reads a PNG, JPEG, BMP, GIF or WebP file. Raises `SceneError` if it is missing or broken."""
        data = read_file(Path(path), _MAX_FILE_BYTES)
        try:
            return with_path(codec.decode(data), Path(path).absolute())
        except ValueError as error:
            raise (LimitError if isinstance(error, LimitError) else SceneError)(f"{path}: {error}") from None

    @property
    def width(self) -> int:
        return int(self.rgba.shape[1])

    @property
    def height(self) -> int:
        return int(self.rgba.shape[0])

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("Texture is immutable")

    def __eq__(self, other: object) -> bool:
        return self._digest == other._digest if isinstance(other, Texture) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return Texture, (self.rgba,), self.path

    def __setstate__(self, path: Path) -> None:
        assign(self, "path", path)

    def __repr__(self) -> str:
        return f"Texture.load({str(self.path)!r})" if self.path else f"<Texture {self.width} x {self.height}>"


def with_path(rgba: codec.Rgba, path: Path | None) -> Texture:
    texture = Texture(rgba)
    assign(texture, "path", path)
    return texture
