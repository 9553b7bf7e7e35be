"""Builds in the real window, with the mouse and the keys alone."""

import json
from itertools import combinations

import pytest

from sandbox import BoundingBox, Capsule, ConvexHull, OrientedBox, Scene
from sandbox._editor.view.views import Area, OrbitView
from tests.support.desktop import wait_for

# Tells the test where the 3D view lies, as a user would see. It changes nothing.
REPORTING = """
import json, pathlib, sys
from sandbox._app.cli import main
from sandbox._editor.view.views import OrbitView, View
def place(view, area):
    View.place(view, area)
    pathlib.Path(sys.argv[2]).write_text(json.dumps([view.window, area]))
OrbitView.place = place
main(sys.argv[1:2])
"""


class User:
    """Counts gestures: each key, click and drag is one."""

    def __init__(self, launch, folder):
        self.path, self._report, self.gestures = folder / "level.json", folder / "view.json", 0
        self.path.write_text('{"shapes": []}')
        self._report.touch()
        self.window, self._view = launch("-c", REPORTING, self.path, self._report), OrbitView()
        wait_for(self._sees_the_view)
        self.window.do("")

    def _sees_the_view(self):
        size, area = json.loads(self._report.read_text() or "[0, 0]")
        return size == [1024, 640] and (self._view.place(Area(*area)) or True)

    def _do(self, words):
        self.gestures += 1
        self.window.xdotool(words)

    def _to(self, point):
        return "mousemove {:.0f} {:.0f}".format(*self._view.project(point))

    def key(self, chord):
        self._do(f"key {chord}")

    def click(self, point, button=1):
        self._do(f"{self._to(point)} click {button}")

    def drag(self, start, end):
        self._do(f"{self._to(start)} mousedown 1 {self._to(end)} mouseup 1")

    def show_3d(self):
        self.key("F3")
        wait_for(lambda: self._sees_the_view() and self._view.area.x == 0)

    def saved(self):
        self.key("ctrl+s")
        wait_for(lambda: len(Scene.load(self.path)))
        scene = Scene.load(self.path)
        return [scene[name] for name in scene]


@pytest.fixture
def user(launch, tmp_path):
    return User(launch, tmp_path)


def test_a_level_takes_at_most_20_gestures(user):
    user.show_3d()
    user.key("g")
    user.key("b")
    user.drag((-4, 0, -3), (4, 0, 3))
    user.click((4, -0.25, 3))
    user.drag((-1, 0, -2.5), (4, 0, -3))
    user.click((4, 2, -3))
    user.key("shift+r")
    user.drag((-2.5, 0, -1.5), (-1.25, 0, -2.25))
    user.click((-1.25, 2, -2.25))
    user.key("w")
    user.drag((0, 0, 1), (3, 0, -0.5))
    user.click((3, 1, -0.5))
    user.key("u")
    user.click((-2, 0, 1))
    floor, wall, door, ramp, player = level = user.saved()

    assert user.gestures <= 20
    assert (floor, wall) == (BoundingBox((-4, -0.25, -3), (4, 0, 3)), BoundingBox((-1, 0, -3), (4, 2, -2.5)))
    assert type(door) is OrientedBox and (door.rotation, door.size[:2]) == ((0, 30, 0), (1.5, 2))
    assert type(ramp) is ConvexHull and ramp.bounds == BoundingBox((0, 0, -0.5), (3, 1, 1))
    assert ramp.contains((2.5, 0.75, 0)) and not ramp.contains((0.5, 0.75, 0))
    assert type(player) is Capsule and player.start[::2] == player.end[::2] == (-2, 1)
    assert all(shape.distance(floor) == 0 for shape in level)
    assert not any(a.penetration(b) for a, b in combinations(level, 2))


def test_the_palette_and_the_right_click_menu_take_keys_typed_at_once(user):
    user.show_3d()
    user.key("g")
    user.click((2, 0, 1), button=3)
    user.key("Escape ctrl+k b o x Return")
    user.click((2, 0, 1))
    user.key("ctrl+k d u p l Return ctrl+a ctrl+k l e f t space a l Return")
    first, second = user.saved()
    assert first == BoundingBox((1.5, 0, 0.5), (2.5, 1, 1.5)) and second == first.translated((0, 0, 0.5))


def test_a_height_and_a_name_are_typed(user):
    user.show_3d()
    user.key("g b")
    user.drag((0, 0, 0), (2, 0, 1))
    user.key("3 period 7 1 BackSpace Return ctrl+r c r a t e Return")
    assert user.saved() == [BoundingBox((0, 0, 0), (2, 3.7, 1))] and list(Scene.load(user.path)) == ["crate"]
