from tests.support.driver import Driver
from tests.support.traces import rect, write_trace


def test_tiles_that_are_recorded_in_every_frame_have_no_contacts_with_each_other(tmp_path):
    tiles = [rect(f"t{k}", 32 * k, 300, 32, 32) for k in range(50)]
    d = Driver(write_trace(tmp_path, [], [[*tiles, rect("sunk", 5, 290, 8, 16), rect("p", 70, 284, 8, 16)]]))
    assert (len(d.editor.contacts()), d.editor.seam_count) == (2, 49)
    assert len(d.editor.view_content().lit_contacts()) == 2
    d.select("p")
    d.keys("Y", "Escape")
    assert d.labels(2) == ["p", "sunk"]  # of so many, only the tracked one and those that are one of a kind are named
