from sandbox import Scene
from sandbox._formats.bundled import locate
from tests.support.driver import Driver
from tests.support.traces import SHOT, WALL, write_trace


def test_a_played_frame_becomes_one_undo_step():
    d = Driver(locate("tunnelling"))
    d.workspace.controls.go_to(30)
    d.keys("Shift+E")
    assert (list(d.scene), d.scene["slow ball"].center) == (["wall", "slow ball"], (196, 220))
    d.keys("Ctrl+Z")
    assert len(d.scene) == 3 and not d.editor.document.dirty


def test_a_trace_is_never_written_and_its_frame_becomes_a_scene(tmp_path):
    shot = Driver(write_trace(tmp_path, [WALL], SHOT))
    before = (tmp_path / "t.jsonl").read_bytes()
    shot.keys("Shift+Right", "Ctrl+A", "Delete")
    assert "Edit this frame" in shot.editor.notice.text
    shot.keys("Ctrl+S")
    shot.files.browser.enter(tmp_path)
    shot.files.accept_browser()
    assert Scene.load(tmp_path / "t-frame-8.json")["bullet"].x == 400 and (tmp_path / "t.jsonl").read_bytes() == before
    shot.keys("Delete")
    assert len(shot.scene) == 0
