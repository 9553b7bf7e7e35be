"""Expected places are worked out by hand from Tiled's reference, or by flipping an image with numpy."""

import base64
import gzip
import sys
import zlib

import numpy as np
import pytest
import shapely

from sandbox import Capsule, Circle, LimitError, OrientedRectangle, Polygon, Rectangle, Scene, SceneError
from tests.support.levels import TILESET, load, objects, shaped, shapes, tile_layer, write_json, write_map

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

H, V, D = 2**31, 2**30, 2**29
RAW = np.array([0, 1, 0, 2 | H, 0, 0], "<u4").tobytes()
TWO_CELLS = {"Ground/1,0": Rectangle(16, 0, 16, 16), "Ground/0,1": Rectangle(0, 16, 16, 16)}
TALL = '<tileset firstgid="1" name="t" tilewidth="24" tileheight="40" {}>{}</tileset>'
CORNER = '<object x="2" y="4" width="6" height="10"/>'


def data_layer(data):
    return f'<layer name="Ground" width="3" height="2">{data}</layer>'


def packed(raw, compression=""):
    return f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(raw).decode()}\n</data>'


@pytest.mark.parametrize(
    "data",
    [
        f'<data encoding="csv">0,1,0,\r\n{2 | H},0,0</data>',
        f'<data><tile/><tile gid="1"/><tile gid="0"/><tile gid="{2 | H}"/><tile/><tile/></data>',
        packed(RAW),
        packed(zlib.compress(RAW), "zlib"),
        packed(gzip.compress(RAW), "gzip"),
        packed(zstd.compress(RAW), "zstd"),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding(tmp_path, data):
    assert shapes(write_map(tmp_path, data_layer(data)), ["Ground"]) == TWO_CELLS


@pytest.mark.parametrize("name", ["map.tmj", "map.json"])
def test_json_with_an_xml_tileset_and_chunks(tmp_path, name):
    write_map(tmp_path)
    (tmp_path / "set.tsx").write_text(TILESET.format(shaped(1, CORNER)))
    chunks = [{"x": -16, "y": -2, "width": 2, "height": 2, "data": [0, 5, 6, 0]}]
    layer = {"type": "tilelayer", "name": "Ground", "chunks": chunks}
    document = {"width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "infinite": True, "layers": [layer]}
    path = write_json(tmp_path / name, document | {"tilesets": [{"firstgid": 5, "source": ".\\set.tsx"}]})
    assert shapes(path, "Ground") == {
        "Ground/-15,-2": Rectangle(-240, -32, 16, 16),
        "Ground/-16,-1": Rectangle(-254, -12, 6, 10),
    }


@pytest.mark.parametrize("flags", [h | v | d for h in (0, H) for v in (0, V) for d in (0, D)])
def test_a_tall_tiles_shape_flips_as_its_image_does(tmp_path, flags):
    image = np.zeros((40, 24), bool)
    image[4:14, 2:8] = True
    image = (image.T if flags & D else image)[:: -1 if flags & V else 1, :: -1 if flags & H else 1]
    ys, xs = np.nonzero(image)
    tileset = TALL.format("", '<tileoffset x="5" y="-7"/>' + shaped(0, CORNER))
    layer = tile_layer([[0, 0], [0, 1 | flags]], attributes='offsetx="0.5"')
    path = write_map(tmp_path, f'<group offsetx="100" offsety="3">{layer}</group>', tileset=tileset)
    left, top = 16 + 5 + 100.5, 32 - len(image) - 7 + 3
    assert shapes(path) == {"Ground/1,1": Rectangle(left + xs.min(), top + ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)}


def test_objects_of_every_kind(tmp_path):
    layer = objects(
        '<object id="1" name="a" x="10" y="20" width="30" height="4" rotation="90"/>',
        '<object id="2" name="a" x="0" y="0" width="8" height="8" rotation="180"><ellipse/></object>',
        '<object id="3" x="0" y="0" width="30" height="10"><capsule/></object>',
        '<object id="4" type="rope" x="1" y="1"><polyline points="0,0 4,0 4,3"/></object>',
        '<object id="5" x="1" y="1"><polygon points="0,0 4,0 1,1 0,4"/></object>',
        '<object id="6" x="0" y="0" width="10" height="4" rotation="30"/>',
        '<object id="7" x="3" y="3"><point/></object>',
    )
    found = shapes(write_map(tmp_path, layer))
    turned = found.pop("Things/rect 6")
    assert type(turned) is OrientedRectangle and np.allclose(turned.corners[:2], [(0, 0), (10 * 0.75**0.5, 5)])
    assert found == {
        "Things/a": Rectangle(6, 20, 4, 30),
        "Things/a 2": Circle((-4, -4), 4),
        "Things/capsule 3": Capsule((5, 5), (25, 5), 5),
        "Things/rope 4": Capsule((1, 1), (5, 1), 0),
        "Things/rope 4 #2": Capsule((5, 1), (5, 4), 0),
        "Things/polygon 5": Polygon([(1, 1), (5, 1), (2, 2), (1, 5)]),
    }


@pytest.mark.parametrize(("width", "height"), [(3, 2), (40, 10), (30, 3000)])
def test_an_ellipse_is_within_a_quarter_pixel(tmp_path, width, height):
    layer = objects(f'<object name="e" width="{width}" height="{height}"><ellipse/></object>')
    outline = shapely.LinearRing(shapes(write_map(tmp_path, layer))["Things/e"].points)
    angles = np.linspace(0, 2 * np.pi, 5000)
    curve = shapely.points((1 + np.cos(angles)) * width / 2, (1 + np.sin(angles)) * height / 2)
    assert shapely.distance(outline, curve).max() <= 0.25


@pytest.mark.parametrize("seed", range(25))
def test_a_polygon_that_crosses_itself_is_split_by_the_even_odd_rule(tmp_path, seed):
    random = np.random.default_rng(seed)
    points = random.integers(0, 6, (9, 2)) * 10.0 if seed % 2 else random.uniform(0, 50, (9, 2)).round(3)
    points[:4] = (0, 0), (50, 50), (50, 0), (0, 50)
    text = " ".join(f"{x},{y}" for x, y in points.tolist())
    scene, warnings = load(write_map(tmp_path, objects(f'<object id="4"><polygon points="{text}"/></object>')), [])
    probes = random.uniform(0, 50, (300, 2))
    assert sum(scene[name].contains(probes).astype(int) for name in scene).tolist() == odd_crossings(points, probes)
    assert 'layer "Things": object 4: the polygon crosses or touches itself' in warnings[0]


@pytest.mark.parametrize(
    ("alignment", "attributes", "expected"),
    [
        ("", 'gid="1"', (102, 164, 6, 10)),
        ("", 'gid="1" width="48" height="20"', (104, 182, 12, 5)),
        ("", f'gid="{1 | H}" rotation="90"', (126, 216, 10, 6)),
        ('objectalignment="center"', f'gid="{1 | V}"', (90, 206, 6, 10)),
        ('fillmode="preserve-aspect-fit"', 'gid="1" width="48" height="40"', (114, 164, 6, 10)),
    ],
)
def test_tile_objects(tmp_path, alignment, attributes, expected):
    layer = objects(f'<object name="o" x="100" y="200" {attributes}/>')
    path = write_map(tmp_path, layer, tileset=TALL.format(alignment, shaped(0, CORNER)))
    assert shapes(path) == {"Things/o": Rectangle(*expected)}


def test_a_tile_object_with_no_shapes_is_art_unless_its_layer_is_named(tmp_path):
    path = write_map(tmp_path, objects('<object name="o" gid="1" x="8" y="40" width="32" height="8"/>', name="Ground"))
    assert len(load(path)[0]) == 0
    assert shapes(path, ["Ground"]) == {"Ground/o": Rectangle(8, 32, 32, 8)}


def test_a_template_has_its_own_tileset_and_is_overridden_field_by_field(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/tall.tsx").write_text(TALL.format("", shaped(0, CORNER)))
    template = {"tileset": {"firstgid": 1, "source": "tall.tsx"}, "object": {"gid": 1, "name": "p", "width": 48}}
    write_json(tmp_path / "sub/p.tj", template | {"type": "template"})
    layer = objects('<object template="sub/p.tj" y="40"/>', '<object template="sub/p.tj" name="q" y="40" width="24"/>')
    assert shapes(write_map(tmp_path, layer)) == {
        "Things/p": Rectangle(4, 4, 12, 10),
        "Things/q": Rectangle(2, 4, 6, 10),
    }


@pytest.mark.parametrize(
    ("attributes", "corners"),
    [
        ({"orientation": "isometric"}, [(128, 16), (144, 24), (128, 32), (112, 24)]),
        ({"orientation": "staggered"}, [(64, 8), (80, 16), (64, 24), (48, 16)]),
        ({"orientation": "staggered", "staggerindex": "even"}, [(48, 8), (64, 16), (48, 24), (32, 16)]),
        ({"orientation": "oblique", "skewx": 4}, [(36, 16), (68, 16), (72, 32), (40, 32)]),
        (
            {"orientation": "hexagonal", "staggeraxis": "x", "hexsidelength": 16},
            [(32, 24), (48, 24), (56, 32), (48, 40), (32, 40), (24, 32)],
        ),
    ],
)
def test_a_cell_in_each_orientation(tmp_path, attributes, corners):
    path = write_map(tmp_path, tile_layer([[0, 0], [0, 1]]), tilewidth=32, **attributes)
    assert set(shapes(path, ["Ground"])["Ground/1,1"].points) == set(corners)


def test_isometric_objects_and_tile_shapes(tmp_path):
    square = '<object name="s" x="16" y="0" width="16" height="16"/>'
    tileset = (
        '<tileset firstgid="1" tilewidth="32" tileheight="48"><grid orientation="isometric" width="32" height="16"/>'
        + shaped(0, '<object width="16" height="16"/>')
        + "</tileset>"
    )
    layers = tile_layer([[0, 1]]), objects(square)
    found = shapes(write_map(tmp_path, *layers, tileset=tileset, orientation="isometric", tilewidth=32))
    assert (
        set(found["Things/s"].points) == set(found["Ground/1,0"].points) == {(144, 8), (160, 16), (144, 24), (128, 16)}
    )


def test_layers_of_one_name_and_tiles_of_several_shapes_get_names_of_their_own(tmp_path):
    path = write_map(tmp_path, tile_layer([[1]]), tile_layer([[1]]), tiles=shaped(0, CORNER, CORNER))
    assert list(shapes(path)) == ["Ground/0,0", "Ground/0,0 #2", "Ground/0,0 2", "Ground/0,0 #2 2"]


def test_a_nameless_object_is_called_by_its_class_and_never_by_a_property(tmp_path):
    friction = '<properties><property name="friction" value="1"/></properties>'
    things = objects(f'<object id="1" width="2" height="2">{friction}</object>', '<object id="2" gid="1"/>')
    path = write_map(tmp_path, things, tiles=f'<tile id="0" class="ice">{friction}</tile>')
    assert list(shapes(path, ["Things"])) == ["Things/rect 1", "Things/ice 2"]


def test_files_are_found_in_any_letter_case_as_on_windows(tmp_path):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets/set.tsx").write_text(TILESET.format("").replace("tiles.png", "../Tiles.PNG"))
    (tmp_path / "sets/box.tx").write_text('<template><object name="box" width="3" height="4"/></template>')
    thing = objects('<object template="Sets/Box.tx" x="1" y="2"/>')
    path = write_map(tmp_path, tile_layer([[1]]), thing, tileset=r'<tileset firstgid="1" source="SETS\Set.tsx"/>')
    assert shapes(path, ["Ground"]) == {"Ground/0,0": Rectangle(0, 0, 16, 16), "Things/box": Rectangle(1, 2, 3, 4)}
    if not (other := tmp_path / "sets/SET.tsx").exists():  # where case tells files apart, neither is chosen
        other.write_text(TILESET.format(""))
        with pytest.raises(SceneError, match=r"Set\.tsx: no such file"):
            Scene.load(path)


def test_the_tileset_that_is_built_into_tiled_needs_no_file(tmp_path):
    path = write_map(tmp_path, '<tileset firstgid="5" source=":/automap-tiles.tsx"/>', tile_layer([[1, 9]]))
    scene, [warning] = load(path, ["Ground"])
    assert scene["Ground/1,0"] == Rectangle(16, 0, 16, 16) and "automapping tiles are not drawn" in warning


def test_what_is_lost_or_not_understood_is_listed(tmp_path):
    text = objects('<object id="9" width="5" height="5"><text>hi</text></object>')
    path = write_map(tmp_path, tile_layer([[1]], attributes='wobble="1"'), text, '<soundlayer name="x"/>')
    (tmp_path / "tiles.png").unlink()
    scene, warnings = load(path, ["Ground"])
    assert list(scene) == ["Ground/0,0"]
    for part, warning in zip(
        ["tiles.png: no such", '"wobble"', "object 9: text", '"soundlayer"'], warnings, strict=True
    ):
        assert part in warning and warning.startswith(str(path))


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (tile_layer([[0, 9]]), 'layer "Ground": cell 1,0: tile id 9 belongs to no tileset: "set" starts at 1'),
        (objects('<object id="3" gid="9"/>'), 'layer "Things": object 3: tile id 9 belongs to no tileset'),
        (data_layer('<data encoding="csv">1,1,,1,1,1</data>'), 'layer "Ground": data has 5 cells'),
        (data_layer('<data encoding="csv">1,1,1.5,1,1</data>'), 'layer "Ground": data holds "."'),
        (data_layer('<data encoding="base64">AA*A</data>'), 'layer "Ground": the base64 data is damaged'),
        (data_layer(packed(zlib.compress(RAW)[:-3], "zlib")), 'layer "Ground": the zlib data is cut off'),
        (data_layer(packed(RAW, "zstd")), 'layer "Ground": the zstd data is damaged'),
        (data_layer(packed(zstd.compress(bytes(10**7)), "zstd")), "unpacks to more than the 6 cells"),
        (data_layer(packed(RAW, "lzma")), '"lzma" is not one of'),
        (data_layer("<data>" + '<chunk x="0" y="0" width="1" height="1">1</chunk>' * 2 + "</data>"), "chunks overlap"),
        (objects('<object id="3" template="a.tx"/>'), 'cycle: "a.tx" uses "b.tx" uses "a.tx"'),
        (objects('<object id="3" x="1,5"/>'), "object 3: x is .*comma"),
        ('<tileset firstgid="9" source="gone.tsx"/>', "gone.tsx: no such file"),
        ('<tileset firstgid="9" source="."/>', "is a folder"),
        ('<tileset firstgid="9" source="file://set.tsx"/>', "must name a local file"),
        ('<tileset firstgid="9" source="map.tmx"/>', 'this is a "map" file, not a tileset'),
        ("<layer>", "line 5, column 3: mismatched tag"),
    ],
)
def test_a_bad_map_is_refused_with_the_place_and_the_cause(tmp_path, layer, cause):
    for name, other in ("ab", "ba"):
        (tmp_path / f"{name}.tx").write_text(f'<template><object template="{other}.tx"/></template>')
    with pytest.raises(SceneError, match=f"map.tmx: .*{cause}"):
        Scene.load(write_map(tmp_path, layer), solid=[])


def test_limits(tmp_path):
    with pytest.raises(LimitError, match="16,000,000 cells"):
        Scene.load(write_map(tmp_path, f'<layer name="a" width="4001" height="4000">{packed(RAW, "zlib")}</layer>'))
    full = packed(zlib.compress(np.ones(1001_000, "<u4").tobytes()), "zlib")
    with pytest.raises(LimitError, match=r'layer "a": .*1,000,000 colliders'):
        Scene.load(write_map(tmp_path, f'<layer name="a" width="1001" height="1000">{full}</layer>'), solid="a")
    with pytest.raises(LimitError, match="nested"):
        Scene.load(write_map(tmp_path, "<group>" * 40 + "</group>" * 40))


def test_a_doctype_may_not_declare_entities(tmp_path):
    path = write_map(tmp_path, tile_layer([[1]]))
    text = path.read_text()
    path.write_text(text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map'))
    assert len(shapes(path, "Ground")) == 1
    path.write_text(text.replace("<map", '<!DOCTYPE map [<!ENTITY a "aa">]><map'))
    with pytest.raises(SceneError, match="declares entities"):
        Scene.load(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_again_by_notepad(tmp_path, encoding):
    path = write_map(tmp_path, tile_layer([[1]], "Böden"))
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert list(shapes(path, "Böden")) == ["Böden/0,0"]


def test_a_tileset_by_itself_says_what_to_open(tmp_path):
    (tmp_path / "set.tsx").write_text(TILESET.format(""))
    with pytest.raises(SceneError, match="a Tiled tileset, not a map"):
        Scene.load(tmp_path / "set.tsx")


def odd_crossings(points, probes):
    """By a ray to the right of each probe."""
    (x0, y0), (x1, y1), (x, y) = points.T, np.roll(points, 1, axis=0).T, probes.T[..., None]
    with np.errstate(all="ignore"):
        return ((((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))).sum(axis=1) % 2).tolist()
