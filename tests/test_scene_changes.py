"""A scene that is added to and deleted from, against a dict."""

from hypothesis import given
from hypothesis import strategies as st

from sandbox import BoundingBox, BoundingSphere, Circle, Rectangle, Scene
from sandbox._formats.scene.writer import scene_text

STEPS = st.lists(st.tuples(st.sampled_from(["set", "delete", "add", "list"]), st.sampled_from(["a", "b", "circle"])))


@given(STEPS)
def test_it_behaves_as_a_dict(steps):
    scene, expected = Scene(), {}
    for k, (step, name) in enumerate(steps):
        shape = Circle((k, 0), 1)
        if step == "set":
            scene[name] = expected[name] = shape
        elif step == "add":
            made = scene.add(shape)
            assert made not in expected
            expected[made] = shape
        elif step == "delete" and name in expected:
            del scene[name], expected[name]
        elif step == "list":
            assert list(scene) == list(expected)
        assert len(scene) == len(expected) and (name in scene) == (name in expected)
        assert name not in expected or scene[name] == expected[name]
    assert [(name, scene[name]) for name in scene] == list(expected.items())


def test_items_saved_in_columns_read_as_those_saved_one_by_one(tmp_path):
    scene = Scene()
    for shape in Rectangle(0.1, -0.0, 1e15 / 2, 3), Circle((1e-7, 2), 3), BoundingSphere((1, 2, 3), 0.5):
        scene.add(shape, f'"{len(scene)}" 100% é\n')
        scene.add(shape, color="#102030")
    scene.add(BoundingBox((0, 0, 0), (1, 2.5, 3)))
    scene.save(tmp_path / "a.json")
    one_by_one = scene_text(scene._store.rows.items(), scene._store.settings, tmp_path)
    assert (tmp_path / "a.json").read_text(encoding="utf-8") == one_by_one
