"""The instances that the 3D shaders take, relative to a camera's eye."""

from typing import Any

import numpy as np

from .camera_uniforms import CameraUniforms
from .shape_quads import layouts
from .styles import Regions

_FIELDS = [
    *[("lo", "3f4"), ("hi", "3f4"), ("ball_a", "4f4"), ("ball_b", "4f4")],
    *[("fill", "4f4"), ("line", "4f4"), ("style", "3f4")],
]
_SOLIDS = layouts(_FIELDS, 3)
_REGIONS = layouts(_FIELDS + [(name, "4f4") for name in ("a_lo", "a_hi", "b_lo", "b_hi")], 3)


def solid_instances(camera: CameraUniforms, regions: Regions, *, of_pairs: bool = False) -> Any:
    instances = np.zeros(len(regions.lo), (_REGIONS if of_pairs else _SOLIDS)[regions.forms is not None])
    instances["lo"], instances["hi"] = regions.lo - camera.eye, regions.hi - camera.eye
    instances["ball_b"][:, 3] = -1
    for field, balls in zip(("ball_a", "ball_b"), regions.balls.swapaxes(0, 1), strict=False):
        instances[field] = balls - (*camera.eye, 0)
    for side, forms in zip("ab", () if regions.forms is None else regions.forms.swapaxes(0, 1), strict=False):
        instances[f"place_{side}"], instances[f"form_{side}"] = forms[:, :4] - (*camera.eye, 0), forms[:, 4:]
    return instances


def planes_and_edges(instances: Any) -> tuple[Any, Any]:
    """How many each has in the form data: none for a box or a sphere, and one edge alone for a capsule."""
    if "form_a" in instances.dtype.names:
        return instances["form_a"][:, 1], instances["form_a"][:, 2]
    return np.zeros(len(instances)), np.zeros(len(instances))
