"""Programs written against a release keep working: a line here may be added, never changed or removed."""

import inspect

import pytest

import sandbox

SIGNATURES = """
Rectangle(x, y, width, height)
Circle(center, radius)
BoundingBox(min, max)
BoundingSphere(center, radius)
RectangleArray(x, y, width, height)
CircleArray(center, radius)
BoxArray(min, max)
SphereArray(center, radius)
BoundingBox.from_points(points)
BoundingSphere.from_points(points)
Ray(origin, direction)
RayArray(origin, direction)
Ray.cast(self, shape, *, max_distance=inf)
RayArray.cast(self, shape, *, max_distance=inf)
Ray.translated(self, offset)
Ray.from_screen(pixel, view, projection, viewport, *, depth_range=(-1, 1))
Texture(rgba)
Texture.load(path)
Sprite(texture, position, *, source=None, origin=(0, 0), scale=1, rotation=0, threshold=10, collider='pixels', shrink=0)
Sprite.shared_pixels(self, other)
Penetration(normal, depth)
Impact(time, normal)
Hit(distance, point, normal)
Hits(index, distance, point, normal)
Contact(a, b, state, hit, depth, normal, pixels, inside)
overlapping_pairs(a, b=None, *, touching=None, max_pairs=20000000)
SpatialIndex(array)
SpatialIndex.cast(self, rays, *, max_distance=inf)
SpatialIndex.query(self, shape, *, touching=None)
explain(a, b, *, touching=None, max_distance=inf)
Scene(*, title='', description='', touching=None)
Scene.load(path)
Scene.save(self, path)
Scene.add(self, shape, name=None, **item_fields)
Scene.contacts(self, *, max_pairs=20000000)
Scene.cast(self, ray, *, max_distance=inf)
Recorder(path, *, static=None, keep_last=None, touching=None)
Recorder.frame(self, shapes, *, expect=(), teleported=(), time=None)
Recorder.close(self)
show(*things)
render(scene, path, *, size=(1280, 720))
""".strip().splitlines()
SQUARE, SOLID = "Rectangle RectangleArray BoundingBox BoxArray", "BoundingBox BoxArray BoundingSphere SphereArray"
PLAIN = f"{SQUARE} Circle CircleArray BoundingSphere SphereArray"
METHODS = {
    "intersects(self, other, *, touching=None)": f"{PLAIN} Sprite",
    "translated(self, offset)": f"{PLAIN} Sprite",
    **{f"{name}(self, other)": f"{PLAIN} Sprite" for name in ("contains", "containment", "distance", "penetration")},
    "sweep(self, motion, other)": "Rectangle Circle BoundingBox BoundingSphere Sprite",
    "union(self, other)": PLAIN,
    "intersection(self, other)": SQUARE,
    "transformed(self, matrix)": SOLID,
}
SIGNATURES += [f"{owner}.{method}" for method, owners in METHODS.items() for owner in owners.split()]


@pytest.mark.parametrize("line", SIGNATURES)
def test_signature(line):
    name = line.partition("(")[0]
    signature = inspect.signature(eval(name, vars(sandbox).copy()))
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    assert name + str(inspect.Signature(bare)) == line


def test_names_and_enums():
    others = {"Containment", "State", "Explanation", "SceneError", "LimitError"}
    assert set(sandbox.__all__) == {line.partition("(")[0].partition(".")[0] for line in SIGNATURES} | others
    assert {member.name: member for member in sandbox.Containment} == {"DISJOINT": 0, "INTERSECTS": 1, "CONTAINS": 2}
    assert list(sandbox.State) == ["apart", "touching", "overlapping"]
    assert issubclass(sandbox.SceneError, ValueError) and issubclass(sandbox.LimitError, ValueError)
