"""Draws the 2D view."""

import math
from typing import Any

import moderngl
import numpy as np

from .._editor.view.extents import drawn_bounds
from .._editor.view.palette import AXIS_COLORS, BACKGROUND, GRID, LEVEL_LINE, TEXT, WARNING, Highlight, faded
from .._editor.view.views import View2D
from .._geometry.answers import Bools, Floats, Ints
from .._geometry.shapes.sprite import Sprite
from .._scene.item import ROLES
from .._scene.kinds import Kind, Part
from .._scene.level import Level
from .batch import Batch
from .form_data import FormData
from .gpu import GlResources, Quads, Target, begin_painting
from .level_art import Camera
from .level_pass import LevelPass, is_far
from .overdraw import worth_drawing_2d
from .shape_quads import ShapeQuads, layouts
from .sprites import SpritePass
from .styles import DASHED, SOLID, DrawState, Regions, style_regions, thicken_touches

_INSTANCES = layouts(
    [("box", "4f4"), ("disc_a", "3f4"), ("disc_b", "3f4"), ("fill", "4f4"), ("line", "4f4"), ("style", "3f4")], 2
)
_FILL_OPACITY = 0.2
_MASK_FILL = (0.62, 0.67, 0.75, 0.8)
_OFF_SCREEN = 4096  # pixels beyond which a box is cut, so that float32 still holds its visible edges
_CLEAR_CELL = 36  # pixels
_PIXEL_GRID_ZOOM = 8  # points a world pixel, from which every pixel gets its lines
_SMALL_SHARE, _FAINT, _MANY_ON_ART = 0.6, 0.25, 24  # of the smaller one's bounds; a fill's strength; contacts


def _thin(instances: Any, strengths: Floats) -> None:
    """A region with less of a fill is told by its outline."""
    thinned = strengths < 1
    instances["line"][thinned, :3] = instances["fill"][thinned, :3]
    instances["style"][thinned, 0] = np.where(strengths[thinned] > 0, 2, 1)
    instances["fill"][:, 3] *= strengths
    instances["line"][strengths == 0, 3], instances["style"][strengths == 0, 1] = 0.6, SOLID


class Pass2D(GlResources):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._grid = self.own(Quads(ctx, "screen.vert", "flat_grid.frag"))
        self._grid.set(ink=GRID[:3], x_ink=AXIS_COLORS[0][:3], y_ink=AXIS_COLORS[1][:3])
        self._forms = self.own(FormData(ctx))
        self._shapes = self.own(ShapeQuads(ctx, "flat_shape.vert", "flat_shape.frag", self._forms))
        self._sprites = self.own(SpritePass(ctx))
        self._level = self.own(LevelPass(ctx))
        self._batch = Batch(2)

    def draw(self, target: Target, view: View2D, state: DrawState) -> int:
        """Returns how many shapes were left out, deep in piles."""
        self._view, self._size = view, np.array(target.size)
        self._zoom = view.pixel_ratio / view.unit_size()
        self._camera = Camera(view.focus, self._zoom, self._size)
        begin_painting(self.ctx, target.framebuffer)
        target.framebuffer.clear(*BACKGROUND)
        for quads in (self._grid, self._shapes, self._sprites.quads):
            quads.set(target_size=target.size, point_size=view.scale * view.pixel_ratio)
        self._shapes.set(zoom=self._zoom)
        self._forms.begin()
        points_a_unit = 1 / view.point_size(view.focus)
        cell = 8.0 ** math.ceil(math.log(_PIXEL_GRID_ZOOM / points_a_unit, 8))
        growth = min(1, math.log(cell * points_a_unit / _PIXEL_GRID_ZOOM, 8) * 1.5 + 0.25)
        self._draw_grid(cell, (0.06 * growth, 0.06 + 0.05 * growth), self._to_pixels(np.zeros(2)))
        level, point_size = state.store.settings.level, view.scale * view.pixel_ratio
        self._level.draw_under(level, self._camera, point_size, dim=state.masks or state.seams)
        self._draw_items(state)
        if level and state.seams:
            self._level.draw_seams(level, self._camera, point_size)
        self._draw_contacts(state)
        if points_a_unit >= _PIXEL_GRID_ZOOM and (state.rows.kind == Kind.PIXELS).any():
            self._draw_grid(1, (0.1, 0.1), np.full(2, -1e6))  # over the sprites, to count their pixels by
        self._sprites.images.release_unused()
        return self._batch.skipped

    def _to_pixels(self, points: Any) -> Floats:
        return self._camera.to_pixels(points)

    def _draw_grid(self, cell: float, strength: tuple[float, float], origin: Floats) -> None:
        phase = self._to_pixels(np.round(self._view.focus / (cell * 8)) * cell * 8)
        self._grid.draw(phase=phase, spacing=cell * self._zoom, strength=strength, origin=origin)

    def _instances(self, regions: Regions) -> Any:
        instances = np.zeros(len(regions.lo), _INSTANCES[regions.forms is not None])
        lo, hi = self._to_pixels(regions.lo), self._to_pixels(regions.hi)
        padding = np.maximum(1.5 - (hi - lo), 0) / 2  # what has no size must still be seen
        instances["box"] = np.hstack([lo - padding, hi + padding]).clip(-_OFF_SCREEN, self._size.max() + _OFF_SCREEN)
        for field, discs in zip(("disc_a", "disc_b"), regions.balls.swapaxes(0, 1), strict=False):
            instances[field][:, :2] = self._to_pixels(discs[:, :2])
            instances[field][:, 2] = np.where(discs[:, 2] < 0, -1, np.maximum(discs[:, 2] * self._zoom, 1))
        if regions.balls.shape[1] == 1:
            instances["disc_b"][:, 2] = -1
        for side, forms in zip("ab", () if regions.forms is None else regions.forms.swapaxes(0, 1), strict=False):
            least = 0.75 * (forms[:, 6] <= 2)  # pixels: a segment must still be seen
            radii = np.maximum(forms[:, 3] * self._zoom, least)
            instances[f"place_{side}"] = np.column_stack([self._to_pixels(forms[:, :2]), radii])
            instances[f"form_{side}"] = forms[:, 4:]
        return instances

    def _visible(self, state: DrawState) -> tuple[Ints, Bools]:
        rows, camera, near = state.rows, self._camera, None
        if level := state.store.settings.level:
            rows = rows.take(near := state.store.rows_near(camera.lo, camera.hi, tiles=not is_far(level, camera)))
        lo, hi = (self._to_pixels(side.T) for side in drawn_bounds(rows, 2))
        on_screen = ((hi >= -8) & (lo <= self._size + 8)).all(axis=1)
        shown = np.flatnonzero(rows.collides & (rows.dimension == 2) & ~rows.hidden & on_screen)
        return shown if near is None else near[shown], worth_drawing_2d(lo[shown], hi[shown], self._size)

    def _styled(self, state: DrawState, shown: Ints) -> Any:
        rows = state.rows
        instances = self._instances(state.shapes(shown, 2, self._forms))
        state.set_style(instances, shown, _FILL_OPACITY)
        if level := state.store.settings.level:
            self._style_level(instances, state, shown, level)
        if state.store.settings.level:  # what moves in a level must stand out from its tiles
            own = ~rows.in_level[shown] & ~rows.has_art(shown)
            instances["fill"][own, 3] *= 2.5
            instances["line"][own & (state.highlights[shown] == Highlight.APART)] = TEXT
        # A hitbox lies over art of any colour, so it is light with a dark edge.
        hitboxes = rows.has_art(shown) & (rows.kind[shown] != Kind.PIXELS)
        instances["line"][hitboxes & (state.highlights[shown] == Highlight.APART)] = TEXT
        instances["style"][hitboxes & (instances["style"][:, 2] == 0), 2] = -0.7
        return instances

    def _style_level(self, instances: Any, state: DrawState, shown: Ints, level: Level) -> None:
        rows = state.rows
        quiet = (rows.part[shown] != Part.OWN) & (state.highlights[shown] == Highlight.APART)
        stops = rows.take(shown[quiet]).blocks | (rows.role[shown[quiet]] == ROLES.index("one-way"))
        # Around small cells, full lines would hide the art.
        strength = 0.2 if state.seams else min(max(level.cell_size * self._zoom / _CLEAR_CELL, 0.3), 0.8)
        instances["line"][quiet] = np.where(stops[:, None], faded(LEVEL_LINE, strength), WARNING)
        instances["fill"][quiet, 3] *= np.where(stops, 1, 0.3)
        instances["style"][quiet, :2] = np.where(stops[:, None], (0.8, SOLID), (1.25, DASHED))

    def _draw_items(self, state: DrawState) -> None:
        """In scene order: one instanced draw for each run of shapes between sprites."""
        camera = self._view.camera, self._zoom, *self._size, state.has_general, state.seams, self._forms.generation
        self._batch.update(state, camera, lambda: self._visible(state), lambda rows: self._styled(state, rows))
        rows, shown, instances = state.rows, self._batch.rows, self._batch.instances
        start = 0
        for k in np.flatnonzero(rows.has_art(shown)).tolist():
            self._shapes.draw(instances[start:k])
            sprite = rows.body[shown[k]]
            collides = bool(rows.mask[shown[k]] and rows.layer[shown[k]])
            self._draw_sprite(
                sprite, instances[k], state, quiet=state.highlights[shown[k]] == Highlight.APART, collides=collides
            )
            start = k + (sprite.collider == "pixels")  # a hitbox is drawn over its art, with the next run
        self._shapes.draw(instances[start:])

    def _draw_sprite(self, sprite: Sprite, style: Any, state: DrawState, *, quiet: bool, collides: bool) -> None:
        as_mask = state.masks and collides and sprite.collider == "pixels"
        width, pattern, halo = style["style"].tolist() if sprite.collider == "pixels" else (0, 0, 0)
        self._sprites.draw_sprite(
            sprite,
            self._to_pixels,
            art_strength=0.25 if state.masks else 1.0,
            fill=_MASK_FILL if as_mask else (0, 0, 0, 0),
            line=style["line"],
            style=(0 if quiet else min(width, 1.5), pattern, halo),
        )

    @staticmethod
    def _over_art(state: DrawState, i: Ints, j: Ints, highlights: Any) -> Floats:
        """How strongly each region is filled: a small one fully, a large one over art faintly, and of many none."""
        rows, strengths = state.rows, np.ones(len(i))
        on_art = (rows.has_art(i) | rows.has_art(j) | rows.in_level[i] | rows.in_level[j]) & (not state.masks)
        on_art &= highlights != Highlight.TOUCHING
        areas = [(rows.hi[:2, own] - rows.lo[:2, own]).prod(axis=0) for own in (i, j)]
        sides = np.minimum(rows.hi[:2, i], rows.hi[:2, j]) - np.maximum(rows.lo[:2, i], rows.lo[:2, j])
        strengths[on_art & (sides.prod(axis=0) > np.minimum(*areas) * _SMALL_SHARE)] = _FAINT
        if on_art.sum() > _MANY_ON_ART:  # even faint ones would add up
            strengths[on_art] = np.where(state.in_focus[i] | state.in_focus[j], _FAINT / 2, 0)[on_art]
        return strengths

    def _draw_contacts(self, state: DrawState) -> None:
        rows = state.rows
        i, j, highlights = state.lit_pairs(2)
        lo, hi = np.maximum(rows.lo[:2, i], rows.lo[:2, j]), np.minimum(rows.hi[:2, i], rows.hi[:2, j])
        seen = worth_drawing_2d(self._to_pixels(lo.T), self._to_pixels(hi.T), self._size)
        i, j, highlights = i[seen], j[seen], highlights[seen]
        by_pixels = (rows.kind[i] == Kind.PIXELS) | (rows.kind[j] == Kind.PIXELS)
        quiet, strengths = state.quiet(i, j, highlights), self._over_art(state, i, j, highlights)
        regions = state.regions(i[~by_pixels], j[~by_pixels], highlights[~by_pixels], 2, self._forms)
        thicken_touches(regions, self._view.point_size(self._view.focus) * np.where(quiet[~by_pixels], 0.55, 1))
        instances = self._instances(regions)
        style_regions(instances, regions.highlights, quiet[~by_pixels])
        _thin(instances, strengths[~by_pixels])
        under = int((regions.highlights == Highlight.CONTAINED).sum())
        self._shapes.draw(instances[:under])

        pairs = np.flatnonzero(by_pixels & (highlights != Highlight.TOUCHING))
        styles = np.zeros(len(pairs), _INSTANCES[0])
        style_regions(styles, highlights[pairs], quiet[pairs])
        _thin(styles, strengths[pairs])
        styles["style"][:, 2] = -0.6 * (
            strengths[pairs] > 0
        )  # a dark edge, or the highlight would vanish on orange art
        for a, b, style in zip(i[pairs].tolist(), j[pairs].tolist(), styles, strict=True):
            forms = rows.form(a), rows.form(b)
            key = tuple(f if rows.kind[row] >= Kind.GENERAL else repr(f) for row, f in zip((a, b), forms, strict=True))
            uniforms = {"fill": style["fill"], "line": style["line"], "style": style["style"]}
            self._sprites.draw_shared(key, *forms, self._to_pixels, **uniforms)
        self._shapes.draw(instances[under:])
