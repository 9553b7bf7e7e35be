import numpy as np
import pytest
from pyglm import glm

from sandbox import (
    BoundingFrustum,
    BoxArray,
    CapsuleArray,
    OrientedBox,
    OrientedBoxArray,
    OrientedRectangle,
    OrientedRectangleArray,
    RectangleArray,
    SpatialIndex,
    SphereArray,
)

RANDOM = np.random.default_rng(3)
CENTERS = RANDOM.uniform(-20, 20, (3001, 3))
ARRAYS = {
    "boxes": BoxArray(CENTERS, CENTERS + RANDOM.uniform(0, 1, CENTERS.shape)),
    "spheres": SphereArray(CENTERS, 0.4),
    "capsules": CapsuleArray(CENTERS, CENTERS + RANDOM.uniform(-1, 1, CENTERS.shape), 0.2),
    "rotated": OrientedBoxArray(CENTERS, (1, 0.5, 0.1), RANDOM.uniform(0, 90, CENTERS.shape)),
}


@pytest.mark.parametrize("kind", ARRAYS)
@pytest.mark.parametrize("far", [0, 1e9])
def test_a_wide_view_equals_testing_each_row(kind, far):
    array = ARRAYS[kind].translated((far, far, far))
    view = glm.perspective(1.2, 1.5, 0.1, 40) * glm.lookAt((-19, 3, -15), (0, 0, 0), (0, 1, 0))
    frustum = BoundingFrustum(view, depth_range=(-1, 1)).translated((far, far, far))
    expected = np.flatnonzero(array.intersects(frustum))
    assert 500 < len(expected) < 2500
    assert SpatialIndex(array).query(frustum).tolist() == expected.tolist()


@pytest.mark.parametrize(("touching", "side"), [(False, 50), (True, 52)])
def test_tiles_that_only_touch_a_large_shape(touching, side):
    x, y = np.indices((70, 70)).reshape(2, -1)
    index = SpatialIndex(RectangleArray(x, y, np.ones(len(x)), np.ones(len(x))))
    assert len(index.query(OrientedRectangle((35, 35), (50, 50), 90), touching=touching)) == side**2


@pytest.mark.parametrize("kind", ["capsules", "rotated", "rectangles"])
def test_the_quick_tests_agree_with_single_shapes(kind):
    flat = OrientedRectangleArray(CENTERS[:, :2], (2, 0.5), CENTERS[:, 2] * 9)
    a = ARRAYS.get(kind, flat)[:200]
    b = ARRAYS.get(kind, flat)[200:400]
    anchors = [array.start if kind == "capsules" else array.center for array in (a, b)]
    b = b.translated(anchors[0] - anchors[1] + RANDOM.uniform(-1, 1, anchors[0].shape))
    expected = [p.intersects(q) for p, q in zip(a, b, strict=True)]
    assert 20 < sum(expected) < 190
    assert a.intersects(b).tolist() == expected
    assert a.intersects(b[0]).tolist() == [p.intersects(b[0]) for p in a]


def test_a_rotated_box_against_plain_ones():
    box, boxes = OrientedBox((0, 0, 0), (30, 30, 5), (10, 20, 30)), ARRAYS["boxes"][:300]
    assert boxes.intersects(box).tolist() == [each.intersects(box) for each in boxes]
