import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from sandbox import BoundingBox, BoundingSphere, BoxArray, Containment, Ray, Rectangle
from tests.support.shapes import as_array

CASES = defaultdict(list)
for line in (Path(__file__).parents[1] / "data/xna.jsonl").read_text().splitlines():
    CASES[json.loads(line)["op"]].append(json.loads(line))

MAKERS = {
    "rect": Rectangle,
    "box": BoundingBox,
    "sphere": BoundingSphere,
    "ray": Ray,
    "point": lambda at: tuple(at),
    "points": lambda points: points,
}


def build(raw):
    return raw and MAKERS[raw["type"]](**{key: value for key, value in raw.items() if key != "type"})


def expected(case):
    exact = case["exact"]
    if case["op"].startswith("ray"):
        return np.inf if exact is None else pytest.approx(exact, rel=1e-9, abs=0)
    return build(exact) if isinstance(exact, dict) else Containment[exact.upper()] if isinstance(exact, str) else exact


def method(op):
    kind, name = op.split(".")
    name = name.split("_")[0]
    return "containment" if name == "contains" and kind != "rect" else name


def test_all_lines_are_read():
    assert sum(map(len, CASES.values())) == 2500


@pytest.mark.parametrize("op", CASES)
def test_singly(op):
    for case in CASES[op]:
        a, b = build(case["a"]), build(case["b"])
        if op == "box.from_points":
            answer = BoundingBox.from_points(a)
        elif op.startswith("ray"):
            answer = hit.distance if (hit := a.cast(b)) else np.inf
        else:
            answer = getattr(a, method(op))(b)
        assert (Rectangle(0, 0, 0, 0) if answer is None else answer) == expected(case), case


@pytest.mark.parametrize("op", CASES)
def test_as_arrays(op):
    firsts, seconds = ([build(case[side]) for case in CASES[op]] for side in "ab")
    if op == "box.from_points":
        # Row by row: the union of each case's first points, then its second points, and so on.
        ranks = [[points[k % len(points)] for points in firsts] for k in range(max(map(len, firsts)))]
        answers = BoxArray(ranks[0], ranks[0])
        for rank in ranks[1:]:
            answers = answers.union(BoxArray(rank, rank))
    else:
        a, b = as_array(firsts), np.array(seconds) if op.endswith("point") else as_array(seconds)
        answers = a.cast(b).distance if op.startswith("ray") else getattr(a, method(op))(b)
    assert list(answers) == [expected(case) for case in CASES[op]]
