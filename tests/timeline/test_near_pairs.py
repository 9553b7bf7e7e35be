import numpy as np
import pytest

from sandbox import LimitError
from sandbox._spatial.broad_phase import Bounds
from sandbox._timeline import near_pairs
from sandbox._timeline.near_pairs import NearPairs


def responds(i, j):
    return (i + 2 * j) % 3 > 0


@pytest.mark.parametrize("speed", [0.05, 3])  # at 3, the list ahead is too long to keep
def test_a_kept_list_gives_the_pairs_of_brute_force(monkeypatch, speed):
    random, near, searches = np.random.default_rng(0), NearPairs(), []
    listed = near_pairs._listed
    monkeypatch.setattr(near_pairs, "_listed", lambda *given: searches.append(1) or listed(*given))
    lo, velocity = random.uniform(0, 20, (2, 200)), random.uniform(-speed, speed, (2, 200)) * (np.arange(200) % 2)
    solid, active = np.arange(200) > 3, velocity.any(axis=0)
    for step in range(30):
        lo = lo + velocity
        solid, active = (
            solid ^ (np.arange(200) == {7: 50, 12: 1}.get(step)),
            active | (np.arange(200) == 8) & (step > 15),
        )
        meet = ((lo[:, :, None] <= lo[:, None] + 2) & (lo[:, None] <= lo[:, :, None] + 2)).all(axis=0)
        meet &= solid[:, None] & solid & (active[:, None] | active) & responds(*np.indices((200, 200)))
        found = near.among(Bounds(lo, lo + 2), np.hypot(*velocity), solid, active, responds)
        assert np.array_equal(found, np.nonzero(meet & ~np.eye(200, dtype=bool)))
    assert len(searches) <= 10 if speed < 1 else len(searches) == 31


def test_a_pile_is_refused():
    lo, everything = np.zeros((2, 1100)), np.ones(1100, bool)
    with pytest.raises(LimitError, match="more than 500,000 pairs are close together"):
        NearPairs().among(Bounds(lo, lo + 1), lo[0], everything, everything, responds)
