"""What `doctor` advises where no window can be opened. A listening socket stands in for a Wayland compositor."""

import socket
import sys

import pytest

from tests.support.headless import headless

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Wayland")
ADVICE = ("ssh -X", "no desktop answers", "apt-get install xwayland", "compositor's settings")


@pytest.fixture
def compositor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's whole path may have only 107 bytes
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("wayland-7")
        server.listen()
        yield server


def wayland(folder):
    return {"WAYLAND_DISPLAY": "wayland-7", "XDG_SESSION_TYPE": "wayland", "XDG_RUNTIME_DIR": ".", "PATH": str(folder)}


def advice(*command, **environment):
    result = headless("-m", "sandbox", *command, **environment)
    assert result.returncode == 3 and "Traceback" not in result.stderr
    return [words for words in ADVICE if words in result.stdout + result.stderr]


def test_with_no_desktop():
    assert advice("doctor") == ["ssh -X"]


def test_with_a_dead_wayland_socket(compositor, tmp_path):
    compositor.close()
    assert advice("doctor", **wayland(tmp_path)) == ["ssh -X", "no desktop answers"]


@pytest.mark.parametrize("command", ["doctor", "welcome"])
def test_on_wayland_with_no_xwayland(compositor, tmp_path, command):
    assert advice(command, **wayland(tmp_path)) == ["apt-get install xwayland"]


def test_on_wayland_with_xwayland_turned_off(compositor, tmp_path):
    (tmp_path / "Xwayland").touch(0o755)
    assert advice("doctor", **wayland(tmp_path)) == ["compositor's settings"]


@pytest.mark.parametrize("alive", [True, False])
def test_an_x_display_is_enough_whatever_wayland_does(desktop, compositor, tmp_path, alive):
    if not alive:
        compositor.close()
    result = headless("-m", "sandbox", "doctor", **wayland(tmp_path), DISPLAY=desktop["DISPLAY"])
    assert result.returncode == 0 and f"Display   {desktop['DISPLAY']}\n" in result.stdout
    assert "wayland" not in result.stdout.lower()
