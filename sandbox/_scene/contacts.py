"""Finds a scene's touching and overlapping pairs, and keeps them while few items change."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._geometry.answers import Bools, Floats, Ints
from .._geometry.formulas import pixels
from .._geometry.formulas.dispatch import CONTAINS, PAIRS, look_up
from .._geometry.ops import COLUMNS, FLOATS
from .._spatial.broad_phase import Bounds, meeting_bounds
from .._spatial.pairs import too_many_pairs
from .columns import Columns, one_of
from .item import layers_meet
from .kinds import Kind
from .rows import Rows

_COUNTED_FROM = 1_000_000  # contacts
_FEW = 8  # changed items for which scanning every row beats sorting them
_REMEMBERED_CHANGES = 4096  # past this, starting afresh is as quick, and the list must not grow for ever


@dataclass(eq=False)
class ContactTable(Columns):
    """Sorted by (a, b), which are item ids with a < b."""

    a: Ints
    b: Ints
    overlapping: Bools  # else touching
    a_inside: Bools
    b_inside: Bools
    depth: Floats  # 0 for pixel colliders
    normal: Floats  # (3, K): the way that `a` must move
    pixels: Ints  # shared by a pixel collider; -1 for other pairs

    @classmethod
    def blank(cls, a: Ints, b: Ints) -> "ContactTable":
        count = len(a)
        overlapping, a_inside, b_inside = np.zeros((3, count), np.bool_)
        return cls(a, b, overlapping, a_inside, b_inside, np.zeros(count), np.zeros((3, count)), np.full(count, -1))

    @classmethod
    def empty(cls) -> "ContactTable":
        return cls.blank(np.empty(0, np.int64), np.empty(0, np.int64))


def _forms(rows: Rows, chosen: Ints) -> Any:
    return rows.forms(Kind(int(rows.kind[chosen[0]])), chosen)


def _plain_contacts(rows: Rows, i: Ints, j: Ints) -> ContactTable:
    """For pairs that are all of the same two plain kinds."""
    a, b = _forms(rows, i), _forms(rows, j)
    pair = look_up(PAIRS, a, b)
    margins = pair.margin(COLUMNS, a, b)
    table = ContactTable.blank(rows.id[i], rows.id[j])
    table.overlapping = margins > 0
    table.a_inside = look_up(CONTAINS, b, a)(COLUMNS, b, a)
    table.b_inside = look_up(CONTAINS, a, b)(COLUMNS, a, b)
    normal, depth = pair.push_out(COLUMNS, a, b)
    table.normal[: len(normal)] = np.where(table.overlapping, normal, 0.0)
    table.depth = np.where(table.overlapping, depth, 0.0)
    return table.take(margins >= 0)


def _pixel_contacts(rows: Rows, i: Ints, j: Ints) -> ContactTable:
    table = ContactTable.blank(rows.id[i], rows.id[j])
    for k, (a, b) in enumerate(zip(map(rows.form, i), map(rows.form, j), strict=True)):
        margin = look_up(PAIRS, a, b).margin(FLOATS, a, b)
        table.pixels[k] = 0 if margin == 0 else -1
        if margin > 0:
            table.overlapping[k] = True
            table.pixels[k] = pixels.shared(a, b)[1].sum()
            table.a_inside[k] = look_up(CONTAINS, b, a)(FLOATS, b, a)
            table.b_inside[k] = look_up(CONTAINS, a, b)(FLOATS, a, b)
    return table.take(table.pixels >= 0)


def _by_kinds(rows: Rows, i: Ints, j: Ints) -> Iterator[tuple[bool, Ints, Ints]]:
    """The pairs whose layers meet, in groups of the same two kinds, and whether one of those is pixels."""
    tested = layers_meet(rows.layer[i], rows.mask[i], rows.layer[j], rows.mask[j])
    i, j = i[tested], j[tested]
    codes = rows.kind[i].astype(np.int64) * len(Kind) + rows.kind[j]
    for code in np.unique(codes).tolist():
        yield Kind.PIXELS in divmod(code, len(Kind)), i[codes == code], j[codes == code]


def _padded(lo: Floats, hi: Floats) -> Bounds:
    """A ball's stored bounds are rounded, and may fall short of where its formula still finds a touch."""
    slack = np.maximum(np.abs(lo), np.abs(hi)) * 2**-48 + 1e-150
    return Bounds(lo - slack, hi + slack)


def testable_bounds(rows: Rows, dimension: int, among: Any = True) -> tuple[Ints, Bounds]:
    """The rows of a space that can meet anything, and the bounds that the broad phase is given for them."""
    chosen = np.flatnonzero(among & rows.collides & (rows.dimension == dimension))
    chosen = chosen[(rows.layer[chosen] != 0) & (rows.mask[chosen] != 0)]
    return chosen, _padded(rows.lo[:dimension].take(chosen, axis=1), rows.hi[:dimension].take(chosen, axis=1))


def _candidates(rows: Rows, changed: Bools) -> Iterator[tuple[Ints, Ints]]:
    """Rows i < j whose bounds meet, and of which at least one has changed."""
    for dimension in (2, 3):
        fresh, moved = testable_bounds(rows, dimension, changed)
        if not fresh.size:
            continue
        for i, j in meeting_bounds(moved) if len(fresh) > 1 else ():
            yield fresh[i], fresh[j]
        # Only what lies near the changed items is looked at. The reach is far more than any rounding of bounds.
        near, reach = ~changed, 2**-40 * max(-rows.lo.min(), rows.hi.max()) + 1e-140
        for k in range(dimension):
            near &= (rows.lo[k] <= moved.hi[k].max() + reach) & (rows.hi[k] >= moved.lo[k].min() - reach)
        still, others = testable_bounds(rows, dimension, near)
        for i, j in [scan_bounds(moved, others)] if len(fresh) <= _FEW else meeting_bounds(moved, others):
            yield np.minimum(fresh[i], still[j]), np.maximum(fresh[i], still[j])


def scan_bounds(few: Bounds, many: Bounds) -> tuple[Any, Any]:
    """The rows whose bounds meet, by comparing all with all."""
    meet = (few.lo[:, :, None] <= many.hi[:, None]) & (many.lo[:, None] <= few.hi[:, :, None])
    i, j = np.nonzero(meet.all(axis=0))
    return i, j


class ContactCache:
    def __init__(self) -> None:
        self._table: ContactTable | None = None
        self._changed: list[Ints] = []

    def invalidate(self, ids: Ints) -> None:
        if len(self._changed) > _REMEMBERED_CHANGES:
            self._table, self._changed = None, []
        if self._table is not None:
            self._changed.append(ids)

    def refreshed(self, rows: Rows, max_pairs: int) -> ContactTable:
        if self._table is None:
            self._table = _extended(ContactTable.empty(), rows, np.ones(len(rows), np.bool_), max_pairs)
        elif self._changed:
            ids = np.unique(np.concatenate(self._changed))
            stale = one_of(self._table.a, ids) | one_of(self._table.b, ids)
            kept = self._table.take(~stale) if stale.any() else self._table
            self._table, self._changed = _extended(kept, rows, one_of(rows.id, ids), max_pairs), []
        if len(self._table) > max_pairs:
            raise too_many_pairs(max_pairs)
        return self._table


def _count_ahead(rows: Rows, changed: Bools, max_pairs: int) -> None:
    """Refuses a pile by its verdicts alone, which are quick and take no memory."""
    total = 0
    for i, j in _candidates(rows, changed):
        for a, b in ((_forms(rows, a), _forms(rows, b)) for masked, a, b in _by_kinds(rows, i, j) if not masked):
            if (total := total + int((look_up(PAIRS, a, b).margin(COLUMNS, a, b) >= 0).sum())) > max_pairs:
                raise too_many_pairs(max_pairs)


def _extended(kept: ContactTable, rows: Rows, changed: Bools, max_pairs: int) -> ContactTable:
    parts, total = [kept], len(kept)
    for i, j in _candidates(rows, changed):
        for has_pixels, first, second in _by_kinds(rows, i, j):
            parts.append((_pixel_contacts if has_pixels else _plain_contacts)(rows, first, second))
            before, total = total, total + len(parts[-1])
            if total > max_pairs:
                raise too_many_pairs(max_pairs)
            if before <= _COUNTED_FROM < total:
                _count_ahead(rows, changed, max_pairs)
    if total == len(kept):
        return kept
    table = ContactTable.join(parts)
    return table.take(np.argsort(table.a << 32 | table.b, kind="stable"))
