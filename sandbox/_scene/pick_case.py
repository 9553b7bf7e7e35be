"""A click and the camera that it was made through: the content of a pick case file."""

from dataclasses import dataclass

from .._geometry.answers import Vector
from .._geometry.shapes.ray import Ray
from .._geometry.unproject import Unprojection, unproject


@dataclass(frozen=True)
class PickCase:
    view: Vector  # 16 numbers
    projection: Vector
    window: Vector
    framebuffer: Vector
    viewport: Vector  # framebuffer pixels from the top left
    click: Vector  # window units from the top left
    depth_range: Vector = (-1.0, 1.0)
    user_origin: Vector | None = None
    user_direction: Vector | None = None  # as the user's code gave it: its length is evidence

    @property
    def pixel(self) -> Vector:
        """The click in framebuffer pixels."""
        return tuple(self.click[k] * self.framebuffer[k] / self.window[k] for k in (0, 1))

    def stages(self, pixel: Vector | None = None) -> Unprojection:
        return unproject(pixel or self.pixel, self.view, self.projection, self.viewport, self.depth_range)

    def ray(self, pixel: Vector | None = None) -> Ray:
        """The right ray through the click, or through another framebuffer pixel."""
        ray: Ray = Ray.from_screen(
            pixel or self.pixel, self.view, self.projection, self.viewport, depth_range=self.depth_range
        )
        return ray
