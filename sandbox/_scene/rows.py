"""Items in columns: a whole scene, or the part of one that a change carries."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geometry.answers import Bools, Floats, Ints, Vector
from .._geometry.forms import Ball, Box
from .._geometry.shapes.base import ShapeArray
from .._geometry.shapes.ray import Ray
from .._geometry.shapes.sprite import Sprite
from .columns import Columns
from .item import ALL_LAYERS, CONTROLS, RESPONSES, Item, MissingFile
from .kinds import DIMENSION, KIND_OF, NUMBERS, PLAIN, Kind

NO_COLOR = -1


@dataclass(eq=False)
class Rows(Columns):
    id: Ints
    kind: NDArray[np.uint8]
    dimension: NDArray[np.uint8]
    numbers: Floats  # (6, N): the collider, for the plain kinds
    lo: Floats  # (3, N): the collider's bounds, with z at 0 in 2D
    hi: Floats
    layer: NDArray[np.uint64]
    mask: NDArray[np.uint64]
    color: NDArray[np.int32]  # 0xrrggbb
    hidden: Bools
    locked: Bools
    length: Floats
    velocity: Floats  # (3, N)
    response: NDArray[np.uint8]  # indices into RESPONSES and CONTROLS
    control: NDArray[np.uint8]
    has_body: Bools  # whether `body` is set
    name: NDArray[np.object_]
    body: NDArray[np.object_]  # a sprite, model, ray or missing file; None where the numbers say it all
    extras: NDArray[np.object_]

    @classmethod
    def _blank(cls, ids: Any, names: Sequence[str]) -> "Rows":
        count = len(names)
        return cls(
            id=np.array(ids, np.int64),
            kind=np.zeros(count, np.uint8),
            dimension=np.zeros(count, np.uint8),
            numbers=np.zeros((NUMBERS, count)),
            lo=np.zeros((3, count)),
            hi=np.zeros((3, count)),
            layer=np.ones(count, np.uint64),
            mask=np.full(count, ALL_LAYERS, np.uint64),
            color=np.full(count, NO_COLOR, np.int32),
            hidden=np.zeros(count, np.bool_),
            locked=np.zeros(count, np.bool_),
            length=np.full(count, math.inf),
            velocity=np.zeros((3, count)),
            response=np.zeros(count, np.uint8),
            control=np.zeros(count, np.uint8),
            has_body=np.zeros(count, np.bool_),
            name=np.array(names, np.object_),
            body=np.full(count, None),
            extras=np.full(count, None),
        )

    @classmethod
    def of_array(cls, array: ShapeArray[Any], ids: Any, names: Sequence[str]) -> "Rows":
        rows = cls._blank(ids, names)
        rows.kind[:] = KIND_OF[type(array)]
        PLAIN[KIND_OF[type(array)]].store(array, rows.numbers)
        rows.measure()
        return rows

    @classmethod
    def of_items(cls, items: Sequence[Item]) -> "Rows":
        rows = cls._blank([item.id for item in items], [item.name for item in items])
        for column in ("layer", "mask", "hidden", "locked", "length"):
            getattr(rows, column)[:] = [getattr(item, column) for item in items]
        rows.response[:] = [RESPONSES.index(item.response) for item in items]
        rows.control[:] = [CONTROLS.index(item.control) for item in items]
        for row, item in enumerate(items):
            rows._store_body(row, item)
            if item.color:
                rows.color[row] = int(item.color[1:], 16)
            if item.velocity:
                rows.velocity[: len(item.velocity), row] = item.velocity
            if item.extras:
                rows.extras[row] = item.extras
        rows.measure()
        return rows

    def _store_body(self, row: int, item: Item) -> None:
        shape: Any = item.shape
        if type(item.body) not in KIND_OF:
            self.has_body[row], self.body[row] = True, item.body
        if isinstance(shape, Sprite) and shape.collider != "pixels":
            shape = shape._hitbox()
        if isinstance(item.body, MissingFile):
            self._store_extent(row, Kind.MISSING_2D if item.dimension == 2 else Kind.MISSING_3D, shape._form)
        elif isinstance(shape, Sprite):
            self._store_extent(row, Kind.PIXELS, shape.bounds._form)
        elif isinstance(shape, Ray):
            kind = Kind.RAY_2D if item.dimension == 2 else Kind.RAY_3D
            self._store_extent(row, kind, Box(shape.origin, shape.origin))
        else:
            self.kind[row] = KIND_OF[type(shape)]
            PLAIN[KIND_OF[type(shape)]].store(shape, self.numbers[:, row])

    def _store_extent(self, row: int, kind: Kind, extent: Box) -> None:
        self.kind[row] = kind
        self.lo[: len(extent.lo), row], self.hi[: len(extent.hi), row] = extent.lo, extent.hi

    def measure(self) -> None:
        """Brings the bounds up to date with the numbers."""
        self.dimension = DIMENSION[self.kind]
        for _, rows, form in self.plain_groups():
            lo, hi, _ = form.bounds
            self.lo[: len(lo), rows], self.hi[: len(hi), rows] = lo, hi

    def plain_groups(self, among: Bools | None = None) -> Iterator[tuple[Kind, Ints, Box | Ball]]:
        """Each plain kind that is present, with its rows and their form."""
        for kind in PLAIN:
            rows = np.flatnonzero(self.kind == kind if among is None else (self.kind == kind) & among)
            if rows.size:
                yield kind, rows, self.forms(kind, rows)

    def forms(self, kind: Kind, rows: Ints) -> Box | Ball:
        return PLAIN[kind].form(self.numbers.take(rows, axis=1))

    def form(self, row: int) -> Any:
        kind = Kind(int(self.kind[row]))
        return PLAIN[kind].form(self.numbers[:, row].tolist()) if kind in PLAIN else self.body[row]._form

    @property
    def rays(self) -> Bools:
        return (self.kind == Kind.RAY_2D.value) | (self.kind == Kind.RAY_3D.value)  # type: ignore[no-any-return]

    @property
    def collides(self) -> Bools:
        return self.kind <= Kind.PIXELS.value

    @property
    def moves(self) -> Bools:
        """In play."""
        return self.velocity.any(axis=0) | (self.control != 0)  # type: ignore[no-any-return]

    def item(self, row: int) -> Item:
        color, velocity = int(self.color[row]), self.velocity[: self.dimension[row], row].tolist()
        return Item(
            int(self.id[row]),
            self.name[row],
            self.body[row]
            if self.has_body[row]
            else PLAIN[Kind(int(self.kind[row]))].shape(self.numbers[:, row].tolist()),
            None if color == NO_COLOR else f"#{color:06x}",
            int(self.layer[row]),
            int(self.mask[row]),
            bool(self.hidden[row]),
            bool(self.locked[row]),
            float(self.length[row]),
            self.extras[row] or {},
            velocity if any(velocity) else None,
            RESPONSES[self.response[row]],
            CONTROLS[self.control[row]],
        )

    def items(self) -> list[Item]:
        return [self.item(row) for row in range(len(self))]

    def copy(self) -> "Rows":
        return self.take(np.arange(len(self)))

    def translated(self, offset: Vector) -> "Rows":
        """Moves the rows of the offset's dimension, and leaves the others as they are."""
        moved, moving = self.copy(), self.dimension == len(offset)
        for kind, rows, _ in self.plain_groups(moving & ~self.has_body):
            numbers = self.numbers.take(rows, axis=1)
            PLAIN[kind].store(PLAIN[kind].array(numbers).translated(offset), numbers)
            moved.numbers[:, rows] = numbers
        for row in np.flatnonzero(moving & self.has_body).tolist():
            moved.shift_body(row, offset)
        moved.measure()
        return moved

    def shift_body(self, row: int, offset: Vector) -> None:
        """For a has_body row. `measure` must follow."""
        self._store_body(row, Item(0, self.name[row], self.body[row].translated(offset)))
