from sandbox import OrientedRectangle, Rectangle
from tests.support.driver import Driver


def drawn_lines(open_window, monkeypatch, d):
    """Each paragraph and each bar's note, and whether it is in sight."""
    from imgui_bundle import imgui

    from sandbox._ui.panels import why

    lines = {}
    monkeypatch.setattr(
        why, "paragraph", lambda text, *_: (imgui.text(text), lines.update({text: imgui.is_item_visible()}))
    )
    monkeypatch.setattr(why, "_bar_row", lambda *given: lines.update({given[4]: True}))
    d.select(next(iter(d.scene)))
    open_window(d, (1280, 560))(4)
    return lines


def test_the_cause_follows_the_verdict_in_sight_and_its_bounds_are_drawn(open_window, monkeypatch):
    d = Driver(car=OrientedRectangle((100, 100), (48, 22), 40), crate=Rectangle(112, 70, 30, 20))
    lines = drawn_lines(open_window, monkeypatch, d)
    assert list(lines)[1] == "A test of the bounds alone says a hit." and all(lines.values())
    assert "bounds" in d.labels(2)


def test_only_the_deciding_axis_has_a_depth(open_window, monkeypatch):
    d = Driver(player=Rectangle(100, 270, 24, 32), floor=Rectangle(0, 300, 640, 32))
    assert {"share 24", "depth 2"} <= drawn_lines(open_window, monkeypatch, d).keys()


def test_enter_with_nothing_to_close_says_nothing(open_window):
    from imgui_bundle import imgui

    d = Driver(a=Rectangle(0, 0, 9, 9))
    frames = open_window(d, (900, 560))
    frames(2)
    for down in (True, False):
        imgui.get_io().add_key_event(imgui.Key.enter, down)
    frames(4)
    assert d.editor.notice is None
