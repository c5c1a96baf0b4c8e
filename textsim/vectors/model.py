"""A fitted vocabulary with its weights. ``Vectorizer`` wraps it, so that searches need not load scikit-learn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from textsim.errors import InputError, whole_number
from textsim.results import Floats, Positions
from textsim.runtime.work import Work
from textsim.text.tokenizer import Splitter
from textsim.vectors import rows
from textsim.vectors.collection import Document, Matrix, Term, term_order
from textsim.vectors.counting import Counts, count_terms
from textsim.vectors.scaling import column_deviations

if TYPE_CHECKING:
    from textsim.vectors.vectorizer import Vectorizer

PRUNED = -1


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
            if not (
                int(limit) >= 0 if isinstance(limit, Integral) else isinstance(limit, Real) and 0 <= float(limit) <= 1
            ):
                raise InputError(f"{name} must be a number of documents or a share from 0.0 to 1.0, not {limit!r}.")
        if self.max_features is not None:
            whole_number("max_features", self.max_features)

    def weigh(self, counts: Matrix, idf: Floats) -> Matrix:
        """The weights of some rows of counts."""
        values = np.ones(counts.nnz) if self.binary else 1 + np.log(counts.data) if self.sublinear_tf else counts.data
        weights = rows.with_values(counts, values * idf.take(counts.indices) if self.use_idf else values)
        if self.norm is None:
            return weights
        return rows.unit_rows(weights) if self.norm == "l2" else rows.divide_rows(weights, rows.row_sums(weights))

    def prune(self, order: Positions, counts: Matrix, frequencies: Positions) -> Positions:
        """The terms of ``order`` that stay."""
        least, most = (n if isinstance(n, Integral) else n * counts.shape[0] for n in (self.min_df, self.max_df))
        kept: Positions = order[((frequencies >= least) & (frequencies <= most))[order]]
        if len(order) and not len(kept):
            raise InputError("min_df and max_df leave no term. Lower min_df or raise max_df.")
        if self.max_features is not None and len(kept) > self.max_features:
            totals = frequencies.astype(float) if self.binary else np.bincount(counts.indices, counts.data)
            kept = kept[np.sort(np.argsort(-totals[kept])[: self.max_features])]
        return kept


def inverse_frequencies(frequencies: Any, n_documents: int) -> Floats:
    """The smoothed IDF of terms that occur in that many of the documents."""
    return np.asarray(np.log((1 + n_documents) / (1 + frequencies)) + 1)


@dataclass(frozen=True, eq=False)
class TermModel:
    """Every term seen in fitting, with its column (or ``PRUNED``) and its document frequency."""

    tokenizer: Splitter
    weighting: Weighting
    terms: Sequence[Term]
    columns: Positions
    frequencies: Positions
    n_documents: int
    deviations: Floats | None = None
    """Each column's deviation in the fitted rows, for ``seuclidean``."""
    sample: Matrix | None = None
    """The fitted rows, for ``mahalanobis``."""

    @cached_property
    def order(self) -> Positions:
        """For each column, its place in ``terms``."""
        kept = np.flatnonzero(self.columns != PRUNED)
        return kept[rows.inverse_order(self.columns[kept])]

    @cached_property
    def idf(self) -> Floats:
        """Each column's IDF."""
        return inverse_frequencies(self.frequencies[self.order], self.n_documents)

    @cached_property
    def column_of(self) -> dict[Term, int]:
        """Each term's column."""
        return dict(zip(self.terms, self.columns.tolist(), strict=True))

    @cached_property
    def vocabulary(self) -> dict[Term, int]:
        """As ``column_of`` without the pruned terms, in a copy that users may change."""
        return {term: column for term, column in self.column_of.items() if column != PRUNED}

    def names(self) -> list[Term]:
        """Each column's term."""
        terms = list(self.terms)
        return [terms[place] for place in self.order.tolist()]

    def transform(self, counts: Counts, work: Work, keep_unseen: bool) -> tuple[Matrix, list[Term]]:
        """The weighted rows, and the terms never seen in fitting. If kept, those follow the fitted columns."""
        terms, width = list(counts.terms), len(self.order)
        columns = np.array([self.column_of.get(term, width) for term in terms], np.int64)
        unseen = np.flatnonzero(columns == width)
        columns[unseen] = width + np.arange(len(unseen)) if keep_unseen else PRUNED
        added = [terms[place] for place in unseen] if keep_unseen else []
        idf = np.r_[self.idf, inverse_frequencies(np.zeros(len(added)), self.n_documents)] if added else self.idf
        return self.weigh(counts.matrix, columns, idf, work), added

    def weigh(self, counts: Matrix, columns: Positions, idf: Floats, work: Work) -> Matrix:
        """Move counts to their columns, and weight them."""
        matrix = rows.move_columns(counts, columns, len(idf), work)
        return rows.map_values(matrix, lambda block: self.weighting.weigh(block, idf), work, in_place=True)

    def with_statistics(self, matrix: Matrix, keep_rows: bool) -> TermModel:
        """This model, knowing the spread of its fitted rows."""
        return replace(self, deviations=column_deviations(matrix), sample=matrix.copy() if keep_rows else None)

    def to_vectorizer(self) -> Vectorizer:
        """The public face of this model."""
        from textsim.vectors.vectorizer import wrap_model

        order = _alphabetical(self.terms)
        order = order[self.columns[order] != PRUNED]
        former = self.columns[order]
        deviations = None if self.deviations is None else self.deviations[former]
        sample = None if self.sample is None else self.sample[:, former].sorted_indices()
        return wrap_model(replace(self, columns=_columns(order, len(self.terms)), deviations=deviations, sample=sample))


def fit_model(
    docs: Sequence[Document], tokenizer: Splitter, weighting: Weighting, work: Work, alphabetical: bool = False
) -> tuple[TermModel, Matrix]:
    """Fit a model, and weight the documents. Columns run from rare to common, as the joins want them, or by name."""
    counts, terms = count_terms(docs, tokenizer, work)
    frequencies = rows.document_frequencies(counts)
    if alphabetical or weighting.max_features is not None:  # ties for the last feature are settled by name
        order = _alphabetical(terms)
    else:
        order = rows.rarity_order(frequencies)
    columns = _columns(weighting.prune(order, counts, frequencies), len(terms))
    model = TermModel(tokenizer, weighting, terms, columns, frequencies, len(docs))
    return model, model.weigh(counts, columns, model.idf, work)


def _columns(order: Positions, n_terms: int) -> Positions:
    columns = np.full(n_terms, PRUNED)
    columns[order] = np.arange(len(order))
    return columns


def _alphabetical(terms: Sequence[Term]) -> Positions:
    if hasattr(terms, "alphabetical"):  # the compiled path's table
        return np.asarray(terms.alphabetical())
    keys: list[Any] = list(terms)
    if len(set(map(type, keys))) > 1:
        keys = list(map(term_order, keys))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
