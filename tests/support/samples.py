"""One sample of every type of item in each of its spaces, as its JSON, with what is known of it by construction.

Each is symmetric about the line through its centre along x, where it reaches exactly `reach` units either way. None
reaches farther than 2 units on any axis.
"""

import json
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from sandbox import Scene

UNITS = {2: 32, 3: 0.5}


class Sample(NamedTuple):
    type: str
    dimension: int
    fields: object  # from the centre and a unit
    hollow: bool = False  # it leaves out the corners of its bounds
    reach: float = 2
    convex: bool = True
    solid: bool = True  # else a surface, which contains nothing

    @property
    def unit(self):
        return UNITS[self.dimension]

    def point(self, *units):
        """So many units from the middle of the test driver's view."""
        middle = (400, 300) if self.dimension == 2 else (0, 0, 0)
        return np.add(middle, np.multiply([*units, 0, 0, 0][: self.dimension], self.unit))

    def json(self, name, *units, **more):
        fields = self.fields(self.point(*units), self.unit)
        return {"name": name, "type": self.type, **{k: np.asarray(v).tolist() for k, v in fields.items()}, **more}

    def __str__(self):
        return (
            f"{self.type}-{self.dimension}d"
            + "-concave" * (self.solid and not self.convex)
            + "-surface" * (not self.solid)
        )


def _capsule(c, u):
    step = np.eye(len(c))[0] * u
    return {"start": c - step, "end": c + step, "radius": u}


def _frustum(c, u):
    """It looks along x from 6 units before its centre, and sees from 4 to 8."""
    x, y, z = (c - (6 * u, 0, 0)) / u
    rows = np.array([(0, 0, 3, 1), (0, 4, 0, 0), (4, 0, 0, 0), (-4 * z, -4 * y, -3 * x - 16, -x)], float)
    return {"matrix": rows / np.array([[u], [u], [u], [1]])}


_STAR = [(-2, 0), (-0.75, -0.75), (0, -2), (0.75, -0.75), (2, 0), (0.75, 0.75), (0, 2), (-0.75, 0.75)]
_OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)]) * 2
_FACES = list(product((0, 3), (1, 4), (2, 5)))
SAMPLES = [
    Sample("rect", 2, lambda c, u: {"x": c[0] - 2 * u, "y": c[1] - u, "width": 4 * u, "height": 2 * u}),
    Sample("circle", 2, lambda c, u: {"center": c, "radius": 2 * u}, hollow=True),
    Sample("sprite", 2, lambda c, u: {"image": "cross.png", "position": c - 2 * u, "scale": u}, hollow=True),
    Sample("box", 3, lambda c, u: {"min": c - 2 * u, "max": c + 2 * u}),
    Sample("sphere", 3, lambda c, u: {"center": c, "radius": 2 * u}, hollow=True),
    Sample("model", 3, lambda c, u: {"file": "cube.obj", "position": c, "scale": 2 * u}),
    *(Sample("capsule", d, _capsule, hollow=True) for d in (2, 3)),
    Sample("oriented-rect", 2, lambda c, u: {"center": c, "size": (2 * u, 4 * u), "rotation": 90}),
    Sample("polygon", 2, lambda c, u: {"points": c + np.array([(-2, 0), (0, -2), (2, 0), (0, 2)]) * u}, hollow=True),
    Sample("polygon", 2, lambda c, u: {"points": c + np.array(_STAR) * u}, hollow=True, convex=False),
    Sample("oriented-box", 3, lambda c, u: {"center": c, "size": (2 * u, 3 * u, 4 * u), "rotation": (0, 90, 0)}),
    Sample("hull", 3, lambda c, u: {"points": c + np.vstack([np.eye(3), -np.eye(3)]) * 2 * u}, hollow=True),
    Sample("plane", 3, lambda c, u: {"normal": (2, 0, 0), "d": -2 * c[0]}, reach=0),
    Sample("frustum", 3, _frustum),
    Sample("mesh", 3, lambda c, u: {"vertices": c + _OCTAHEDRON * u, "faces": _FACES}, True, convex=False, solid=False),
]


def write_assets(folder):
    cross = np.full((4, 4, 4), 255, np.uint8)
    cross[::3, ::3, 3] = 0
    Image.fromarray(cross).save(folder / "cross.png")
    corners = "".join(f"v {x} {y} {z}\n" for x, y, z in product((-1, 1), repeat=3))
    (folder / "cube.obj").write_text(corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n")


def scene_file(folder, *items):
    write_assets(folder)
    (path := folder / "scene.json").write_text(json.dumps({"shapes": items}))
    return path


def scene_of(folder, *items):
    return Scene.load(scene_file(folder, *items))
