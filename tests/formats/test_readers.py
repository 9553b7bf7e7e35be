import json
from pathlib import Path

import pytest
from PIL import Image

from sandbox import BoundingBox, Rectangle, Scene, SceneError
from sandbox._app.cli import main
from sandbox._formats.bundled import bundled_scenes
from sandbox._formats.readers import FORMATS, format_of
from sandbox._formats.source import Source
from tests.support.driver import Driver
from tests.support.levels import tile_layer, write_json, write_map
from tests.support.traces import rect, write_trace


@pytest.fixture
def files(tmp_path):
    """One file of each format, by its noun."""
    Image.new("RGBA", (5, 3), "red").save(tmp_path / "tile.png")
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 3 4\nf 1 2 3\n")
    (tmp_path / "case.json").write_text(
        json.dumps(json.loads(bundled_scenes()["picking"].read_text())["cameras"]["frozen"])
    )
    (tmp_path / "scene.json").write_text(json.dumps({"shapes": [rect("a", 0, 0, 1, 1)]}))
    trace = write_trace(tmp_path, [], [{"shapes": [rect("p", x, 0, 4, 4)]} for x in (7, 8)])
    names = {"an image": "tile.png", "a model": "wedge.obj", "a pick case": "case.json", "a scene": "scene.json"}
    names["a level"] = write_map(tmp_path, tile_layer([[1]]))
    names["an atlas"] = write_json(
        tmp_path / "tiles.json", {"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}}
    )
    return {"a trace": Path(trace), **{noun: tmp_path / name for noun, name in names.items()}}


@pytest.mark.parametrize("entry", FORMATS, ids=lambda entry: entry.noun)
def test_every_command_opens_every_format_or_says_why_not(files, entry, capsys):
    path, is_case = files[entry.noun], entry.noun == "a pick case"
    assert format_of(Source(path)) is entry
    assert [main([command, str(path)]) for command in ("check", "pick")] == ([2, 1] if is_case else [0, 2])
    assert ("use `sandbox pick`" if is_case else f"is {entry.noun} with no frozen click") in capsys.readouterr().err
    assert main(["explain", str(path), "x", "y"]) == 2
    assert ("has no shapes" if is_case else 'no item is named "x"') in capsys.readouterr().err
    dropped = Driver()
    dropped.workspace.files.drop([path], (10, 10))
    for store in (Driver(path).editor.store, dropped.editor.store):
        assert store.settings.frozen if is_case else len(store)


def test_scene_load_takes_an_image_a_model_and_a_trace(files):
    assert Scene.load(files["an image"])["tile"].bounds == Rectangle(0, 0, 5, 3)
    assert Scene.load(files["a model"])["wedge"].bounds == BoundingBox((0, 0, 0), (2, 3, 4))
    with pytest.warns(UserWarning, match="this is its first frame"):
        assert Scene.load(files["a trace"])["p"] == Rectangle(7, 0, 4, 4)


def test_an_unknown_type_of_file_is_named(tmp_path):
    (tmp_path / "ship.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c")
    with pytest.raises(SceneError, match=r'".fbx" is not a type of file that can be read.* \.glb'):
        Scene.load(tmp_path / "ship.fbx")
    (tmp_path / "scene.txt").write_text('{"shapes": [}')
    with pytest.raises(SceneError, match="line 1"):
        Scene.load(tmp_path / "scene.txt")
