"""The selection's handles: where each is on screen, and the gesture that it starts."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from ..._geometry.answers import Floats, Vector
from ..._geometry.shapes.box import BoundingBox
from ..._geometry.shapes.circle import Circle
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from ..._geometry.shapes.sphere import BoundingSphere
from ..._geometry.shapes.sprite import Sprite
from ..._scene.item import Item
from ..._scene.model import Model
from ..._scene.rows import Rows
from ..model.editor import Editor, Tool
from ..view.extents import along, center_of, distance_to_path, screen_bounds, tip_distance, velocity_arrow
from ..view.palette import AXIS_COLORS, MOTION, SELECTED, Color
from ..view.views import OrbitView, View
from . import reshape
from .events import Pointer
from .gesture import Gesture
from .move import Move

# All in points, so that handles keep their size on screen.
_ARROW = (16, 72)  # start and end: the middle stays free for dragging the shape itself
_PLANE = (22, 36)
_RING = 92
_ROTATE_STEM = 26
_GRAB = 7
_SMALLEST_RESIZED = 22  # a smaller shape would vanish under its own handles


class Style(Enum):
    """In order of who wins a press where two lie on each other."""

    SQUARE = auto()
    KNOB = auto()
    PLANE = auto()
    ARROW = auto()
    RING = auto()


class Handle(NamedTuple):
    name: str
    style: Style
    points: Floats  # on screen; a SQUARE or KNOB is its last point, and an earlier one starts its stem
    color: Color
    begin: Callable[[Editor, View, Pointer], Gesture]

    def is_under(self, at: Vector, scale: float) -> bool:
        if self.style is Style.PLANE:
            radius = float(np.linalg.norm(self.points - self.points.mean(axis=0), axis=1).mean())
            return bool(np.linalg.norm(at - self.points.mean(axis=0)) <= radius * 0.9)
        path = self.points[-1:] if self.style in (Style.SQUARE, Style.KNOB) else self.points
        return distance_to_path(np.array(at), path) <= _GRAB * scale


def _facing(view: View, center: Floats) -> Floats:
    """How nearly each world axis points at the viewer, from -1 to 1."""
    return view.sight_line(center) if isinstance(view, OrbitView) else np.zeros(2)


def _move_handles(view: View, center: Floats) -> Iterator[Handle]:
    units, facing = np.eye(view.dimension) * view.point_size(center), np.abs(_facing(view, center))
    for k in range(view.dimension):
        if facing[k] < 0.97:
            points = view.project(center + np.outer(_ARROW, units[k]))
            yield Handle(f"move {'xyz'[k]}", Style.ARROW, points, AXIS_COLORS[k], partial(Move, axes=(k,)))
    for i, j in combinations(range(view.dimension), 2):
        if view.dimension == 2 or facing[3 - i - j] > 0.2:
            near, far = _PLANE
            square = np.array([(near, near), (far, near), (far, far), (near, far)]) @ units[[i, j]]
            name, color = f"move {'xyz'[i]}{'xyz'[j]}", AXIS_COLORS[3 - i - j]
            yield Handle(name, Style.PLANE, view.project(center + square), color, partial(Move, axes=(i, j)))


def _grip(view: View, item: Item, name: str, at: Any, gesture: Any, grip: Any = None, **look: Any) -> Handle:
    begin = partial(gesture, item=item, grip=grip)
    points = view.project(np.atleast_2d(at))
    return Handle(name, look.get("style", Style.SQUARE), points, look.get("color", SELECTED), begin)


def _side_name(grip: tuple[int, ...]) -> str:
    return " ".join(f"{'-+'[side > 0]}{'xyz'[k]}" for k, side in enumerate(grip) if side)


_FLAT_GRIPS = [grip for grip in product((-1, 0, 1), repeat=2) if any(grip)]


def _box_handles(view: View, item: Item, box: Rectangle | BoundingBox) -> Iterator[Handle]:
    lo, hi = np.array(box._form[:2])
    facing = np.abs(_facing(view, (lo + hi) / 2))
    faces = [tuple(side * (k == axis) for k in range(3)) for axis in range(view.dimension) for side in (-1, 1)]
    for grip in _FLAT_GRIPS if view.dimension == 2 else faces:
        axis, at = int(np.argmax(np.abs(grip))), (lo + hi) / 2 + (hi - lo) / 2 * grip
        if facing[axis] < 0.97:
            color = AXIS_COLORS[axis] if view.dimension == 3 else SELECTED
            yield _grip(view, item, f"side {_side_name(grip)}", at, reshape.DragSides, grip, color=color)


def _ball_handles(view: View, item: Item, ball: Circle | BoundingSphere) -> Iterator[Handle]:
    right, down = (view.pose.right, -view.pose.up) if isinstance(view, OrbitView) else np.eye(2)
    for name, way in (("left", -right), ("top", -down), ("right", right), ("bottom", down)):
        yield _grip(view, item, f"radius {name}", ball.center + way * ball.radius, reshape.DragRadius)


def _sprite_handles(view: View, item: Item, sprite: Sprite) -> Iterator[Handle]:
    for grip in _FLAT_GRIPS:
        yield _grip(
            view, item, f"scale {_side_name(grip)}", reshape.image_point(sprite, grip), reshape.ScaleSprite, grip
        )
    middle, top = reshape.image_point(sprite, (0, 0)), reshape.image_point(sprite, (0, -1))
    if length := float(np.linalg.norm(top - middle)):
        knob = top + (top - middle) / length * _ROTATE_STEM * view.point_size(top)
        yield _grip(view, item, "rotate", [top, knob], reshape.RotateSprite, style=Style.KNOB)


def _model_handles(view: OrbitView, item: Item, model: Model) -> Iterator[Handle]:
    radius, angles = _RING * view.point_size(model.position), np.linspace(0, 2 * np.pi, 49)
    for k in range(3):
        across = np.linalg.svd(reshape.model_axis(model, k)[None])[2][1:]
        ring = model.position + np.stack([np.cos(angles), np.sin(angles)], axis=1) @ across * radius
        name = f"rotate {'xyz'[k]}"
        yield _grip(view, item, name, ring, reshape.RotateModel, k, style=Style.RING, color=AXIS_COLORS[k])
    corner = model.position + (view.pose.up - view.pose.right) * radius * 0.85
    yield _grip(view, item, "scale", corner, reshape.ScaleModel)


def _item_handles(view: View, rows: Rows) -> Iterator[Handle]:
    item = rows.item(0)
    body = item.body
    lo, hi = screen_bounds(view, rows)
    if item.velocity and item.control == "none":
        tip = velocity_arrow(rows)[1]
        yield _grip(view, item, "velocity", tip, reshape.DragVelocity, style=Style.KNOB, color=MOTION)
    if isinstance(body, Ray):
        yield _grip(view, item, "origin", body.origin, reshape.DragRayOrigin, style=Style.KNOB)
        tip = along(body, tip_distance(view, item, body))
        yield _grip(view, item, "tip", tip, reshape.DragRayTip, style=Style.KNOB)
    elif isinstance(body, Model) and isinstance(view, OrbitView):
        yield from _model_handles(view, item, body)
    elif (hi - lo).max() < _SMALLEST_RESIZED * view.scale:
        return
    elif isinstance(body, Rectangle | BoundingBox):
        yield from _box_handles(view, item, body)
    elif isinstance(body, Circle | BoundingSphere):
        yield from _ball_handles(view, item, body)
    elif isinstance(body, Sprite):
        yield from _sprite_handles(view, item, body)


def handles_of(editor: Editor, view: View) -> list[Handle]:
    rows = editor.movable_rows(view.dimension)
    if editor.tool is not Tool.SELECT or editor.playback or not len(rows):
        return []
    alone = len(rows) == 1
    on_a_model = alone and isinstance(rows.body[0], Model)
    center = np.array(rows.body[0].position) if on_a_model else center_of(rows, view.dimension)
    handles = [*_move_handles(view, center), *(_item_handles(view, rows) if alone else ())]
    visible = [handle for handle in handles if np.abs(handle.points).max() < 1e6]  # and not NaN
    return sorted(visible, key=lambda handle: handle.style.value)
