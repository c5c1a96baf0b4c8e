"""Rows that can only pair where their keys agree."""

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered_rows
from textsim.scorers.scorer import Searchable
from textsim.search.found import Search
from textsim.search.keyed import Keys


def with_keys(rows: Searchable, keys: Keys | None) -> Searchable:
    """The rows, whose searches heed the keys if there are any."""
    return rows if keys is None or not keys.size else _KeyedRows(rows, keys)


class _KeyedRows(Searchable):
    def __init__(self, rows: Searchable, keys: Keys) -> None:
        self.rows, self.keys, self.layout = rows, keys, rows.layout

    @property
    def symmetric(self) -> bool:
        return self.rows.symmetric

    def search(self, floor: float) -> Search:
        return self.rows.keyed_search(floor, self.keys)

    def identities(self) -> Positions | None:
        identities = self.rows.identities()
        if identities is None:
            return None
        return numbered_rows(np.column_stack([np.unique(identities, return_inverse=True)[1], self.keys]))
