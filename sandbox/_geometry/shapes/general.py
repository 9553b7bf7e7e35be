"""What the shapes beyond boxes and balls share: each builds its form once, and the form gives the rest."""

from typing import Any

from ..forms import Form
from ..value import assign
from .base import Shape
from .box import BoundingBox, BoxArray, box_of, boxes_of
from .rectangle import Rectangle, RectangleArray, rectangle_of, rectangles_of


class GeneralShape(Shape):
    __slots__ = ("_built",)
    _built: Any

    def _set_form(self, form: Form) -> None:
        assign(self, "_built", form)

    @property
    def _form(self) -> Any:
        return self._built

    @property
    def _dimension(self) -> int:
        return int(self._built.dimension)

    @property
    def bounds(self) -> Rectangle | BoundingBox:
        return (rectangle_of if self._dimension == 2 else box_of)(self._built.bounds)


def bounds_of_array(form: Form) -> RectangleArray | BoxArray:
    return (rectangles_of if len(form.bounds.lo) == 2 else boxes_of)(form.bounds)
