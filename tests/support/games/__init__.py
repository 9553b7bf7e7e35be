"""Seeded game loops, faulty and correct, recorded as plain traces. They share no code with the rules they test.

`FAULTY` and `CORRECT` map a scenario's name to its builder, which takes a seed. Each faulty scenario has a correct
twin, whose name ends in "-mended".
"""

from . import correct, faulty  # noqa: F401  (importing them registers their scenarios)
from .scenario import CORRECT, FAULTY, Game, generate

__all__ = ["CORRECT", "FAULTY", "Game", "generate"]
