import pytest

from sandbox import BoundingBox, Circle, Rectangle
from sandbox._editor import commands
from sandbox._editor.command_search import matching_commands
from tests.support.driver import Driver


def seen(d):
    editor, files = d.editor, d.files
    scene = editor.store.rows.items(), editor.store.settings, d.selected, bool(editor.playback)
    views = editor.cameras.shown, editor.cameras.flat.camera, editor.cameras.orbit.camera, editor.tool
    switches = (
        editor.options.help,
        editor.options.palette,
        editor.options.renaming,
        d.workspace.controls.switches,
        d.workspace.controls.speed,
    )
    return scene, views, switches, files.asking, files.closing, editor.document


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("selected", ["", "a", "ab", "abc", "az"])
def test_every_command_shows_or_says_something_each_time(selected, locked):
    shapes = {name: Rectangle(k * 100, 0, 50, 50) for k, name in enumerate("abc")}
    for name in commands.COMMANDS.keys() - {"quit", "scatter"}:
        d = Driver(**shapes, z=BoundingBox((0, 0, 0), (1, 1, 1)))
        d.select(*selected)
        if locked:
            d.keys("L")
        for _ in range(2):
            d.editor.notice, before = None, seen(d)
            commands.run(d.workspace, name)
            assert d.editor.notice or seen(d) != before, name
            if d.files.asking or d.editor.playback or d.editor.options.renaming:
                break


@pytest.mark.parametrize(
    ("selected", "key", "said"),
    [
        ("", "Ctrl+D", "Duplicate: Select a shape first."),
        ("ab", "E", 'Separate: "a" and "b" do not overlap.'),
        ("abc", "E", "No shape that can move overlaps another of the selection"),
        ("a", "Ctrl+Z", "Undo: There is nothing to undo."),
        ("", "G", "Snap to grid: on"),
        ("", "V", "Select and move: chosen already"),
    ],
)
def test_a_command_gives_its_reason(selected, key, said):
    d = Driver(**{name: Circle((k * 100, 0), 5) for k, name in enumerate("abc")})
    d.select(*selected)
    d.keys(key)
    assert d.editor.notice.text == said


def test_no_key_has_two_commands():
    keys = [key for command in commands.COMMANDS.values() for key in command.keys]
    assert sorted(keys) == sorted(set(keys))


def test_a_key_in_mid_drag_says_why_it_waits():
    d = Driver(a=Circle((50, 50), 40))
    d.hold((50, 50), (90, 90))
    d.keys("Delete")
    assert "Let go first" in d.editor.notice.text and "a" in d.scene


def test_the_palette_finds_each_command_by_its_label():
    for name, command in commands.COMMANDS.items():
        assert name == "palette" or matching_commands(command.label.removesuffix("..."))[0] == name


@pytest.mark.parametrize(
    ("typed", "first"),
    [("floor", ["drop"]), ("LEFT al", ["align left"]), ("seperate", ["separate"]), ("wedgie %s", [])],
)
def test_the_palette_takes_parts_any_order_and_misspellings(typed, first):
    assert matching_commands(typed)[:1] == first
