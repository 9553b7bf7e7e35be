import os
import shutil
import subprocess

import pytest

from tests.support.desktop import Window
from tests.support.graphics import missing


@pytest.fixture
def desktop(has_gl, tmp_path):
    if not all(map(shutil.which, ("Xvfb", "xdotool", "xrdb"))):
        missing("Xvfb, xdotool and xrdb")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "2200x1400x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        environment = {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"}
        yield environment | {"DISPLAY": f":{server.stdout.readline().strip()}", "XDG_STATE_HOME": str(tmp_path)}
        server.terminate()


@pytest.fixture
def launch(desktop):
    windows = []
    yield lambda *arguments, **options: windows.append(Window(desktop, arguments, **options)) or windows[-1]
    for window in windows:
        window.app.kill()
        window.app.wait()
        window.app.stdin.close()
        window.app.stderr.close()
