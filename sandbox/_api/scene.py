"""The public face of a scene."""

import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._files import PathLike
from .._formats.bundled import locate
from .._formats.level.entry import LevelOptions, layer_names
from .._formats.readers import read_shapes
from .._formats.scene.writer import write_scene
from .._formats.source import Source
from .._geometry import checks
from .._geometry.answers import touching_hits
from .._geometry.shapes.base import Shape
from .._geometry.shapes.ray import Ray
from .._limits import MAX_LISTED_CONTACTS, MAX_PAIRS
from .._notebook import Pictured
from .._scene.casting import NamedHit, nearest_hit
from .._scene.contact import Contact, contacts_of
from .._scene.item import Item, type_name
from .._scene.query import rows_meeting
from .._scene.settings import Settings
from .._scene.store import Change, Store, put
from .._text import quoted, suggestion
from .buffered_store import BufferedStore
from .pickles import scene_state, store_of_state

_ITEM_FIELDS = ("color", "layer", "mask", "hidden", "locked", "length", "velocity", "response", "control", "role")


class Scene(Pictured):
    """Named shapes, sprites and rays, in order. 2D and 3D items may share a scene, and never meet.

    `touching` is the rule for all its pairs; None leaves each space its default.
    """

    def __init__(self, *, title: str = "", description: str = "", touching: bool | None = None) -> None:
        if not isinstance(title, str) or not isinstance(description, str):
            raise TypeError(f"title and description must be text, not {title!r} and {description!r}")
        self._store = Store(settings=Settings(title, description))
        self.touching = touching

    @property
    def _store(self) -> Store:
        return self._buffer.flushed()

    @_store.setter
    def _store(self, store: Store) -> None:
        self._buffer = BufferedStore(store)

    @classmethod
    def load(cls, path: PathLike, *, solid: Iterable[str] | None = None) -> "Scene":
        """Reads a scene, a level, an atlas, an image, a model or a trace's first frame. A bundled scene's name will do.

        `solid` names a level's solid layers; without it they are guessed, with a warning that says which.
        Raises `SceneError`, and warns of unknown fields.
        """
        scene = cls()
        scene._store, notes = read_shapes(Source(locate(path), level=LevelOptions(solid=layer_names(solid)))).scene()
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return scene

    def save(self, path: PathLike) -> None:
        """Writes the file whole or not at all. Raises `OSError` if it cannot be written."""
        write_scene(self._store, Path(path))

    @property
    def title(self) -> str:
        return self._store.settings.title

    @property
    def description(self) -> str:
        return self._store.settings.description

    @property
    def touching(self) -> bool | None:
        return self._store.settings.touching

    @touching.setter
    def touching(self, rule: bool | None) -> None:
        self._store.apply([replace(self._store.settings, touching=None if rule is None else touching_hits(2, rule))])

    def add(self, shape: Shape | Ray, name: str | None = None, **item_fields: Any) -> str:
        """Appends an item and returns its name, which is made up if none is given.

        The fields are `color`, `layer`, `mask`, `hidden`, `locked`, `velocity`, `response`, `control`, `role` and,
        for a ray, `length`.
        """
        for field in item_fields.keys() - _ITEM_FIELDS:
            raise TypeError(f"an item has no field {quoted(field)}{suggestion(field, _ITEM_FIELDS)}")
        if name is None:
            name = self._buffer.free_name(type_name(shape))
        item = Item(0, name, shape, **{k: v for k, v in item_fields.items() if v is not None})
        if name in self:
            raise ValueError(f"an item is already named {quoted(name)}: to replace it, assign scene[name]")
        self._buffer.add(item)
        return name

    def __getitem__(self, name: str) -> Any:
        """The item's shape or ray; for a model, its collider."""
        return self._buffer.named(name).shape

    def __setitem__(self, name: str, shape: Shape | Ray) -> None:
        """Adds an item, or replaces the shape of one, which keeps its place and its other fields."""
        if name not in self:
            self.add(shape, name)
            return
        old, settings = self._store.named(name), self._store.settings
        new = replace(old, body=shape, length=old.length if isinstance(shape, Ray) else math.inf, velocity=None)
        if new.dimension == old.dimension:
            new = replace(new, velocity=old.velocity)
        if new.dimension != old.dimension or (isinstance(shape, Ray) and not isinstance(old.body, Ray)):
            settings = settings.without({name})  # they would name a pair that cannot be tested
        changes: list[Change] = [put(new), settings]
        self._store.refuse_level_changes(changes)
        self._store.apply(changes)

    def __delitem__(self, name: str) -> None:
        """Removes an item, and the expectations that name it."""
        self._buffer.remove(name)

    def __getstate__(self) -> dict[str, Any]:
        return scene_state(self._store)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._store = store_of_state(state)

    def __len__(self) -> int:
        return len(self._buffer)

    def __iter__(self) -> Iterator[str]:
        names: list[str] = self._store.rows.name.tolist()
        return iter(names)

    def __contains__(self, name: object) -> bool:
        return name in self._buffer

    def __repr__(self) -> str:
        return f"<Scene {quoted(self.title) + ' ' if self.title else ''}of {len(self)}>"

    def contacts(self, *, max_pairs: int = MAX_PAIRS) -> list[Contact]:
        """The pairs that touch or overlap and whose layers meet, in scene order.

        Raises `LimitError` past `max_pairs`; if that is left as it is, past 10 million, which take 3 GB.
        """
        limit = MAX_LISTED_CONTACTS if max_pairs == MAX_PAIRS else max_pairs
        return contacts_of(self._store, self._store.contacts(limit))

    def query(self, shape_or_point: Any) -> list[str]:
        """The names of the colliders that hit the shape, or that contain the point, in scene order."""
        rows = self._store.rows
        return rows.name[rows_meeting(rows, shape_or_point, self.touching)].tolist()  # type: ignore[no-any-return]

    def cast(self, ray: Ray, *, max_distance: float = math.inf) -> NamedHit | None:
        """The ray's nearest `Hit` in its own space, with the item's `.name` and a mesh's `.triangle`; or None."""
        if not isinstance(ray, Ray):
            raise TypeError(f"cast() takes a Ray, not {type(ray).__name__}")
        return nearest_hit(self._store.rows, ray, checks.reach("max_distance", max_distance))
