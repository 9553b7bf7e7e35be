"""The colliders of one space as play mode sees them: numbers in columns, which it moves in place."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._geometry.answers import Floats, Ints
from .._geometry.batches import ALONE, as_columns, batch_keys, pair_places
from .._geometry.formulas.dispatch import PAIRS, Pair, look_up
from .._geometry.ops import COLUMNS
from .._scene.kinds import PLAIN, Kind
from .._scene.rows import Rows


def play_shapes(rows: Rows) -> tuple[Any, Floats]:
    """A kind and its numbers for each row. A general shape's numbers are how far it has moved.

    Pixels have no push-out, so they play as the bounds of what is solid. What cannot collide plays as its bounds.
    """
    kinds, numbers = rows.kind.copy(), rows.numbers.copy()
    for row in np.flatnonzero(rows.kind >= Kind.PIXELS).tolist():
        lo, hi = rows.lo[:, row], rows.hi[:, row]
        if rows.kind[row] == Kind.PIXELS:
            lo, hi = np.array(rows.form(row).bounds[:2])
        if rows.dimension[row] == 2:
            kinds[row], numbers[:4, row] = Kind.RECT, (*lo[:2], *(hi - lo)[:2])
        else:
            kinds[row], numbers[:, row] = Kind.BOX, (*lo, *hi)
    return kinds, numbers


class Bodies:
    """`rows` has the general shapes where they started."""

    def __init__(self, rows: Rows, kinds: Any, numbers: Floats, dimension: int) -> None:
        self.kinds, self.numbers, self.dimension, self._rows = kinds, numbers, dimension, rows
        self._groups = {Kind(kind): kinds == kind for kind in np.unique(kinds).tolist() if kind in PLAIN}
        self._general = kinds == Kind.GENERAL
        self._keys = np.where(self._general, ALONE, kinds.astype(np.int8))
        self._moved: dict[int, tuple[list[float], Any]] = {}

    def bounds(self) -> tuple[Floats, Floats]:
        d = self.dimension
        lo, hi = self._rows.lo[:d] + self.numbers[:d], self._rows.hi[:d] + self.numbers[:d]
        for kind, group in self._groups.items():
            lo[:, group], hi[:, group], _ = PLAIN[kind].form(self.numbers[:, group]).bounds
        return lo, hi

    def least_move(self, rows: Ints, normals: Floats) -> Floats:
        """A shorter move along the normal would be rounded away."""
        sizes = np.abs(self.numbers[: self.dimension, rows])
        if (general := self._general[rows]).any():
            sizes += general * np.maximum(-self._rows.lo, self._rows.hi)[: self.dimension, rows]
        return np.spacing((sizes * np.abs(normals)).max(axis=0))  # type: ignore[no-any-return]

    def move(self, offsets: Floats) -> None:
        for kind, group in self._groups.items():
            for start in PLAIN[kind].points:
                self.numbers[start : start + self.dimension] += offsets * group
        self.numbers[: self.dimension, self._general] += offsets[:, self._general]

    def _form(self, rows: Ints) -> Any:
        """Of rows of one batch. A general shape is moved as the frame will show it, so that both round alike."""
        if not self._general[row := int(rows[0])]:
            return PLAIN[Kind(int(self.kinds[row]))].form(self.numbers.take(rows, axis=1))
        if not any(offset := self.numbers[: self.dimension, row].tolist()):
            return self._rows.form(row)
        if row not in self._moved or self._moved[row][0] != offset:
            self._moved[row] = offset, self._rows.collider(row).translated(offset)._form
        return self._moved[row][1]

    def _batches(self, i: Ints, j: Ints) -> Iterator[tuple[Ints, Pair, Any, Any]]:
        for chosen in pair_places(batch_keys(self._keys, i), batch_keys(self._keys, j)):
            a, b = self._form(i[chosen]), self._form(j[chosen])
            yield chosen, look_up(PAIRS, a, b), a, b

    def depths(self, i: Ints, j: Ints) -> tuple[Floats, Floats]:
        """How deep each i lies in its j, which is 0 for a touch and -1 when apart, and its way out."""
        depths, normals = np.empty(len(i)), np.zeros((self.dimension, len(i)))
        for chosen, pair, a, b in self._batches(i, j):
            depths[chosen] = np.sign(margins := pair.margin(COLUMNS, a, b))
            if np.any(margins > 0):
                normal, depth = pair.way_out(COLUMNS, a, b)
                normals[:, chosen], depths[chosen] = as_columns(normal), np.where(margins > 0, depth, depths[chosen])
        return depths, normals

    def shared(self, i: Ints, j: Ints) -> Floats:
        """The area or volume that the bounds of overlapping pairs have in common."""
        lo, hi = self.bounds()
        return (np.minimum(hi[:, i], hi[:, j]) - np.maximum(lo[:, i], lo[:, j])).prod(axis=0)  # type: ignore[no-any-return]

    def impacts(self, i: Ints, j: Ints, motion: Floats, skin: Floats) -> tuple[Floats, Floats]:
        """When each i, moving by `motion` against its j, runs into it, and the normal. The time is inf for never.

        Whether and where is judged with i shrunk by `skin`. Else a shape that rounding has sunk into a floor by its
        last digit would snag on the side of the next tile.
        """
        times, normals = np.full(len(i), np.inf), np.zeros((self.dimension, len(i)))
        lo, hi = self.bounds()
        # Most pairs are settled by the bounds of the path, and the exact sweep has a high fixed cost.
        behind, ahead = lo[:, i] + np.minimum(motion, 0), hi[:, i] + np.maximum(motion, 0)
        near = np.flatnonzero(((behind <= hi[:, j]) & (lo[:, j] <= ahead)).all(axis=0))
        for among, pair, a, b in self._batches(i[near], j[near]):
            chosen = near[among]
            step, core = motion[:, chosen], a.shrunk(skin[chosen] if a.rows else float(skin[chosen[0]]))
            with np.errstate(over="ignore", invalid="ignore"):
                core_time, normal = pair.sweep(COLUMNS, core, step, b)
                time = pair.sweep(COLUMNS, a, step, b)[0] if (core_time <= 1).any() else core_time
            time = np.where(pair.margin(COLUMNS, a, b) > 0, 0.0, time)
            if np.any(sunk := pair.margin(COLUMNS, core, b) > 0):
                normal = np.where(sunk, as_columns(pair.way_out(COLUMNS, core, b)[0]), normal)
            times[chosen] = np.where(sunk | (core_time <= 1), np.minimum(time, core_time), np.inf)
            normals[:, chosen] = normal
        return times, normals
