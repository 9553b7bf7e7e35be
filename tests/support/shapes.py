"""Ways to make shapes for tests."""

import numpy as np
from hypothesis import strategies as st

import sandbox
from sandbox import BoundingBox, BoundingSphere, Circle, Ray, Rectangle, Texture
from sandbox._scene.item_types import TYPE_NAMED

ARRAYS = {
    Rectangle: (sandbox.RectangleArray, ("x", "y", "width", "height")),
    Circle: (sandbox.CircleArray, ("center", "radius")),
    BoundingBox: (sandbox.BoxArray, ("min", "max")),
    BoundingSphere: (sandbox.SphereArray, ("center", "radius")),
    sandbox.Capsule: (sandbox.CapsuleArray, ("start", "end", "radius")),
    sandbox.OrientedRectangle: (sandbox.OrientedRectangleArray, ("center", "size", "rotation")),
    sandbox.OrientedBox: (sandbox.OrientedBoxArray, ("center", "size", "rotation")),
    Ray: (sandbox.RayArray, ("origin", "direction")),
}
# Halves in a small range: float arithmetic on them is exact, and shapes touch often.
LATTICE = st.integers(-8, 8).map(lambda n: n / 2)
ANY_FLOAT = st.floats(-1e3, 1e3)


def shape_of(fields):
    return TYPE_NAMED[fields["type"]].body(**{name: value for name, value in fields.items() if name != "type"})


def as_array(shapes):
    make, fields = ARRAYS[type(shapes[0])]
    return make(*([getattr(shape, field) for shape in shapes] for field in fields))


def vectors(dimension, numbers=LATTICE):
    return st.tuples(*[numbers] * dimension)


def shapes_of(kind, numbers=LATTICE):
    sizes = numbers.map(abs)
    if kind is Rectangle:
        return st.builds(Rectangle, numbers, numbers, sizes, sizes)
    if kind is BoundingBox:
        return st.builds(lambda lo, size: BoundingBox(lo, np.add(lo, size)), vectors(3, numbers), vectors(3, sizes))
    return st.builds(kind, vectors(2 if kind is Circle else 3, numbers), sizes)


SPACES = {2: (Rectangle, Circle), 3: (BoundingBox, BoundingSphere)}
KIND_PAIRS = [(a, b) for kinds in SPACES.values() for a in kinds for b in kinds]


def dimension_of(kind):
    return 2 if kind in SPACES[2] else 3


def texture_of(alpha):
    alpha = np.asarray(alpha)
    rgba = np.full((*alpha.shape, 4), 200, np.uint8)
    rgba[..., 3] = alpha * 255 if alpha.dtype == bool else alpha
    return Texture(rgba)


def drawn(*rows):
    """A texture from rows of text, solid where there is a #."""
    return texture_of(np.array([[char == "#" for char in row] for row in rows]))
