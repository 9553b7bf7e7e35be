"""What the tests that need OpenGL or a display do where those are missing."""

import os

import pytest

INSTALL = "sudo apt-get install libegl1 libgl1 libgl1-mesa-dri xvfb xdotool x11-xserver-utils"


def in_ci():
    """There nothing may be skipped."""
    return os.environ.get("CI") == "true"


def missing(what, install=INSTALL):
    (pytest.fail if in_ci() else pytest.skip)(f"needs {what}: {install}")
