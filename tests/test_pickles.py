import copy
import pickle
import pickletools
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from pyglm import glm

import sandbox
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
    Scene,
    SceneError,
    SphereArray,
    Sprite,
    State,
    Texture,
)

DATA = Path(__file__).parent / "data"
TEXTURE = Texture(np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 10)
VALUES = {
    "rectangle": Rectangle(1, 2, 3, 4),
    "circle": Circle((1, 2), 3),
    "box": BoundingBox((0, 1, 2), (3, 4, 5)),
    "sphere": BoundingSphere((1, 2, 3), 4),
    "ray": Ray((0, 1), (3, 4)),
    "rectangles": RectangleArray([0, 5], [1, 6], 2, 3),
    "circles": CircleArray([(0, 1), (2, 3)], 4),
    "boxes": BoxArray([(0, 0, 0)], [(1, 2, 3)]),
    "spheres": SphereArray([(0, 0, 0)], 2),
    "rays": RayArray([(0, 0, 0)], [(0, 0, 2)]),
    "texture": TEXTURE,
    "sprite": Sprite(TEXTURE, (1, 2), rotation=90, collider="rect"),
    "state": State.TOUCHING,
    "containment": Containment.CONTAINS,
    "penetration": ((-1, 0), 1),
    "impact": (0.5, (-1, 0)),
    "hit": (2, (2, 1), (-1, 0)),
    "named_hit": (2, (0, 1), (-1, 0)),
}


@pytest.fixture(params=["as released", "pickled again", "copied"])
def loaded(request):
    things = pickle.loads((DATA / "pickles-v1/values.pickle").read_bytes())
    if request.param == "copied":
        return copy.deepcopy(things)
    return things if request.param == "as released" else pickle.loads(pickle.dumps(things))


def test_values(loaded):
    assert {name: loaded[name] for name in VALUES} == VALUES
    assert (loaded["named_hit"].name, loaded["contact"].depth, loaded["hits"].distance.tolist()) == ("a", 1, [2])
    assert str(loaded["explanation"]).startswith("No hit: the rectangle and the circle are apart by 4.")
    assert loaded["index"].query(Circle((8, 0), 1)).tolist() == [1]
    errors = {"scene_error": SceneError, "limit_error": LimitError, "value_error": ValueError}
    assert all(isinstance(loaded[name], kind) for name, kind in (errors | {"coordinate_error": LimitError}).items())


@pytest.mark.parametrize("name", ["scene-v1", "play-v1"])
def test_a_scene_saves_as_the_file_that_it_came_from(loaded, name, tmp_path, monkeypatch):
    monkeypatch.chdir(DATA)
    with warnings.catch_warnings(action="ignore"):  # of its unknown fields
        fresh = Scene.load(f"{name}/scene.json")
    fresh.save(tmp_path / "fresh.json"), loaded[name].save(tmp_path / "loaded.json")
    assert (tmp_path / "loaded.json").read_text() == (tmp_path / "fresh.json").read_text()
    assert loaded[name].contacts() == fresh.contacts()


def modules_in_pickle_of(thing):
    texts = {argument for _, argument, _ in pickletools.genops(pickle.dumps(thing)) if isinstance(argument, str)}
    return {text for text in texts if re.fullmatch(r"sandbox[\w.]*", text)}


def test_new_pickles_name_no_private_module(loaded):
    del loaded["value_error"], loaded["coordinate_error"]  # their classes are private, and they are caught by a base
    assert modules_in_pickle_of(loaded) == {"sandbox"}


def test_nor_do_those_of_results():
    camera = glm.lookAt((0, 0, 5), (0, 0, 0), (0, 1, 0)), glm.perspective(1, 4 / 3, 0.1, 100), (800, 600)
    results = [
        *map(sandbox.check, ("cave", "snag", DATA / "scene-v1/scene.json")),
        sandbox.verify(lambda a, b: True, Circle, Circle, cases=50),
        sandbox.verify_picking(lambda x, y: ((0, 0, 5), (0, 0, -1)), *camera),
    ]
    assert modules_in_pickle_of(results) == {"sandbox"}
    assert list(map(str, pickle.loads(pickle.dumps(results)))) == list(map(str, results))
