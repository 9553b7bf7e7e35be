"""A mesh placed in the 3D world. Only its fitted box or sphere collides."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from .._geometry import checks
from .._geometry.answers import Floats, Ints, Vector
from .._geometry.ops import plus
from .._geometry.rotations import rotation_matrix
from .._geometry.shapes.box import BoundingBox
from .._geometry.shapes.sphere import BoundingSphere

MODEL_COLLIDERS = ("box", "sphere")
MODEL_SUFFIXES = (".obj", ".stl", ".ply", ".gltf", ".glb")
_KEPT_FITS = 64  # for each mesh; a rotation drag makes a new one every frame


@dataclass(frozen=True, eq=False)
class Mesh:
    """The triangles of a file, with its nodes' transforms applied. A point cloud has no faces."""

    path: Path
    vertices: Floats
    faces: Ints

    @cached_property
    def fit(self) -> Callable[[Vector, Vector], "Fit"]:
        """Takes a scale and a rotation. The cache is each mesh's own, so that it is freed with the mesh."""
        return lru_cache(_KEPT_FITS)(partial(_fit, self.vertices))

    def __reduce__(self) -> tuple[Any, ...]:
        return Mesh, (self.path, self.vertices, self.faces)


def _fit(vertices: Floats, scale: Vector, rotation: Vector) -> "Fit":
    return Fit(vertices, np.diag(scale) @ rotation_matrix(rotation))


@dataclass(frozen=True, eq=False)
class Fit:
    """Both volumes around scaled and turned vertices, so that moving a model refits nothing."""

    vertices: Floats
    matrix: Floats

    @cached_property
    def box(self) -> BoundingBox:
        return BoundingBox.from_points(self.vertices @ self.matrix)

    @cached_property
    def sphere(self) -> BoundingSphere:
        return BoundingSphere.from_points(self.vertices @ self.matrix)


@dataclass(frozen=True)
class Model:
    mesh: Mesh
    collider: str = "box"
    position: Vector = (0.0, 0.0, 0.0)
    scale: Vector = (1.0, 1.0, 1.0)
    rotation: Vector = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if self.collider not in MODEL_COLLIDERS:
            raise ValueError(f'collider must be "box" or "sphere", not {self.collider!r}')
        for name in ("position", "scale", "rotation"):
            object.__setattr__(self, name, checks.vector(name, getattr(self, name), 3))
        self.volume  # noqa: B018 - a volume past the limits is refused here, not at its first use

    @property
    def fit(self) -> Fit:
        return self.mesh.fit(self.scale, self.rotation)

    @property
    def box(self) -> BoundingBox:
        return self.fit.box.translated(self.position)

    @property
    def sphere(self) -> BoundingSphere:
        return self.fit.sphere.translated(self.position)

    @cached_property
    def volume(self) -> BoundingBox | BoundingSphere:
        return self.box if self.collider == "box" else self.sphere

    def translated(self, offset: checks.Numbers) -> "Model":
        return replace(self, position=tuple(plus(self.position, offset)))
