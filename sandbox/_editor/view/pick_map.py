"""One core ray for each pixel of the 3D view, to be held against what the GPU drew."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._geometry.answers import Bools, Floats, Ints
from ..._geometry.images.codec import Rgba
from ..._geometry.shapes.ray import Ray
from ..._scene.casting import scene_index
from ..._scene.rows import Rows
from .palette import BACKGROUND
from .views import OrbitView

MODES = ("id", "distance", "normal")
_GOLDEN = 0.618034  # steps round the hue circle that keep neighbouring ids far apart


def map_size(view: OrbitView, longest: int) -> tuple[int, int]:
    scale = longest / max(view.area[2:])
    return max(1, round(view.area.width * scale)), max(1, round(view.area.height * scale))


@dataclass(frozen=True)
class PickMap:
    picked: Ints  # (height, width): the row that the core's ray hits, or -1
    distance: Floats
    normal: Floats
    drawn: Ints  # the row that the GPU drew

    @classmethod
    def of(cls, rows: Rows, view: OrbitView, drawn: Ints) -> "PickMap":
        height, width = drawn.shape
        centres = np.indices((height, width))[::-1].reshape(2, -1).T + 0.5
        rays = Ray.from_screen(centres, view.pose.view, view.pose.projection, (0, 0, width, height))
        hits = scene_index(rows, ~rows.hidden & (rows.dimension == 3)).cast(rays)
        return cls(
            hits.index.reshape(drawn.shape),
            hits.distance.reshape(drawn.shape),
            hits.normal.reshape(height, width, 3),
            drawn,
        )

    @cached_property
    def disagreements(self) -> Bools:
        return self.picked != self.drawn  # type: ignore[no-any-return]

    @cached_property
    def inner_disagreements(self) -> Bools:
        """Those that float32 cannot excuse: no neighbouring pixel picks what the GPU drew here."""
        around = np.lib.stride_tricks.sliding_window_view(np.pad(self.picked, 1, "edge"), (3, 3))
        return ~(around == self.drawn[..., None, None]).any(axis=(2, 3))  # type: ignore[no-any-return]

    def image(self, mode: str) -> Rgba:
        """RGB, for one of MODES or for "drawn"."""
        rows = self.drawn if mode == "drawn" else self.picked
        hit = rows >= 0
        if mode == "normal":
            colors = self.normal / 2 + 0.5
        elif mode == "distance" and hit.any():
            near, far = self.distance[hit].min(), self.distance[hit].max()
            share = (np.where(hit, self.distance, far) - near) / ((far - near) or 1)
            colors = (0.92 - 0.7 * share)[..., None] * (0.85, 0.93, 1.0)
        else:
            colors = 0.55 + 0.3 * np.cos(2 * np.pi * ((rows * _GOLDEN)[..., None] + (0, 1 / 3, 2 / 3)))
        colors = np.where(hit[..., None], colors, BACKGROUND[:3])
        colors[self.disagreements] = 1
        return (colors * 255).round().astype(np.uint8)
