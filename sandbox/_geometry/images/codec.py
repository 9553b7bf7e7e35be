"""Reads and writes image files through Pillow, which is imported only when one is needed."""

import io
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._limits import MAX_PIXELS, LimitError

Rgba = NDArray[np.uint8]
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP")
SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp")


def check_pixel_count(what: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise LimitError(f"{what} is {width:,} x {height:,} pixels, past the limit of {MAX_PIXELS:,}")


def decode(data: bytes) -> Rgba:
    """The first frame as (height, width, 4). Raises ValueError for what is no whole image."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of sizes that the next line refuses anyway
            image = Image.open(io.BytesIO(data), formats=FORMATS)
            check_pixel_count("the image", *image.size)
            if image.format == "PNG" and image.mode in ("1", "L", "I;16", "I", "RGB"):
                return _png_without_alpha(image, data)
            return np.asarray(image.convert("RGBA"))
    except LimitError:
        raise
    except Image.DecompressionBombError:
        raise LimitError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise ValueError("it is not a PNG, JPEG, BMP, GIF or WebP image") from None
    except Exception as error:  # Pillow's decoders raise many types
        raise ValueError(f"the image is damaged ({error})") from None


def _png_without_alpha(image: Any, data: bytes) -> Rgba:
    """Grey and RGB PNGs may name one colour as transparent, in the file's own bit depth.

    Pillow compares it with samples that it has already scaled to 8 bits, and clips 16-bit grey to white.
    """
    depth, key = data[24], image.info.get("transparency")
    if image.mode == "1":
        colour = samples = np.asarray(image.convert("L"))
        key = key and 255
    elif image.mode == "L":
        colour = np.asarray(image)
        samples = colour // (255 // (2**depth - 1))
    elif image.mode != "RGB":
        samples = np.asarray(image)
        colour = (samples >> 8).astype(np.uint8)
    else:
        colour = samples = np.asarray(image)
        if depth == 16 and key is not None:
            samples = colour.astype(np.uint16) << 8 | _low_bytes(data)
    rgba = np.full((image.height, image.width, 4), 255, np.uint8)
    rgba[..., :3] = np.atleast_3d(colour)
    if key is not None:
        rgba[(np.atleast_3d(samples) == key).all(axis=2), 3] = 0
    return rgba


def _low_bytes(data: bytes) -> Rgba:
    """Pillow keeps the high byte of 16-bit RGB. Told that the file is little-endian, it keeps the other."""
    from PIL import Image

    image: Any = Image.open(io.BytesIO(data), formats=["PNG"])
    image.tile = [tile._replace(args="RGB;16L") for tile in image.tile]
    return np.asarray(image)


def encode_png(pixels: Rgba) -> bytes:
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    return stream.getvalue()
