import numpy as np
import pytest
import shapely

from sandbox import Capsule, Circle, CircleArray, Polygon, Ray, Rectangle, Scene, Sprite, explain
from tests.support.shapes import drawn, texture_of

CUP = Polygon([(0, 0), (2, 0), (2, 4), (6, 4), (6, 0), (8, 0), (8, 6), (0, 6)])  # open at the top, from x = 2 to 6


def test_an_outline_is_refused_exactly_where_shapely_finds_it_invalid():
    rng, outcomes = np.random.default_rng(2), []
    for _ in range(1500):
        points = rng.integers(0, 5, (rng.integers(4, 8), 2))
        if shapely.MultiPoint(points).convex_hull.area:
            try:
                outcomes.append(Polygon(points) is not None)
            except ValueError:
                outcomes.append(False)
            assert outcomes[-1] == shapely.Polygon(points).is_valid, points.tolist()
    assert 200 < sum(outcomes) < 1200


def test_a_crossing_is_located():
    with pytest.raises(ValueError, match=r"crosses itself at \(2, 1\), where the edge"):
        Polygon([(0, 0), (4, 2), (4, 0), (0, 2)])


def test_repeated_and_collinear_points_are_ordinary():
    square = Polygon([(0, 0), (1, 0), (2, 0), (2, 0), (2, 2), (0, 2), (0, 0)])
    assert square.is_convex and len(square.points) == 7 and square.penetration(Rectangle(1.5, 0, 2, 2)).depth == 0.5
    assert explain(Polygon([(0, 0), (2, 2), (1, 1)]), Circle((3, 2), 1)).state == "touching"
    for k in range(40):  # rounding bends the straight stretch one way or the other
        ramp = Polygon([(0, 0), (0.3, 0.1), (0.9, 0.3), (0.9, 0)]).translated((k * 0.37, k * 0.11))
        assert ramp.is_convex and ramp.penetration(Circle(ramp.points[3], 0.1)).depth == pytest.approx(0.1)


def test_a_concave_polygon_has_no_depth():
    with pytest.raises(TypeError, match="concave"):
        Circle((1, 1), 1).penetration(CUP)
    scene = Scene()
    scene.add(CUP), scene.add(Circle((1, 1), 1))
    assert [(contact.hit, contact.depth, contact.normal) for contact in scene.contacts()] == [(True, None, None)]
    assert "treats a concave polygon as its convex hull" in str(explain(Circle((4, 2), 1), CUP))


@pytest.mark.parametrize(
    ("mover", "motion", "impact"),
    [
        (Circle((4, -3), 1), (0, 12), (0.5, (0, -1))),
        (Rectangle(2, -4, 4, 2), (0, 12), (0.5, (0, -1))),  # it slides down both walls
        (Rectangle(2, 2, 4, 2), (0, -9), None),
        (Circle((4, 2), 0), (8, 0), (0.25, (-1, 0))),
        (Circle((-2, 0), 0), (12, 0), None),  # along the rim
        (Circle((6, 2), 0), (1, 0), (0, (-1, 0))),  # from the surface, inwards
        (Circle((6, 2), 0), (-1, 0), None),
        (Capsule((3, 0), (5, 0), 0), (0, 8), (0.5, (0, -1))),
        (CUP.translated((0, -10)), (0, 8), (0.5, (0, -1))),
        (CUP.translated((8, 0)), (-1, 0), (0, (1, 0))),  # flush, where no two edges cross
        (CUP.translated((8, 0)), (0, 3), None),
    ],
)
def test_sweeps_into_a_concave_polygon(mover, motion, impact):
    assert mover.sweep(motion, CUP) == impact


def test_many_shapes_against_a_concave_polygon_equal_shapely():
    centers = np.random.default_rng(3).integers(-2, 19, (600, 2)) / 2
    gaps = shapely.distance(shapely.points(centers), shapely.Polygon(CUP.points))
    assert CUP.contains(centers).tolist() == (gaps == 0).tolist()
    assert CUP.intersects(CircleArray(centers, 0.5)).tolist() == (gaps < 0.5).tolist()


def test_a_ray_lists_each_stretch_inside():
    assert "inside from t = 1 to 3\n  inside from t = 7 to 9" in str(explain(Ray((-1, 2), (1, 0)), CUP))


def test_a_star_of_many_points():
    angles = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
    star = Polygon(np.stack([np.cos(angles), np.sin(angles)], axis=1) * (100 + 50 * (np.arange(1000) % 2))[:, None])
    assert star.contains(Circle((0, 0), 99)) and not star.contains(Circle((0, 0), 101)) and star.contains(star)


def test_a_rising_player_meets_a_slope_of_pixels():
    ys, xs = np.indices((32, 32))
    slope = Sprite(texture_of(xs + ys >= 31), (0, 0))
    assert Rectangle(0, 16, 4, 8).sweep((40, -8), slope) == (pytest.approx(0.1), (-1, 0))
    assert slope.sweep((-40, 8), Rectangle(0, 16, 4, 8)) == (pytest.approx(0.1), (1, 0))


def test_other_shapes_against_pixels():
    ring = Sprite(drawn("####", "#..#", "#..#", "####"), (0, 0))
    assert Circle((2, 2), 0.5).sweep((0, 2), ring) == (0.25, (0, -1))
    assert Circle((-2, 2), 0).sweep((4, 0), ring) == (0.5, (-1, 0))  # between two rows of pixels
    assert Rectangle(-2, -1, 1, 1).sweep((9, 0), ring) is None
    assert explain(Polygon([(1, 2), (2, 1), (3, 2), (2, 3)]), ring).state == "touching"
    assert len(ring.shared_pixels(Capsule((0.5, 0.5), (3.5, 0.5), 0.5))) == 4 and ring.contains(
        Capsule((0.5, 0.5), (3.5, 0.5), 0.5)
    )
    assert ring.translated((2, 0)).intersects(CUP, touching=True) and not ring.translated((2, 0)).intersects(CUP)
