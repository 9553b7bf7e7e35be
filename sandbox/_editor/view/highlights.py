"""How each contact and each item is to look."""

from typing import Any

import numpy as np

from ..._scene.contacts import ContactTable
from ..._scene.store import Store
from .palette import Look


def contact_looks(contacts: ContactTable) -> Any:
    looks = np.full(len(contacts), Look.TOUCHING, np.uint8)
    looks += contacts.overlapping * np.uint8(Look.OVERLAPPING - Look.TOUCHING)
    looks[contacts.overlapping & (contacts.a_inside | contacts.b_inside)] = Look.CONTAINED
    return looks


def item_looks(store: Store, contacts: ContactTable | None) -> Any:
    looks = np.zeros(len(store), np.uint8)
    if contacts is not None:
        of_contacts = contact_looks(contacts)
        for ids in (contacts.a, contacts.b):
            np.maximum.at(looks, store.rows_of(ids), of_contacts)
    return looks
