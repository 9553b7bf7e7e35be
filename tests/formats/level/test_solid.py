import re

import pytest

from sandbox import Scene, SceneError
from tests.support.levels import (
    ldtk_layer,
    ldtk_level,
    ldtk_project,
    load,
    objects,
    shapes,
    tile_layer,
    write_json,
    write_map,
)

SOME, FULL = [[1, 2]], [[1] * 8] * 8
COLLIDES = '<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>'


def flagged(layer, name, value):
    return layer.replace("<data", f'<properties><property name="{name}" value="{value}"/></properties><data')


def guessed(path):
    [warning] = load(path)[1]
    return re.findall('"(.*?)"', warning.partition("guessed that")[2])


@pytest.mark.parametrize(
    ("layers", "solid"),
    [
        ([tile_layer(SOME, "Sky"), tile_layer(SOME)], ["Ground"]),
        ([tile_layer(FULL), tile_layer(SOME, "Trees")], []),
        ([tile_layer(SOME), tile_layer(SOME, "CollisionLayer", 'visible="0"')], ["CollisionLayer"]),
        ([tile_layer(SOME, "Background walls"), tile_layer(SOME, "platforms2")], ["platforms2"]),
        ([flagged(tile_layer(SOME, "a"), "solid", "true"), flagged(tile_layer(SOME, "Walls"), "nocollide", 1)], ["a"]),
        ([tile_layer(SOME, "Tile Layer 1")], ["Tile Layer 1"]),
        ([tile_layer(SOME, "Tile Layer 1"), objects('<object name="blocker" gid="1"/>')], []),
        ([objects('<object type="wall" width="1" height="1"/>')], ["Things:wall"]),
        (
            [tile_layer(FULL, "wall"), tile_layer(SOME, "platforms"), tile_layer(SOME, "collision")],
            ["platforms", "collision"],
        ),
        ([tile_layer(SOME, "Walls"), tile_layer(SOME, "Enemy collision")], ["Walls", "Enemy collision"]),
        (
            [flagged(tile_layer(SOME, "Walls"), "solid", "true"), tile_layer(SOME, "Collisions")],
            ["Walls", "Collisions"],
        ),
        ([objects('<object name="platform_1"><polyline points="0,0 9,0"/></object>', name="Movement")], []),
        ([objects('<object name="block1" width="1" height="1"/>', name="Events")], []),
        ([objects('<object type="collision" width="1" height="1"/>', name="Events")], ["Events:collision"]),
    ],
)
def test_the_guess_is_said(tmp_path, layers, solid):
    assert guessed(write_map(tmp_path, *layers)) == solid


def test_a_property_or_a_value_chooses_part_of_a_layer(tmp_path):
    path = write_map(tmp_path, tile_layer(SOME), tiles=COLLIDES)
    assert guessed(path) == ["Ground:collides"]
    assert list(load(path)[0]) == list(shapes(path, "Ground:collides")) == ["Ground/1,0"]
    level = ldtk_level("A", ldtk_layer("Grid", "IntGrid", intGridCsv=[1, 2, 0, 0]))
    assert guessed(write_json(tmp_path / "a.ldtk", ldtk_project(level))) == ["Grid:rock"]


@pytest.mark.parametrize("name", ["Ground", "ground ", "Wörld/Ground", "Wo\u0308rld"])
def test_ways_to_name_a_layer(tmp_path, name):
    path = write_map(tmp_path, f'<group name="Wörld">{tile_layer([[1]])}</group>', tile_layer(SOME, "Sky"))
    assert list(shapes(path, [name])) == ["Ground/0,0"]


def test_a_wrong_name_is_refused(tmp_path):
    path = write_map(tmp_path, tile_layer(SOME), tiles=COLLIDES)
    with pytest.raises(SceneError, match=r'no layer is named "Gruond" .*did you mean "Ground"'):
        Scene.load(path, solid=["Gruond"])
    with pytest.raises(SceneError, match='did you mean "collides"'):
        Scene.load(path, solid=["Ground:colides"])
    with pytest.raises(TypeError, match="solid must be a list"):
        Scene.load(path, solid=True)
