import base64
import json
import struct

import numpy as np
import pytest

from sandbox import BoundingBox, Scene, SceneError

TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 2, 3)], "<f4")
OBJ = "# modèle\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf -3 -2 -1\n"
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 2 3\n3 0 1 2\n"
)
STL = b"solid but binary".ljust(80) + struct.pack("<I3f", 1, 0, 0, 0) + TRIANGLE.tobytes() + b"\0\0"


def volume(tmp_path, name, content, **fields):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode("latin-1"))
    (tmp_path / "a.json").write_text(json.dumps({"shapes": [{"name": "m", "type": "model", "file": name, **fields}]}))
    return Scene.load(tmp_path / "a.json")["m"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.obj", OBJ), ("a.obj", OBJ.replace("\n", "\r")), ("a.PLY", PLY), ("a.stl", STL)]
)
def test_formats(tmp_path, name, content):
    assert volume(tmp_path, name, content) == BoundingBox((0, 0, 0), (1, 2, 3))


@pytest.mark.parametrize("uri", ["my%20data.bin", "data:;base64," + base64.b64encode(TRIANGLE.tobytes()).decode()])
def test_gltf_nodes_are_applied(tmp_path, uri):
    (tmp_path / "my data.bin").write_bytes(TRIANGLE.tobytes())
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"scale": [2, 2, 2], "children": [1]}, {"translation": [5, 0, 0], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": uri, "byteLength": 36}],
    }
    assert volume(tmp_path, "a.gltf", json.dumps(gltf)) == BoundingBox((10, 0, 0), (12, 4, 6))


def test_scale_then_x_then_y_then_position(tmp_path):
    # (1, 0, 0) -> (2, 0, 0) -> the same -> (0, 0, -2), and (0, 2, 3) -> the same -> (0, -3, 2) -> (2, -3, 0)
    fitted = volume(tmp_path, "a.obj", OBJ, scale=[2, 1, 1], rotation=[90, 90, 0], position=[10, 0, 0])
    assert fitted == BoundingBox((10, -3, -2), (12, 0, 0))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", OBJ.replace("0 2 3", "0 inf 3"), "vertex 2 is infinite"),
        ("a.obj", OBJ.replace("-3 -2 -1", "1 2 9"), "bad index"),
        ("a.ply", PLY.replace("3 0 1 2", "3 0 1 7"), "bad index 7"),
        ("a.ply", PLY.replace("3 0 1 2", "3 0 1 -1"), "bad index -1"),
        ("a.obj", "# nothing\n", "empty"),
        ("a.glb", "junk", "not a readable GLB"),
        ("a.fbx", "junk", "must be an OBJ"),
    ],
)
def test_broken_models_are_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(SceneError, match=f'item "m": file: .*{name}: .*{cause}'):
        volume(tmp_path, name, content)
