import json
import pickle

import numpy as np
import pytest
from PIL import Image

from sandbox import Atlas, Rectangle, Scene, SceneError, Sprite, Texture
from tests.support.levels import load, write_json

ART = np.arange(24, dtype=np.uint8).reshape(2, 3, 4) + 100  # 3 wide, 2 high
WHOLE = np.pad(ART, ((1, 2), (2, 1), (0, 0)))  # 6 x 5
FRAME = {
    "frame": {"x": 4, "y": 1, "w": 3, "h": 2},
    "rotated": True,
    "spriteSourceSize": {"x": 2, "y": 1, "w": 3, "h": 2},
    "sourceSize": {"w": 6, "h": 5},
    "pivot": {"x": 0.5, "y": 1},
}
STARLING = (
    'name="a" x="4" y="1" width="2" height="3" rotated="true" frameX="-2" frameY="-1" frameWidth="6" frameHeight="5"'
)
GENERIC = 'n="a" x="4" y="1" w="2" h="3" r="y" oX="2" oY="1" oW="6" oH="5" pX="0.5" pY="1"'


@pytest.fixture
def folder(tmp_path):
    sheet = Image.new("RGBA", (8, 8))
    sheet.paste(Image.fromarray(ART).transpose(Image.Transpose.ROTATE_270), (4, 1))  # a quarter clockwise
    sheet.save(tmp_path / "pack.png")
    return tmp_path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.json", json.dumps({"frames": {"a": FRAME}, "meta": {"image": "pack.png"}})),
        ("x.json", json.dumps({"frames": {"a": FRAME}, "meta": {"image": "Pack.PNG"}})),
        ("x.json", json.dumps({"frames": [FRAME | {"filename": "a"}], "meta": {"image": "C:\\art\\pack.png"}})),
        (
            "x.json",
            json.dumps({"textures": [{"image": "pack.png", "frames": [FRAME | {"filename": "a"}]}], "meta": {}}),
        ),
        (
            "pack.xml",
            f'<TextureAtlas imagePath="sheet.png"><SubTexture {STARLING} pivotX="3" pivotY="5"/></TextureAtlas>',
        ),
        ("x.xml", f'<TextureAtlas imagePath="pack.png"><sprite {GENERIC}/></TextureAtlas>'),
    ],
    ids=["hash", "another case", "array", "several sheets", "Starling", "generic XML"],
)
def test_a_frame_is_upright_and_untrimmed(folder, name, text):
    (folder / name).write_text(text)
    for atlas in (Atlas.load(folder / name), pickle.loads(pickle.dumps(Atlas.load(folder / name)))):
        assert dict(atlas) == {"a": Texture(WHOLE)} and atlas.pivot("a") == (3, 5) and atlas.slices("a") == {}
    assert Scene.load(folder / name)["a"].bounds == Rectangle(0, 0, 6, 5)


def test_a_slices_key_holds_until_the_next(folder):
    keys = [{"frame": k, "bounds": {"x": 1, "y": 2, "w": width, "h": 3}} for k, width in ((1, 4), (3, 0))]
    plain = {"frame": FRAME["frame"]}
    meta = {"slices": [{"name": "hit", "keys": keys}]}
    atlas = Atlas.load(path := write_json(folder / "pack.json", {"frames": dict.fromkeys("abcd", plain), "meta": meta}))
    assert [atlas.slices(name) for name in atlas] == [{}, *[{"hit": Rectangle(1, 2, 4, 3)}] * 2, {}]
    assert atlas.pivot("a") is None
    scene = Scene.load(path)
    assert list(scene) == ["a", "b", "b/hit", "c", "c/hit", "d"]
    assert scene["b/hit"] == Rectangle(1, 2, 4, 3).translated(scene["b"].position)


def test_a_sprite_saves_its_atlas_and_its_frame(folder):
    scene = Scene()
    scene.add(Sprite(Atlas.load(write_json(folder / "pack.json", {"frames": {"a": FRAME}}))["a"], (1, 2)), "s")
    scene.save(folder / "scene.json")
    [saved] = json.loads((folder / "scene.json").read_text())["shapes"]
    assert (saved["image"], saved["frame"]) == ("pack.json", "a")
    assert Scene.load(folder / "scene.json")["s"] == Sprite(Texture(WHOLE), (1, 2))
    with pytest.raises(SceneError, match='no frame is named "aa"; did you mean "a"'):
        Scene.load(write_json(folder / "scene.json", {"shapes": [saved | {"frame": "aa"}]}))
    assert "not an atlas" in load(write_json(folder / "scene.json", {"shapes": [saved | {"image": "pack.png"}]}))[1][0]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"frames": {"a": {"frame": {"x": 7, "y": 0, "w": 2, "h": 2}}}}, 'frame "a": .* outside the 8 x 8 image'),
        ({"frames": {"a": {"frame": {"x": 7}}}}, 'frame "a": frame: y is missing'),
        ({"shapes": []}, "not an atlas"),
    ],
)
def test_bad_atlases(folder, document, cause):
    with pytest.raises(SceneError, match=f"pack.json: .*{cause}"):
        Atlas.load(write_json(folder / "pack.json", document))
