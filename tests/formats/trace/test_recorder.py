import json
import math
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, CircleArray, Ray, Recorder, Rectangle, Sprite, Texture
from sandbox._analysis.report import check_trace
from sandbox._formats.trace.reader import Trace
from tests.support.traces import findings_of, rect


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_it_writes_the_documented_format(tmp_path):
    with Recorder(path := tmp_path / "t.jsonl", static={"wall": pygame.Rect(1, 2, 3, 4)}) as trace:
        trace.frame({"p": pygame.FRect(9.5, 0, 8, 8)}, expect=[("p", "wall", 0)], teleported=["p"], time=0.2)
    assert lines_of(path) == [
        {"format": "collision-sandbox-trace", "version": 1, "shapes": [rect("wall", 1, 2, 3, 4)]},
        {
            "frame": 0,
            "time": 0.2,
            "shapes": [rect("p", 9.5, 0, 8, 8)],
            "expect": [{"a": "p", "b": "wall", "hit": False}],
            "teleported": ["p"],
        },
    ]


def test_every_kind_of_shape_comes_back(tmp_path):
    ours = [Rectangle(0.1, 2, 3, 4), Circle((1, 2), 3), BoundingBox((0, 0, 0), (1, 2, 3)), BoundingSphere((1, 2, 3), 4)]
    ours += [Ray((0, 0), (0, 2)), Sprite(Texture(np.full((2, 2, 4), 255, np.uint8)), (5, 6), rotation=90)]
    theirs = [(1, 2, 3, 4), np.float32([1, 2, 3, 4]), SimpleNamespace(rect=pygame.Rect(1, 2, 3, 4))]
    static = {"tile": [pygame.Rect(0, 0, 1, 1)] * 2, "dot": CircleArray([(0, 0)], 1)}
    with Recorder(path := tmp_path / "t.jsonl", static=static) as trace:
        trace.frame(dict(enumerate(ours + theirs)))
    frame = Trace(path).frame(0)
    assert [item.body for item in frame.items.values()] == ours + [Rectangle(1, 2, 3, 4)] * 3
    assert frame.still.rows.name.tolist() == ["tile[0]", "tile[1]", "dot[0]"]


def test_the_members_of_groups_keep_their_names(tmp_path):
    class Bullet(pygame.sprite.Sprite):
        def __init__(self, x):
            super().__init__(bullets)
            self.rect = pygame.Rect(x, 0, 4, 4)

    bullets, wall = pygame.sprite.Group(), pygame.Rect(100, -9, 2, 99)
    first, second = Bullet(0), Bullet(200)
    with Recorder(path := tmp_path / "t.jsonl", static={"wall": [wall]}) as trace:
        trace.frame({"b": bullets, "more": {"x": ((0, 50), (1, 2)), "y": {"shape": wall, "mask": 0}}})
        first.kill()
        Bullet(300)
        trace.frame({"b": bullets}, expect=[(first, wall, False), (second, wall, False)], teleported=[second])
        second.rect.x = 90
        trace.frame({"b": bullets})
        with pytest.raises(TypeError, match="must be a dict with a lasting key"):
            trace.frame({"b": [(0, 0, 1, 1)]})
    _, start, later, _ = lines_of(path)
    assert start["shapes"][2:] == [rect("more[x]", 0, 50, 1, 2), rect("more[y]", 100, -9, 2, 99, mask=0)]
    assert later["shapes"] == [rect("b[1]", 200, 0, 4, 4), rect("b[2]", 300, 0, 4, 4)]
    assert ([expectation["a"] for expectation in later["expect"]], later["teleported"]) == (["b[0]", "b[1]"], ["b[1]"])
    report = check_trace(Trace(path))
    [tunnel] = report.findings
    assert (tunnel.frame, tunnel.shapes, report.warnings) == (2, ("b[1]", "wall[0]"), [])


def test_fresh_copies_in_every_frame_get_one_warning(tmp_path):
    with Recorder(tmp_path / "t.jsonl") as trace, pytest.warns(UserWarning, match="new objects") as caught:
        for k in range(30):
            trace.frame({"rocks": [pygame.Rect(k, 0, 1, 1)]})
    assert [warning.filename for warning in caught] == [__file__]


def test_bad_values_are_evidence(tmp_path):
    with Recorder(path := tmp_path / "t.jsonl") as trace:
        trace.frame({"a": pygame.FRect(math.nan, 0, 1, 1), "b": pygame.Rect(14, 14, -6, -6), "c": (0, math.inf, 1, 1)})
    assert findings_of(path) == [("invalid", 0, name) for name in "abc"]


@pytest.mark.parametrize(("shapes", "more"), [({"p": "x"}, {}), ([1], {}), ({}, {"expect": ("a", "b", True)})])
def test_a_refused_frame_writes_nothing(tmp_path, shapes, more):
    with Recorder(path := tmp_path / "t.jsonl") as trace, pytest.raises(TypeError, match="must be"):
        trace.frame(shapes, **more)
    assert len(lines_of(path)) == 1


@pytest.mark.parametrize("count", [3, 10, 25])
def test_keeping_the_last_frames(tmp_path, count):
    with Recorder(path := tmp_path / "t.jsonl", keep_last=5) as trace:
        for k in range(count):
            trace.frame({"p": (k, 0, 1, 1)})
            assert lines_of(path)[-1]["frame"] == k and len(lines_of(path)) <= 10
    assert [line["frame"] for line in lines_of(path)[1:]] == list(range(count))[-5:]


@pytest.mark.parametrize("keep_last", [None, 7])
def test_a_killed_game_loses_no_frame_and_needs_neither_pygame_nor_gl(tmp_path, keep_last):
    code = f"""
import itertools, sys, sandbox
trace = sandbox.Recorder("t.jsonl", keep_last={keep_last})
for k in itertools.count():
    trace.frame({{"p": (k, 0, 1, 1)}})
    if k == 500:
        print(sorted({{"pygame", "moderngl", "glfw"}} & set(sys.modules)), flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as game:
        assert game.stdout.readline() == "[]\n"
        game.kill()
    trace = Trace(tmp_path / "t.jsonl")
    last = trace.frame(len(trace) - 1)
    assert last.number >= 500 and last.items["p"].body.x == last.number and len(trace) >= (keep_last or 501)
