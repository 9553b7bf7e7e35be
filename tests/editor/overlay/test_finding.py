import pytest

from sandbox._editor.overlay.compose import compose
from sandbox._editor.overlay.label_layout import lay_out
from sandbox._formats.bundled import locate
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


CAPTIONS = {
    "snag": {"the seam", "the phantom wall", "tile 2", "tile 3"},
    "sink": {"now", "depth 5.5", "floor"},  # it lands with its bottom at 133.5, on a floor at 128
    "pop": {"the right way out", "thrown 48", "crate"},
    "stuck": {"8 too deep", "ceiling"},
    "rounding": {"+40 in 20 frames", "-60 in 20 frames"},
}


@pytest.mark.parametrize("lesson", CAPTIONS)
def test_every_caption_of_a_picture_finds_room_in_the_view(lesson):
    d = Driver(locate(lesson))
    wait(d.workspace, 0)
    d.keys("J")
    view = d.editor.cameras.flat
    sketch = compose(d.workspace, view)
    placed = lay_out(sketch.labels, view.area, sketch.reserved, lambda text: (7 * len(text) + 8, 17))
    assert len(placed) == len(sketch.labels) and {"player", *CAPTIONS[lesson]} <= set(d.labels(2))
    d.keys(".")
    assert not d.editor.finding_picture() and len(d.editor.view_content().selection)
