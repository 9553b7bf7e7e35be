"""A view's instances, kept from frame to frame so that a drag rebuilds only what it has changed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._geometry.answers import Bools, Ints
from .styles import Picture

_ALWAYS_DRAWN = 8  # of the selected


class Batch:
    def __init__(self, dimension: int) -> None:
        self._dimension = dimension
        self._key: object = None
        self._revision = 0
        self._looks: Any = None
        self._highlighted: Any = None
        self._places: Any = None  # of each row among the instances, or -1
        self.rows: Ints = np.empty(0, np.int64)
        self.instances: Any = None
        self.buried = 0

    def update(
        self, picture: Picture, camera: object, choose: Callable[[], tuple[Ints, Bools]], build: Callable[[Ints], Any]
    ) -> None:
        """`choose` gives the rows in order, and which are not buried in a pile. `build` gives some rows' instances."""
        store = picture.store
        key = store, store.naming, camera
        highlighted = store.rows_of(np.append(picture.selection, [] if picture.hover is None else [picture.hover]))
        chosen = highlighted[: min(len(picture.selection), _ALWAYS_DRAWN)]
        touched = self._touched(picture) if key == self._key else None
        if touched is None or (self.buried and (self._places[chosen] < 0).any()):
            rows, seen = choose()
            self.rows = rows if seen.all() else rows[seen | np.isin(rows, chosen)]
            self.buried = len(rows) - len(self.rows)
            self.instances, self._places = build(self.rows), np.full(len(store), -1)
            self._places[self.rows] = np.arange(len(self.rows))
        else:
            stale = np.concatenate(
                [touched, highlighted, self._highlighted, np.flatnonzero(picture.looks != self._looks)]
            )
            stale = stale[self._places[stale] >= 0]
            self.instances[self._places[stale]] = build(stale)
        self._key, self._revision, self._looks, self._highlighted = key, store.revision, picture.looks, highlighted

    def _touched(self, picture: Picture) -> Ints | None:
        """The rows that have changed, or None if the choice of rows may have, too."""
        if (ids := picture.store.touched_since(self._revision)) is None:
            return None
        rows, touched = picture.rows, picture.store.rows_of(ids)
        drawable = (rows.dimension[touched] == self._dimension) & rows.collides[touched] & ~rows.hidden[touched]
        return touched if (drawable == (self._places[touched] >= 0)).all() else None
