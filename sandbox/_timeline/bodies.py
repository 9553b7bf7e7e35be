"""The colliders of one space as play mode sees them: plain shapes in columns that it moves in place."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._geometry.answers import Floats, Ints
from .._geometry.formulas.dispatch import PAIRS, Pair, look_up
from .._geometry.ops import COLUMNS
from .._scene.kinds import PLAIN, Kind
from .._scene.rows import Rows


def play_shapes(rows: Rows) -> tuple[Any, Floats]:
    """A plain kind and its numbers for each row.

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
    def __init__(self, kinds: Any, numbers: Floats, dimension: int) -> None:
        self.kinds, self.numbers, self.dimension = kinds, numbers, dimension
        self._groups = {Kind(kind): kinds == kind for kind in np.unique(kinds).tolist()}

    def bounds(self) -> tuple[Floats, Floats]:
        lo, hi = np.empty((2, self.dimension, len(self.kinds)))
        for kind, group in self._groups.items():
            lo[:, group], hi[:, group], _ = PLAIN[kind].form(self.numbers[:, group]).bounds
        return lo, hi

    def move(self, offsets: Floats) -> None:
        for kind, group in self._groups.items():
            for start in PLAIN[kind].points:
                self.numbers[start : start + self.dimension] += offsets * group

    def _by_kinds(self, i: Ints, j: Ints) -> Iterator[tuple[Ints, Pair, Any, Any]]:
        codes = self.kinds.take(i) * np.int64(len(Kind)) + self.kinds.take(j)
        for code in np.unique(codes).tolist():
            chosen = np.flatnonzero(codes == code)
            a, b = (
                PLAIN[Kind(kind)].form(self.numbers.take(rows[chosen], axis=1))
                for kind, rows in zip(divmod(code, len(Kind)), (i, j), strict=True)
            )
            yield chosen, look_up(PAIRS, a, b), a, b

    def depths(self, i: Ints, j: Ints) -> tuple[Floats, Floats]:
        """How deep each i lies in its j, which is 0 for a touch and -1 when apart, and its way out."""
        depths, normals = np.empty(len(i)), np.empty((self.dimension, len(i)))
        for chosen, pair, a, b in self._by_kinds(i, j):
            margins = pair.margin(COLUMNS, a, b)
            normals[:, chosen], depth = pair.push_out(COLUMNS, a, b)
            depths[chosen] = np.where(margins > 0, depth, np.sign(margins))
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
        for among, pair, a, b in self._by_kinds(i[near], j[near]):
            chosen = near[among]
            step, core = motion[:, chosen], a.shrunk(skin[chosen])
            with np.errstate(over="ignore", invalid="ignore"):
                core_time, normal = pair.sweep(COLUMNS, core, step, b)
                time = pair.sweep(COLUMNS, a, step, b)[0] if (core_time <= 1).any() else core_time
            time = np.where(pair.margin(COLUMNS, a, b) > 0, 0.0, time)
            if (sunk := pair.margin(COLUMNS, core, b) > 0).any():
                normal = np.where(sunk, pair.push_out(COLUMNS, core, b)[0], normal)
            times[chosen] = np.where(sunk | (core_time <= 1), np.minimum(time, core_time), np.inf)
            normals[:, chosen] = normal
        return times, normals
