"""Changes one item by one of its handles."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..._geometry.answers import Floats
from ..._geometry.rotations import cos_sin, rotation_matrix
from ..._geometry.shapes.box import BoundingBox
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from ..._geometry.shapes.sprite import Sprite
from ..._scene.item import Item
from ..._scene.model import Model
from ..._scene.rows import Rows
from ..._scene.store import put
from ..._text import brief, brief_vector
from ..model.editor import Editor, rounded
from ..view.extents import ARROW_SECONDS, along, tip_distance, velocity_arrow
from ..view.views import View
from .events import Pointer
from .gesture import Gesture
from .place import point_under

_COARSE_ANGLE = 15  # degrees, while snapping to the grid
_SCALE_STEPS = {False: 1 / 64, True: 1 / 4}  # by whether the grid is on
_POSITION_STEP = 1 / 64  # pixels; a turned sprite's position is otherwise 17 digits of noise


class Reshape(Gesture):
    label = "Resize"

    def __init__(self, editor: Editor, view: View, press: Pointer, item: Item, grip: Any = None) -> None:
        """`grip` says which of the item's handles is held; each subclass has its own meaning for it."""
        super().__init__(editor, view, press)
        self.item, self.grip = item, grip
        self.body: Any = item.body

    def drag(self, pointer: Pointer) -> None:
        if (result := self.reshaped(pointer)) is not None:
            self.editor.preview([put(result if isinstance(result, Item) else replace(self.item, body=result))])

    def reshaped(self, pointer: Pointer) -> Any:
        """The new body or item; None where the cursor gives none."""
        raise NotImplementedError

    def travel(self, pointer: Pointer, anchor: Any, axes: tuple[int, ...] | None = None) -> Floats | None:
        start, now = (self.view.point_at(p.at, anchor, axes) for p in (self.press, pointer))
        return None if start is None or now is None else now - start

    def shifted(self, value: Any, by: Any, near: Any, pointer: Pointer) -> Any:
        """On the grid the result is rounded; off it the change is, so that typed digits survive."""
        step = self.editor.step(self.view, near, pointer)
        return rounded(value + by, step) if self.editor.snaps_to_grid(pointer) else value + rounded(by, step)

    def angle_step(self, pointer: Pointer) -> float:
        return _COARSE_ANGLE if self.editor.snaps_to_grid(pointer) or pointer.shift else 1

    def swept_angle(self, pointer: Pointer, center: Any) -> float:
        """Degrees, clockwise on screen."""
        (x0, y0), (x1, y1) = (p.at - self.view.project(center) for p in (self.press, pointer))
        return math.degrees(math.atan2(y1, x1) - math.atan2(y0, x0))


class DragSides(Reshape):
    """`grip` is -1, 0 or 1 for each axis: the low side, neither, or the high side."""

    def reshaped(self, pointer: Pointer) -> Any:
        sides = np.array(self.body._form[:2])
        axes = tuple(k for k, side in enumerate(self.grip) if side)
        handle = sides.mean(axis=0) + (sides[1] - sides[0]) / 2 * self.grip
        if (travel := self.travel(pointer, handle, axes)) is None:
            return None
        for k in axes:
            side = int(self.grip[k] > 0)
            sides[side, k] = self.shifted(sides[side, k], travel[k], handle, pointer)
        lo, hi = sides.min(axis=0), sides.max(axis=0)
        self.readout = " x ".join(map(brief, hi - lo))
        if isinstance(self.body, BoundingBox):
            return BoundingBox(lo, hi)
        width, height = np.where(self.grip, hi - lo, (self.body.width, self.body.height))
        return Rectangle(lo[0], lo[1], width, height)


class DragRadius(Reshape):
    def reshaped(self, pointer: Pointer) -> Any:
        center = self.body.center
        start, now = (math.dist(p.at, self.view.project(center)) for p in (self.press, pointer))
        change = (now - start) * self.view.unit_size(np.array(center))
        radius = max(float(self.shifted(self.body.radius, change, center, pointer)), 0.0)
        self.readout = f"radius {brief(radius)}"
        return type(self.body)(center, radius)


class DragRayOrigin(Reshape):
    """The tip stays where it is."""

    label = "Aim ray"

    def reshaped(self, pointer: Pointer) -> Any:
        ray: Ray = self.body
        if (travel := self.travel(pointer, ray.origin, self.view.free_axes())) is None:
            return None
        origin = np.where(travel != 0, self.shifted(np.array(ray.origin), travel, ray.origin, pointer), ray.origin)
        self.readout = brief_vector(origin)
        return _aimed(self.item, origin, along(ray, tip_distance(self.view, self.item, ray)))


class DragRayTip(Reshape):
    label = "Aim ray"

    def reshaped(self, pointer: Pointer) -> Any:
        tip = along(self.body, tip_distance(self.view, self.item, self.body))
        step = self.editor.step(self.view, tip, pointer)
        tip = point_under(self.view, self.editor.store.rows, pointer.at, step, tip)
        self.readout = brief_vector(tip - self.body.origin)
        return _aimed(self.item, self.body.origin, tip)


class DragVelocity(Reshape):
    label = "Set velocity"

    def reshaped(self, pointer: Pointer) -> Any:
        tip = velocity_arrow(Rows.of_items([self.item]))[1]
        if (travel := self.travel(pointer, tip, None if pointer.shift else self.view.free_axes())) is None:
            return None
        arrow = np.multiply(self.item.velocity or 0, ARROW_SECONDS)
        velocity = np.where(travel != 0, self.shifted(arrow, travel, tip, pointer), arrow) / ARROW_SECONDS
        self.readout = f"{brief_vector(velocity)} a second"
        return replace(self.item, velocity=tuple(velocity))


def _aimed(item: Item, origin: Any, tip: Floats) -> Item:
    length = math.dist(origin, tip) if item.length < math.inf else math.inf
    return replace(item, body=Ray(origin, tip - origin), length=length)


def image_point(sprite: Sprite, grip: Any) -> Floats:
    """The world position of a place in the image, from (-1, -1) at its top left to (1, 1)."""
    top_left, top_right, _, bottom_left = np.array(sprite._resampler.corners(sprite.position))
    shares = (np.asarray(grip) + 1) / 2
    return top_left + (top_right - top_left) * shares[0] + (bottom_left - top_left) * shares[1]  # type: ignore[no-any-return]


def held_still(before: Sprite, after: Sprite, grip: Any) -> Sprite:
    """`after`, moved so that one place in the image stays where it was."""
    return after.translated(rounded(image_point(before, grip) - image_point(after, grip), _POSITION_STEP))


class ScaleSprite(Reshape):
    """`grip` is as for `image_point`. A corner keeps the proportions, and the opposite side stays."""

    label = "Scale"

    def reshaped(self, pointer: Pointer) -> Any:
        sprite: Sprite = self.body
        grip, (cos, sin) = np.array(self.grip), cos_sin(sprite.rotation)
        if (travel := self.travel(pointer, sprite.position)) is None:
            return None
        arm = np.multiply(sprite._resampler.source[2:], sprite.scale) * grip
        if not arm.any():
            return None
        factor = 1 + np.array([[cos, sin], [-sin, cos]]) @ travel @ arm / (arm @ arm)
        step = _SCALE_STEPS[self.editor.snaps_to_grid(pointer)]
        lead = sprite.scale[int(np.argmax(np.abs(arm)))]
        factor = (float(rounded(lead * factor, step)) or math.copysign(step, lead * factor)) / lead
        scale = np.round(np.multiply(sprite.scale, np.where(grip, factor, 1)), 12)
        self.readout = f"scale {brief_vector(scale)}"
        return held_still(sprite, sprite._replace(scale=scale), -grip)


class RotateSprite(Reshape):
    """About the middle of the image."""

    label = "Rotate"

    def reshaped(self, pointer: Pointer) -> Any:
        angle = self.body.rotation + self.swept_angle(pointer, image_point(self.body, (0, 0)))
        angle = math.remainder(float(rounded(angle, self.angle_step(pointer))), 360)
        self.readout = f"{brief(angle)}°"
        return held_still(self.body, self.body._replace(rotation=angle), (0, 0))


def model_axis(model: Model, axis: int) -> Floats:
    """The world direction about which one of the model's three angles turns it."""
    later = tuple(angle if k > axis else 0.0 for k, angle in enumerate(model.rotation))
    return rotation_matrix(later)[axis]  # type: ignore[no-any-return]


class RotateModel(Reshape):
    """`grip` is the axis."""

    label = "Rotate"

    def reshaped(self, pointer: Pointer) -> Any:
        model: Model = self.body
        towards_viewer = (
            model_axis(model, self.grip) @ self.editor.cameras.orbit.sight_line(np.array(model.position)) >= 0
        )
        angle = model.rotation[self.grip] + self.swept_angle(pointer, model.position) * (-1 if towards_viewer else 1)
        angle = math.remainder(float(rounded(angle, self.angle_step(pointer))), 360)
        self.readout = f"{brief(angle)}° about {'xyz'[self.grip]}"
        return replace(model, rotation=tuple(angle if k == self.grip else a for k, a in enumerate(model.rotation)))


class ScaleModel(Reshape):
    label = "Scale"

    def reshaped(self, pointer: Pointer) -> Any:
        start, now = (math.dist(p.at, self.view.project(self.body.position)) for p in (self.press, pointer))
        step = _SCALE_STEPS[self.editor.snaps_to_grid(pointer)]
        scale = np.multiply(self.body.scale, max(float(rounded(now / max(start, 1), step)), step))
        self.readout = f"scale {brief_vector(scale)}"
        return replace(self.body, scale=tuple(scale))
