import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from sandbox import Circle, Scene, render
from sandbox._app import progress
from sandbox._app.cli import main
from sandbox._formats.bundled import bundled_scenes
from tests.support.driver import scene_with
from tests.support.traces import rect, write_trace

V1 = str(Path(__file__).parents[1] / "data/scene-v1/scene.json")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


def headless(*arguments, **environment):
    kept = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=kept | environment)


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


@linux_only
def test_no_display_shows_what_does_work():
    result = headless("-m", "sandbox", "circles")
    assert (
        result.returncode == 3
        and "sandbox render circles -o" in result.stderr
        and "sandbox check circles" in result.stderr
    )


@linux_only
@pytest.mark.parametrize("command", [["render", "welcome", "-o", "never.png"], ["doctor"]])
def test_no_gl_names_the_packages(command):
    result = headless("-m", "sandbox", *command, __EGL_VENDOR_LIBRARY_FILENAMES="/no/such/driver.json")
    assert result.returncode == 3 and "libgl1-mesa-dri" in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


def test_render_on_opengl_3_3_with_no_display(has_gl, tmp_path):
    limits = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    result = headless(
        "-m", "sandbox", "render", "model-bounds", "-o", str(tmp_path / "a.png"), "--size", "640x400", **limits
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert Image.open(tmp_path / "a.png").size == (640, 400)


def test_render_frames_the_scene(has_gl, tmp_path):
    render(Scene(), tmp_path / "a.png", size=(1, 1))
    render(scene_with(a=Circle((1e6, 0), 5), b=Circle((1e6 + 4, 0), 5)), tmp_path / "a.png", size=(500, 300))
    red, green, _ = Image.open(tmp_path / "a.png").getpixel((250, 130))
    assert red > 2 * green > 100


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_only_and_is_erased(monkeypatch, capsys, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "_TICK", 0.01)
    with progress.working("reading a.json"):
        time.sleep(0.3)
    err = capsys.readouterr().err
    assert ("s  reading a.json\r" in err, err.endswith("  \r")) == (terminal, terminal)


def test_a_frame_and_the_motion_are_drawn(has_gl, tmp_path):
    def orange(image):
        red, green, blue = np.moveaxis(np.asarray(image.convert("RGB"), int)[:-26], 2, 0)  # above the legend
        return bool(((red > 200) & (green < 130) & (blue < 90)).any())

    frames = [{"frame": 5 + k, "shapes": [rect("p", x, 0, 40, 40)]} for k, x in enumerate((0, 40, 80, 160))]
    path = str(write_trace(tmp_path, [rect("wall", 100, 0, 40, 40)], frames))
    for options in (["6.png", "--frame", "6"], ["7.png", "--frame", "7"], ["a.gif"]):
        assert main(["render", path, "--size", "480x270", "-o", str(tmp_path / options[0]), *options[1:]]) == 0
    assert [orange(Image.open(tmp_path / name)) for name in ("6.png", "7.png")] == [False, True]
    assert [orange(frame) for frame in ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))] == [0, 0, 1, 0]
    for frame in (40, 41):  # the block reaches the ball
        assert (
            main(["render", "jitter", "--size", "1280x720", "-o", str(tmp_path / "a.png"), "--frame", str(frame)]) == 0
        )
        assert orange(Image.open(tmp_path / "a.png")) == (frame == 41)


def test_the_picture_tests_pass_with_opengl_held_to_3_3(has_gl):
    limits = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    if "OpenGL    3.3" not in headless("-m", "sandbox", "doctor", **limits).stdout:
        pytest.skip("only Mesa can be held to a version")
    result = headless("-m", "pytest", "-q", str(Path(__file__).parents[1] / "render/test_pictures.py"), **limits)
    assert result.returncode == 0 and "skipped" not in result.stdout, result.stdout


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
