"""Makes a shape or a ray: a click gives a sensible size, and a drag sets it."""

import math
from typing import Any

import numpy as np

from ..._formats.text import fields
from ..._geometry.answers import Floats, Vector
from ..._scene.item import Body, Item, type_name
from ..._scene.rows import Rows
from ..._scene.store import put
from ..model.editor import Editor, Tool, power_of_two, rounded
from ..view.picking import surface_under
from ..view.views import OrbitView, View
from .events import Pointer
from .gesture import Gesture

_CLOSING_REACH = 8  # points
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
    """A subclass says what a click makes, and what a drag does."""

    def __init__(self, editor: Editor, view: View, press: Pointer) -> None:
        super().__init__(editor, view, press)
        editor.check_editable()
        self._id, self._name = editor.store.next_id, ""
        self.others = editor.store.rows.copy()
        self.start = point_under(view, self.others, press.at, editor.step(view, view.focus, press))
        self.size = power_of_two(_CLICK_RADIUS * view.point_size(self.start))  # a sensible radius
        self.fields: dict[str, Any] = {}  # of the item

    def clicked(self) -> Body:
        raise NotImplementedError

    def dragged(self, pointer: Pointer, step: float) -> Body:
        raise NotImplementedError

    def click(self) -> None:
        self.show(self.clicked())
        self.finish()

    def drag(self, pointer: Pointer) -> None:
        self.show(self.dragged(pointer, self.editor.step(self.view, self.start, pointer)))

    def dragged_length(self, pointer: Pointer, step: float) -> float:
        return max(float(rounded(math.dist(pointer.at, self.press.at) * self.view.unit_size(self.start), step)), step)

    def show(self, body: Body) -> None:
        self._name = self._name or self.editor.store.free_names([type_name(body)])[0]
        self.label = f"Add {type_name(body)}"
        self.editor.preview([put(Item(self._id, self._name, body, **self.fields))])
        self.editor.select([self._id])


class ClickOut(Place):
    """Collects a corner for each click. A click on the first or the last one ends it, and only then adds it."""

    def __init__(self, editor: Editor, view: View, press: Pointer) -> None:
        super().__init__(editor, view, press)
        self.points = [self.start]

    def shape(self) -> Body:
        raise NotImplementedError

    def point_at(self, pointer: Pointer) -> Floats:
        step = self.editor.step(self.view, self.points[-1], pointer)
        return point_under(self.view, self.others, pointer.at, step, self.points[-1])

    def add(self, pointer: Pointer) -> None:
        ends = self.view.project(np.array([self.points[0], self.points[-1]]))
        if not (np.linalg.norm(ends - pointer.at, axis=1) <= _CLOSING_REACH * self.view.scale).any():
            self.points.append(self.point_at(pointer))
        elif len(self.points) >= 3:
            self.close()

    def close(self) -> None:
        if len(self.points) < 3:
            raise ValueError("Click at least three corners first.")
        self._id = self.editor.store.next_id
        with fields.at("It cannot be closed"):
            self.show(self.shape())
        self.finish()
        self.editor.tool, self.points = Tool.SELECT, []
