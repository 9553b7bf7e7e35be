"""Input as plain values, so that tests can press and drag with no window."""

from enum import Enum, auto
from typing import NamedTuple

from ..._geometry.answers import Vector


class Button(Enum):
    LEFT = auto()
    RIGHT = auto()
    MIDDLE = auto()


class Pointer(NamedTuple):
    at: Vector  # window units
    shift: bool = False
    ctrl: bool = False  # Cmd on macOS
    alt: bool = False
    space: bool = False
