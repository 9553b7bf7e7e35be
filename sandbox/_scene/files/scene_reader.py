"""Reads a scene file. Every complaint names the file, the item and the field."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..._geometry.ray import Ray
from ..._limits import MAX_ITEMS, LimitError
from ..._text import quoted, suggestion
from ..item import Body, Item, Missing, type_name
from ..kinds import Kind
from ..rows import Rows
from ..settings import Expectation, Framing2D, Framing3D, Settings
from ..store import Put, Store
from .assets import Assets
from .fields import Fields, Notes, as_is, at, flag, listed, number, positive, text, vector, whole, word
from .item_json import from_file, read_body, read_item_fields
from .loose_json import read_document
from .pick_json import is_pick_case, read_case_fields
from .plain_items import read_plain_items

FORMAT = "collision-sandbox"
VERSION = 1


def read_scene(path: Path, *, placeholders: bool = False) -> tuple[Store, list[str]]:
    """The scene, and warnings. With `placeholders`, an unreadable image or model is a warning too."""
    document = read_document(path)
    with at(path):
        store, notes = scene_of(document, path.parent, placeholders=placeholders)
    return store, [f"{path}: {note}" for note in notes]


def scene_of(document: Any, folder: Path, *, placeholders: bool) -> tuple[Store, list[str]]:
    if is_pick_case(document):
        raise ValueError("this is a pick case, not a scene: use `sandbox pick`")
    fields, notes = Fields(document), Notes()
    if (name := fields.optional("format", word)) not in (None, FORMAT):
        raise ValueError(f"format is {quoted(name or '')}, and a scene's is {quoted(FORMAT)}")
    if (version := fields.optional("version", whole)) not in (None, VERSION):
        advice = ": upgrade collision-sandbox" if version and version > VERSION else ""
        raise ValueError(f"version {version} is not one that this release reads, which is {VERSION}{advice}")
    store = Store()
    store.apply([Put(_rows(fields.required("shapes", listed), Assets(folder), notes, placeholders))])
    expect = [_expectation(k, raw, store, notes) for k, raw in enumerate(fields.optional("expect", listed) or [], 1)]
    settings = Settings(expect=tuple(expect), **fields.given(title=text, description=text, touching=flag))
    if (cameras := fields.optional("cameras", as_is)) is not None:
        with at("cameras"):
            settings = _with_cameras(settings, Fields(cameras), notes)
    extras = {**settings.extras, (): fields.rest("", notes)}
    items = store.rows.take(np.isin(store.rows.kind, (Kind.MISSING_2D, Kind.MISSING_3D))).items()
    problems = [f"item {quoted(item.name)}: {item.body.problem}" for item in items if isinstance(item.body, Missing)]
    store.apply([replace(settings, extras={place: kept for place, kept in extras.items() if kept})])
    return store, [*problems, *notes.lines.values()]


def _rows(raws: list[Any], assets: Assets, notes: Notes, placeholders: bool) -> Rows:
    if len(raws) > MAX_ITEMS:
        raise LimitError(f"shapes has {len(raws):,} items, past the limit of {MAX_ITEMS:,}")
    parts, left = read_plain_items(raws)
    items, nameless = [], []
    for row in left:
        with at(place := f"item {row + 1}"):
            fields = Fields(raws[row])
            name = fields.optional("name", text)
        with at(place := f"item {quoted(name)}" if name else place):
            body = _filled(read_body(fields, assets), assets, placeholders)
            options = read_item_fields(fields, body)
            items.append(Item(row, name or type_name(body), body, **options, extras=fields.rest(place, notes)))
        if not name:
            nameless.append(row)
    rows = Rows.join([*parts, Rows.of_items(items)])
    rows = rows.take(np.argsort(rows.id, kind="stable"))
    _settle_names(rows.name, nameless)
    return rows


def _settle_names(names: Any, nameless: list[int]) -> None:
    """Refuses a name that is given twice, and numbers the items that have only their type for one."""
    given = np.delete(np.arange(len(names)), nameless)
    taken = set(names[given].tolist())
    if len(taken) < len(given):
        first: dict[str, int] = {}
        row = next(row for row in given.tolist() if first.setdefault(names[row], row) != row)
        raise ValueError(
            f"item {quoted(names[row])}: the name is used twice, by items {first[names[row]] + 1} and {row + 1}"
        )
    for row in nameless:
        names[row] = f"{names[row]} {row + 1}"
        while names[row] in taken:
            names[row] += "'"


def _filled(body: Body, assets: Assets, placeholders: bool) -> Body:
    if not isinstance(body, Missing):
        return body
    try:
        return from_file(body, assets)
    except ValueError as error:
        if not placeholders:
            raise
        return replace(body, path=body.path.absolute(), problem=str(error))


def untestable(a: Item, b: Item) -> str | None:
    """Why no verdict exists for two items, if none does."""
    if a.id == b.id:
        return f"{quoted(a.name)} is named twice, and a pair needs two items"
    if a.dimension != b.dimension:
        return f"{quoted(a.name)} is {a.dimension}D and {quoted(b.name)} is {b.dimension}D: they never meet"
    if isinstance(a.body, Ray) and isinstance(b.body, Ray):
        return f"{quoted(a.name)} and {quoted(b.name)} are both rays, and a ray only hits shapes"
    return None


def _expectation(position: int, raw: Any, store: Store, notes: Notes) -> Expectation:
    with at(place := f"expectation {position}"):
        fields = Fields(raw)
        a, b, hit = fields.required("a", text), fields.required("b", text), fields.required("hit", flag)
        for field, name in (("a", a), ("b", b)):
            if not store.has_name(name):
                raise ValueError(f"{field}: no item is named {quoted(name)}{suggestion(name, store.rows.name)}")
        if problem := untestable(store.named(a), store.named(b)):
            raise ValueError(problem)
        return Expectation(a, b, hit, fields.rest(place, notes))


def _flat_camera(fields: Fields, notes: Notes) -> Framing2D:
    return Framing2D(fields.required("center", vector(2)), fields.required("height", positive))


def _orbit_camera(fields: Fields, notes: Notes) -> Framing3D:
    return Framing3D(
        fields.required("target", vector(3)),
        fields.required("distance", positive),
        fields.required("yaw", number),
        fields.required("pitch", number),
        bool(fields.optional("orthographic", flag)),
    )


def _with_cameras(settings: Settings, cameras: Fields, notes: Notes) -> Settings:
    found: dict[str, Any] = {}
    extras: dict[tuple[str, ...], dict[str, Any]] = {}
    readers = (
        ("2d", "camera_2d", _flat_camera),
        ("3d", "camera_3d", _orbit_camera),
        ("frozen", "frozen", read_case_fields),
    )
    for key, attribute, read in readers:
        if (raw := cameras.optional(key, as_is)) is not None:
            with at(key):
                fields = Fields(raw)
                found[attribute] = read(fields, notes)
                extras["cameras", key] = fields.rest(f"cameras: {key}", notes)
    return replace(settings, **found, extras={**extras, ("cameras",): cameras.rest("cameras", notes)})
