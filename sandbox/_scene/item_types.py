"""The registry: one record for each type of item. Each layer that treats the types apart has a `TypeTable` for it."""

from enum import Enum, auto
from typing import Any, NamedTuple, NoReturn, TypeVar

from .._geometry.shapes.box import BoundingBox, BoxArray
from .._geometry.shapes.capsule import Capsule, CapsuleArray
from .._geometry.shapes.circle import Circle, CircleArray
from .._geometry.shapes.ray import Ray, RayArray
from .._geometry.shapes.rectangle import Rectangle, RectangleArray
from .._geometry.shapes.sphere import BoundingSphere, SphereArray
from .._geometry.shapes.sprite import Sprite
from .model import Model

T = TypeVar("T")


class TypeTable(dict[type, T]):
    """What one layer does for each class. It has no default: a class that the layer does not know raises."""

    def __init__(self, subject: str, entries: dict[type, T]) -> None:
        super().__init__(entries)
        self._subject = subject

    def __missing__(self, key: type) -> NoReturn:
        raise TypeError(f"there is no {self._subject} for {key.__name__}")

    def of(self, thing: object) -> T:
        return self[type(thing)]


class Holds(Enum):
    """What a field holds, which tells the reader and the inspector how to treat it."""

    NUMBER = auto()
    VECTOR = auto()  # a number for each axis


class Field(NamedTuple):
    name: str  # in files, in the constructor, and as an attribute
    holds: Holds
    optional: bool = False


class ItemType(NamedTuple):
    name: str  # its `type` in files
    body: Any  # its class
    dimensions: tuple[int, ...]
    noun: str  # in explanations
    fields: tuple[Field, ...] = ()  # none for what is read from a file of its own
    array: Any = None  # the class of many


def _numbers(*names: str) -> tuple[Field, ...]:
    return tuple(Field(name, Holds.NUMBER) for name in names)


def _vectors(*names: str) -> tuple[Field, ...]:
    return tuple(Field(name, Holds.VECTOR) for name in names)


ITEM_TYPES = (
    ItemType("rect", Rectangle, (2,), "rectangle", _numbers("x", "y", "width", "height"), RectangleArray),
    ItemType("circle", Circle, (2,), "circle", _vectors("center") + _numbers("radius"), CircleArray),
    ItemType("box", BoundingBox, (3,), "box", _vectors("min", "max"), BoxArray),
    ItemType("sphere", BoundingSphere, (3,), "sphere", _vectors("center") + _numbers("radius"), SphereArray),
    ItemType("capsule", Capsule, (2, 3), "capsule", _vectors("start", "end") + _numbers("radius"), CapsuleArray),
    ItemType("ray", Ray, (2, 3), "ray", _vectors("origin", "direction"), RayArray),
    ItemType("sprite", Sprite, (2,), "sprite"),
    ItemType("model", Model, (3,), "model"),
)
TYPE_NAMED = {record.name: record for record in ITEM_TYPES}
TYPE_OF = TypeTable("item type", {record.body: record for record in ITEM_TYPES})
TYPE_NAMES = {record.body: record.name for record in ITEM_TYPES}
