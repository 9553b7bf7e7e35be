"""Plants mistakes in picking code that is written with GLM, on random cameras."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pyglm import glm

from sandbox._analysis.picking.diagnosis import diagnose
from sandbox._analysis.picking.wording import verdict_lines
from sandbox._formats.pick_json import case_of

CAUSES = ("y-flip", "pixel-ratio", "viewport-offset", "transposed", "view-space", "no-w-divide", "eye-origin")
CAUSES += ("not-normalized",)
# Only an orthographic camera can show the one, and only a perspective camera the other.
# In view space, undivided points coincide, and give no ray at all.
IMPOSSIBLE = ({"eye-origin", "no-w-divide"}, {"view-space", "no-w-divide"})
PLANTED = [set(c) for n in (1, 2) for c in combinations(CAUSES, n) if set(c) not in IMPOSSIBLE]


def planted(rng, causes, click=None, orthographic=None, from_eye=False):
    eye = glm.vec3(*rng.uniform(3, 12, 3) * rng.choice([-1, 1], 3))
    view = glm.lookAt(eye, glm.vec3(*rng.uniform(-1, 1, 3)), glm.vec3(0, 1, 0))
    flat = "eye-origin" in causes if orthographic is None else orthographic
    projection = glm.ortho(-7, 7, -5, 5, 0.5, 50) if flat else glm.perspective(rng.uniform(0.6, 1.4), 1.4, 0.1, 100)
    viewport = (200, 80, 1400, 1000)
    click = click or tuple(rng.uniform((520, 60), (780, 200)).round())

    pixel = np.multiply(click, 1 if "pixel-ratio" in causes else 2)
    x, y = 2 * (pixel - ((0, 0) if "viewport-offset" in causes else viewport[:2])) / viewport[2:] - 1
    inverse = glm.inverse(projection if "view-space" in causes else projection * view)
    inverse = glm.transpose(inverse) if "transposed" in causes else inverse
    ends = [inverse * glm.vec4(x, y if "y-flip" in causes else -y, z, 1) for z in (-1, 1)]
    near, far = (end.xyz / (1 if "no-w-divide" in causes else end.w) for end in ends)
    direction = glm.normalize(far - near) * (7 if "not-normalized" in causes else 1)
    if "eye-origin" in causes or from_eye:
        near = glm.vec3(0) if "view-space" in causes else eye
    ray = {"origin": list(near), "direction": list(direction)}
    fields = {"view": view.to_list(), "projection": projection.to_list(), "viewport": list(viewport), "ray": ray}
    return case_of({**fields, "window": [800, 600], "framebuffer": [1600, 1200], "click": list(map(float, click))})[0]


@pytest.mark.parametrize("causes", PLANTED, ids=lambda causes: "+".join(sorted(causes)))
def test_each_cause_and_each_pair_is_named(causes):
    rng = np.random.default_rng(6)
    for _ in range(6):
        found = diagnose(planted(rng, causes))
        assert found.correct is False and found.causes
        assert set(found.causes) <= causes, "an innocent cause was named"
        # These two throw the click away, and with it any mistake in how it was read.
        blind = "eye-origin" in causes or "no-w-divide" in causes
        assert blind or set(found.causes) == causes or causes in map(set, found.alternatives)
        assert not blind or causes - set(found.causes) <= {"y-flip", "pixel-ratio", "viewport-offset"}


@pytest.mark.parametrize("options", [{}, {"from_eye": True}, {"orthographic": True}])
def test_a_right_float32_ray_raises_no_alarm(options):
    rng = np.random.default_rng(7)
    for _ in range(60):
        found = diagnose(planted(rng, set(), **options))
        assert (found.correct, found.causes) == (True, ())


def test_a_click_at_the_centre_hides_a_flip():
    found = diagnose(planted(np.random.default_rng(8), {"y-flip"}, click=(450, 290)))
    assert found.correct and "y-flip" in found.hidden and "another click" in verdict_lines(found)[-1]


def test_an_unknown_mistake_gets_its_error_and_no_guess():
    case = planted(np.random.default_rng(9), set(), click=(600, 100))
    found = diagnose(replace(case, click=(630, 140)))
    assert (found.correct, found.causes, found.error_pixels) == (False, (), pytest.approx(50, abs=0.1))


def test_backward_and_random_rays_get_no_cause():
    rng = np.random.default_rng(14)
    for _ in range(25):
        case = planted(rng, set())
        backward = diagnose(replace(case, user_direction=tuple(np.negative(case.user_direction))))
        assert backward.causes == () and "backwards" in verdict_lines(backward)[1]
        wild = diagnose(replace(case, user_direction=tuple(glm.normalize(glm.vec3(*rng.normal(size=3))))))
        assert wild.causes == wild.alternatives == ()
