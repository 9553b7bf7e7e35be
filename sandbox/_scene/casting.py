"""Casts one ray at every collider of a scene."""

import math
from typing import Any

import numpy as np

from .._geometry.answers import Bools, Floats, Hit, Hits, Ints
from .._geometry.formulas.dispatch import CASTS, look_up
from .._geometry.ops import COLUMNS, FLOATS
from .._geometry.shapes.ray import Ray, RayArray
from .._spatial.index import NumpyIndex
from .item import Item, layers_meet
from .kinds import PLAIN, Kind
from .rows import Rows


class NamedHit(Hit):
    """A `Hit` on an item of a scene."""

    name: str

    def __repr__(self) -> str:
        return f"Hit(distance={self.distance!r}, point={self.point}, normal={self.normal}, name={self.name!r})"


def cast_at_all(rows: Rows, ray: Ray, among: Bools | None = None) -> tuple[Ints, Floats]:
    """The rows that the ray hits and their distances, nearest first, and in scene order on a tie."""
    space = rows.dimension == ray._dimension
    among = space if among is None else space & among
    distances, line = np.full(len(rows), math.inf), ray._form
    for _, group, form in rows.plain_groups(among):
        with np.errstate(over="ignore", invalid="ignore"):
            distances[group] = look_up(CASTS, line, form)(COLUMNS, line, form)[0]
    for row in np.flatnonzero(among & (rows.kind == Kind.PIXELS)).tolist():
        pixels = rows.form(row)
        distances[row] = look_up(CASTS, line, pixels)(FLOATS, line, pixels)[0]
    hit = np.flatnonzero(distances < math.inf)
    hit = hit[np.argsort(distances[hit], kind="stable")]
    return hit, distances[hit]


def seen_by(rows: Rows, ray: Item) -> Bools:
    """The rows whose layers and masks let this ray item test them."""
    return layers_meet(rows.layer, rows.mask, np.uint64(ray.layer), np.uint64(ray.mask))  # type: ignore[no-any-return]


def nearest_hit(rows: Rows, ray: Ray, max_distance: float, among: Bools | None = None) -> NamedHit | None:
    order, _ = cast_at_all(rows, ray, among)
    if not order.size:
        return None
    item = rows.item(int(order[0]))
    target: Any = item.shape
    if (hit := ray.cast(target, max_distance=max_distance)) is None:
        return None
    named = NamedHit(*hit)
    named.name = item.name
    return named


class SceneIndex:
    """The plain colliders among some rows, ready for many casts. It does not follow later changes."""

    def __init__(self, rows: Rows, among: Bools) -> None:
        self._indexes = [
            (group, NumpyIndex(PLAIN[kind].array(rows.numbers[:, group])))
            for kind, group, _ in rows.plain_groups(among)
        ]

    def cast(self, rays: RayArray) -> Hits:
        """Each ray's nearest hit, with rows for indices."""
        count, shape = len(rays), rays.origin.shape
        best = Hits(np.full(count, -1), np.full(count, math.inf), np.zeros(shape), np.zeros(shape))
        for group, index in self._indexes:
            hits = index.cast(rays)
            hits = hits._replace(index=np.where(hits.index < 0, -1, group[hits.index]))
            nearer = (hits.distance < best.distance) | ((hits.distance == best.distance) & (hits.index < best.index))
            for kept, found in zip(best, hits, strict=True):
                kept[nearer] = found[nearer]
        return best
