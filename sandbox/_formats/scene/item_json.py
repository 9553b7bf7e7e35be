"""One item, from its JSON object and back."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..._geometry.images.texture import Texture
from ..._geometry.shapes.box import BoundingBox
from ..._geometry.shapes.circle import Circle
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from ..._geometry.shapes.sphere import BoundingSphere
from ..._geometry.shapes.sprite import Sprite
from ..._scene.item import ALL_LAYERS, Body, Item, MissingFile, type_name
from ..._scene.model import Model
from ..._text import quoted, suggestion
from ..assets import Assets, path_reference
from ..text.fields import Convert, Fields, at, flag, number, number_or_vector, text, vector, whole, word

_SHAPES: dict[str, tuple[Any, tuple[Convert[Any], ...]]] = {
    "rect": (Rectangle, (number,) * 4),
    "circle": (Circle, (vector(2), number)),
    "box": (BoundingBox, (vector(3), vector(3))),
    "sphere": (BoundingSphere, (vector(3), number)),
    "ray": (Ray, (vector(2, 3), vector(2, 3))),
}
_TYPES = (*_SHAPES, "sprite", "model")
_SPRITE_OPTIONS: dict[str, Convert[Any]] = {
    "source": vector(4),
    "origin": vector(2),
    "scale": number_or_vector(2),
    "rotation": number,
    "threshold": number,
    "collider": word,
    "shrink": number,
}
_MODEL_OPTIONS: dict[str, Convert[Any]] = {
    "collider": word,
    "scale": number_or_vector(3),
    "rotation": vector(3),
}
_DEFAULTS: dict[str, Any] = {"color": None, "layer": 1, "mask": ALL_LAYERS, "hidden": False, "locked": False}
_DEFAULTS |= {"velocity": None, "response": "none", "control": "none"}
FILE_FIELDS = {"sprite": "image", "model": "file"}


def from_file(missing: MissingFile, assets: Assets) -> Sprite | Model:
    """The body that a placeholder stands for. Raises ValueError while its file cannot be used."""
    with at(FILE_FIELDS[missing.type]):
        loaded = assets.texture(missing.path) if missing.type == "sprite" else assets.mesh(missing.path)
    if isinstance(loaded, Texture):
        return Sprite(loaded, missing.position, **missing.options)
    return Model(loaded, position=missing.position, **missing.options)


def read_body(fields: Fields, assets: Assets) -> Body:
    """A sprite or model with a file comes back as its placeholder, for `from_file` to fill."""
    kind = fields.required("type", word)
    if kind in _SHAPES:
        make, converters = _SHAPES[kind]
        return make(*map(fields.required, make._fields, converters))  # type: ignore[no-any-return]
    if kind not in _TYPES:
        raise ValueError(f"unknown type {quoted(kind)} (the types are {', '.join(_TYPES)}){suggestion(kind, _TYPES)}")
    reference = fields.required(FILE_FIELDS[kind], text)
    if kind == "model":
        position, options = (
            fields.optional("position", vector(3)) or (0.0,) * 3,
            fields.given(**_MODEL_OPTIONS),
        )
    else:
        position, options = fields.required("position", vector(2)), fields.given(**_SPRITE_OPTIONS)
        with at("image"):
            texture = assets.embedded(reference)
        if texture:
            return Sprite(texture, position, **options)
    return MissingFile(kind, assets.path(FILE_FIELDS[kind], reference), position, options, "")


def read_item_fields(fields: Fields, body: Body) -> dict[str, Any]:
    given = fields.given(color=word, layer=whole, mask=whole, hidden=flag, locked=flag)
    given |= fields.given(velocity=vector(2, 3), response=word, control=word)
    return given | fields.given(length=number) if isinstance(body, Ray) else given


def body_json(body: Body, folder: Path | None, image: Callable[[Texture], str]) -> dict[str, Any]:
    if isinstance(body, MissingFile):
        return {
            FILE_FIELDS[body.type]: path_reference(body.path, folder),
            "position": body.position,
            **body.options,
        }
    if isinstance(body, Sprite):
        return {"image": image(body.texture), "position": body.position, **body._options()}
    if isinstance(body, Model):
        options = {name: getattr(body, name) for name in _MODEL_OPTIONS if getattr(body, name) != getattr(Model, name)}
        return {"file": path_reference(body.mesh.path, folder), "position": body.position, **options}
    return dict(zip(body._fields, body._arguments(), strict=True))


def whole_as_int(value: Any) -> Any:
    """Whole floats as integers, which people would rather read, and which load as the same float."""
    if isinstance(value, tuple):
        return [whole_as_int(part) for part in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def item_json(item: Item, folder: Path | None, image: Callable[[Texture], str]) -> dict[str, Any]:
    known = {"name": item.name, "type": type_name(item.body), **body_json(item.body, folder, image)}
    if item.length < math.inf:
        known["length"] = item.length
    known |= {name: getattr(item, name) for name, default in _DEFAULTS.items() if getattr(item, name) != default}
    if "mask" in known and item.mask >= 2**63:
        known["mask"] = item.mask - 2**64  # -3 rather than twenty digits, which other JSON readers round
    # A field that was unknown to a shape's old type may be a known one of its new type.
    kept = {key: value for key, value in item.extras.items() if key.strip().lower() not in known}
    return {key: whole_as_int(value) for key, value in known.items()} | kept
