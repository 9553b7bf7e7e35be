"""An atlas as a scene: its frames side by side, each with its slices."""

import math

from ..._geometry.shapes.sprite import Sprite
from ..._limits import MAX_LEVEL_PIXELS, LimitError
from ..._scene.item import ALL_LAYERS, Item
from .atlas import Atlas

# Layers, so that a slice meets neither its frame nor another slice, and both meet what the user adds.
_SLICES, _SLICED = 2, 4


def laid_out(atlas: Atlas) -> list[Item]:
    sizes = [frame.size for frame in atlas._frames.values()]
    if sum(width * height for width, height in sizes) > MAX_LEVEL_PIXELS:
        raise LimitError(f"its frames together are past the limit of {MAX_LEVEL_PIXELS:,} pixels")
    gap = max([2, *(max(size) // 4 for size in sizes)])
    room = math.sqrt(sum((width + gap) * (height + gap) for width, height in sizes) * 1.6)
    items: dict[str, Item] = {}
    x = y = bottom = 0
    for name, (width, height) in zip(atlas, sizes, strict=True):
        if x and x + width > room:
            x, y = 0, bottom + gap
        pivot, slices = atlas.pivot(name) or (0, 0), atlas.slices(name)
        sprite = Sprite(atlas[name], (x + pivot[0], y + pivot[1]), origin=pivot)
        layer, mask = (_SLICED, ALL_LAYERS ^ _SLICES) if slices else (1, ALL_LAYERS)
        items[name] = Item(len(items), name, sprite, layer=layer, mask=mask)
        for label, box in slices.items():
            if (full := f"{name}/{label}") not in atlas and full not in items:
                items[full] = Item(len(items), full, box.translated((x, y)), layer=_SLICES, mask=1)
        x, bottom = x + width + gap, max(bottom, y + height)
    return list(items.values())
