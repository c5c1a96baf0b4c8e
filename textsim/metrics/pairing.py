"""Two batches of rows, paired one by one or all with all, so that a formula is written once for both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Floats
from textsim.runtime.work import weighed_slices
from textsim.vectors.collection import Matrix, is_sparse
from textsim.vectors.rows import BLOCK_VALUES, dense, row_sums, stored_sizes, without_unused_columns

COLUMNS_A_VALUE = 32
"""A transpose takes a step for each column. Past this many, it is quicker to drop the unused ones first."""

PairFormula = Callable[[Matrix, Matrix], Floats]


@dataclass(frozen=True)
class Pairing:
    """Row ``i`` of ``a`` with row ``i`` of ``b``; or, as a ``grid``, every row with every row."""

    a: Matrix
    b: Matrix
    grid: bool = False
    large: bool = False
    """Whether the whole call is large enough to be worth compiled code."""

    def each(self, measure: Callable[[Matrix], NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
        """One number for each row of both sides, shaped to broadcast against the scores."""
        return (measure(self.a)[:, None] if self.grid else measure(self.a)), measure(self.b)

    def dot(self) -> Floats:
        """The dot products."""
        if not self.grid:
            return row_sums(self.a * self.b)
        a, b = self.a, self.b
        if is_sparse(a) and is_sparse(b) and a.shape[1] > COLUMNS_A_VALUE * (a.nnz + b.nnz):
            both, _ = without_unused_columns(sparse.vstack([a, b], format="csr"))
            a, b = both[: a.shape[0]], both[a.shape[0] :]
        return dense(a @ b.T)

    def measure(self, definition: PairFormula, shortcut: Callable[["Pairing"], Floats | None] | None = None) -> Floats:
        """Apply a definition on aligned rows. A grid first tries a shortcut, which gives NaN where it is unsure."""
        if not self.grid:
            return definition(self.a, self.b)
        values = shortcut(self) if shortcut else None
        return self.mend(np.full((self.a.shape[0], self.b.shape[0]), np.nan) if values is None else values, definition)

    def mend(self, values: Floats, definition: PairFormula) -> Floats:
        """Replace each NaN by what the definition gives for that pair."""
        unsure = np.flatnonzero(np.isnan(values))
        if len(unsure):
            left, right = np.divmod(unsure, self.b.shape[0]) if self.grid else (unsure, unsure)
            sizes = stored_sizes(self.a)[left] + stored_sizes(self.b)[right] + 1
            for part in weighed_slices(np.r_[0, np.cumsum(sizes)], 4 * BLOCK_VALUES):
                values.flat[unsure[part]] = definition(self.a[left[part]], self.b[right[part]])
        return values
