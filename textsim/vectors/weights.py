"""From counts to weights: the one rule, whether the counts are in memory, in an index or on a cluster."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from textsim.errors import InputError, whole_number
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.work import Work
from textsim.vectors import rows
from textsim.vectors.collection import Sparse

PRUNED = -1
"""The column of a term that does not count."""
NO_TERM_LEFT = "min_df and max_df leave no term. Lower min_df or raise max_df."


@dataclass(frozen=True)
class Weighting:
    """Which terms count and how much, with the meanings that scikit-learn gives these names."""

    use_idf: bool = True
    sublinear_tf: bool = False
    binary: bool = False
    norm: str | None = "l2"
    min_df: float = 1
    max_df: float = 1.0
    max_features: int | None = None

    def __post_init__(self) -> None:
        if self.norm not in ("l2", "l1", None):
            raise InputError(f"norm must be 'l2', 'l1' or None, not {self.norm!r}.")
        for name in ("min_df", "max_df"):
            limit = getattr(self, name)
            is_count = isinstance(limit, Integral) and int(limit) >= 0
            is_share = isinstance(limit, Real) and 0 <= float(limit) <= 1
            if not (is_count or is_share):
                raise InputError(f"{name} must be a number of documents or a share from 0.0 to 1.0, not {limit!r}.")
        if self.max_features is not None:
            whole_number("max_features", self.max_features)

    @classmethod
    def among(cls, settings: Mapping[str, Any]) -> Self:
        """From the parameters of a ``Vectorizer``."""
        return cls(**{field.name: settings[field.name] for field in fields(cls)})

    def admits(self, frequencies: Positions, n_documents: int) -> Mask:
        """Which terms are within ``min_df`` and ``max_df``."""
        least, most = (n if isinstance(n, Integral) else n * n_documents for n in (self.min_df, self.max_df))
        return (frequencies >= least) & (frequencies <= most)


def inverse_frequencies(frequencies: Positions, n_documents: int) -> Floats:
    """The smoothed IDF of terms that occur in that many of the documents."""
    return np.asarray(np.log((1 + n_documents) / (1 + frequencies)) + 1)


def columns_for(order: Positions, n_terms: int) -> Positions:
    """Each term's column, given the term in each column; ``PRUNED`` for the terms that have none."""
    columns = np.full(n_terms, PRUNED)
    columns[order] = np.arange(len(order))
    return columns


def weigh(counts: Sparse, columns: Positions | None, idf: Floats, weighting: Weighting, work: Work) -> Sparse:
    """The weights of some rows of counts.

    Term ``j`` goes to ``columns[j]``, or stays where it is if ``columns`` is None. ``idf`` goes by the new columns.
    """

    def weigh_block(block: Sparse) -> Sparse:
        values = _term_frequencies(block, weighting)
        if weighting.use_idf:
            values = values * idf.take(block.indices)
        return _normalised(rows.with_values(block, values), weighting.norm)

    if columns is None:
        return rows.map_values(counts, weigh_block, work)
    return rows.map_values(rows.move_columns(counts, columns, len(idf), work), weigh_block, work, in_place=True)


def _term_frequencies(counts: Sparse, weighting: Weighting) -> Floats:
    if weighting.binary:
        return np.ones(counts.nnz)
    return np.asarray(1 + np.log(counts.data) if weighting.sublinear_tf else counts.data, np.float64)


def _normalised(weights: Sparse, norm: str | None) -> Sparse:
    if norm is None:
        return weights
    return rows.unit_rows(weights) if norm == "l2" else rows.divide_rows(weights, rows.row_sums(weights))
