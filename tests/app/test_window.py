"""The real window under Xvfb, driven by xdotool."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from sandbox import Scene
from tests.support.graphics import missing


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.05)
    return result


@pytest.fixture
def desktop(has_gl, tmp_path):
    if not all(map(shutil.which, ("Xvfb", "xdotool", "xrdb"))):
        missing("Xvfb, xdotool and xrdb")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "2200x1400x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        environment = {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"}
        yield environment | {"DISPLAY": f":{server.stdout.readline().strip()}", "XDG_STATE_HOME": str(tmp_path)}
        server.terminate()


@pytest.mark.parametrize("scale", [1, 2])
def test_place_save_and_find_the_contact(desktop, tmp_path, scale):
    def xdotool(words):
        return subprocess.run(["xdotool", *words.split()], env=desktop, capture_output=True, text=True).stdout.strip()

    subprocess.run(["xrdb", "-nocpp", "-merge"], input=f"Xft.dpi: {96 * scale}\n", env=desktop, text=True, check=True)
    path = tmp_path / "a.json"
    path.write_text('{"shapes": [{"name": "crate", "type": "box", "min": [-1, -1, -1], "max": [1, 1, 1]}]}')
    with subprocess.Popen(
        [sys.executable, "-m", "sandbox", path], env=desktop, stderr=subprocess.PIPE, text=True
    ) as app:
        try:
            window = wait_for(lambda: xdotool("search --onlyvisible --name Collision.Sandbox"))
            xdotool(f"windowmove {window} 0 0 windowsize {window} {1024 * scale} {640 * scale} windowfocus {window}")

            def placed():  # input that comes before the first frame is not ours yet
                xdotool(f"mousemove {340 * scale} {300 * scale} sleep 0.3 key s click 1 sleep 1")
                return "*" in xdotool(f"getwindowname {window}")

            wait_for(placed)
            xdotool("key ctrl+x sleep 0.5 key ctrl+v sleep 0.5")  # through the system's clipboard
            xdotool("key Escape key Escape key ctrl+q sleep 0.5 key Escape sleep 0.5 key ctrl+s")
            wait_for(lambda: xdotool(f"getwindowname {window}") == "a.json - Collision Sandbox")
            xdotool("key ctrl+q")
            assert (app.wait(60), "Traceback" in app.stderr.read()) == (0, False)
        finally:
            app.kill()
    contact = Scene.load(path).contacts()[0]
    assert (contact.a, contact.b, contact.state) == ("crate", "sphere", "overlapping")
    assert max(map(abs, Scene.load(path)["sphere"].center)) == 1


def test_show_opens_after_render(desktop, tmp_path):
    code = (
        "from sandbox import *; render(Scene(), 'a.png'); show(Circle((0, 0), 1), BoxArray([(0, 0, 0)], [(1, 1, 1)]))"
    )
    with subprocess.Popen([sys.executable, "-c", code], env=desktop, cwd=tmp_path) as app:

        def closed():
            words = "search --onlyvisible --name Collision.Sandbox windowfocus sleep 0.5 key --window 0 ctrl+q"
            subprocess.run(["xdotool", *words.split()], env=desktop, capture_output=True)
            return app.poll() is not None

        try:
            wait_for(closed)
        finally:
            app.kill()
    assert app.returncode == 0
