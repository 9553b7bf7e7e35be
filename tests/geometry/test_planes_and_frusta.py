import json
from pathlib import Path

import numpy as np
import pytest
from pyglm import glm

from sandbox import (
    BoundingBox,
    BoundingFrustum,
    BoundingSphere,
    BoxArray,
    Capsule,
    Containment,
    OrientedBoxArray,
    Plane,
    Ray,
    SpatialIndex,
    SphereArray,
    explain,
)
from tests.support.shapes import shape_of

CASES = list(map(json.loads, (Path(__file__).parents[1] / "data/frustum-plane.jsonl").read_text().splitlines()))
FLOOR = Plane((0, 2, 0), -2)  # y = 1


def looking_along_z(eye_z, far):
    return BoundingFrustum(glm.perspective(glm.radians(90), 1, 1, far) * glm.translate(glm.vec3(0, 0, -eye_z)))


def operand(fields):
    if fields["type"] == "frustum":
        return BoundingFrustum(fields["matrix"], depth_range=(0, 1))
    return fields["at"] if fields["type"] == "point" else shape_of(fields)


@pytest.mark.parametrize("op", sorted({case["op"] for case in CASES}))
def test_the_vectors(op):
    for case in (case for case in CASES if case["op"] == op):
        a, b = operand(case["a"]), operand(case["b"])
        if op.startswith("ray"):
            assert (a.cast(b) or [None])[0] == pytest.approx(case["exact"], abs=1e-9), case
        elif op.startswith("plane"):
            assert a.side(b) == case["exact"], case
        else:
            assert (a.intersects(b) if "intersects" in op else a.containment(b).name.lower()) == case["exact"], case


def test_a_box_with_no_corner_in_view():
    assert looking_along_z(10, 100).containment(BoundingBox((-50, -1, -1), (50, 1, 1))) is Containment.INTERSECTS


def test_a_sphere_outside_a_corner():
    frustum, ball = looking_along_z(0, 5), BoundingSphere((6, 0, -5.5), 1)
    assert frustum.containment(ball) is Containment.DISJOINT
    assert explain(frustum, ball).values["six_plane_hit"] and "six planes" in str(explain(ball, frustum))


def test_corners_and_planes_are_in_xnas_order():
    frustum = looking_along_z(0, 5)
    near = np.array([(-1, 1, -1), (1, 1, -1), (1, -1, -1), (-1, -1, -1)])
    assert frustum.corners == pytest.approx(np.vstack([near, near * 5]))
    s = 0.5**0.5
    expected = [(0, 0, 1, 1), (0, 0, -1, -5), (-s, 0, s, 0), (s, 0, s, 0), (0, s, s, 0), (0, -s, s, 0)]
    assert [(*plane.normal, plane.d) for plane in frustum.planes] == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("projection", "options"),
    [
        (glm.perspectiveRH_ZO(glm.radians(90), 1, 5, 1), {"depth_range": (1, 0)}),
        (glm.perspectiveRH_ZO(glm.radians(90), 1, 5, 1), {"depth_range": (0, 1)}),
        (glm.infinitePerspective(glm.radians(90), 1, 1), {"far": 5}),
        ([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0], {"depth_range": (1, 0), "far": 5}),
    ],
)
def test_reversed_and_infinite_depths(projection, options):
    assert BoundingFrustum(projection, **options).corners == pytest.approx(np.array(looking_along_z(0, 5).corners))


def test_culling_equals_testing_each_shape():
    rng, frustum = np.random.default_rng(4), looking_along_z(3, 9)
    centers, sizes = rng.integers(-20, 21, (700, 3)) / 2, rng.integers(0, 5, (700, 3)) / 2
    boxes, turned = BoxArray(centers, centers + sizes), OrientedBoxArray(centers, sizes, rng.uniform(0, 90, (700, 3)))
    for array in (boxes, SphereArray(centers, sizes[:, 0]), turned):
        expected = [row for row, shape in enumerate(array) if frustum.intersects(shape)]
        assert SpatialIndex(array).query(frustum).tolist() == expected and 100 < len(expected) < 500


def test_a_plane_is_a_sheet_with_two_sides():
    ball = BoundingSphere((5, 1.5, 0), 2)
    assert ball.penetration(FLOOR) == ((0, 1, 0), 1.5) and FLOOR.penetration(ball) == ((0, -1, 0), 1.5)
    assert BoundingSphere((0, -4, 0), 2).distance(FLOOR) == 3
    assert BoundingSphere((0, -4, 0), 2).sweep((1, 6, 0), FLOOR) == (0.5, (0, -1, 0))
    assert BoundingSphere((0, 3, 0), 2).sweep((9, 0, 0), FLOOR) is None
    assert [FLOOR.side((0, y, 0)) for y in (2, 1, 0)] == ["front", "intersecting", "back"]
    assert FLOOR.side(SphereArray([(0, 4, 0), (0, 3, 0), (0, -3, 0)], 2)).tolist() == ["front", "intersecting", "back"]
    assert (
        FLOOR.contains(Capsule((0, 1, 0), (3, 1, 3), 0)) and not ball.contains(FLOOR) and not hasattr(FLOOR, "bounds")
    )
    assert Ray((0, 1, 0), (1, 0, 0)).cast(FLOOR).distance == 0 and Ray((0, 2, 0), (1, 0, 0)).cast(FLOOR) is None
    assert Plane.from_points((0, 1, 0), (0, 1, 1), (1, 1, 0)) == Plane((0, 1, 0), -1)


def test_two_planes():
    assert FLOOR.distance(Plane((0, -3, 0), 12)) == 3 and explain(FLOOR, Plane((0, -1, 0), 1)).state == "touching"
    assert explain(FLOOR, Plane((1, 1, 0), 0)).state == "overlapping"
    with pytest.raises(TypeError, match="two planes"):
        FLOOR.penetration(Plane((1, 1, 0), 0))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Plane((0, 0, 0), 1), "normal must not be zero"),
        (lambda: Plane((1e-300, 0, 0), 1), "past the limit"),
        (lambda: Plane.from_points((0, 0, 0), (1, 1, 1), (2, 2, 2)), "on one line"),
        (lambda: BoundingFrustum(np.zeros((4, 4))), "no inverse"),
        (lambda: BoundingFrustum(glm.infinitePerspective(1, 1, 1)), "give far= a distance"),
        (lambda: BoundingFrustum(glm.infinitePerspective(1, 1, 1), far=0.5), "far must be more"),
    ],
)
def test_bad_values_are_refused_by_name(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("options", [{}, {"far": 100}])
def test_a_numpy_copy_of_glms_matrix_is_called_transposed(options):
    camera = glm.perspective(1.047, 1.5, 0.1, 100) * glm.lookAt((3, 2, 10), (0, 0, 0), (0, 1, 0))
    assert BoundingFrustum(camera, **options).contains((0, 0, 0))
    with pytest.raises(ValueError, match="matrix is transposed"):
        BoundingFrustum(np.array(camera), **options)
