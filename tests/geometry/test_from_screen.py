"""`Ray.from_screen` against GLM."""

import math

import numpy as np
import pyrr
import pytest
from pyglm import glm

from sandbox import Ray, RayArray

REVERSE_Z = glm.dmat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 1, 1)
INFINITE = glm.dmat4(glm.infinitePerspective(1.0, 1.5, 0.25))
TO_ZERO_ONE = glm.dmat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0.5, 1)
PROJECTIONS = {
    "perspective": (glm.perspectiveRH_NO(1.0, 1.5, 0.25, 100), (-1, 1)),
    "perspective 0..1": (glm.perspectiveRH_ZO(1.0, 1.5, 0.25, 100), (0, 1)),
    "left-handed": (glm.perspectiveLH_ZO(1.0, 1.5, 0.25, 100), (0, 1)),
    "orthographic": (glm.orthoRH_NO(-3, 5, -2, 4, -10, 50), (-1, 1)),
    "orthographic 0..1": (glm.orthoRH_ZO(-3, 5, -2, 4, 1, 50), (0, 1)),
    "off-centre": (glm.frustumRH_NO(-0.1, 0.4, 0.05, 0.3, 0.25, 100), (-1, 1)),
    "infinite far": (INFINITE, (-1, 1)),
    "reversed z": (REVERSE_Z * glm.dmat4(glm.perspectiveRH_ZO(1.0, 1.5, 0.25, 100)), (1, 0)),
    "reversed and infinite": (REVERSE_Z * TO_ZERO_ONE * INFINITE, (1, 0)),
}
WINDOW_HEIGHT = 700


def numbers(matrix):
    return np.array(matrix.to_list())  # GLM's columns are our rows


@pytest.mark.parametrize("name", PROJECTIONS)
@pytest.mark.parametrize("viewport", [(0, 0, 900, 700), (120, 35, 600, 400)])
def test_rays_equal_glm_unproject(name, viewport):
    projection, (near, far) = glm.dmat4(PROJECTIONS[name][0]), PROJECTIONS[name][1]
    view = glm.lookAt(glm.dvec3(4, 3, 9), glm.dvec3(1, 0, -2), glm.dvec3(0, 1, 0))
    pixels = np.random.default_rng(2).uniform((0, 0), (900, 700), (20, 2))
    from_bottom = glm.dvec4(viewport[0], WINDOW_HEIGHT - viewport[1] - viewport[3], *viewport[2:])
    arguments = numbers(view), numbers(projection), viewport
    rays = Ray.from_screen(pixels, *arguments, depth_range=(near, far))
    assert isinstance(rays, RayArray)
    for (x, y), from_array in zip(pixels, rays, strict=True):
        start, halfway = (
            glm.unProjectZO(glm.dvec3(x, WINDOW_HEIGHT - y, z), view, projection, from_bottom)
            for z in (near, (near + far) / 2)
        )
        ray = Ray.from_screen((x, y), *arguments, depth_range=(near, far))
        assert ray == from_array
        assert (*ray.origin, *ray.direction) == pytest.approx((*start, *glm.normalize(halfway - start)), abs=1e-9)


def test_the_viewport_offset_counts():
    view = pyrr.matrix44.create_look_at([0.0, 0, 10], [0.0, 0, 0], [0.0, 1, 0])
    projection = pyrr.matrix44.create_perspective_projection(90, 1, 1, 100)
    ray = Ray.from_screen((300, 200), view, projection, (100, 0, 400, 400))
    assert (*ray.origin, *ray.direction) == pytest.approx((0, 0, 9, 0, 0, -1))


def test_a_far_camera_with_a_close_near_plane_keeps_its_direction():
    view = pyrr.matrix44.create_from_translation([-1e12, 0.0, 0])
    projection = pyrr.matrix44.create_perspective_projection(90, 1, 1e-4, 1e6)
    ray = Ray.from_screen((400, 200), view, projection, (0, 0, 400, 400))
    assert ray.direction == pytest.approx((math.sqrt(0.5), 0, -math.sqrt(0.5)), abs=1e-9)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"view": np.zeros((4, 4))}, "view is singular"),
        ({"projection": np.arange(16) / 10}, "projection is singular"),
        ({"view": np.eye(3)}, "view must be 4 x 4"),
        ({"viewport": (0, 0, 0, 10)}, "viewport must have a positive width"),
        ({"depth_range": (1, 1)}, "depth_range must be two different"),
    ],
)
def test_bad_cameras_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        Ray.from_screen((1, 1), **{"view": np.eye(4), "projection": np.eye(4), "viewport": (0, 0, 9, 9), **change})
