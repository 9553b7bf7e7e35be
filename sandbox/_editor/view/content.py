"""All that the renderer is told about the editor."""

from dataclasses import dataclass

import numpy as np

from ..._geometry.answers import Ints
from ..._scene.contacts import ContactTable
from ..._scene.store import Store


@dataclass(frozen=True, eq=False)
class ViewContent:
    store: Store
    contacts: ContactTable | None  # None while there are too many to list
    selection: Ints
    hover: int | None
    masks: bool
    light_all: bool  # else only the contacts of what is selected or under the cursor
    light_touching: bool  # likewise, for the contacts that only touch

    @property
    def key(self) -> object:
        """Equal for two contents that look the same."""
        shown = self.store, self.store.revision, self.contacts is None
        return shown, self.selection.tobytes(), self.hover, self.masks, self.light_all, self.light_touching

    def lit_contacts(self) -> ContactTable | None:
        table = self.contacts
        if table is None or (self.light_all and self.light_touching):
            return table
        ids = [*self.selection, -1 if self.hover is None else self.hover]
        return table.take(np.isin(table.a, ids) | np.isin(table.b, ids) | (table.overlapping & self.light_all))
