"""Runs the tables of docs/conventions.md, so that the page and the code cannot part."""

from pathlib import Path

import numpy as np
import pytest

import sandbox
from tests.support.shapes import as_array

PAGE = (Path(__file__).parents[2] / "docs/conventions.md").read_text(encoding="utf-8")
TABLES = PAGE.split("## The boundary table")[1].split("\n## ")[0]
ROWS = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in TABLES.splitlines() if line.startswith("| `")]


def read(cell):
    return eval(cell, vars(sandbox).copy())


@pytest.mark.parametrize(("a", "b", "state", "hit", "holds"), [row for row in ROWS if len(row) == 5])
def test_pair(a, b, state, hit, holds):
    a, b, hit, holds = read(a), read(b), read(hit), read(holds)
    for first, second in ((a, b), (b, a)):
        assert first.intersects(second) is hit
        assert first.intersects(second, touching=True) is (state != "apart")
        assert first.intersects(second, touching=False) is (state == "overlapping")
        assert (first.penetration(second) is not None) is (state == "overlapping")
        assert (first.distance(second) > 0) is (state == "apart")
        assert as_array([first]).intersects(as_array([second])).tolist() == [hit]
    assert a.contains(b) is holds
    assert as_array([a]).contains(b).tolist() == [holds]
    assert a.containment(b) is sandbox.Containment(2 if holds else hit)


@pytest.mark.parametrize(("a", "point", "holds"), [row for row in ROWS if len(row) == 3])
def test_point(a, point, holds):
    a, point, holds = read(a), read(point), read(holds)
    assert a.contains(point) is holds
    assert as_array([a]).contains(point).tolist() == [holds]
    assert a.contains(np.array([point])).tolist() == [holds]


def test_the_tables_were_found():
    assert len(ROWS) > 25
