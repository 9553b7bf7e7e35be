"""Worked examples, and faults that other libraries have shipped."""

import math
import pickle

import numpy as np
import pyrr
import pytest

from sandbox import (
    BoundingBox,
    BoundingSphere,
    BoxArray,
    Circle,
    CircleArray,
    Containment,
    LimitError,
    Ray,
    RayArray,
    Rectangle,
    RectangleArray,
    SphereArray,
    Sprite,
)
from tests.support.shapes import drawn

K = BoundingBox((1, 0, 0), (3, 2, 2))
UNIT = BoundingSphere((0, 0, 0), 1)


def test_rectangles():
    assert Rectangle(100, 200, 48, 64).intersection(Rectangle(120, 220, 48, 64)) == Rectangle(120, 220, 28, 44)
    room = Rectangle(0, 0, 800, 600)
    assert room.contains((350, 400)) and room.contains(Rectangle(10, 10, 100, 50))
    assert not room.contains((800, 10)) and not room.contains((-0.5, 10))
    assert (room.left, room.top, room.right, room.bottom, room.center) == (0, 0, 800, 600, (400, 300))
    assert Rectangle(1, 1, 0, 5).is_empty and not room.is_empty


def test_circles():
    assert Circle((100, 200), 20).intersects(Circle((115, 210), 6))
    assert Circle((50, 50), 10).distance(Rectangle(0, 0, 40, 40)) == pytest.approx(4.142, abs=5e-4)


def test_boxes_that_share_a_corner_region():
    a, b = BoundingBox((-1, -1, -1), (1, 1, 1)), BoundingBox((0, 0, 0), (2, 2, 2))
    assert a.containment(b) is Containment.INTERSECTS
    assert a.intersection(b) == BoundingBox((0, 0, 0), (1, 1, 1))
    assert (K.center, K.size, K.corners[1], len(set(K.corners))) == ((2, 1, 1), (2, 2, 2), (1, 0, 2), 8)


def test_touching_boxes_share_a_flat_box_and_touching_rectangles_nothing():
    assert K.intersection(K.translated((2, 0, 0))) == BoundingBox((3, 0, 0), (3, 2, 2))
    assert Rectangle(0, 0, 1, 1).intersection(Rectangle(1, 0, 1, 1)) is None


def test_a_mover_leaves_a_wall_the_way_it_came():
    assert Rectangle(0, 0, 10, 10).penetration(Rectangle(8, -10, 10, 30)) == ((-1, 0), 2)


@pytest.mark.parametrize("shape", [UNIT, K, Circle((1, 2), 3), Rectangle(0, 0, 2, 2)])
def test_shapes_with_one_centre_part_along_x(shape):
    assert shape.penetration(shape).normal[0] == 1


@pytest.mark.parametrize(
    ("origin", "direction", "shape", "distance"),
    [
        ((3, 1, 1), (1, 0, 0), K, 0),
        ((1, 1, -4), (0, 0, 1), K, 4),
        ((2, 1, -4), (-0.0, -0.0, 1), K, 4),
        ((1.5, 1, 1), (1, 0, 0), K, 0),
        ((-5, 1, 1), (4, 0, 0), K, 6),
        ((-5, 1, 1), (1e-300, 0, 0), K, 6),
        ((-5, 1, 1), (1, 5e-324, 0), K, 6),
        ((-5, -1, 1), (1, 5e-324, 0), K, None),
        ((0, 0, 6), (3, 0, -1), BoundingSphere((0, 0, 0), 2), None),
        ((-1e9, 1.5, 0), (1, 0, 0), UNIT, None),
        ((-1e9, 0.6, 0), (1, 0, 0), UNIT, 999_999_999.2),
        ((0, 0), (3, 4), Rectangle(9, 0, 5, 12), 15),
    ],
)
def test_hard_rays(origin, direction, shape, distance):
    hit = Ray(origin, direction).cast(shape)
    assert (hit and hit.distance) == (distance and pytest.approx(distance, rel=1e-15))
    assert RayArray([origin], [direction]).cast(shape).distance[0] == (hit.distance if hit else math.inf)


def test_a_hit_has_its_point_and_normal_and_counts_at_exactly_max_distance():
    assert Ray((-5, 1, 1), (1, 0, 0)).cast(K, max_distance=6) == (6, (1, 1, 1), (-1, 0, 0))
    assert Ray((-5, 1, 1), (1, 0, 0)).cast(K, max_distance=5.999) is None
    assert Ray((-1e9, 0.6, 0), (1, 0, 0)).cast(UNIT).normal == pytest.approx((-0.8, 0.6, 0))
    assert Ray((2, 1, 1), (0, 1, 0)).cast(K) == (0, (2, 1, 1), (0, -1, 0))


def test_a_fitted_sphere_leaves_no_point_out():
    points = [(-5, 0, 0), (5, 0, 0), (0, 4, 4)]
    sphere = BoundingSphere.from_points(points)
    assert all(map(sphere.contains, points))
    assert sphere.radius == pytest.approx(5.038136, abs=1e-6)


def test_radius_under_uneven_scale():
    matrix = pyrr.matrix44.create_from_z_rotation(math.pi / 4) @ pyrr.matrix44.create_from_scale([3.0, 1, 1])
    assert UNIT.transformed(matrix).radius == pytest.approx(3)


def test_transforms_use_row_vectors():
    matrix = pyrr.matrix44.create_from_scale([-2.0, 1, 1]) @ pyrr.matrix44.create_from_translation([10.0, 0, 0])
    assert K.transformed(matrix) == BoundingBox((4, 0, 0), (8, 2, 2))
    assert list(BoxArray([K.min], [K.max]).transformed(matrix)) == [BoundingBox((4, 0, 0), (8, 2, 2))]
    assert list(SphereArray([(1, 0, 0)], 1).transformed(matrix)) == [BoundingSphere((8, 0, 0), 2)]
    with pytest.raises(ValueError, match="last row"):
        K.transformed(matrix.T)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Rectangle(14, 14, -6, -6), ValueError, "width must not be negative, but is -6"),
        (lambda: Rectangle(math.nan, 0, 1, 1), ValueError, "x must be finite, not nan"),
        (lambda: Rectangle("1", 0, 1, 1), TypeError, "x must be a number"),
        (lambda: Rectangle(10**400, 0, 1, 1), LimitError, "x is past the limit"),
        (lambda: Circle((0, 2e15), 1), LimitError, "center is 2000000000000000.0"),
        (lambda: Circle((0, 0, 0), 1), ValueError, "center must be 2 numbers, not 3"),
        (lambda: BoundingSphere((0, 0, 0), math.inf), ValueError, "radius must be finite"),
        (lambda: BoundingBox((0, 2, 0), (1, 1, 1)), ValueError, "on y min is 2.0 and max is 1.0"),
        (lambda: BoundingBox.from_points([]), ValueError, "at least one point"),
        (lambda: Ray((0, 0), (0, 0)), ValueError, "direction must not be zero"),
        (lambda: Ray((0, 0), (1, 0, 0)), ValueError, "direction must be 2 numbers"),
        (lambda: Ray((0, 0, 0), (1, 0, 0)).cast(K, max_distance=-1), ValueError, "max_distance"),
        (lambda: RectangleArray([0, 0], 0, [1, -2], 1), ValueError, "width in row 1 .* -2"),
        (lambda: RectangleArray([0, 0], [0, 0, 0], 1, 1), ValueError, "y must be one number or 2"),
        (lambda: CircleArray([(0, 0), (0, math.nan)], 1), ValueError, "center in row 1 .* nan"),
        (lambda: CircleArray([(0, 0), (0,)], 1), ValueError, "center must be rows"),
        (lambda: BoxArray([(0, 0, 0), (0, 0, 2)], np.ones((2, 3))), ValueError, "in row 1"),
        (lambda: RayArray((0, 0), [(1, 0), (0, 0)]), ValueError, "direction in row 1"),
        (lambda: SphereArray(np.zeros((2, 3)), 1).distance(SphereArray(np.zeros((3, 3)), 1)), ValueError, "2 rows"),
        (lambda: K.intersects(Circle((0, 0), 1)), TypeError, "3D and Circle is 2D"),
        (lambda: K.contains((1, 1)), TypeError, "the point is 2D"),
        (lambda: K.union(UNIT), TypeError, "one kind"),
        (lambda: K.intersects(Ray((0, 0, 0), (1, 0, 0))), TypeError, "ray.cast"),
        (lambda: K.intersects(K, touching="no"), TypeError, "touching must be"),
        (lambda: Ray((0, 0), (1, 0)).cast(K), TypeError, "never meet"),
    ],
)
def test_bad_input_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make()


VALUES = [K, UNIT, Circle((1, 2), 3), Rectangle(1, 2, 3, 4), Ray((0, 1), (3, 4)), Sprite(drawn("#."), (1, 2), scale=2)]
VALUES += [BoxArray([K.min], [K.max]), RectangleArray([1], 2, 3, 4), RayArray([(0, 1)], [(3, 4)])]


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_values_are_immutable_hashable_and_picklable(value):
    assert len({value, pickle.loads(pickle.dumps(value)), *VALUES}) == len(VALUES)
    with pytest.raises(AttributeError, match="immutable"):
        value.x = 1


def test_any_vector_is_taken_and_comes_back_as_floats():
    for given in ([1, 2, 3], np.array([1, 2, 3], np.int8), pyrr.Vector3([1.0, 2, 3]), range(1, 4)):
        assert repr(BoundingSphere(given, np.float32(2))) == "BoundingSphere(center=(1.0, 2.0, 3.0), radius=2.0)"


def test_arrays_copy_their_input_and_index_like_numpy():
    centers = np.array([(0.0, 0), (5, 0), (9, 0)])
    circles = CircleArray(centers, [1, 2, 3])
    centers[:] = 99
    assert circles[-1] == Circle((9, 0), 3)
    assert list(circles[circles.radius < 3]) == [Circle((0, 0), 1), Circle((5, 0), 2)]
    assert len(circles[:0]) == len(CircleArray([], [])) == 0
    assert circles[:0].penetration(Circle((0, 0), 1)).normal.shape == (0, 2)
    with pytest.raises(ValueError, match="read-only"):
        circles.center[0, 0] = 1
