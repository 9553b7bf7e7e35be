"""The editor's two tables: the tools that place shapes, and each type's handles."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...._geometry.shapes.box import BoundingBox
from ...._geometry.shapes.capsule import Capsule
from ...._geometry.shapes.circle import Circle
from ...._geometry.shapes.ray import Ray
from ...._geometry.shapes.rectangle import Rectangle
from ...._geometry.shapes.sphere import BoundingSphere
from ...._geometry.shapes.sprite import Sprite
from ...._scene.item import Item, MissingFile
from ...._scene.item_types import TypeTable
from ...._scene.model import Model
from ..handles import Handle
from ..place import Place
from . import balls, boxes, capsules, models, rays, sprites


class PlaceTool(NamedTuple):
    label: str
    key: str
    hint: str
    gesture: type[Place]
    makes: tuple[type, ...]  # the first lends its icon


PLACE_TOOLS = {
    "box": PlaceTool(
        "Box or rectangle",
        "B",
        "Click to place a box or rectangle, or drag to size it.",
        boxes.PlaceBox,
        (BoundingBox, Rectangle),
    ),
    "ball": PlaceTool(
        "Sphere or circle",
        "S",
        "Click to place a sphere or circle, or drag to size it.",
        balls.PlaceBall,
        (Circle, BoundingSphere),
    ),
    "capsule": PlaceTool(
        "Capsule",
        "U",
        "Click to place a capsule, or drag from one end to the other.",
        capsules.PlaceCapsule,
        (Capsule,),
    ),
    "ray": PlaceTool(
        "Ray", "R", "Drag from the ray's origin to what it aims at. With Shift it ends there.", rays.PlaceRay, (Ray,)
    ),
}

HANDLES: TypeTable[Callable[[Any, Item, Any], Iterable[Handle]]] = TypeTable(
    "set of handles",
    {
        Rectangle: boxes.box_handles,
        BoundingBox: boxes.box_handles,
        Circle: balls.ball_handles,
        BoundingSphere: balls.ball_handles,
        Capsule: capsules.capsule_handles,
        Ray: rays.ray_handles,
        Sprite: sprites.sprite_handles,
        Model: models.model_handles,
        MissingFile: lambda view, item, body: (),
    },
)
