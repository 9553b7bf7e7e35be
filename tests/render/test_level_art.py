"""In the driver's 2D view a pixel is a world pixel. Each tile is of one colour, with its top left quarter white."""

import numpy as np
import pytest

from sandbox._editor.files.level_files import choose_layers
from sandbox._scene.settings import Camera2D
from tests.support.driver import Driver
from tests.support.levels import ldtk_layer, ldtk_level, ldtk_project, objects, tile_layer, write_json, write_map
from tests.support.pictures import picture

H, V, D = 2**31, 2**30, 2**29
NAMES = {(1, 1, 1): "w", (1, 0, 0): "r", (0, 1, 0): "g", (0, 0, 1): "b", (0, 0, 0): "."}


def quarters(pixels, x, y, side=16):
    places = [(y + side * j // 4, x + side * i // 4) for j in (1, 3) for i in (1, 3)]
    return "".join(NAMES[tuple(pixels[place] > 128)] for place in places)


@pytest.mark.parametrize("cell", [16, 20], ids=["from the texture of cells", "one by one"])
def test_flipped_tiles(ctx, tmp_path, cell):
    layer = tile_layer([[1, 2 | H, 3 | V, 1 | D | H, 2 | D | V, 0]], "Sky", 'offsetx="100" offsety="50"')
    d = Driver(write_map(tmp_path, layer, tilewidth=cell))
    pixels = picture(ctx, d, 2)
    assert [quarters(pixels, 100 + cell * k, 50) for k in range(6)] == ["wrrr", "gwgg", "bbwb", "rwrr", "ggwg", "...."]
    choose_layers(d.editor, "Hide", hide=("Sky",))
    assert quarters(picture(ctx, d, 2), 100, 50) == "...."


def test_a_tile_object_and_an_ldtk_tile(ctx, tmp_path):
    path = write_map(tmp_path, objects('<object gid="2" x="100" y="100" width="40" height="40" rotation="90"/>'))
    assert quarters(picture(ctx, Driver(path), 2), 100, 100, 40) == "gwgg"
    tiles = [{"px": [16, 0], "src": [32, 0], "f": 3}]
    layer = ldtk_layer("Sky", "Tiles", __gridSize=16, __tilesetDefUid=2, gridTiles=tiles)
    path = write_json(tmp_path / "a.ldtk", ldtk_project(ldtk_level("A", layer, x=100, y=50)))
    assert quarters(picture(ctx, Driver(path), 2), 116, 50) == "bbbw"


def test_from_far_away_a_large_map_shows_its_colours_and_what_is_solid(ctx, tmp_path):
    half = np.repeat([[0] * 60 + [1] * 60], 120, axis=0)
    d = Driver(
        write_map(
            tmp_path, tile_layer(1 - half, "Sky"), tile_layer(half, attributes='visible="0"'), width=120, height=120
        )
    )
    d.editor.cameras.flat.camera = Camera2D((960, 960), 9600)
    pixels = picture(ctx, d, 2)
    (red, green, _), (grey, _, blue) = pixels[290, 370], pixels[290, 430]
    assert red > 3 * green > 100 and blue > 130 > grey


def test_seams_are_drawn_on_request(ctx, tmp_path):
    d = Driver(write_map(tmp_path, tile_layer([[0, 0], [0, 0], [3, 3]], attributes='visible="0"')))
    before = picture(ctx, d, 2)[36, 15:17, 0].max()
    d.keys("Shift+O")
    assert before < 160 and picture(ctx, d, 2)[36, 15:17, 0].max() > 240
