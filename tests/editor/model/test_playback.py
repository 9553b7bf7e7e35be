import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, Ray, Rectangle, Scene, Sprite, Texture
from sandbox._editor import commands
from sandbox._editor.files.open_document import follow_trace
from sandbox._editor.workspace import Workspace
from sandbox._formats.bundled import locate
from sandbox._timeline.play import Keys
from tests.support.driver import Driver
from tests.support.traces import SHOT, WALL, rect, trace_text, write_trace


def wait(workspace, frames):
    for _ in range(frames):
        workspace.tick(1 / 60 + 1e-9)
    while workspace.editor.playback and workspace.editor.playback.searching:
        workspace.tick(0)


@pytest.fixture
def shot(tmp_path):
    d = Driver(write_trace(tmp_path, [WALL], SHOT))
    wait(d.workspace, 0)
    return d


def test_playing_never_changes_the_saved_scene(tmp_path):
    Scene.load("pong").save(path := tmp_path / "a.json")
    before, d = path.read_bytes(), Driver(path)
    d.select("ball")
    d.keys("Space")
    wait(d.workspace, 63)
    assert d.scene["ball"].center == pytest.approx((730, 250)) and d.selected == ["ball"]
    d.keys("Space", "Delete")
    d.drag((730, 250), (600, 100))
    assert "Reset" in d.editor.notice.text and d.scene["ball"].center == pytest.approx((730, 250))
    commands.run(d.workspace, "sweep")
    d.keys(".", "Ctrl+S", "Shift+Space")
    assert (path.read_bytes(), d.editor.document.dirty) == (before, False)
    assert (d.scene["ball"], d.selected) == (Circle((400, 120), 10), ["ball"])


def test_slow_motion_takes_the_same_steps():
    d = Driver(locate("pong"))
    d.keys("Z", "Space")
    wait(d.workspace, 52)
    assert d.editor.playback.index == 10 and d.scene["ball"].center[0] == pytest.approx(455)


def test_keys_replay_until_another_takes_over():
    d = Driver(locate("pong"))
    controls = d.workspace.controls
    d.keys(".")
    controls.hold(Keys.S)
    d.keys(*"....")
    controls.hold(Keys(0))
    d.keys(*",,,...")
    assert d.scene["left paddle"].y == 192 + 4 * 6
    d.keys(*",,,")
    controls.hold(Keys.W)
    d.keys(".")
    assert (d.scene["left paddle"].y, d.editor.playback.last) == (192, 3)


def test_the_velocity_arrow_is_dragged_and_undone():
    d = Driver(a=Circle((100, 300), 20))
    d.keys("Space")
    assert "Nothing in this scene moves" in d.editor.notice.text
    d.select("a")
    d.keys("Shift+V")
    d.drag(d.handle("velocity", 2), (150, 400))
    assert (d.editor.only_selected().velocity, d.editor.only_selected().response) == ((200, 400), "bounce")
    d.keys("Ctrl+Z", "Ctrl+Z")
    assert d.editor.only_selected().velocity is None


def test_a_played_frame_becomes_one_undo_step():
    d = Driver(locate("tunnelling"))
    d.workspace.controls.go_to(30)
    d.keys("Shift+E")
    assert (list(d.scene), d.scene["slow ball"].center) == (["wall", "slow ball"], (196, 220))
    d.keys("Ctrl+Z")
    assert len(d.scene) == 3 and not d.editor.document.dirty


def test_a_finding_jumps_selects_explains_and_exports(shot, tmp_path):
    shot.keys("J")
    assert (shot.editor.playback.number, shot.selected) == (9, ["bullet", "wall"])
    assert {"first touch, at 24%", "a frame before", "gap 26"} <= set(shot.labels(2))
    shot.keys("Ctrl+E")
    shot.files.browser.enter(tmp_path)
    shot.files.accept_browser()
    assert "a.sweep(motion, b)" in (tmp_path / "test_tunnel_bullet_wall.py").read_text()
    assert Scene.load(tmp_path / "test_tunnel_bullet_wall.json")["bullet"] == Rectangle(400, 196, 8, 8)


def test_a_trace_is_never_written_and_its_frame_becomes_a_scene(shot, tmp_path):
    before = (tmp_path / "t.jsonl").read_bytes()
    shot.keys("Shift+Right", "Ctrl+A", "Delete")
    assert "Edit this frame" in shot.editor.notice.text
    shot.keys("Ctrl+S")
    shot.files.browser.enter(tmp_path)
    shot.files.accept_browser()
    assert Scene.load(tmp_path / "t-frame-8.json")["bullet"].x == 400 and (tmp_path / "t.jsonl").read_bytes() == before
    shot.keys("Delete")
    assert len(shot.scene) == 0


def test_the_selection_follows_a_name_through_its_absence(tmp_path):
    a, b = rect("a", 0, 0, 9, 9), rect("b", 20, 0, 9, 9)
    d = Driver(write_trace(tmp_path, [], [[a, b], [b, a], [a], [b]]))
    d.select("b")
    assert [d.keys(".") or d.selected for _ in range(3)] == [["b"], [], ["b"]]


def test_a_bad_frame_can_be_stepped_past(tmp_path):
    d = Driver(write_trace(tmp_path, [WALL], [*SHOT[:2], [{"type": "blob"}], *SHOT[3:]]))
    wait(d.workspace, 0)
    d.keys(".", ".")
    assert "line 4" in d.editor.notice.text and "line 4" in d.editor.playback.problem
    d.keys(".", "J")
    assert d.scene["bullet"].x == 450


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
    path.write_text("hello\n{}\n")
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
        assert (d.scene["bullet"].x, d.workspace.controls.finding.frame) == (450, 9)
        assert ("first touch, at 24%" in d.labels(2)) == drawn
    assert "has gone" in d.editor.notice.text
    d.keys("End")
    assert d.scene["bullet"].x == 550


def test_an_invalid_shape_shows_where_it_last_was_and_a_reset_draws_back(tmp_path):
    tiles = [rect(f"t{k}", 32 * k, 300, 32, 32) for k in range(50)]
    d = Driver(write_trace(tmp_path, tiles, [[rect("p", 5, 290, 8, 16)], [rect("p", None, 0, 8, 8)]]))
    wait(d.workspace, 0)
    assert len(d.editor.contacts()) == 1 and d.labels(2) == ["p"]
    d.keys("J")
    assert "last valid, in frame 0" in d.labels(2) and not d.editor.cameras.flat.area.holds(
        d.editor.cameras.flat.project((1500, 300))
    )
    d.keys("Shift+Space")
    assert d.editor.cameras.flat.area.holds(d.editor.cameras.flat.project((1500, 300)))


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
