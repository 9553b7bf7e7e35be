"""The picture that explains the chosen finding."""

from typing import Any

import numpy as np

from ..._analysis.findings.picture import Arrow, Mark, Outline, Segment, Tone
from ..._analysis.findings.solids import has_pixels
from ..._geometry.answers import Floats
from ..._scene.rows import Rows
from ..._text import printable
from ..view.extents import screen_bounds
from ..view.finding_extent import points_of_mark
from ..view.palette import BACKGROUND, GOOD, MEASURE, MOTION, TEXT, WRONG, Color, faded
from ..view.views import Area
from .sketch import Label, Sketch

_COLORS = {Tone.FAULT: WRONG, Tone.RIGHT: GOOD, Tone.EARLIER: MOTION, Tone.MEASURE: MEASURE}
_GAP, _LINE = 6, 19  # points: from a mark to its caption, and between captions that would share a place
_LETTER, _NAME_LENGTH = 7, 32  # points that a letter takes, roughly; letters
Place = tuple[Any, tuple[float, float]]


def draw_finding(sketch: Sketch, picture: list[Mark]) -> None:
    for mark in picture:
        points, color = points_of_mark(mark), _COLORS[mark.tone]
        if points.shape[1] != sketch.view.dimension:
            continue
        if isinstance(mark, Outline):
            form = mark.shape.bounds._form if has_pixels(mark.shape) else mark.shape._form
            sketch.outline(form, color, 1.25 if mark.tone is Tone.EARLIER else 2, dashed=mark.dashed)
            caption_shape(sketch, points, mark.caption, color, above=mark.tone is not Tone.EARLIER)
            continue
        if isinstance(mark, Arrow):
            sketch.line(mark.start, mark.end, faded(BACKGROUND, 0.8), 5.5)  # or it is lost on a lit overlap
            sketch.arrow(mark.start, mark.end, color, 2.5)
        elif isinstance(mark, Segment):
            sketch.line(mark.start, mark.end, color, 2.5, dashed=mark.dashed)
        _caption_end(sketch, points, mark.caption, color)


def name_shapes(sketch: Sketch, rows: Rows) -> None:
    """Inside each where that fits: beside it, among the captions, a name could be taken for a neighbour's."""
    view = sketch.view
    rows = rows.take(rows.dimension == view.dimension)
    within = np.array(view.area[:2]), np.add(view.area[:2], view.area[2:])
    for row, bounds in enumerate(zip(*screen_bounds(view, rows), strict=True)):
        low, high = np.clip(bounds, *within)
        name = printable(rows.name[row][:_NAME_LENGTH])
        places = _around(low, high, _GAP * view.scale)
        if (high - low > np.array([_LETTER * len(name), _LINE]) * view.scale).all():
            x, (top, bottom) = (low[0] + high[0]) / 2, (low[1] + 3 * view.scale, high[1] - 3 * view.scale)
            middle: list[Place] = [((x, (top + bottom) / 2), (0.5, 0.5))] if row else []  # arrows start at the first's
            places = [*middle, ((x, top), (0.5, 0)), ((x, bottom), (0.5, 1)), *places]
        if np.isfinite([low, high]).all():
            sketch.labels.append(Label(name, TEXT, places))


def _around(low: Floats, high: Floats, gap: float) -> list[Place]:
    """Above, below, right and left of screen bounds."""
    x, y = (low + high) / 2
    return [
        ((x, low[1] - gap), (0.5, 1)),
        ((x, high[1] + gap), (0.5, 0)),
        ((high[0] + gap, y), (0, 0.5)),
        ((low[0] - gap, y), (1, 0.5)),
    ]


def caption_shape(sketch: Sketch, corners: Floats, text: str, color: Color, *, above: bool) -> None:
    points, gap = sketch.view.project(corners), _GAP * sketch.view.scale
    if not text or not np.isfinite(points).all():
        return
    over, under, *beside = _around(points.min(axis=0), points.max(axis=0), gap)
    _caption(sketch, text, color, [over, under, *beside] if above else [under, over, *beside])


def _caption_end(sketch: Sketch, ends: Floats, text: str, color: Color) -> None:
    """Past the end of a line if there is room, where it covers none of the line."""
    points, gap = sketch.view.project(ends), _GAP * sketch.view.scale
    if not np.isfinite(points).all():
        return
    low, high = points.min(axis=0) - gap / 2, points.max(axis=0) + gap / 2
    if len(points) > 1 and min(high - low) < 3 * gap:  # a slanted line's bounds would keep too much clear
        sketch.reserved.append(Area(*low, *(high - low)))
    sides = sorted(np.array([(1, 0), (-1, 0), (0, -1), (0, 1)]), key=lambda side: -side @ (points[-1] - points[0]))
    if text:
        _caption(sketch, text, color, [(points[-1] + side * gap, tuple((1 - side) / 2)) for side in sides])


def _caption(sketch: Sketch, text: str, color: Color, places: list[Place]) -> None:
    """A caption must not be left out for want of room, so it may also go some lines higher or lower."""
    shifts = np.outer([0, -1, 1, -2, 2, -3, 3], (0, _LINE * sketch.view.scale))
    sketch.labels.append(Label(printable(text), color, [(at + shift, part) for shift in shifts for at, part in places]))
