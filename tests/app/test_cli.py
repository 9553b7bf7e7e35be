import json
from pathlib import Path

import pytest

from sandbox import Scene
from sandbox._app.cli import main
from sandbox._formats.bundled import bundled_scenes
from tests.support.headless import headless

V1 = str(Path(__file__).parents[1] / "data/scene-v1/scene.json")


@pytest.mark.parametrize("name", bundled_scenes())
def test_bundled_scenes_meet_their_expectations(name, capsys):
    assert main(["check", name]) == 0
    assert "expectation" in capsys.readouterr().out and Scene.load(name).description


def test_check_json(capsys):
    assert main(["check", V1, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [contact.pop("inside") for contact in report["contacts"]] == [None, "inline", None]
    assert report["contacts"] == [
        {"a": "wall", "b": "puck", "state": "touching", "hit": True, "depth": 0, "normal": None},
        {"a": "wall", "b": "inline", "state": "overlapping", "hit": True, "depth": None, "normal": None, "pixels": 31},
        {"a": "crate", "b": "ball", "state": "overlapping", "hit": True, "depth": 0.5, "normal": [-1, 0, 0]},
    ]
    assert report["rays"] == [
        {"name": "sight", "hit": "crate", "distance": 3, "point": [-1, 0, 0], "normal": [-1, 0, 0]}
    ]
    assert report["failures"] == report["findings"] == []


def test_exit_status_and_harmless_names(tmp_path, capsys):
    shapes = [{"name": name, "type": "circle", "center": [0, 0], "radius": 1} for name in ("a\x1b[2J\n", "b")]
    (tmp_path / "a.json").write_text(
        json.dumps({"shapes": shapes, "expect": [{"a": shapes[0]["name"], "b": "b", "hit": False}]})
    )
    assert main(["check", str(tmp_path / "a.json")]) == 1
    assert main(["check", "welcom", str(tmp_path / "a.json")]) == 2
    assert main(["explain", str(tmp_path / "a.json"), "b", "c"]) == 2
    out, err = capsys.readouterr()
    assert out.count(r'FAILED  "a\x1b[2J\n" and "b": expected no hit') == 2 and "\x1b" not in out + err
    assert 'did you mean "welcome"' in err and 'no item is named "c"' in err


def test_options_may_stand_between_the_files(capsys):
    assert main(["check", "circles", "--json", "touching"]) == 0
    assert [json.loads(line)["file"] for line in capsys.readouterr().out.splitlines()] == ["circles", "touching"]
    assert main(["chek", "circles"]) == 2 and 'did you mean "check"' in capsys.readouterr().err


def test_explain_json(capsys):
    assert main(["explain", "circle-rectangle", "near", "block", "--json"]) == 0
    why = json.loads(capsys.readouterr().out)
    assert (why["hit"], why["state"], why["values"]["squared_distance"]) == (False, "apart", 200)


def test_pick(tmp_path, capsys):
    case = json.loads(bundled_scenes()["picking"].read_text())["cameras"]["frozen"]
    for change, status in (({}, 1), ({"ray": None}, 0), ({"view": [0] * 16}, 2)):
        (tmp_path / "c.json").write_text(json.dumps(case | change))
        assert main(["pick", str(tmp_path / "c.json"), "--json"]) == status
    out, err = capsys.readouterr()
    assert [(line["correct"], line["causes"]) for line in map(json.loads, out.splitlines())] == [
        (False, ["y-flip"]),
        (None, []),
    ]
    assert "c.json: view is singular" in err


def test_the_core_and_check_load_no_graphics():
    heavy = "{'moderngl', 'imgui_bundle', 'glfw', 'numba', 'trimesh', 'PIL', 'sandbox._editor'}"
    code = (
        f"import sys; from sandbox._app.cli import main; main(['check', 'circles']); print({heavy} & set(sys.modules))"
    )
    assert headless("-c", code).stdout.endswith("set()\n")


@pytest.mark.parametrize(
    ("command", "name", "text", "message"),
    [
        ("check", "a.json", '{"shapes": [{"type": "circle", "center": [1,5, 2], "radius": 1}]}', "a decimal comma?"),
        ("pick", "a.json", '{"view": [0,05, 1]}', "a number has a decimal comma"),
        ("pick", "a.json", '{"shapes": []}', "a scene with no frozen click"),
        (
            "check",
            "a.jsonl",
            '{"format": "collision-sandbox-trac", "shapes": []}\n{}',
            'format is "collision-sandbox-trac"',
        ),
    ],
)
def test_slips_are_named(tmp_path, capsys, command, name, text, message):
    (tmp_path / name).write_text(text)
    assert main([command, str(tmp_path / name)]) == 2 and message in capsys.readouterr().err


def test_pick_takes_a_scenes_frozen_click(capsys):
    assert main(["pick", "picking"]) == 1 and "y-flip" in capsys.readouterr().out
