import gc
import weakref

from sandbox import Mesh
from sandbox._render.form_data import FormData
from tests.support.driver import scene_with
from tests.support.meshes import floor


def test_meshes_that_are_no_longer_drawn_are_let_go(ctx):
    data, ground, vertices = FormData(ctx), floor(200), []
    for k in range(30):
        rows = scene_with(ground=(mesh := Mesh(ground.vertices + k, ground.faces)))._store.rows
        vertices.append(weakref.ref(mesh.vertices))
        data.begin()
        data.places(rows, rows.id)
    gc.collect()
    assert 1 <= sum(ref() is not None for ref in vertices) < 15


def test_dragging_a_large_mesh_forgets_nothing(ctx):
    data, ground = FormData(ctx), floor(200)
    for k in range(30):
        rows = scene_with(ground=ground.translated((k, 0, 0)))._store.rows
        data.begin()
        data.places(rows, rows.id)
    assert data.generation == 0
