"""Which display the editor opens on, and what to do when there is none."""

import os
import shutil
import socket
import sys
from pathlib import Path

_ELSEWHERE = "Run it in a terminal on a desktop, or over `ssh -X`."
_INSTALL_XWAYLAND = """\
On Wayland the editor needs XWayland. Install it, and log in again:
  Debian, Ubuntu:  sudo apt-get install xwayland
  Fedora:          sudo dnf install xorg-x11-server-Xwayland
  Arch:            sudo pacman -S xorg-xwayland"""
_START_XWAYLAND = """\
On Wayland the editor needs XWayland, which is installed. If it is running, set DISPLAY to its number, usually :0.
If not, turn it on in your compositor's settings, and log in again."""


def display_name() -> str | None:
    if sys.platform != "linux":
        return "the desktop"
    return os.environ.get("DISPLAY") or None  # the GLFW that ImGui brings has no Wayland support


def _is_listening(name: str) -> bool:
    """A compositor that has died leaves its socket's file, and tmux keeps the variable that names it."""
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(1)
        try:
            client.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), name)))
        except OSError:
            return False
    return True


def display_advice() -> str:
    """For when no window can be opened."""
    if sys.platform != "linux":
        return "Run it in a terminal on the desktop."
    if not (wayland := os.environ.get("WAYLAND_DISPLAY")):
        return _ELSEWHERE
    if not _is_listening(wayland):
        return f"WAYLAND_DISPLAY is {wayland}, but no desktop answers there.\n{_ELSEWHERE}"
    return _START_XWAYLAND if shutil.which("Xwayland") else _INSTALL_XWAYLAND
