"""Asserts what pixels mean, which survives another Mesa; their exact bytes would not."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from sandbox import BoundingBox, BoundingSphere, Circle, Rectangle, Sprite
from sandbox._editor.view.palette import HIGHLIGHT_COLORS
from sandbox._render.renderer import Renderer
from sandbox._scene.item import Item
from sandbox._scene.settings import Camera2D
from tests.support.driver import Driver
from tests.support.pictures import is_lit, picks_of, picture
from tests.support.shapes import texture_of


def test_2d_regions_are_the_shared_ones(ctx):
    shapes = {"a": Circle((100, 100), 60), "b": Circle((180, 100), 60), "c": Rectangle(300, 50, 100, 100)}
    shapes |= {"d": Circle((400, 150), 50), "room": Rectangle(500, 50, 200, 200), "key": Circle((600, 150), 30)}
    d = Driver(**shapes, e=Rectangle(50, 400, 50, 50), f=Rectangle(100, 400, 50, 50))
    assert picture(ctx, d, 2)[425, 100, :2].min() < 200  # a touch is quiet until it is asked about
    d.editor.hover = d.editor.store.named("e").id
    pixels = picture(ctx, d, 2)
    lit = is_lit(pixels)
    assert lit[100, 140] and lit[130, 380]
    assert not (lit[100, 100] or lit[62, 124] or lit[108, 358] or lit[150, 600])  # two are in both shapes' bounds
    assert pixels[150, 600, 2] > 150 > pixels[70, 520, 2]
    assert pixels[425, 100, :2].min() > 200


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("far", [0, 1e6])
def test_the_3d_region_is_the_exact_volume_seen_through_the_shapes(ctx, orthographic, far):
    box, ball = BoundingBox((far - 2, -2, -2), (far + 2, 2, 2)), BoundingSphere((far - 2, -2, -2), 3)
    d = Driver(box=box, ball=ball)
    d.editor.cameras.orbit.camera = replace(
        d.editor.cameras.orbit.camera, target=(far, 0, 0), orthographic=orthographic
    )
    lit, rng = is_lit(picture(ctx, d, 3)), np.random.default_rng(11)
    outcomes = []
    for x, y in rng.integers((200, 120), (500, 480), (300, 2)):
        ray = d.editor.cameras.orbit.ray((x + 800.5, y + 0.5))
        start = ray.cast(BoundingSphere((far, 0, 0), 9)).distance
        points = ray.origin + np.outer(np.linspace(start, start + 18, 2000), ray.direction)
        around = lit[y - 3 : y + 4, x - 3 : x + 4]
        if around.all() or not around.any():  # clear of outlines
            outcomes.append(bool(around.all()))
            assert outcomes[-1] == (box.contains(points) & ball.contains(points)).any()
    assert 20 < sum(outcomes) < len(outcomes) - 100


def test_what_is_drawn_solid_is_what_collides(ctx):
    rng = np.random.default_rng(12)
    a = Sprite(texture_of(rng.random((9, 9)) < 0.6), (12.3, 2.6), scale=(1.7, 1.3), rotation=31)
    b = Sprite(texture_of(rng.random((9, 9)) < 0.6), (12, 8))
    for shapes, test, expected in (
        ({"a": a}, lambda pixels: pixels.min(axis=-1) > 150, a.shared_pixels(a)),
        ({"a": a, "b": b}, is_lit, a.shared_pixels(b)),
    ):
        d = Driver(**shapes)
        d.editor.cameras.flat.camera = Camera2D((20, 15), 30)
        d.editor.options.masks = len(shapes) > 1  # over art, a large region is only outlined
        assert np.argwhere(test(picture(ctx, d, 2)[10::20, 10::20]))[:, ::-1].tolist() == expected.tolist()


def test_zoomed_texels_have_no_dark_fringe(ctx):
    rgba = np.zeros((3, 3, 4), np.uint8)
    rgba[1, 1] = 255
    d = Driver(
        white=Sprite(texture_of(np.full((9, 9), True)), (0, 0)), dot=Sprite(type(texture_of([[0]]))(rgba), (3, 3))
    )
    d.editor.options.light_all = False
    d.editor.cameras.flat.camera = Camera2D((4.53, 4.51), 5)
    assert picture(ctx, d, 2).min() >= 150  # the paper is 200, and the grid only tints it


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("far", [0, 1e6])
def test_the_core_picks_what_the_gpu_draws(ctx, orthographic, far):
    rng = np.random.default_rng(13)
    centers = rng.uniform(-4, 4, (40, 3)) + far
    shapes = [BoundingSphere(c, 0.8) if k % 2 else BoundingBox(c - 0.6, c + 0.7) for k, c in enumerate(centers)]
    d = Driver(**{str(k): shape for k, shape in enumerate(shapes)})
    d.editor.cameras.orbit.camera = replace(d.editor.cameras.orbit.camera, target=(far,) * 3, orthographic=orthographic)
    picks = picks_of(ctx, d, (320, 240))
    assert len(np.unique(picks.drawn)) > 25
    assert not picks.inner_disagreements.any() and picks.disagreements.mean() < 0.002
    assert replace(picks, drawn=picks.drawn[::-1]).inner_disagreements.any()


# Machado, Oliveira and Fernandes (2009), severity 1, on linear RGB.
COLOUR_BLINDNESS = {
    "protan": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deutan": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritan": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}


@pytest.mark.parametrize("kind", COLOUR_BLINDNESS)
def test_the_four_colours_stay_apart_for_the_colour_blind(kind):
    linear = np.array([color[:3] for color in HIGHLIGHT_COLORS.values()]) ** 2.2
    seen = (linear @ np.transpose(COLOUR_BLINDNESS[kind])).clip(0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 0.15


@pytest.mark.parametrize("dimension", [2, 3])
def test_patched_instances_draw_what_fresh_ones_do(ctx, dimension):
    d, kept = Driver(a=Circle((100, 100), 50), b=Circle((300, 100), 50), off=Circle((-200, 300), 20)), Renderer(ctx)
    spheres = [Item(0, "c", BoundingSphere((0, 0, 0), 1)), Item(0, "d", BoundingSphere((-4, 0, -4), 1))]
    d.editor.store.apply([d.editor.store.adding(spheres)])
    steps = [
        lambda: d.hover((100, 100)),
        lambda: d.drag((100, 100), (260, 100)),
        lambda: d.drag((0, 1, 0), (-3, 1, -3)),
        lambda: d.keys("H"),
        lambda: d.scene.__setitem__("off", Circle((200, 300), 20)),
        lambda: d.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z"),
    ]
    for step in [lambda: None, *steps]:
        step()
        view = d.editor.cameras.views[dimension]
        assert (
            kept.view(d.editor.view_content(), view).read() == Renderer(ctx).view(d.editor.view_content(), view).read()
        )
