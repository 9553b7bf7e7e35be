"""PNG files are written by pypng, so that Pillow is not checked against itself."""

import struct
import zlib

import numpy as np
import png
import pytest
from PIL import Image

from sandbox import LimitError, SceneError, Texture


def written(tmp_path, row, width, **options):
    with (tmp_path / "a.png").open("wb") as stream:
        png.Writer(width, 1, **options).write(stream, [row])
    return Texture.load(tmp_path / "a.png").rgba[0]


def test_palette_transparency_goes_by_index(tmp_path):
    pixels = written(tmp_path, [0, 1, 2, 0], 4, palette=[(0, 0, 0, 0), (0, 0, 0, 255), (255, 0, 0, 255)])
    assert pixels[:, 3].tolist() == [0, 255, 255, 0]


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16])
def test_grey_with_a_transparent_colour(tmp_path, depth, interlace):
    top = 2**depth - 1
    for key in (0, top):
        row = [0, top, top - 1, 1]
        pixels = written(tmp_path, row, 4, greyscale=True, bitdepth=depth, transparent=key, interlace=interlace)
        assert pixels[:, 3].tolist() == [0 if value == key else 255 for value in row]
        assert pixels[:, 0].tolist() == pytest.approx([255 * value / top for value in row], abs=1)


@pytest.mark.parametrize("interlace", [False, True])
def test_16_bit_colour_key_compares_both_bytes(tmp_path, interlace):
    key = (0x1234, 0x5678, 0x9ABC)
    row = [*key, 0x1235, *key[1:], 0x1334, *key[1:]]
    pixels = written(tmp_path, row, 3, greyscale=False, bitdepth=16, transparent=key, interlace=interlace)
    assert pixels.tolist() == [[0x12, 0x56, 0x9A, 0], [0x12, 0x56, 0x9A, 255], [0x13, 0x56, 0x9A, 255]]


@pytest.mark.parametrize(("suffix", "has_alpha"), [("jpg", False), ("bmp", False), ("gif", True), ("webp", True)])
def test_other_formats(tmp_path, suffix, has_alpha):
    rgba = np.full((8, 16, 4), (200, 40, 40, 255), np.uint8)
    rgba[:, :4, 3] = 0
    Image.fromarray(rgba).convert("RGBA" if has_alpha else "RGB").save(tmp_path / f"a.{suffix}")
    loaded = Texture.load(tmp_path / f"a.{suffix}").rgba
    assert (loaded[..., 3] > 10).sum() == (96 if has_alpha else 128)
    assert loaded[4, 12].tolist() == pytest.approx([200, 40, 40, 255], abs=6)


def test_broken_files_are_named(tmp_path):
    Image.effect_noise((64, 64), 50).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:900])
    (tmp_path / "text.png").write_text("hello")
    for name, cause in (
        ("cut.png", "damaged"),
        ("text.png", "not a PNG"),
        ("none.png", "no such file"),
        ("", "folder"),
    ):
        with pytest.raises(SceneError, match=f"{name}: .*{cause}"):
            Texture.load(tmp_path / name)


@pytest.mark.parametrize("side", [9000, 60000])
def test_a_huge_image_is_refused_from_its_header(tmp_path, side):
    written(tmp_path, [0], 1, greyscale=True)
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(LimitError, match="64,000,000"):
        Texture.load(tmp_path / "a.png")


def test_a_texture_is_rgba_bytes():
    with pytest.raises(ValueError, match=r"\(height, width, 4\) uint8, not \(2, 2, 3\)"):
        Texture(np.zeros((2, 2, 3), np.uint8))
