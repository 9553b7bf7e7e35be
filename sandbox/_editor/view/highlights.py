"""How each contact and each item is to look."""

from typing import Any

import numpy as np

from ..._scene.contacts import ContactTable
from ..._scene.store import Store
from .palette import Highlight


def contact_highlights(contacts: ContactTable) -> Any:
    highlights = np.full(len(contacts), Highlight.TOUCHING, np.uint8)
    highlights += contacts.overlapping * np.uint8(Highlight.OVERLAPPING - Highlight.TOUCHING)
    highlights[contacts.overlapping & (contacts.a_inside | contacts.b_inside)] = Highlight.CONTAINED
    return highlights


def item_highlights(store: Store, contacts: ContactTable | None) -> Any:
    highlights = np.zeros(len(store), np.uint8)
    if contacts is not None:
        of_contacts = contact_highlights(contacts)
        for ids in (contacts.a, contacts.b):
            np.maximum.at(highlights, store.rows_of(ids), of_contacts)
    return highlights
