"""`sandbox doctor`: what this machine can do, and how to mend what it cannot."""

import os
import platform
from importlib.metadata import version

from .._backend import has_numba, wanted_backend
from .graphics import GraphicsError, NoDisplayError, display_name, loading_graphics, offscreen_context

_NO_NUMBA = "numpy only (for faster large arrays: pip install numba)"
_XWAYLAND = "On Wayland the editor needs XWayland: install the package xwayland, and log in again."


def _opengl() -> str:
    with offscreen_context() as ctx:
        return f"{ctx.info['GL_VERSION']} on {ctx.info['GL_RENDERER']}"


def _display() -> str:
    if (name := display_name()) is None:
        raise NoDisplayError("DISPLAY is not set.")
    with loading_graphics():
        from .window import glfw_session
    with glfw_session():
        return name


def diagnose_machine() -> tuple[list[str], bool]:
    """The report's lines, and whether the editor can open."""
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "moderngl", "imgui-bundle", "glfw"))
    lines = [
        f"sandbox   {version('collision-sandbox')}",
        f"Python    {platform.python_version()} on {platform.system()} {platform.machine()}; {packages}",
        f"Back end  {wanted_backend()}; " + (f"numba {version('numba')}" if has_numba() else _NO_NUMBA),
    ]
    missing = []
    for title, probe in (("OpenGL", _opengl), ("Display", _display)):
        try:
            lines.append(f"{title:10}{probe()}")
        except GraphicsError as error:
            missing.append(title)
            first, *advice = str(error).split("\n")
            if isinstance(error, NoDisplayError):
                advice = [_XWAYLAND if os.environ.get("WAYLAND_DISPLAY") else "Run it on a desktop, or over `ssh -X`."]
            lines += [f"{title:10}MISSING. {first}", *(" " * 10 + line for line in advice)]
    works = "check, explain and pick" if "OpenGL" in missing else "check, explain, pick and render"
    return [*lines, "", f"Only {works} work here." if missing else "Everything works here."], not missing
