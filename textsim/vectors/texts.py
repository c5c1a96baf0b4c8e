"""A call's texts as one sequence, without copying them out of a scratch file."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.tables.spooled import lengths_in, take_from


class Texts(Sequence[str]):
    """The texts of one or two collections, end to end."""

    def __init__(self, docs: Sequence[str], others: Sequence[str] = ()) -> None:
        self.docs, self.others = docs, others
        self.lengths = np.concatenate([lengths_in(docs), lengths_in(others)])

    def take(self, rows: Positions) -> list[str]:
        """The texts of some rows."""
        in_docs = rows < len(self.docs)
        if in_docs.all():
            return take_from(self.docs, rows)
        docs, others = take_from(self.docs, rows[in_docs]), take_from(self.others, rows[~in_docs] - len(self.docs))
        sides = iter(others), iter(docs)
        return [next(sides[side]) for side in in_docs.tolist()]

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[str]:
        return chain(self.docs, self.others)

    def __getitem__(self, place: Any) -> Any:
        n_docs = len(self.docs)
        if not isinstance(place, slice):
            return self.docs[place] if place < n_docs else self.others[place - n_docs]
        start, stop, _ = place.indices(len(self))
        return [*self.docs[start:stop], *self.others[max(0, start - n_docs) : max(0, stop - n_docs)]]
