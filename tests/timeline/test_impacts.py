from itertools import starmap

import numpy as np
import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, Rectangle
from sandbox._scene.item import Item
from sandbox._scene.settings import Switches
from sandbox._scene.store import Store
from sandbox._timeline import bodies
from sandbox._timeline.impacts import general_impacts
from sandbox._timeline.play import Play


def melee(dimension, origin):
    """On a lattice, so that many touch, graze and slide. Some are points, and some flat."""
    random, items = np.random.default_rng(dimension), []
    for k in range(90):
        at, size = random.integers(0, 18 if dimension == 2 else 8, dimension) + origin, random.integers(0, 3, dimension)
        ball = (Circle if dimension == 2 else BoundingSphere)(at, size[0] / 2)
        box = Rectangle(*at, *size) if dimension == 2 else BoundingBox(at, at + size)
        response = ("bounce", "slide", "bounce", "none", "bounce", "bounce", "remove")[k % 7]
        velocity = tuple(random.integers(-3, 4, dimension) * 15.0)
        items.append(Item(k, f"shape {k}", ball if k % 2 else box, velocity=velocity, response=response))
    return Store(items)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("origin", [0, 0.1, 1e9 + 0.3])
def test_skipping_and_joining_sweeps_changes_no_bit(monkeypatch, dimension, origin):
    def played():
        play = Play(melee(dimension, origin), Switches())
        return play.as_scene(play.index_of(20)).rows

    quick = played()
    monkeypatch.setattr(bodies.Bodies, "_may_hit", lambda self, i, *rest: np.arange(len(i)))
    monkeypatch.setattr(bodies, "plain_impacts", lambda meetings: list(starmap(general_impacts, meetings)))
    assert quick.same_as(played())
