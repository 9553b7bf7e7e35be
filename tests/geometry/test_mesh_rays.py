import math
import pickle
from fractions import Fraction

import numpy as np
import pytest

from sandbox import ConvexHull, LimitError, Mesh, Ray, RayArray, explain
from sandbox._geometry.mesh.form import MeshForm
from sandbox._geometry.rotations import rotation_matrix
from sandbox._geometry.shapes.mesh import mesh_of
from tests.support.meshes import floor, torus

RAMP = Mesh([(0, 0, 0), (4, 0, 0), (4, 4, 4), (0, 4, 4)], [(0, 1, 2), (0, 2, 3)])
FLAT = Mesh([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])


@pytest.fixture(params=["numpy", "numba"])
def each_backend(request, monkeypatch):
    monkeypatch.setenv("SANDBOX_BACKEND", request.param)


def by_fractions(mesh, origin, way):
    """The nearest (time, triangle), by Cramer's rule. No ray may lie in a triangle's plane."""
    exact, found = np.vectorize(Fraction, [object]), [(math.inf, -1)]
    origin, way = exact(origin), exact(way)
    for k, (a, b, c) in enumerate(exact(mesh.vertices)[mesh.faces]):
        if total := (b - a) @ (p := np.cross(way, c - a)):
            q = np.cross(origin - a, b - a)
            u, v, time = (origin - a) @ p / total, way @ q / total, (c - a) @ q / total
            found += [(time, k)] * (min(u, v, 1 - u - v, time) >= 0)
    return min(found)


def test_a_ray_on_the_diagonal_of_a_ramp(each_backend):
    hits = RAMP.cast(Ray((1, 1, 10), (0, 0, -1)))
    assert (hits.index.tolist(), hits.distance.tolist(), hits.point.tolist()) == ([0], [9], [[1, 1, 1]])
    assert hits.normal[0] == pytest.approx((0, -(0.5**0.5), 0.5**0.5))
    assert RAMP.barycentric(hits).tolist() == [[0.75, 0, 0.25]]
    assert explain(Ray((1, 1, 10), (0, 0, -1)), RAMP).state == "overlapping"
    assert explain(Ray((0, 1, 10), (0, 0, -1)), RAMP).state == "touching"


def test_the_nearest_triangle_and_the_lowest_on_a_tie(each_backend):
    rng = np.random.default_rng(1)
    mesh = torus(5, rng)
    targets = np.vstack([mesh.vertices[:20], rng.normal(size=(12, 3)) * 2])
    origins = np.vstack([np.zeros((20, 3)), rng.normal(size=(12, 3)) * 4])  # the first go exactly through corners
    hits = mesh.cast(RayArray(origins, targets - origins))
    for row, (origin, way) in enumerate(zip(origins, targets - origins, strict=True)):
        time, k = by_fractions(mesh, origin, way)
        assert hits.index[row] == k and hits.distance[row] == pytest.approx(time * np.linalg.norm(way), rel=1e-10)
    hit = hits.index >= 0
    corners = mesh.vertices[mesh.faces[hits.index[hit]]]
    assert np.allclose((mesh.barycentric(hits)[hit, :, None] * corners).sum(axis=1), hits.point[hit])
    assert not mesh.barycentric(hits)[~hit].any() and ((hits.normal * (targets - origins)).sum(axis=1)[hit] < 0).all()


@pytest.mark.parametrize("offset", [0, 1e7])
def test_no_ray_leaves_a_closed_mesh(each_backend, offset):
    mesh = torus(24, np.random.default_rng(2)).translated((offset, 0, offset))
    corners = mesh.vertices[mesh.faces]
    targets = np.vstack([mesh.vertices, (corners[:, 0] + corners[:, 1]) / 2])
    flat = (targets - (offset, 0, offset)) * (1, 0, 1)
    origins = flat / np.linalg.norm(flat, axis=1, keepdims=True) * 3 + (offset, 0, offset)
    assert (mesh.cast(RayArray(origins, targets - origins)).distance < 1.2).all()


@pytest.mark.parametrize(
    ("origin", "way", "distance"),
    [
        ((-3, 1, 0), (1, 0, 0), 3),
        ((1, 1, 0), (1, 0, 0), 0),
        ((-3, 0, 0), (2, 0, 0), 3),  # along an edge
        ((-3, 4, 0), (1, 0, 0), 3),  # through a corner
        ((5, 5, 0), (-1, -1, 0), 18**0.5),
        ((-3, 5, 0), (1, 0, 0), math.inf),
        ((-3, 1, 0), (-1, 0, 0), math.inf),
        ((-3, 1, 5e-324), (1, 0, 0), math.inf),
        ((1, 1, 0), (0, 0, 1), 0),
    ],
)
def test_a_ray_in_the_plane_of_a_triangle(each_backend, origin, way, distance):
    assert FLAT.cast(Ray(origin, way)).distance[0] == pytest.approx(distance)


def test_degenerate_triangles_are_segments_and_points(each_backend):
    rng = np.random.default_rng(3)
    for corners in rng.integers(0, 2, (25, 3, 3)):
        mesh, ways = Mesh(corners, [(0, 1, 2)]), rng.integers(-1, 2, (30, 3))
        rays = RayArray(rng.integers(-1, 3, (30, 3))[ways.any(axis=1)], ways[ways.any(axis=1)])
        hits = mesh.cast(rays)
        assert hits.distance == pytest.approx(rays.cast(ConvexHull(corners)).distance)
        assert np.allclose(np.linalg.norm(hits.normal, axis=1), hits.index + 1)
        assert np.allclose(mesh.barycentric(hits) @ corners, hits.point)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-2, 0.01, 3), (1, 0, 1)])
def test_both_back_ends_and_a_placed_mesh_give_the_same_bits(monkeypatch, scale):
    rng = np.random.default_rng(4)
    matrix = tuple((np.diag(scale) @ rotation_matrix((10, 20, 30))).ravel().tolist())
    placed = mesh_of(MeshForm(torus(30, rng)._form.triangles, matrix, (0.1, 0.2, 0.3)))
    rays, answers = RayArray(rng.normal(size=(1500, 3)) * 3, rng.normal(size=(1500, 3))), []
    for backend in ("numpy", "numba"):
        monkeypatch.setenv("SANDBOX_BACKEND", backend)
        for mesh in (placed, Mesh(placed.vertices, placed.faces)):
            answers.append([column.tobytes() for column in mesh.cast(rays, max_distance=4)])
    hits = placed.cast(rays, max_distance=4)
    assert answers == [answers[0]] * 4 and 100 < (hits.index >= 0).sum() < 1400
    row = int(hits.index.argmax())
    assert rays[row].cast(placed) == (hits.distance[row], tuple(hits.point[row]), tuple(hits.normal[row]))


def test_a_hit_at_the_greatest_distance_counts(each_backend):
    ray = Ray((0.5, 3, 0.25), (0, -1, 0))
    assert [floor(2).cast(ray, max_distance=reach).index[0] for reach in (3, math.nextafter(3, 0))] == [1, -1]


def test_the_tree_copes_with_a_stray_triangle_and_with_copies():
    ground = floor(40)
    vertices = np.vstack([ground.vertices, np.eye(3) + 1e12])
    mesh = Mesh(vertices, np.vstack([ground.faces, [np.arange(3) + len(ground.vertices)] * 100]))
    why = explain(Ray((7.3, 5, 9.1), (0, -1, 0)), mesh)
    assert why.values["distance"] == 5 and why.values["triangles_tested"] <= 16


def test_the_hits_of_another_mesh_have_no_weights():
    hits = RAMP.translated((0, 0, 50)).cast(Ray((1, 1, 99), (0, 0, -1)))
    with pytest.raises(ValueError, match="hit 0 is not on triangle 0"):
        RAMP.barycentric(hits)


def test_it_is_a_value():
    vertices = np.array(RAMP.vertices)
    mesh, vertices[0] = Mesh(vertices, RAMP.faces.astype(float)), 9
    assert mesh == RAMP == pickle.loads(pickle.dumps(RAMP)) != FLAT and hash(mesh) == hash(RAMP)
    moved = RAMP.translated((1, 2, 3))
    assert {moved} == {Mesh(np.add(RAMP.vertices, (1, 2, 3)), RAMP.faces)} and moved.bounds.max == (5, 6, 7)
    with pytest.raises(ValueError, match="read-only"):
        moved.vertices[0] = 0


@pytest.mark.parametrize(
    ("vertices", "faces", "error", "cause"),
    [
        (FLAT.vertices, [(0, 1, 3)], ValueError, "row 0 has the bad index 3: there are 3 vertices"),
        (FLAT.vertices, [(0, 1, 2), (0, 1, -1)], ValueError, "row 1 has the bad index -1"),
        (FLAT.vertices, [(0, 1, 1.5)], ValueError, "bad index 1.5"),
        (FLAT.vertices, [(0, 1, 2, 0)], ValueError, "rows of 3 indices"),
        (FLAT.vertices, [], ValueError, "at least one triangle"),
        ([(0, 0, 0), (1, math.nan, 0)], [(0, 1, 1)], ValueError, "vertices in row 1 must be finite"),
        (FLAT.vertices, np.broadcast_to((0, 1, 2), (10**7 + 1, 3)), LimitError, "10,000,000 triangles"),
    ],
)
def test_bad_values(vertices, faces, error, cause):
    with pytest.raises(error, match=cause):
        Mesh(vertices, faces)
