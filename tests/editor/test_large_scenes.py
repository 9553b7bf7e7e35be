import numpy as np
import pytest

from sandbox._analysis.explain.neighbours import nearest_neighbour
from sandbox._editor import commands
from sandbox._scene.store import Store
from tests.support.driver import Driver


def scattered(dimension, count):
    d = Driver()
    d.editor.cameras.active, d.editor.options.scatter_count = d.editor.cameras.views[dimension], count
    commands.run(d.workspace, "scatter")
    return d


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_partitions_counts_equal_brute_force(dimension):
    d = scattered(dimension, 300)
    bounds = [d.scene[name].bounds for name in d.scene]
    partition = d.analysis.partition(dimension)
    meeting = sum(a.intersects(b, touching=True) for k, a in enumerate(bounds) for b in bounds[:k])
    assert (partition.possible, partition.candidates) == (300 * 299 // 2, meeting)
    assert meeting < partition.swept < partition.possible / 10 and len(partition.walls) == dimension - 1
    d.keys("Shift+B")
    d.labels(dimension)
    d.keys("Ctrl+Z")
    assert len(d.scene) == 0


def test_hover_neighbours_and_drags_in_a_crowd():
    d = scattered(3, 6000)
    store, middle = d.editor.store, d.editor.cameras.orbit.area.center
    for at in middle + np.random.default_rng(15).uniform(-100, 100, (10, 2)):
        d.hover(at)
        hit = d.scene.cast(d.editor.cameras.orbit.ray(at))
        assert d.editor.hover == (hit and store.named(hit.name).id)
    d.drag(middle, middle + np.array([300, 250]))
    item = d.editor.only_selected()
    gaps = [item.shape.distance(d.scene[name]) for name in d.scene if name != item.name]
    assert item.shape.distance(nearest_neighbour(store, item).shape) == min(gaps)
    assert d.editor.contacts().same_as(Store(store.rows.items()).contacts())
