"""What the tests that need OpenGL or a display do where those are missing."""

import os

import pytest

INSTALL = "sudo apt-get install libegl1 libgl1 libgl1-mesa-dri xvfb xdotool x11-xserver-utils"


def missing(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}: {INSTALL}")
