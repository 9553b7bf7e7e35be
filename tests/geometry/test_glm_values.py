"""A PyGLM matrix or quaternion means what it means in GLM, wherever one is taken."""

import numpy as np
import pytest
from pyglm import glm

from sandbox import BoundingBox, BoundingFrustum, BoundingSphere, BoxArray, OrientedBoxArray, Ray, SphereArray


class Transform(glm.mat4):
    pass


@pytest.fixture(params=[glm.mat4, glm.dmat4, Transform])
def kind(request):
    return request.param


def test_transformed(kind):
    matrix = kind(glm.translate(glm.vec3(0, 1, 0)) * glm.rotate(glm.radians(90), glm.vec3(0, 1, 0)))
    centres = [
        BoundingSphere((5, 0, 0), 1).transformed(matrix).center,
        SphereArray([(5, 0, 0)], 1).transformed(matrix)[0].center,
        BoundingBox((4, -1, -1), (6, 1, 1)).transformed(matrix).center,
        BoxArray([(4, -1, -1)], [(6, 1, 1)]).transformed(matrix)[0].center,
    ]
    assert np.allclose(centres, (0, 1, -5), atol=1e-5)


def test_cameras(kind):
    view, projection = glm.lookAt(glm.vec3(3, 4, 5), glm.vec3(), glm.vec3(0, 1, 0)), glm.perspective(1, 2, 1, 20)
    corner = glm.unProject(glm.vec3(0, 100, 0), view, projection, glm.vec4(0, 0, 200, 100))
    ray = Ray.from_screen(glm.vec2(), kind(view), kind(projection), glm.ivec4(0, 0, 200, 100))
    assert np.allclose([ray.origin, BoundingFrustum(kind(projection * view)).corners[0]], corner, atol=1e-4)


@pytest.mark.parametrize("wrap", [lambda turn: turn, lambda turn: [turn], glm.array], ids=["one", "list", "array"])
def test_quaternions_in_an_array(wrap):
    turn = glm.angleAxis(0.7, glm.normalize(glm.vec3(1, 2, 3)))
    [box] = OrientedBoxArray([(0, 0, 0)], (1, 1, 1), wrap(turn))
    assert np.allclose(box.axes[0], turn * glm.vec3(1, 0, 0), atol=1e-6)
