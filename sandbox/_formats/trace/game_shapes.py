"""A game's own objects as a trace's items. pygame's types are known by their attributes, and never imported."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from numbers import Integral
from pathlib import Path
from typing import Any

from ..._geometry.shapes.base import ShapeArray
from ..._geometry.shapes.sprite import Sprite
from ..._scene.item_types import TYPE_NAMES
from ..._text import quoted
from ..assets import ImageReferences
from ..scene.item_json import body_json

_KINDS = (
    "one of ours, a pygame Rect, FRect or Circle, something with a .rect, (x, y, width, height), or a group of those"
)
_SUSPECT_TURNOVER = 10  # frames
Entry = dict[str, Any]


def _as_name(name: object) -> str:
    if not isinstance(name, str | Integral) or name == "":
        raise TypeError(f"a shape's name must be text, not {name!r:.80}")
    return str(name)


def _are_numbers(values: Any, length: int) -> bool:
    sized = hasattr(values, "__len__") and len(values) == length
    return sized and all(hasattr(part, "__float__") and not hasattr(part, "__len__") for part in values)


class GameShapes:
    """Names the members of groups. In a frame a member keeps its number for as long as it stays in its group."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._images = folder, ImageReferences(folder)
        self._numbers: dict[str, Iterator[int]] = {}
        self._turnover: dict[str, int] = {}  # frames in a row in which all of a group was new
        # By id(). The objects are held, so that no newcomer can take over the id of one that has just gone.
        self._still: dict[int, tuple[str, object]] = {}
        self._members: dict[int, tuple[str, object]] = {}
        self._earlier: dict[int, tuple[str, object]] = {}

    def still(self, shapes: Mapping[str, Any]) -> list[Entry]:
        entries = list(self._entries(shapes, moving=False))
        self._still, self._members = self._members, {}
        return entries

    def moving(self, shapes: Mapping[str, Any]) -> list[Entry]:
        self._earlier, self._members = self._members, {}
        return list(self._entries(shapes, moving=True))

    def name_of(self, thing: object) -> str:
        """Takes a name, or a member of a group."""
        for members in (self._members, self._still, self._earlier):
            if id(thing) in members:
                return members[id(thing)][0]
        return _as_name(thing)

    def _entries(self, shapes: Mapping[Any, Any], *, moving: bool) -> Iterator[Entry]:
        for key, shape in shapes.items():
            name = key if type(key) is str and key else _as_name(key)
            if entry := self._entry(name, shape):
                yield entry
            else:
                yield from self._entries(self._group(name, shape, moving=moving), moving=moving)

    def _group(self, name: str, group: Any, *, moving: bool) -> dict[str, Any]:
        if isinstance(group, Mapping):
            named = {f"{name}[{key}]": member for key, member in group.items()}
        elif isinstance(group, str | bytes) or not isinstance(group, Iterable | ShapeArray):
            raise TypeError(f"{quoted(name)} is a {type(group).__name__}, and a shape must be {_KINDS}")
        elif not moving or isinstance(group, ShapeArray) or hasattr(group, "ndim"):
            named = {f"{name}[{k}]": member for k, member in enumerate(group)}
        else:
            named = {self._followed(name, member): member for member in group}
            self._watch_turnover(name, named.values())
        self._members |= {id(member): (key, member) for key, member in named.items()}
        return named

    def _watch_turnover(self, group: str, members: Collection[object]) -> None:
        all_new = bool(members) and not any(id(member) in self._earlier for member in members)
        self._turnover[group] = self._turnover.get(group, 0) + 1 if all_new else 0
        if self._turnover[group] == _SUSPECT_TURNOVER:
            warnings.warn(
                f"{quoted(group)} holds new objects in every frame, so no tunnel or jitter can be found for them: "
                "pass the objects that last, or a dict with a lasting key for each",
                stacklevel=6,
            )

    def _followed(self, group: str, member: object) -> str:
        if isinstance(member, tuple) or type(member) in TYPE_NAMES:
            raise TypeError(
                f"{quoted(group)} lists values, which cannot be followed from frame to frame: "
                "it must be a dict with a lasting key for each, or list the game's own objects"
            )
        name = self._earlier.get(id(member), ("",))[0]
        return name if name.startswith(f"{group}[") else f"{group}[{next(self._numbers.setdefault(group, count()))}]"

    def _entry(self, name: str, shape: Any) -> Entry | None:
        """None for what is no single shape. Nothing is checked or rounded: a bad value is what the user looks for."""
        if type(shape) in TYPE_NAMES:
            if isinstance(shape, Sprite):
                return {"name": name, "type": "sprite", **body_json(shape, self._folder, self._images)}
            fields = zip(shape._fields, shape._arguments(), strict=True)
            return {"name": name, "type": TYPE_NAMES[type(shape)], **dict(fields)}
        shape = getattr(shape, "rect", shape)
        if isinstance(shape, ShapeArray):
            return None
        if hasattr(shape, "width") and hasattr(shape, "x"):
            x, y, width, height = shape.x, shape.y, shape.width, shape.height
        elif hasattr(shape, "radius") and hasattr(shape, "center"):
            kind = "circle" if len(shape.center) == 2 else "sphere"
            return {"name": name, "type": kind, "center": shape.center, "radius": shape.radius}
        elif isinstance(shape, Mapping):
            return self._with_fields(name, dict(shape))
        elif _are_numbers(shape, 4):
            x, y, width, height = shape
        elif isinstance(shape, tuple) and len(shape) == 2 and all(_are_numbers(part, 2) for part in shape):
            (x, y), (width, height) = shape
        else:
            return None
        return {"name": name, "type": "rect", "x": x, "y": y, "width": width, "height": height}

    def _with_fields(self, name: str, fields: Entry) -> Entry | None:
        if "shape" in fields and (entry := self._entry(name, fields.pop("shape"))):
            return fields | entry
        return fields | {"name": name} if "type" in fields else None
