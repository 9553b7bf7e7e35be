"""A view's instances, kept from frame to frame so that a drag rebuilds only what it has changed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._geometry.answers import Bools, Ints
from .styles import DrawState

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
        self.skipped = 0

    def update(
        self, state: DrawState, camera: object, choose: Callable[[], tuple[Ints, Bools]], build: Callable[[Ints], Any]
    ) -> None:
        """`choose` gives the rows in order, and which are not buried in a pile. `build` gives some rows' instances."""
        store = state.store
        key = store, store.naming, camera
        highlighted = store.rows_of(np.append(state.selection, [] if state.hover is None else [state.hover]))
        chosen = highlighted[: min(len(state.selection), _ALWAYS_DRAWN)]
        touched = self._touched(state) if key == self._key else None
        if touched is None or (self.skipped and (self._places[chosen] < 0).any()):
            rows, seen = choose()
            self.rows = rows if seen.all() else rows[seen | np.isin(rows, chosen)]
            self.skipped = len(rows) - len(self.rows)
            self.instances, self._places = build(self.rows), np.full(len(store), -1)
            self._places[self.rows] = np.arange(len(self.rows))
        else:
            stale = np.concatenate(
                [touched, highlighted, self._highlighted, np.flatnonzero(state.looks != self._looks)]
            )
            stale = stale[self._places[stale] >= 0]
            self.instances[self._places[stale]] = build(stale)
        self._key, self._revision, self._looks, self._highlighted = (
            key,
            store.revision,
            state.looks,
            highlighted,
        )

    def _touched(self, state: DrawState) -> Ints | None:
        """The rows that have changed, or None if the choice of rows may have, too."""
        if (ids := state.store.log.changed_since(self._revision)) is None:
            return None
        rows, touched = state.rows, state.store.rows_of(ids)
        drawable = (rows.dimension[touched] == self._dimension) & rows.collides[touched] & ~rows.hidden[touched]
        return touched if (drawable == (self._places[touched] >= 0)).all() else None
