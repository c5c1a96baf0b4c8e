"""A search that never finds certain pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.search.found import Found, Search, joined, top


def pair_numbers(left: Positions, right: Positions) -> Positions:
    """One number for each pair of rows."""
    return (left << 32) + right


@dataclass(frozen=True, eq=False)
class ExcludingSearch(Search):
    """Finds what ``search`` does, but for ``left[i]`` with ``right[i]``."""

    search: Search
    left: Positions
    right: Positions

    @property
    def most_excluded(self) -> int:
        """The most partners that any one row must not find."""
        return int(np.bincount(self.left).max(initial=0))

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        return map(self.allowed, self.search.pairs(left, right))

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        has_exclusions = np.isin(left, self.left)
        if not has_exclusions.any():
            return self.search.nearest(left, right, k)
        with_spares = self.allowed(self.search.nearest(left[has_exclusions], right, k + self.most_excluded))
        return top(joined([with_spares, self.search.nearest(left[~has_exclusions], right, k)]), k)

    def allowed(self, found: Found) -> Found:
        """Without the excluded pairs."""
        return found.where(~np.isin(pair_numbers(found.left, found.right), pair_numbers(self.left, self.right)))
