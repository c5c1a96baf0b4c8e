"""What a dedup's groups must obey whatever the scores say."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsim.runtime.arrays import Positions


@dataclass(frozen=True, eq=False)
class Constraints:
    """Rows that must share a group, and rows that must not."""

    leader: Positions
    """For each row, the one that stands for all that it must share a group with; mostly itself."""
    values: Positions
    """For each row, a number for its value in each column that must agree within a group; -1 agrees with all."""
    apart: Positions
    """Pairs of leaders that must not share a group, one pair a row."""

    @classmethod
    def none(cls, n_rows: int) -> Self:
        """No constraint on any row."""
        return cls(np.arange(n_rows), np.empty((n_rows, 0), np.int64), np.empty((0, 2), np.int64))
