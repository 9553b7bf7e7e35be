"""Collision and picking queries that explain their answers, and an editor that shows them.

Importing this package loads numpy, and nothing of OpenGL until `show` or `render` is called.
"""

from ._analysis.explain import explain
from ._analysis.reasoning import Explanation
from ._app.launch import render, show
from ._geometry.answers import Containment, Hit, Hits, Impact, Penetration, State
from ._geometry.arrays import BoxArray, CircleArray, RectangleArray, SphereArray
from ._geometry.ray import Ray, RayArray
from ._geometry.shapes2d import Circle, Rectangle
from ._geometry.shapes3d import BoundingBox, BoundingSphere
from ._geometry.sprite import Sprite
from ._geometry.texture import Texture
from ._limits import LimitError, SceneError
from ._scene.scene import Contact, Scene
from ._spatial.index import SpatialIndex
from ._spatial.pairs import overlapping_pairs
from ._timeline.recorder import Recorder

__all__ = [
    "BoundingBox",
    "BoundingSphere",
    "BoxArray",
    "Circle",
    "CircleArray",
    "Contact",
    "Containment",
    "Explanation",
    "Hit",
    "Hits",
    "Impact",
    "LimitError",
    "Penetration",
    "Ray",
    "RayArray",
    "Recorder",
    "Rectangle",
    "RectangleArray",
    "Scene",
    "SceneError",
    "SpatialIndex",
    "SphereArray",
    "Sprite",
    "State",
    "Texture",
    "explain",
    "overlapping_pairs",
    "render",
    "show",
]
