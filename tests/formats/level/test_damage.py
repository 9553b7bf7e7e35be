"""Seeded damage to a file of each reader: it opens, or is refused by name, and nothing else happens."""

import base64
import zlib

import pytest

from sandbox import check
from sandbox._formats.bundled import bundled_levels
from tests.support.damage import assert_survives
from tests.support.levels import ldtk_entity, ldtk_layer, ldtk_level, ldtk_project, objects, write_json, write_map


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
    assert_survives(check, write(tmp_path))


TILESET = """<tileset name="set" tilewidth="16" tileheight="16" tilecount="4" columns="4" spacing="0" margin="0"
 objectalignment="center" tilerendersize="grid" fillmode="preserve-aspect-fit"><tileoffset x="1" y="2"/>
<grid orientation="isometric" width="16" height="8"/><image source="tiles.png" trans="ffffff" width="64" height="16"/>
<tile id="1" type="solid"><properties><property name="solid" type="bool" value="true"/></properties><objectgroup>
<object x="1" y="1" width="8" height="4" rotation="20"><ellipse/></object><object template="line.tx"/></objectgroup></tile>
</tileset>"""  # noqa: E501
LINKED = {
    "set.tsx": TILESET,
    "set.tsj": '{"tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0, "image": "tiles.png", "x": 0, "width": 8}]}',
    "line.tx": '<template><object x="1" y="2"><polyline points="0,0 4,4 8,0"/></object></template>',
    "tile.tj": '{"tileset": {"firstgid": 1, "source": "set.tsx"}, "object": {"gid": 2, "width": 9, "height": 7}}',
}


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "oblique"])
def test_damage_to_a_packed_map_and_to_its_tilesets_and_templates(tmp_path, orientation):
    for name, text in LINKED.items():
        (tmp_path / name).write_text(text)
    cells = base64.b64encode(zlib.compress(bytes([2, 0, 0, 0, 5, 0, 0, 0, 2, 0, 0, 160, 0, 0, 0, 0]))).decode()
    layer = (
        f'<layer name="Walls" width="2" height="2"><data encoding="base64" compression="zlib">{cells}</data></layer>'
    )
    things = objects('<object id="1" template="line.tx"/>', '<object id="2" name="player" template="tile.tj" x="3"/>')
    tilesets = '<tileset firstgid="1" source="set.tsx"/><tileset firstgid="5" source="set.tsj"/>'
    slant = {"staggeraxis": "x", "staggerindex": "even", "skewx": 2, "skewy": 1}
    path = write_map(tmp_path, layer, things, tileset=tilesets, orientation=orientation, **slant)
    assert_survives(check, path, path, *(tmp_path / name for name in LINKED))


def test_damage_to_an_ldtk_world_with_its_levels_in_files_of_their_own(tmp_path):
    write_map(tmp_path)
    old_grid = ldtk_layer("Walls", "IntGrid", intGrid=[{"coordId": 1, "v": 0}], __pxTotalOffsetX=1, __opacity=1)
    backdrop = {"bgRelPath": "tiles.png", "__bgPos": {"cropRect": [0, 0, 8, 8], "scale": [1, 1], "topLeftPx": [0, 0]}}
    stub = ldtk_level("A") | backdrop | {"layerInstances": None, "externalRelPath": "a/A.ldtkl"}
    world = {"identifier": "W", "worldLayout": "LinearVertical", "levels": [stub]}
    path = write_json(tmp_path / "a.ldtk", ldtk_project() | {"worlds": [world]})
    assert_survives(check, path, path, write_json(tmp_path / "a/A.ldtkl", ldtk_level("A", old_grid)))
