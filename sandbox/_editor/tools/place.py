"""Makes a shape or a ray: a click gives a sensible size, and a drag sets it."""

import math

import numpy as np

from ..._geometry.answers import Floats, Vector
from ..._geometry.shapes.box import BoundingBox
from ..._geometry.shapes.circle import Circle
from ..._geometry.shapes.ray import Ray
from ..._geometry.shapes.rectangle import Rectangle
from ..._geometry.shapes.sphere import BoundingSphere
from ..._scene.item import Item, type_name
from ..._scene.rows import Rows
from ..._scene.store import put
from ..._text import brief, brief_vector
from ..model.editor import Editor, Tool, power_of_two, rounded
from ..view.picking import surface_under
from ..view.views import OrbitView, View
from .events import Pointer
from .gesture import Gesture

_CLICK_RADIUS = 48  # points, rounded down to a power of two in the world


def point_under(view: View, rows: Rows, at: Vector, step: float, anchor: Floats | None = None) -> Floats:
    """On the surface under the cursor, or else on the ground (or the level plane through `anchor`)."""
    if isinstance(view, OrbitView) and (hit := surface_under(view, rows, at)):
        on_a_face = np.abs(hit.normal) == 1
        return np.where(on_a_face, hit.point, rounded(hit.point, step)) if on_a_face.any() else np.array(hit.point)
    axes = view.free_axes()
    if anchor is None:
        anchor = view.focus
        # A scene far above or below the ground has none in view.
        if axes == (0, 2) and abs(anchor[1]) < view.camera.distance:
            anchor = anchor * (1, 0, 1)
        anchor = rounded(anchor, step)
    point = view.point_at(at, anchor, axes)
    if point is None:  # above the horizon
        return rounded(view.point_at(at, anchor), step)  # type: ignore[no-any-return]
    return np.where(np.isin(np.arange(view.dimension), axes), rounded(point, step), point)


class Place(Gesture):
    def __init__(self, editor: Editor, view: View, press: Pointer) -> None:
        super().__init__(editor, view, press)
        editor.check_editable()
        self._tool, self._id, self._name = editor.tool, editor.store.next_id, ""
        self._others = editor.store.rows.copy()
        self._start = point_under(view, self._others, press.at, editor.step(view, view.focus, press))
        self._size = power_of_two(_CLICK_RADIUS * view.point_size(self._start))
        in_3d = isinstance(view, OrbitView)
        if self._tool is Tool.RAY and in_3d and (hit := surface_under(editor.cameras.orbit, self._others, press.at)):
            # From the surface itself, the ray would hit at distance 0.
            self._start = self._start + np.multiply(hit.normal, self._size / 8)

    def click(self) -> None:
        if self._tool is Tool.RAY:
            self._show(Ray(self._start, np.eye(self.view.dimension)[0]))
        else:
            self._show(self._centred(self._size))
        self.finish()

    def drag(self, pointer: Pointer) -> None:
        step = self.editor.step(self.view, self._start, pointer)
        if self._tool is Tool.RAY:
            aim = point_under(self.view, self._others, pointer.at, step, self._start) - self._start
            self._show(Ray(self._start, aim), math.hypot(*aim) if pointer.shift else math.inf)
            self.readout = brief_vector(aim)
        elif self._tool is Tool.BOX and self.view.dimension == 2:
            end = rounded(self.view.point_at(pointer.at, self._start), step)
            (x, y), (width, height) = np.minimum(self._start, end), np.maximum(np.abs(end - self._start), step)
            self._show(Rectangle(x, y, width, height))
            self.readout = f"{brief(width)} x {brief(height)}"
        else:
            dragged = math.dist(pointer.at, self.press.at) * self.view.unit_size(self._start)
            self._show(self._centred(half := max(float(rounded(dragged, step)), step)))
            self.readout = f"radius {brief(half)}" if self._tool is Tool.BALL else f"side {brief(2 * half)}"

    def _centred(self, half: float) -> Rectangle | Circle | BoundingBox | BoundingSphere:
        if self._tool is Tool.BALL:
            return (Circle if self.view.dimension == 2 else BoundingSphere)(self._start, half)
        if self.view.dimension == 2:
            return Rectangle(self._start[0] - half, self._start[1] - half, 2 * half, 2 * half)
        return BoundingBox(self._start - half, self._start + half)

    def _show(self, body: Rectangle | Circle | BoundingBox | BoundingSphere | Ray, length: float = math.inf) -> None:
        self._name = self._name or self.editor.store.free_names([type_name(body)])[0]
        self.label = f"Add {type_name(body)}"
        self.editor.preview([put(Item(self._id, self._name, body, length=length))])
        self.editor.select([self._id])
