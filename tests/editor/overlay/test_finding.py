from tests.support.driver import Driver, wait
from tests.support.traces import rect, write_trace


def test_an_invalid_shape_shows_where_it_last_was_and_a_reset_undoes_the_zoom(tmp_path):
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
