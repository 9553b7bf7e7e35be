"""A mesh answers as its triangles do one by one, each taken as a flat hull."""

import numpy as np
import pytest

from sandbox import (
    BoundingBox,
    BoundingSphere,
    BoxArray,
    Capsule,
    CapsuleArray,
    ConvexHull,
    Mesh,
    OrientedBox,
    Plane,
    Recorder,
    Scene,
    SphereArray,
    check,
    explain,
)
from sandbox._geometry.formulas.mesh import search
from sandbox._timeline.play import Play
from tests.support.meshes import floor, torus

SHAPES = {
    "box": lambda at, draw: BoundingBox(at, at + abs(draw(3))),
    "sphere": lambda at, draw: BoundingSphere(at, abs(draw(1)[0])),
    "capsule": lambda at, draw: Capsule(at, at + draw(3), abs(draw(1)[0]) / 2 + 0.5),
    "rotated box": lambda at, draw: OrientedBox(at, abs(draw(3)) * 2, draw(3) * 45),
    "hull": lambda at, draw: ConvexHull(at + draw((5, 3))),
    "plane": lambda at, draw: Plane((1, *draw(2)), at[0] * 3),
    "mesh": lambda at, draw: Mesh(at + draw((4, 3)), [(0, 1, 2), (1, 2, 3)]),
}


def triangles_of(mesh):
    return [ConvexHull(corners) for corners in mesh.vertices[mesh.faces]]


@pytest.mark.parametrize("whole", [False, True], ids=["anywhere", "on a lattice"])
@pytest.mark.parametrize("kind", SHAPES)
def test_against_each_triangle(kind, whole, monkeypatch):
    monkeypatch.setattr(search, "_FEW_PAIRS", 0)
    rng = np.random.default_rng(len(kind))

    def draw(shape):
        return rng.integers(-1, 2, shape) * 1.0 if whole else rng.normal(size=shape)

    mesh = torus(4, rng)
    mesh = Mesh(mesh.vertices.round(), mesh.faces) if whole else mesh
    triangles = triangles_of(mesh)
    for _ in range(5):
        shape, motion = SHAPES[kind](draw(3) * 2, draw), draw(3) * 4
        parts = triangles_of(shape) if kind == "mesh" else [shape]
        for touching in (True, False):
            hit = [k for k, t in enumerate(triangles) if any(t.intersects(p, touching=touching) for p in parts)]
            assert mesh.query(shape, touching=touching).tolist() == hit
            assert shape.intersects(mesh, touching=touching) is bool(hit)
        assert mesh.distance(shape) == pytest.approx(min(t.distance(p) for t in triangles for p in parts), abs=1e-12)
        times = [impact.time for t in triangles for p in parts if (impact := p.sweep(motion, t))]
        impact = shape.sweep(motion, mesh)
        assert (impact and impact.time) == pytest.approx(min(times, default=None), abs=1e-9)
        assert explain(shape, mesh).hit == shape.intersects(mesh)


def test_arrays_answer_as_their_rows():
    rng, mesh = np.random.default_rng(5), torus(12)
    at = rng.normal(size=(30, 3)) * 2
    for array in (SphereArray(at, 0.5), BoxArray(at, at + 0.7), CapsuleArray(at, at[::-1] * 0.2 + at, 0.2)):
        assert mesh.intersects(array).tolist() == [mesh.intersects(row) for row in array]
        assert 3 < array.intersects(mesh).sum() < 27
        assert array[:3].distance(mesh).tolist() == [mesh.distance(row) for row in array[:3]]
        assert mesh.intersects(array[:0]).shape == (0,)


def test_it_is_a_surface():
    mesh, inside = torus(12), BoundingSphere((3, 0, 0), 0.5)
    assert not mesh.intersects(inside) and 0.4 < mesh.distance(inside) < 0.5
    assert "no inside" in str(explain(mesh, inside))
    assert BoundingSphere((0, 0, 0), 4.01).contains(mesh) and not BoundingSphere((0, 0, 0), 3.99).contains(mesh)
    assert Plane((0, 2, 0), 0).contains(floor(3)) and Plane((0, 1, 0), 2).side(mesh) == "front"
    for ask in (mesh.contains, mesh.containment, mesh.penetration, inside.penetration):
        with pytest.raises(TypeError, match="surface"):
            ask(mesh if ask == inside.penetration else inside)
    scene = Scene()
    scene.add(mesh, "ring"), scene.add(BoundingSphere((4, 0, 0), 0.5), "ball")
    assert [(c.state, c.depth) for c in scene.contacts()] == [("overlapping", None)]
    assert scene.query((4, 0, 0)) == ["ball"]


@pytest.mark.parametrize(
    "shape", [BoundingBox((1, 0, 1), (3, 1, 3)), Capsule((2, 0.5, 2), (2, 2, 2), 0.5), BoundingSphere((2, 1, 2), 1)]
)
def test_nothing_snags_on_the_seams_of_a_floor(shape):
    ground = floor(50)
    assert explain(shape, ground).state == "touching" and shape.sweep((30, 0, 17), ground) is None
    assert shape.translated((0, 2, 0)).sweep((8, -4, 4), ground) == (0.5, (0, 1, 0))
    assert shape.translated((0.3, -0.1, 0.3)).sweep((1, 0, 0), ground) == (0, (0, 1, 0))


@pytest.mark.parametrize("at", [(1, 1), (1.5, 1.5), (1, 1.25)])
def test_what_has_no_thickness_does_not_slip_through_a_seam(at):
    above, below = np.insert(at, 1, 1), np.insert(at, 1, -3)
    assert BoundingSphere(above, 0).sweep(below - above, floor(3)) == (0.25, (0, 1, 0))
    assert Capsule(above, below, 0).intersects(floor(3), touching=False)
    rim = np.array((0, 1, 1))
    assert BoundingSphere(above * rim, 0).sweep(below - above, floor(3)) is None
    assert explain(Capsule(above * rim, below * rim, 0), floor(3)).state == "touching"


@pytest.mark.parametrize(("height", "verb"), [(-1, "overlaps"), (0, "touches"), (1, "is nearest to")])
def test_two_meshes_are_explained_by_a_triangle_of_each(height, verb):
    spike = Mesh([(1.2, height, 1.3), (1, 5, 1), (2, 5, 1), (1, 5, 2)], [(1, 2, 3), (0, 1, 2)])
    assert f"that one {verb} triangle 1 of the second: (1.2, {height}, 1.3)" in str(explain(floor(3), spike))


def test_two_large_meshes():
    ring = torus(40)
    linked = Mesh(ring.vertices[:, [0, 2, 1]], ring.faces).translated((3, 0, 0))
    assert not ring.intersects(linked) and ring.distance(linked) == pytest.approx(1, abs=0.02)
    assert ring.intersects(linked.translated((1.5, 0, 0)), touching=False)
    assert linked.sweep((2, 0, 0), ring).time == pytest.approx(0.5, abs=0.02)
    assert explain(floor(20), floor(20).translated((0.5, 0, 0.25))).state == "touching"


@pytest.mark.parametrize(
    ("offset", "state"),
    [((4, 0, 0), "touching"), ((4, 0, 4), "apart"), ((0, 2, 0), "touching"), ((1, 0, 0), "overlapping")],
)
def test_meshes_whose_bounds_meet(offset, state):
    """Their tips are 2 from their middles along x and z, and 1 along y."""
    corners = np.vstack([np.eye(3), -np.eye(3)]) * (2, 1, 2)
    gem = Mesh(corners, [(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)])
    assert explain(gem, gem.translated(np.add(offset, (0, 0.1 * (state == "overlapping"), 0)))).state == state


def test_a_capsule_slides_up_a_ramp_in_play():
    ground = floor(12)
    vertices = ground.vertices + np.outer(np.maximum(ground.vertices[:, 0] - 3, 0) / 2, (0, 1, 0))
    scene = Scene()
    scene.add(level := Mesh(vertices, ground.faces), "level")
    scene.add(Capsule((1, 0.5, 5), (1, 1.5, 5), 0.5), "player", velocity=(12, 0, 1), response="slide")
    play = Play(scene._store, scene._store.settings.switches)
    player = play.as_scene(play.index_of(30)).named("player").shape
    x, y, _ = player.start
    assert x > 6 and y == pytest.approx((x - 3) / 2 + 0.5 * 1.25**0.5) and player.distance(level) < 1e-9


@pytest.mark.parametrize(
    ("heights", "kinds"),
    [
        ([0.5] * 30, []),
        ([4.5, 1.5, -1.6, -4.5], ["tunnel"]),
        ([0.5 - 0.01 * max(k - 5, 0) for k in range(35)], ["sink"]),
    ],
)
def test_findings_for_a_capsule_recorded_on_a_mesh(heights, kinds, tmp_path):
    with Recorder(tmp_path / "a.jsonl", static={"level": floor(12)}) as trace:
        for k, y in enumerate(heights):
            trace.frame({"player": Capsule((2 + k / 8, y, 5), (2 + k / 8, y + 1, 5), 0.5)})
    assert [finding.kind for finding in check(tmp_path / "a.jsonl").findings] == kinds
