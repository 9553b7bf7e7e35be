"""How each 3D solid looks: opaque or translucent, and whether its state shows in its lines or in its fill."""

from typing import Any

import numpy as np

from .._analysis.culling import Culled
from .._editor.view.palette import BACKGROUND, SOLID_FILLS, Highlight
from .._geometry.answers import Bools, Floats, Ints
from .._geometry.shapes.oriented import OrientedBox
from .._scene.rows import NO_COLOR
from .camera_uniforms import CameraUniforms
from .shadows import is_slab
from .solid_instances import planes_and_edges, solid_instances
from .styles import DrawState, Regions

_FILL_OPACITY = 0.27  # of a translucent one
_SMALLEST_OUTLINED = 8  # points; smaller shapes are filled in their state's colour instead
_CROWD, SMALLEST_OUTLINED_IN_A_CROWD = 400, 40  # items, and points: there, outlines would be all one saw
_FILLS = np.array([SOLID_FILLS[kind][:3] for kind in ("box", "round", "turned", "hull")])
FLOOR_SHADE = 0.6  # a floor fills the view and faces the sun, and would outshine what stands on it


def styled_solids(camera: CameraUniforms, state: DrawState, rows: Ints, shapes: Regions, point_size: float) -> Any:
    sizes = camera.pixel_size((shapes.lo + shapes.hi) / 2) * point_size
    least = _SMALLEST_OUTLINED if len(state.rows) <= _CROWD else SMALLEST_OUTLINED_IN_A_CROWD
    small = (shapes.hi - shapes.lo).max(axis=1) < least * sizes
    _enlarge_tiny(shapes, sizes)
    instances = solid_instances(camera, shapes)
    planes, edges = planes_and_edges(instances)
    small |= (planes > 0) & (edges == 0)  # a solid with too many edges to draw shows its state by its fill, too
    state.set_style(instances, rows, _FILL_OPACITY)
    around_the_eye = ((instances["lo"] < 0) & (instances["hi"] > 0)).all(axis=1) & (planes + edges == 0)
    opaque = ~state.translucent[rows] & ~around_the_eye
    _make_opaque(instances, state, rows, opaque)
    fill, line = instances["fill"], instances["line"]
    fill[small & ~opaque] = (line[small & ~opaque] + fill[small & ~opaque] * 0.6) * 0.5  # under the regions
    lit = small & opaque & (state.highlights[rows] != Highlight.APART)
    fill[lit, :3] += (line[lit, :3] - fill[lit, :3]) * 0.6
    instances["style"][small & (instances["style"][:, 2] == 0), 0] = 0
    return instances


def _make_opaque(instances: Any, state: DrawState, rows: Ints, opaque: Bools) -> None:
    fill, (planes, edges) = instances["fill"], planes_and_edges(instances)
    is_round = (instances["ball_a"][:, 3] >= 0) | ((planes == 0) & (edges > 0))
    kinds = np.select([is_round, state.rows.of_type(OrientedBox)[rows], planes > 0], [1, 2, 3])
    own = opaque & (state.rows.color[rows] == NO_COLOR)
    if state.culling is not None:
        own &= state.culling[rows] == Culled.UNTESTED
        fill[opaque & (state.culling[rows] == Culled.CULLED), :3] *= 0.7
    fill[own, :3] = _FILLS[kinds[own]]
    fill[own & is_slab(instances["hi"] - instances["lo"]), :3] *= FLOOR_SHADE
    fill[opaque, 3] = 1
    plain = opaque & (state.highlights[rows] == Highlight.APART)
    instances["line"][plain, :3] = fill[plain, :3] * 0.22 + np.multiply(BACKGROUND[:3], 0.8)


def _enlarge_tiny(shapes: Regions, sizes: Floats) -> None:
    """What is under two points across would slip between the pixels' rays."""
    padding = np.maximum(2 * sizes - (shapes.hi - shapes.lo).max(axis=1), 0) / 2
    shapes.lo[:] -= padding[:, None]
    shapes.hi[:] += padding[:, None]
    shapes.balls[:, 0, 3] += padding * (shapes.balls[:, 0, 3] >= 0)
    if shapes.forms is not None:
        shapes.forms[:, 0, 3] += padding
