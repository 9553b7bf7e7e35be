"""Programs written against a release keep working: a line here may be added, never changed or removed."""

import inspect
import json
from pathlib import Path

import pytest

import sandbox
from sandbox._app.cli import main

SIGNATURES = """
Rectangle(x, y, width, height)
Circle(center, radius)
BoundingBox(min, max)
BoundingSphere(center, radius)
RectangleArray(x, y, width, height)
CircleArray(center, radius)
BoxArray(min, max)
SphereArray(center, radius)
Capsule(start, end, radius)
CapsuleArray(start, end, radius)
OrientedRectangle(center, size, rotation=0)
OrientedRectangleArray(center, size, rotation=0)
OrientedBox(center, size, rotation=(0, 0, 0))
OrientedBoxArray(center, size, rotation=(0, 0, 0))
Polygon(points)
ConvexHull(points)
Mesh(vertices, faces)
Mesh.load(path)
Mesh.cast(self, rays, *, max_distance=inf)
Mesh.barycentric(self, hits)
Mesh.query(self, shape, *, touching=None)
Plane(normal, d)
Plane.from_points(a, b, c)
verify_picking(function, view, projection, window, framebuffer=None, viewport=None, depth_range=(-1, 1), ndc_y='up')
Plane.side(self, shape_or_point)
BoundingFrustum(matrix, depth_range=(-1, 1), *, far=None)
BoundingBox.from_points(points)
BoundingSphere.from_points(points)
Ray(origin, direction)
RayArray(origin, direction)
Ray.cast(self, shape, *, max_distance=inf)
RayArray.cast(self, shape, *, max_distance=inf)
Ray.translated(self, offset)
Ray.from_screen(pixel, view, projection, viewport, *, depth_range=(-1, 1))
Texture(rgba)
Texture.load(path, *, colorkey=None)
Atlas()
Atlas.load(path)
Atlas.pivot(self, name)
Atlas.slices(self, name)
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
Scene.load(path, *, solid=None)
Scene.query(self, shape_or_point)
Scene.save(self, path)
Scene.add(self, shape, name=None, **item_fields)
Scene.contacts(self, *, max_pairs=20000000)
Scene.cast(self, ray, *, max_distance=inf)
Recorder(path, *, static=None, keep_last=None, touching=None, pixels=False, art=False, level=None, solid=None)
Recorder.frame(self, shapes, *, expect=(), teleported=(), time=None, camera=None, values=None)
Recorder.close(self)
check(path)
verify(function, a, b, query='intersects', touching=None, integers=False, concave=False, space=None, cases=5000, seed=0)
show(*things, **named)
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
    others.add("Side")
    assert list(sandbox.Side) == ["front", "back", "intersecting"]
    assert set(sandbox.__all__) == {line.partition("(")[0].partition(".")[0] for line in SIGNATURES} | others
    assert {member.name: member for member in sandbox.Containment} == {"DISJOINT": 0, "INTERSECTS": 1, "CONTAINS": 2}
    assert list(sandbox.State) == ["apart", "touching", "overlapping"]
    assert issubclass(sandbox.SceneError, ValueError) and issubclass(sandbox.LimitError, ValueError)


def test_attributes():
    touching = sandbox.Rectangle(0, 0, 1, 1), sandbox.Circle((2, 0), 1)
    sprite = sandbox.Sprite(sandbox.Texture.load(DATA / "scene-v1/sheet.png"), (0, 0))
    for thing, names in (
        (touching[0], "x y width height left top right bottom center is_empty bounds"),
        (touching[1], "center radius bounds"),
        (sandbox.BoundingBox((0, 0, 0), (1, 1, 1)), "min max center size corners bounds"),
        (sandbox.BoundingSphere((0, 0, 0), 1), "center radius bounds"),
        (sandbox.Capsule((0, 0), (1, 0), 1), "start end radius bounds"),
        (sandbox.OrientedRectangle((0, 0), (1, 1)), "center size rotation corners bounds"),
        (sandbox.OrientedBox((0, 0, 0), (1, 1, 1)), "center size rotation corners axes bounds"),
        (sandbox.Polygon([(0, 0)]), "points is_convex bounds"),
        (sandbox.ConvexHull([(0, 0, 0)]), "points bounds"),
        (sandbox.Mesh([(0, 0, 0)], [(0, 0, 0)]), "vertices faces bounds"),
        (sandbox.BoundingFrustum([1, 0, 0, 0, 0] * 3 + [1]), "matrix depth_range far planes corners bounds"),
        (sandbox.Ray((0, 0), (1, 0)), "origin direction"),
        (sprite, "texture position source origin scale rotation threshold collider shrink bounds"),
        (sprite.texture, "rgba width height path"),
        (sandbox.explain(*touching), "hit state borderline values"),
        (result := sandbox.verify(lambda a, b: True, sandbox.Circle, sandbox.Circle, cases=20), "ok cases failures"),
        (result.failures[0], "a b motion expected got causes"),
        (sandbox.Scene(), "title description touching"),
        (
            report := sandbox.check(DATA / "trace-v1/trace.jsonl"),
            "ok contacts rays failures findings notes frames warnings",
        ),
        (report.findings[0], "kind frame frames shapes message causes"),
    ):
        # Equal, and not merely a subset: whatever has no underscore is a promise.
        public = {name for name in dir(thing) if name[0] != "_" and not callable(getattr(thing, name))}
        assert public == set(names.split())


DATA = Path(__file__).parent / "data"
CASE = json.loads((DATA / "scene-v1/scene.json").read_text())["cameras"]["frozen"]
FAILING = {"shapes": [{"name": n, "type": "circle", "center": [0, 0], "radius": 1} for n in "ab"]}
FAILING["expect"] = [{"a": "a", "b": "b", "hit": False}]
# Each command's JSON: the path to a field, and its type. Fields may be added.
JSON_FIELDS = [
    (
        ["check", DATA / "scene-v1/scene.json"],
        "file:str failures:list findings:list contacts.2.a:str contacts.2.b:str contacts.2.state:str "
        "contacts.2.hit:bool contacts.2.depth:float contacts.2.normal:list contacts.1.inside:str contacts.1.pixels:int "
        "rays.0.name:str rays.0.hit:str rays.0.distance:float rays.0.point:list rays.0.normal:list",
    ),
    (
        ["check", FAILING],
        "failures.0.a:str failures.0.b:str failures.0.expected:bool failures.0.hit:bool failures.0.message:str",
    ),
    (
        ["check", DATA / "trace-v1/trace.jsonl"],
        "contacts:list rays:list failures:list frames:int findings.0.kind:str findings.0.frame:int "
        "findings.0.shapes:list findings.0.message:str findings.0.causes:list findings.0.frames:int",
    ),
    (
        ["explain", DATA / "trace-v1/trace.jsonl", "hero", "wall", "--frame", "10"],
        "a:str b:str hit:bool state:str borderline:bool text:str values.depth:float values.integer_hit:bool",
    ),
    (
        ["pick", CASE],
        "ray.origin:list ray.direction:list correct:bool causes:list error_pixels:float alternatives:list hidden:list",
    ),
    (["pick", CASE], "fit:dict samples.0.click:list samples.0.error:list"),
]


@pytest.mark.parametrize(("words", "fields"), JSON_FIELDS)
def test_the_command_lines_json(words, fields, tmp_path, capsys):
    command, source, *rest = words
    if isinstance(source, dict):
        (tmp_path / "a.json").write_text(json.dumps(source))
        source = tmp_path / "a.json"
    main([command, str(source), *rest, "--json"])
    [line] = capsys.readouterr().out.splitlines()
    for path, kind in (field.split(":") for field in fields.split()):
        value = json.loads(line)
        for key in path.split("."):
            value = value[int(key) if key.isdigit() else key]
        assert (path, type(value).__name__) == (path, kind)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("", "--follow --version --track"),
        *((command, "--solid --level") for command in ("", "check", "explain", "pick", "render")),
        ("explain", "--json --frame"),
        ("adapter", "{c csharp js}"),
        ("verify", "--run --query --touching --integers --concave --space --cases --seed --json -o --output --show"),
        ("render", "-o --output --size --frame --track"),
    ],
)
def test_flags(command, flags, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert set(flags.split()) <= set(capsys.readouterr().out.replace(",", " ").split())
