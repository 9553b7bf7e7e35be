import numpy as np
from PIL import Image, ImageSequence

from sandbox import Circle, Scene, render
from sandbox._app.cli import main
from tests.support.driver import scene_with
from tests.support.traces import rect, write_trace


def test_render_frames_the_scene(has_gl, tmp_path):
    render(Scene(), tmp_path / "a.png", size=(1, 1))
    render(scene_with(a=Circle((1e6, 0), 5), b=Circle((1e6 + 4, 0), 5)), tmp_path / "a.png", size=(500, 300))
    red, green, _ = Image.open(tmp_path / "a.png").getpixel((250, 130))
    assert red > 2 * green > 100


def test_a_frame_and_the_motion_are_drawn(has_gl, tmp_path):
    def orange(image):
        red, green, blue = np.moveaxis(np.asarray(image.convert("RGB"), int)[:-26], 2, 0)  # above the legend
        return bool(((red > 200) & (green < 130) & (blue < 90)).any())

    frames = [{"frame": 5 + k, "shapes": [rect("p", x, 0, 40, 40)]} for k, x in enumerate((0, 40, 80, 160))]
    path = str(write_trace(tmp_path, [rect("wall", 100, 0, 40, 40)], frames))
    for options in (["6.png", "--frame", "6"], ["7.png", "--frame", "7"], ["a.gif"]):
        assert main(["render", path, "--size", "480x270", "-o", str(tmp_path / options[0]), *options[1:]]) == 0
    assert [orange(Image.open(tmp_path / name)) for name in ("6.png", "7.png")] == [False, True]
    assert [orange(frame) for frame in ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))] == [0, 0, 1, 0]
    for frame in (40, 41):  # the block reaches the ball
        assert (
            main(["render", "jitter", "--size", "1280x720", "-o", str(tmp_path / "a.png"), "--frame", str(frame)]) == 0
        )
        assert orange(Image.open(tmp_path / "a.png")) == (frame == 41)
