import pytest

from sandbox import Rectangle, Scene, SceneError, check
from tests.support.levels import (
    ldtk_entity,
    ldtk_layer,
    ldtk_level,
    ldtk_project,
    load,
    shapes,
    write_json,
    write_tiles,
)

GRID = ldtk_layer("Walls", "IntGrid", intGridCsv=[0, 1, 0, 0])


def test_cells_and_entities_take_the_levels_place_and_the_layers_offset(tmp_path):
    entities = ldtk_layer(
        "Entities", "Entities", entityInstances=[ldtk_entity("Door", 10, 8), ldtk_entity("Door", 0, 0, (0, 0))]
    )
    grid = GRID | {"intGridCsv": [0, 1, 2.0, 0], "__pxTotalOffsetX": 3}
    assert shapes(write_json(tmp_path / "a.ldtk", ldtk_project(ldtk_level("A", entities, grid, x=100, y=-50)))) == {
        "A/Walls/1,0": Rectangle(111, -50, 8, 8),
        "A/Walls/0,1": Rectangle(103, -42, 8, 8),
        "A/Entities/Door": Rectangle(108, -48, 4, 6),
        "A/Entities/Door 2": Rectangle(100, -50, 4, 6),
    }


@pytest.mark.parametrize(
    ("layout", "corner"), [("LinearHorizontal", (40, 0)), ("LinearVertical", (8, 16)), ("GridVania", (72, 32))]
)
@pytest.mark.parametrize("in_a_world", [False, True])
def test_every_layout(tmp_path, layout, corner, in_a_world):
    project = ldtk_project(ldtk_level("A", GRID), ldtk_level("B", GRID, x=64, y=32), layout=layout)
    if in_a_world:
        world = {"identifier": "W", "worldLayout": layout, "levels": project["levels"]}
        project |= {"worlds": [world], "levels": [], "worldLayout": None}
    assert shapes(write_json(tmp_path / "a.json", project))["B/Walls/1,0"] == Rectangle(*corner, 8, 8)


def test_a_level_in_its_own_file(tmp_path):
    level = ldtk_level("A", GRID, x=0, y=0)
    path = write_json(
        tmp_path / "a.ldtk", ldtk_project(level | {"layerInstances": None, "externalRelPath": "a/A.ldtkl"})
    )
    with pytest.raises(SceneError, match=r'a.ldtk: level "A": .*A.ldtkl: no such file'):
        Scene.load(path)
    own = write_json(tmp_path / "a/A.ldtkl", level)
    assert shapes(path) == shapes(own, "Walls:rock") == {"A/Walls/1,0": Rectangle(8, 0, 8, 8)}


def test_tiles_are_art_unless_their_layer_is_solid(tmp_path):
    write_tiles(tmp_path)
    tiles = ldtk_layer("Tiles", "Tiles", __tilesetDefUid=2, gridTiles=[{"px": [8, 8], "src": [0, 0], "f": 0}] * 2)
    path = write_json(tmp_path / "a.ldtk", ldtk_project(ldtk_level("A", tiles, x=0, y=0)))
    assert (shapes(path), shapes(path, "Tiles")) == ({}, {"A/Tiles/1,1": Rectangle(8, 8, 8, 8)})


def test_levels_at_different_depths_keep_their_places_and_are_checked_apart(tmp_path):
    player = ldtk_layer("Entities", "Entities", entityInstances=[ldtk_entity("Player", 12, 7)])
    path = write_json(
        tmp_path / "a.ldtk", ldtk_project(ldtk_level("A", GRID, x=0, y=0), ldtk_level("B", player, x=0, y=0))
    )
    scene, [warning] = load(path, "Walls")
    assert scene.query((12, 4)) == ["A/Walls/1,0", "B/Entities/Player"] and '"A" and "B" lie on each other' in warning
    assert check(path).ok


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"intGridCsv": [1]}, "intGridCsv has 1 cells"),
        ({"intGridCsv": [1, 0, 0.5, 0]}, "whole numbers"),
        ({"autoLayerTiles": [{"px": [1]}]}, "px and src"),
    ],
)
def test_damaged_layers(tmp_path, change, cause):
    with pytest.raises(SceneError, match=f'a.ldtk: level "A": layer "Walls": .*{cause}'):
        Scene.load(write_json(tmp_path / "a.ldtk", ldtk_project(ldtk_level("A", GRID | change))))
