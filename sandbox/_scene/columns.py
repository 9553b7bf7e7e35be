"""Tables whose fields are numpy arrays, each with the rows along its last axis."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np


class Columns:
    """The base of a dataclass of such arrays."""

    def _arrays(self) -> list[Any]:
        return list(vars(self).values())

    def __len__(self) -> int:
        return int(self._arrays()[0].shape[-1])

    def take(self, rows: Any) -> Self:
        """A copy of some rows, given as indices or as flags."""
        rows = np.asarray(rows)
        indices = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.intp)
        return type(self)(*(array.take(indices, axis=-1) for array in self._arrays()))

    def overwrite(self, rows: Any, source: Self) -> None:
        for mine, theirs in zip(self._arrays(), source._arrays(), strict=True):
            mine[..., rows] = theirs

    def same_as(self, other: Self) -> bool:
        return all(map(np.array_equal, self._arrays(), other._arrays()))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*(p._arrays() for p in parts), strict=True)))


def one_of(column: Any, ids: Any) -> Any:
    """`np.isin`, which is slow to start for the single id of a drag."""
    return column == ids[0] if len(ids) == 1 else np.isin(column, ids)
