"""Writes a scene file: one item a line, in a stable order, so that it reads well in a diff."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..._files import write_atomically
from ..._limits import MAX_SCENE_BYTES, LimitError
from ..._scene.item import Item
from ..._scene.settings import Settings
from ..._scene.store import Store
from ..assets import ImageReferences
from ..embedded_images import with_data
from .item_json import item_json
from .reader import FORMAT
from .settings_json import settings_json


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _lines(objects: Iterable[Any]) -> str:
    return "[" + ",".join(f"\n  {_dumps(entry)}" for entry in objects) + "\n ]"


def scene_text(items: Iterable[Item], settings: Settings, folder: Path | None) -> str:
    """Paths are relative to `folder`, or absolute with none."""
    image = ImageReferences(folder)
    shapes = _lines(item_json(item, folder, image) for item in items)
    uses = Counter(image.used)
    urls = {used.reference: used.url if count > 1 else used.url_without_id for used, count in uses.items()}
    version = 2 if len(image.used) > len(uses) else 1  # the oldest that reads it rightly
    parts = [f'"format": "{FORMAT}", "version": {version}']
    parts += [f"{_dumps(key)}: {_dumps(value)}" for key, value in settings_json(settings).items()]
    parts.append('"shapes": ' + with_data(shapes, urls))
    if settings.expect:
        parts.append('"expect": ' + _lines({"a": e.a, "b": e.b, "hit": e.hit, **e.extras} for e in settings.expect))
    return "{" + ",\n ".join(parts) + "}\n"


def scene_bytes(items: Iterable[Item], settings: Settings, folder: Path | None) -> bytes:
    # A lone surrogate in a name has no UTF-8, and this error handler writes it as its JSON escape.
    return scene_text(items, settings, folder).encode("utf-8", "backslashreplace")


def write_scene(store: Store, path: Path) -> None:
    data = scene_bytes(store.rows.items(), store.settings, path.parent)
    if len(data) > MAX_SCENE_BYTES:
        raise LimitError(f"{path}: would be past the limit of {MAX_SCENE_BYTES >> 20} MiB, and not open again")
    write_atomically(path, data)
