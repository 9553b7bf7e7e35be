"""Writes small Tiled maps and LDtk projects."""

import json
import warnings

import numpy as np
from PIL import Image

from sandbox import Scene

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]
TILESET = (
    '<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="4" columns="4">'
    '<image source="tiles.png" width="64" height="16"/>{}</tileset>'
)


def write_tiles(folder):
    """Four tiles, each of one colour, with its top left quarter white."""
    pixels = np.repeat(np.array(COLORS, np.uint8), 16, axis=0)[None].repeat(16, axis=0)
    pixels[:8, np.arange(64) % 16 < 8] = 255
    Image.fromarray(pixels).save(folder / "tiles.png")


def tile_layer(rows, name="Ground", attributes=""):
    data = ",\n".join(",".join(map(str, row)) for row in rows)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer name="{name}" {size} {attributes}><data encoding="csv">\n{data}\n</data></layer>'


def objects(*entries, name="Things", attributes=""):
    return f'<objectgroup name="{name}" {attributes}>{"".join(entries)}</objectgroup>'


def shaped(tile_id, *entries):
    return f'<tile id="{tile_id}"><objectgroup>{"".join(entries)}</objectgroup></tile>'


def write_map(folder, *layers, tiles="", tileset=None, name="map.tmx", **attributes):
    write_tiles(folder)
    attributes = {"orientation": "orthogonal", "width": 8, "height": 8, "tilewidth": 16, "tileheight": 16} | attributes
    head = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    body = "\n".join([TILESET.format(tiles) if tileset is None else tileset, *layers])
    (folder / name).write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>\n{body}\n</map>\n', "utf-8")
    return folder / name


def write_json(path, document):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def load(path, solid=None):
    """The scene and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return Scene.load(path, solid=solid), [str(warning.message) for warning in caught]


def shapes(path, solid=()):
    """By name. A warning fails the test."""
    scene = Scene.load(path, solid=solid)
    return {name: scene[name] for name in scene}


def ldtk_layer(name, kind, **fields):
    return {"__identifier": name, "__type": kind, "__gridSize": 8, "__cWid": 2, "__cHei": 2, "layerDefUid": 1} | fields


def ldtk_level(name, *layers, x=-1, y=-1):
    return {"identifier": name, "worldX": x, "worldY": y, "pxWid": 32, "pxHei": 16, "layerInstances": list(layers)}


def ldtk_project(*levels, layout="Free"):
    values = [{"value": 1, "identifier": "rock"}, {"value": 2, "identifier": "water"}]
    tilesets = [{"uid": 2, "relPath": "tiles.png", "tileGridSize": 16}]
    definitions = {"layers": [{"uid": 1, "intGridValues": values}], "tilesets": tilesets, "entities": []}
    return {"defs": definitions, "worldLayout": layout, "levels": list(levels), "worlds": []}


def ldtk_entity(name, x, y, pivot=(0.5, 1)):
    return {"__identifier": name, "defUid": 3, "px": [x, y], "__pivot": list(pivot), "width": 4, "height": 6}
