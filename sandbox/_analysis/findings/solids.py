"""The shapes that the rules test."""

from typing import Any

from ..._geometry.mask import Pixels
from ..._geometry.shapes.ray import Ray
from ..._scene.item import Item, MissingFile


def solid_shape(item: Item) -> Any:
    """What collides. None for a ray, a missing file or a sprite with no solid pixel."""
    if isinstance(item.shape, Ray) or isinstance(item.body, MissingFile):
        return None
    shape = item.shape._collider
    return None if has_pixels(shape) and not shape._form.mask.count else shape


def has_pixels(shape: Any) -> bool:
    return isinstance(shape._form, Pixels)
