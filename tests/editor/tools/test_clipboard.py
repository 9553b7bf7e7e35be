import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, Ray, Rectangle, Sprite, Texture
from sandbox._formats.bundled import locate
from tests.support.driver import Driver

LOGGED = {
    "Rect(1, 2, 3, 4)": Rectangle(1, 2, 3, 4),
    "12:00 DEBUG <rect(1, -2, 3, 4)> hit": Rectangle(1, -2, 3, 4),
    "FRect(1.500000, 2.0, 3e0, 4)": Rectangle(1.5, 2, 3, 4),
    "pygame.Rect((1, 2), (3, 4))": Rectangle(1, 2, 3, 4),
    "{X:1 Y:2 Width:3 Height:4}": Rectangle(1, 2, 3, 4),
    "{Min:{X:-1 Y:0 Z:0} Max:{X:1 Y:2.5 Z:3}}": BoundingBox((-1, 0, 0), (1, 2.5, 3)),
    "{{Min:{X:0 Y:0 Z:0} Max:{X:1 Y:1 Z:1}}}": BoundingBox((0, 0, 0), (1, 1, 1)),
    "{Center:{X:1 Y:2 Z:3} Radius:4E-01}": BoundingSphere((1, 2, 3), 0.4),
    '{"frame": 3, "shapes": [{"type": "circle", "center": [1, 2], "radius": 3}], "expect": [{"a": "x"}]}': Circle(
        (1, 2), 3
    ),
}
OURS = [Rectangle(0.1, 2, 3, 4), Circle((1, 2), 3), BoundingBox((0, 0, 0), (1, 2, 3)), BoundingSphere((1, 2, 3), 4)]
OURS += [Ray((0, 1), (0, -1)), Sprite(Texture.load(locate("pong").parent / "art/ship.png"), (1, 2), rotation=30)]


@pytest.mark.parametrize(("text", "shape"), [*LOGGED.items(), *((repr(shape), shape) for shape in OURS)])
def test_a_logged_shape_is_pasted(text, shape):
    d = Driver()
    d.editor.clipboard.write(text)
    d.keys("Ctrl+V")
    assert [d.scene[name] for name in d.selected] == [shape]


def test_a_log_gives_names_and_is_never_run(tmp_path):
    d = Driver()
    d.editor.clipboard.write("player=<rect(1, 2, 3, 4)> wall: Rect(0, 0, 9, 9)\nplayer=<rect(2, 2, 3, 4)>")
    d.keys("Ctrl+V")
    assert list(d.scene) == ["player", "wall", "player 2"]
    for text, cause in (
        (f"Rect(open({str(tmp_path / 'ran')!r}, 'w'), 1, 1, 1)", "nothing is evaluated"),
        ("{X:1,5 Y:2 Width:3 Height:4}", "comma is ambiguous"),
        ("Rect(14, 14, -6, -6)", "width"),
        ("hello", "no shape"),
    ):
        d.editor.clipboard.write(text)
        d.keys("Ctrl+V")
        assert cause in d.editor.notice.text and len(d.scene) == 3
    assert not (tmp_path / "ran").exists()
    d.editor.clipboard.write("Rect(1, 2, -3, 4) Rect(x, 0, 0, 0) good=Rect(1, 2, 3, 4)")
    d.keys("Ctrl+V")
    assert d.selected == ["good"] and "left out 2" in d.editor.notice.text
