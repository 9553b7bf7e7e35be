"""Seeded damage to a file of each reader: it opens, or is refused by name, and nothing else happens."""

import os
import random
import re

import pytest

from sandbox import LimitError, SceneError, check
from sandbox._formats.bundled import bundled_levels
from tests.support.levels import ldtk_entity, ldtk_layer, ldtk_level, ldtk_project, write_json, write_map

ROUNDS = int(os.environ.get("SANDBOX_DAMAGE_ROUNDS", "60"))
VALUES = ["0", "-1", "1e300", "1e-300", "0.5", "99999999999999999999", "4294967295", "null", "[]", "{}", '""', "true"]
TOKEN = re.compile(r'-?\d+\.?\d*|"[^"]*"(?=\s*[,}\]])|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>| \w+="[^"]*"')


def tiled_json(folder):
    things = [
        {"id": 1, "gid": 2, "x": 4, "y": 4, "width": 8, "rotation": 10},
        {"ellipse": True, "width": 5, "height": 2},
    ]
    things += [{"polygon": [{"x": 0, "y": 0}, {"x": 4, "y": 4}, {"x": 4, "y": 0}, {"x": 0, "y": 4}], "name": "player"}]
    chunks = [{"x": -2, "y": 0, "width": 2, "height": 1, "data": [1, 2]}]
    layers = [{"type": "tilelayer", "name": "Walls", "chunks": chunks, "offsetx": 1, "opacity": 1}]
    layers += [{"type": "objectgroup", "name": "o", "objects": things, "properties": [{"name": "a", "value": 1}]}]
    layers += [{"type": "imagelayer", "image": "tiles.png", "repeatx": True, "offsetx": 2}]
    tiles = [{"id": 1, "objectgroup": {"objects": [{"x": 1, "width": 4, "height": 9, "capsule": True}]}}]
    tileset = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png", "margin": 0, "tiles": tiles}
    size = {"width": 2, "height": 1, "tilewidth": 16, "tileheight": 16, "hexsidelength": 8, "infinite": True}
    document = {"orientation": "hexagonal", "layers": [{"type": "group", "layers": layers}], "tilesets": [tileset]}
    return write_json(folder / "a.tmj", size | document)


def tiled_xml(folder):
    (folder / "a.tmx").write_text(bundled_levels()["cave"].read_text().replace("art/cave", "tiles"))
    return folder / "a.tmx"


def ldtk(folder):
    tiles = [{"px": [8, 8], "src": [0, 0], "f": 1, "a": 1}]
    grid = ldtk_layer("Walls", "IntGrid", intGridCsv=[1, 0, 2, 1], __tilesetDefUid=2, autoLayerTiles=tiles)
    entity = ldtk_entity("Player", 4, 4) | {"__tile": {"tilesetUid": 2, "x": 0, "y": 0, "w": 16, "h": 16}}
    layers = (
        ldtk_layer("Entities", "Entities", entityInstances=[entity]),
        grid,
        grid | {"__type": "Tiles", "__identifier": "Ground"},
    )
    return write_json(folder / "a.ldtk", ldtk_project(ldtk_level("A", *layers), ldtk_level("B", grid, x=64)))


def atlas_json(folder):
    box = {"x": 1, "y": 1, "w": 4, "h": 6}
    frame = {
        "frame": box,
        "rotated": True,
        "spriteSourceSize": box,
        "sourceSize": {"w": 8, "h": 8},
        "pivot": {"x": 0, "y": 1},
    }
    meta = {"image": "tiles.png", "slices": [{"name": "s", "keys": [{"frame": 0, "bounds": box}]}]}
    return write_json(folder / "a.json", {"frames": [frame | {"filename": "a"}, frame], "meta": meta})


def atlas_xml(folder):
    frame = (
        'name="a" x="1" y="1" width="4" height="6" frameX="-1" frameY="-1" frameWidth="8" frameHeight="8" pivotX="2"'
    )
    (folder / "a.xml").write_text(f'<TextureAtlas imagePath="tiles.png"><SubTexture {frame}/></TextureAtlas>')
    return folder / "a.xml"


@pytest.mark.parametrize("write", [tiled_json, tiled_xml, ldtk, atlas_json, atlas_xml])
def test_damage(tmp_path, write):
    write_map(tmp_path)
    text = (path := write(tmp_path)).read_text()
    check(path)
    spans, chance = [match.span() for match in TOKEN.finditer(text)], random.Random(0)
    spans += [match.span() for match in re.finditer(r'(?<==")[^"]*|(?<=: )[-\w.]+', text)]
    for _ in range(ROUNDS):
        start, end = chance.choice(spans)
        path.write_text(text[:start] + chance.choice([*VALUES, "", text[start:end] * 2]) + text[end:])
        try:
            check(path)
        except (SceneError, LimitError) as error:
            assert str(error).startswith(str(path))
