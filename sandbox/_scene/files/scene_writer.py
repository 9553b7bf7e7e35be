"""Writes a scene file: one item a line, in a stable order, so that it reads well in a diff."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..._files import write_atomically
from ..._geometry.texture import Texture
from ..._limits import MAX_SCENE_BYTES, LimitError
from ..item import Item
from ..settings import Settings
from ..store import Store
from .assets import image_reference
from .item_json import item_json, tidy
from .pick_json import case_json
from .scene_reader import FORMAT, VERSION


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _lines(objects: Iterable[Any]) -> str:
    return "[" + ",".join(f"\n  {_dumps(entry)}" for entry in objects) + "\n ]"


def _cameras(settings: Settings) -> dict[str, Any]:
    cameras = {
        key: {name: tidy(value) for name, value in asdict(framing).items()}
        for key, framing in (("2d", settings.camera_2d), ("3d", settings.camera_3d))
        if framing
    }
    if settings.frozen:
        cameras["frozen"] = case_json(settings.frozen)
    known = {key: {**camera, **settings.extras.get(("cameras", key), {})} for key, camera in cameras.items()}
    return {**known, **settings.extras.get(("cameras",), {})}


def scene_text(items: Iterable[Item], settings: Settings, folder: Path | None) -> str:
    """Paths are relative to `folder`, or absolute with none."""
    references: dict[tuple[Texture, Path | None], str] = {}

    def image(texture: Texture) -> str:
        if (texture, texture.path) not in references:
            references[texture, texture.path] = image_reference(texture, folder)
        return references[texture, texture.path]

    given = {"title": settings.title or None, "description": settings.description or None}
    given_too = {"touching": settings.touching, "cameras": _cameras(settings) or None}
    header = {key: value for key, value in (given | given_too).items() if value is not None}
    parts = [f'"format": "{FORMAT}", "version": {VERSION}']
    parts += [f"{_dumps(key)}: {_dumps(value)}" for key, value in {**header, **settings.extras.get((), {})}.items()]
    parts.append('"shapes": ' + _lines(item_json(item, folder, image) for item in items))
    if settings.expect:
        parts.append('"expect": ' + _lines({"a": e.a, "b": e.b, "hit": e.hit, **e.extras} for e in settings.expect))
    return "{" + ",\n ".join(parts) + "}\n"


def write_scene(store: Store, path: Path) -> None:
    # A lone surrogate in a name has no UTF-8, and this error handler writes it as its JSON escape.
    data = scene_text(store.rows.items(), store.settings, path.parent).encode("utf-8", "backslashreplace")
    if len(data) > MAX_SCENE_BYTES:
        raise LimitError(f"{path}: would be past the limit of {MAX_SCENE_BYTES >> 20} MiB, and not open again")
    write_atomically(path, data)
