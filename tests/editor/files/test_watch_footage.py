from sandbox._editor import commands
from sandbox._editor.files.open_document import follow_trace
from sandbox._editor.workspace import Workspace
from tests.support.driver import Driver, wait
from tests.support.traces import SHOT, WALL, trace_text, write_trace


def test_following_waits_for_the_game_and_survives_its_restart(tmp_path):
    workspace = Workspace(follow_trace(path := tmp_path / "t.jsonl"))
    editor = workspace.editor

    def shown(frames):
        path.unlink(missing_ok=True)
        workspace.watch_disk()
        path.write_text(trace_text([WALL], frames))
        assert workspace.watch_disk()
        wait(workspace, 0)
        return editor.store.named("bullet").body.x, len(editor.playback.detector.findings)

    assert [shown(frames) for frames in (SHOT[:3], SHOT[:11], SHOT[1:3], SHOT)] == [
        (100, 0),
        (500, 1),
        (100, 0),
        (550, 1),
    ]
    path.write_text('{"shapes": oops}\n')
    assert workspace.watch_disk() and "line 1" in editor.notice.text
    assert shown(SHOT) == (550, 1)
    commands.run(workspace, "next finding")
    assert shown(SHOT + SHOT[-1:]) == (450, 1) and editor.notice is None


def test_what_is_paused_on_stays_while_the_file_is_cut(tmp_path):
    frames = [{"frame": k, "shapes": shapes} for k, shapes in enumerate(SHOT)]
    d = Driver(write_trace(tmp_path, [WALL], frames))
    wait(d.workspace, 0)
    d.keys("J")
    for first, drawn in ((6, True), (11, False)):
        write_trace(tmp_path, [WALL], frames[first:])
        wait(d.workspace, 1)
        assert (d.scene["bullet"].x, d.workspace.editor.finding.frame) == (450, 9)
        assert ("first touch, at 24%" in d.labels(2)) == drawn
    assert "has gone" in d.editor.notice.text
    d.keys("End")
    assert d.scene["bullet"].x == 550
