import math
from itertools import product

import numpy as np
import pytest
from pyglm import glm

from sandbox import (
    BoundingBox,
    BoundingSphere,
    Capsule,
    CapsuleArray,
    Circle,
    ConvexHull,
    LimitError,
    OrientedBox,
    OrientedBoxArray,
    OrientedRectangle,
    OrientedRectangleArray,
    Polygon,
    Ray,
    Rectangle,
    SpatialIndex,
    explain,
    overlapping_pairs,
)
from tests.support import convex_oracle
from tests.support.shapes import as_array

MAKERS = {
    2: {
        "rect": lambda c, draw: Rectangle(*c, *abs(draw(2))),
        "circle": lambda c, draw: Circle(c, abs(draw(1)[0])),
        "capsule": lambda c, draw: Capsule(c, c + draw(2), abs(draw(1)[0]) / 2),
        "oriented": lambda c, draw: OrientedRectangle(c, abs(draw(2)), draw(1)[0] * 90),
        "polygon": lambda c, draw: Polygon(c + draw(3, 2)),
    },
    3: {
        "box": lambda c, draw: BoundingBox(c, c + abs(draw(3))),
        "sphere": lambda c, draw: BoundingSphere(c, abs(draw(1)[0])),
        "capsule": lambda c, draw: Capsule(c, c + draw(3), abs(draw(1)[0]) / 2),
        "oriented": lambda c, draw: OrientedBox(c, abs(draw(3)), draw(3) * 90),
        "hull": lambda c, draw: ConvexHull(c + draw(4, 3)),
    },
}
PAIRS = [(d, a, b) for d, makers in MAKERS.items() for a, b in product(makers, repeat=2)]
GENERAL = [(d, a, b) for d, a, b in PAIRS if a in ("capsule", "oriented", "polygon", "hull")]
WITH_ARRAYS = [(d, a, b) for d, a, b in PAIRS if a not in ("polygon", "hull")]


def ids(pair):
    return "{}d-{}-{}".format(*pair)


def random_pairs(pair, count, far=0.0, whole=False):
    """`whole` draws small whole numbers, which gives many touches, points, segments and flat shapes."""
    dimension, first, second = pair
    rng = np.random.default_rng(PAIRS.index(pair))

    def draw(*shape):
        return rng.integers(-2, 3, shape).astype(float) if whole else rng.uniform(-2, 2, shape)

    return [
        [MAKERS[dimension][name](draw(dimension) / 2 + far, draw) for name in (first, second)] for _ in range(count)
    ]


def nearly_touching(a, b):
    if push := a.penetration(b):
        return a.translated(np.multiply(push.normal, push.depth))
    values = explain(a, b).values
    return a.translated(np.subtract(values["closest_b"], values["closest_a"]))


@pytest.mark.parametrize("pair", GENERAL, ids=ids)
def test_verdicts_are_exact_on_degenerate_shapes_and_a_rounding_step_from_touching(pair):
    count = 6 if pair[0] == 2 else 2
    cases = random_pairs(pair, count * 2, whole=True)
    for far in (0, 1e6, 1e12):
        for k, (a, b) in enumerate(random_pairs(pair, count, far)):
            step = np.spacing(far + 2) * np.array([(k - 1) % 3 - 1, k % 2, 0][: pair[0]])
            cases.append((nearly_touching(a, b).translated(step), b))
    for a, b in cases:
        expected = convex_oracle.state(a, b)
        assert explain(a, b).state == explain(b, a).state == expected, (a, b)
        assert (a.distance(b) > 0, bool(a.penetration(b))) == (expected == "apart", expected == "overlapping"), (a, b)


@pytest.mark.parametrize("pair", PAIRS, ids=ids)
@pytest.mark.parametrize("far", [0, 1e6])
def test_a_push_out_or_an_impact_really_frees_the_shape(pair, far):
    for a, b in random_pairs(pair, 16, far):
        if push := a.penetration(b):
            assert not a.translated(np.multiply(push.normal, push.depth)).intersects(b, touching=False), (a, b)
            assert a.translated(np.multiply(push.normal, push.depth * 0.999)).intersects(b, touching=False), (a, b)
        motion = np.subtract(b.bounds.center, (start := a.translated([7.3, 5.1, -6.2][: pair[0]])).bounds.center) * 1.2
        times = np.linspace(0, 1, 12)
        inside = [t for t in times if start.translated(motion * t).intersects(b, touching=False)]
        if (impact := start.sweep(motion, b)) is None:
            assert not inside, (start, motion, b)
            continue
        there = start.translated(motion * impact.time)
        assert impact.time <= min([1, *inside]) and motion @ impact.normal < 0, (start, motion, b)
        assert there.distance(b) < 1e-10 + far * 1e-13 and there.sweep(-motion, b) is None, (start, motion, b)
        assert there.translated(np.multiply(impact.normal, 0.01)).distance(b) == pytest.approx(0.01, rel=1e-3)


@pytest.mark.parametrize("pair", WITH_ARRAYS, ids=ids)
def test_arrays_equal_their_rows_to_the_bit(pair):
    cases = random_pairs(pair, 25, whole=True) + random_pairs(pair, 15, 1e6)
    firsts = as_array([a for a, _ in cases])
    others = [] if pair[2] in ("polygon", "hull") else [as_array([b for _, b in cases])]
    for second in (*others, cases[3][1], cases[-1][1]):
        rows = list(zip(firsts, second if second in others else [second] * len(cases), strict=True))
        for touching in (False, True):
            assert firsts.intersects(second, touching=touching).tolist() == [
                a.intersects(b, touching=touching) for a, b in rows
            ]
        assert firsts.contains(second).tolist() == [a.contains(b) for a, b in rows]
        assert second.contains(firsts).tolist() == [b.contains(a) for a, b in rows]
        assert firsts.distance(second).tolist() == [a.distance(b) for a, b in rows]
        assert firsts.penetration(second).depth.tolist() == [(a.penetration(b) or (0, 0))[1] for a, b in rows]
        assert second.penetration(firsts).depth.tolist() == [(b.penetration(a) or (0, 0))[1] for a, b in rows]
    ray = Ray([-3, -1, 0][: pair[0]], [2, 1, 0][: pair[0]])
    assert ray.cast(firsts).distance.tolist() == [(ray.cast(a) or [math.inf])[0] for a in firsts]


@pytest.mark.parametrize("dimension", [2, 3])
def test_mixed_lists_equal_brute_force(dimension):
    rng = np.random.default_rng(5)
    drawn = [shape for pair in PAIRS if pair[0] == dimension for shape in random_pairs(pair, 1, whole=True)[0]]
    shapes = [shape.translated(rng.integers(-4, 5, dimension)) for shape in drawn]
    meet = np.array([[a.intersects(b, touching=True) for b in shapes] for a in shapes])
    assert overlapping_pairs(shapes, touching=True).tolist() == np.argwhere(np.triu(meet, 1)).tolist()
    assert overlapping_pairs(shapes[:9], shapes, touching=True).tolist() == np.argwhere(meet[:9]).tolist()
    index = SpatialIndex(shapes)
    assert [index.query(shape, touching=True).tolist() for shape in shapes] == [
        np.flatnonzero(m).tolist() for m in meet
    ]
    rays = [Ray(rng.integers(-6, 7, dimension), rng.integers(1, 3, dimension) * rng.choice([-1, 1])) for _ in range(40)]
    distances = np.array([[(ray.cast(shape) or [math.inf])[0] for shape in shapes] for ray in rays])
    hits = index.cast(as_array(rays))
    assert hits.distance.tolist() == pytest.approx(distances.min(axis=1).tolist(), abs=1e-12)
    assert (hits.index < 0).tolist() == np.isinf(distances.min(axis=1)).tolist()


def test_empty_lists_and_mixed_spaces():
    assert overlapping_pairs([]).shape == (0, 2) and SpatialIndex([]).cast(Ray((0, 0), (1, 0))).index.tolist() == [-1]
    with pytest.raises(TypeError, match="row 0 is 2D and row 1 is 3D"):
        SpatialIndex([Circle((0, 0), 1), BoundingSphere((0, 0, 0), 1)])
    for empty in (CapsuleArray([], [], 1), OrientedRectangleArray([], (1, 1)), OrientedBoxArray([], (1, 1, 1))):
        assert len(empty.intersects(empty)) == len(empty.penetration(empty).depth) == len(empty.bounds) == 0


def test_parallel_capsules():
    push = Capsule((0, 0, 0), (4, 0, 0), 3).penetration(Capsule((7, 4, 0), (12, 4, 0), 2.5))
    assert (push.depth, push.normal) == (pytest.approx(0.5), (-0.6, -0.8, 0))


def test_cubes_that_only_the_edges_cross_products_part():
    a, b = OrientedBox((0, 0, 0), (2, 2, 2)), OrientedBox((3 / 2**0.5, 3 / 2**0.5, 0), (2, 2, 2), (0, 45, 45))
    why = explain(a, b)
    assert a.distance(b) == pytest.approx(3 - 2 * 2**0.5)
    assert (why.values["axis"]["source"], why.values["face_axes_hit"], why.values["bounds_hit"]) == (
        "edges",
        True,
        True,
    )
    assert "cross products" in str(why) and "bounds alone" in str(why)


def test_crossing_segments_overlap_in_2d_and_touch_in_3d():
    assert explain(Capsule((0, 0), (2, 2), 0), Capsule((0, 2), (2, 0), 0)).state == "overlapping"
    assert explain(Capsule((0, 0, 0), (2, 2, 0), 0), Capsule((0, 2, 0), (2, 0, 0), 0)).state == "touching"


def test_ties_go_to_x_and_to_plus():
    cube = OrientedBox((0, 0, 0), (2, 2, 2), (90, 0, 0))
    assert cube.penetration(cube) == ((1, 0, 0), 2)
    assert Capsule((0, -1), (0, 1), 1).penetration(Circle((0, 0), 1)) == ((1, 0), 2)
    assert Capsule((-1, 0, 0), (1, 0, 0), 1).penetration(BoundingSphere((0, 0, 0), 1)) == ((0, 1, 0), 2)


def test_corners_and_axes():
    assert OrientedRectangle((0, 0), (4, 2), 90).corners == ((1, -2), (1, 2), (-1, 2), (-1, -2))
    assert OrientedBox((1, 2, 3), (2, 4, 6)).corners == BoundingBox((0, 0, 0), (2, 4, 6)).corners
    turn = glm.dquat(glm.radians(glm.dvec3(10, 20, 30)))  # GLM's angles are also about x, then y, then z
    expected = np.array(glm.mat3_cast(turn).to_list())
    for rotation in ((10, 20, 30), turn, (turn.x * 3, turn.y * 3, turn.z * 3, turn.w * 3)):
        assert OrientedBox((0, 0, 0), (1, 1, 1), rotation).axes == pytest.approx(expected)


def test_a_hull_of_many_points():
    points = np.random.default_rng(1).normal(size=(3000, 3))
    ball = ConvexHull(points / np.linalg.norm(points, axis=1, keepdims=True))
    assert ball.distance(BoundingSphere((3, 0, 0), 1)) == pytest.approx(1, abs=0.01)
    assert Ray((0, 5, 0), (0, -1, 0)).cast(ball).distance == pytest.approx(4, abs=0.01)
    assert BoundingSphere((0, 0, 0), 1.001).contains(ball) and not BoundingSphere((0, 0, 0), 0.999).contains(ball)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Capsule((0, 0), (1, 1, 1), 1), ValueError, "end must be 2 numbers"),
        (lambda: Capsule((0, 0), (1, 1), -1), ValueError, "radius must not be negative"),
        (lambda: OrientedRectangle((0, 0), (-1, 1)), ValueError, "size must not be negative"),
        (lambda: OrientedBox((0, 0, 0), (1, 1, 1), (0, 0, 0, 0)), ValueError, "quaternion of zeros"),
        (lambda: OrientedBoxArray([(0, 0, 0)] * 2, [(1, 1, 1), (1, -1, 1)]), ValueError, "size in row 1"),
        (lambda: ConvexHull([]), ValueError, "at least one point"),
        (lambda: ConvexHull(np.zeros((100_001, 3))), LimitError, "100,000"),
        (lambda: Capsule((0, 0), (1, 1), 1).intersects(ConvexHull([(0, 0, 0)])), TypeError, "never meet"),
    ],
)
def test_bad_values_are_refused_by_name(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize("angle", [10, 30, 45])
@pytest.mark.parametrize("shape", [Circle((40, -30), 10), Rectangle(30, -40, 9, 20), Capsule((40, -50), (40, -30), 8)])
def test_the_usual_slide_loop_does_not_stick_on_a_slope(shape, angle):
    rise = math.tan(math.radians(angle))
    slope = Polygon([(0, 0), (900, 900 * rise), (0, 900 * rise)])
    shape = shape.translated((0, shape.sweep((0, 200), slope).time * 200))
    start = shape.bounds.x
    for _ in range(100):
        motion = np.array([0.0, 3])
        for _ in range(4):
            impact = shape.sweep(motion, slope)
            shape = shape.translated(motion * (impact.time if impact else 1))
            if not impact:
                break
            motion = (motion - np.multiply(impact.normal, motion @ impact.normal)) * (1 - impact.time)
    assert shape.bounds.x - start == pytest.approx(300 * rise / (1 + rise**2))
