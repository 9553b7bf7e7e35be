"""Meshes and glTF files, made by construction."""

import base64
import json
import struct

import numpy as np

from sandbox import Mesh

TETRAHEDRON = np.array([(1, 2, 3), (5, 2, 3), (1, 8, 3), (1, 2, 11)], "<f4")
TETRAHEDRON_FACES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)], "<u2")
_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def grid_faces(rows, columns, wrap=False):
    i, j = np.indices((rows - (not wrap), columns - (not wrap))).reshape(2, -1)
    a, b, c, d = ((i + p) % rows * columns + (j + q) % columns for p, q in ((0, 0), (0, 1), (1, 1), (1, 0)))
    return np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3)


def floor(cells):
    """Unit squares from the origin along x and z, facing up."""
    x, z = np.indices((cells + 1, cells + 1)).reshape(2, -1)
    return Mesh(np.stack([x, 0 * x, z], axis=1), grid_faces(cells + 1, cells + 1))


def torus(steps, rng=None):
    """Closed, about the y axis. The circle of radius 3 runs through its tube, whose radius is about 1."""
    u, v = np.indices((steps, steps)).reshape(2, -1) * 2 * np.pi / steps
    tube = 1 + (rng.uniform(-0.1, 0.1, len(u)) if rng else 0)
    ring = 3 + tube * np.cos(v)
    return Mesh(np.stack([ring * np.cos(u), tube * np.sin(v), ring * np.sin(u)], 1), grid_faces(steps, steps, True))


class Gltf(dict):
    def __init__(self):
        super().__init__(asset={"version": "2.0"})
        self.binary = b""

    def add(self, table, **entry):
        self.setdefault(table, []).append(entry)
        return len(self[table]) - 1

    def view(self, data, **more):
        start, self.binary = len(self.binary), self.binary + bytes(data) + b"\0" * (-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, kind="<f4", **more):
        rows = np.asarray(values, kind).reshape(len(values), -1)
        fields = {"componentType": _COMPONENTS[rows.dtype.str[1:]], "count": len(rows), "type": _SHAPES[rows.shape[1]]}
        return self.add("accessors", **{"bufferView": self.view(rows.tobytes()), **fields, **more})

    def mesh(self, vertices=TETRAHEDRON, faces=TETRAHEDRON_FACES, attributes=(), **primitive):
        position = vertices if isinstance(vertices, int) else self.accessor(vertices)
        indices = {} if faces is None else {"indices": self.accessor(np.ravel(faces), "<u4")}
        own = {"attributes": {"POSITION": position, **dict(attributes)}, **indices, **primitive}
        return self.add("meshes", primitives=[own])

    def write(self, path):
        buffer = {"byteLength": len(self.binary)}
        if path.suffix == ".gltf":
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        data = json.dumps({**self, "buffers": [buffer, *self.get("buffers", ())]}).encode()
        if path.suffix == ".glb":
            chunks = ((b"JSON", data + b" " * (-len(data) % 4)), (b"BIN\0", self.binary))
            data = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
            data = struct.pack("<4sII", b"glTF", 2, 12 + len(data)) + data
        path.write_bytes(data)
        return path
