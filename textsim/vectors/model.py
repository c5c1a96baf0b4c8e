"""A fitted vocabulary with its weights. ``Vectorizer`` wraps it, so that searches need not load scikit-learn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from textsim.errors import InputError
from textsim.runtime.arrays import Floats, Positions, inverse_order
from textsim.runtime.work import Work
from textsim.text.tokenizer import Splitter
from textsim.vectors import rows
from textsim.vectors.collection import Document, Sparse, Term, term_order
from textsim.vectors.counting import Counts, count_terms
from textsim.vectors.scaling import column_deviations
from textsim.vectors.weights import NO_TERM_LEFT, PRUNED, Weighting, columns_for, inverse_frequencies, weigh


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
    sample: Sparse | None = None
    """The fitted rows, for ``mahalanobis``."""

    @cached_property
    def order(self) -> Positions:
        """For each column, its place in ``terms``."""
        kept = np.flatnonzero(self.columns != PRUNED)
        return kept[inverse_order(self.columns[kept])]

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

    def transform(self, counts: Counts, work: Work, keep_unseen: bool) -> tuple[Sparse, list[Term]]:
        """The weighted rows, and the terms never seen in fitting. If kept, those follow the fitted columns."""
        terms, width = list(counts.terms), len(self.order)
        columns = np.array([self.column_of.get(term, width) for term in terms], np.int64)
        unseen = np.flatnonzero(columns == width)
        if not keep_unseen:
            columns[unseen] = PRUNED
            return weigh(counts.matrix, columns, self.idf, self.weighting, work), []
        columns[unseen] = width + np.arange(len(unseen))
        idf = np.r_[self.idf, inverse_frequencies(np.zeros_like(unseen), self.n_documents)]
        return weigh(counts.matrix, columns, idf, self.weighting, work), [terms[place] for place in unseen]

    def with_statistics(self, matrix: Sparse, keep_rows: bool) -> TermModel:
        """This model, knowing the spread of its fitted rows."""
        return replace(self, deviations=column_deviations(matrix), sample=matrix.copy() if keep_rows else None)

    def in_alphabetical_order(self) -> TermModel:
        """This model with its columns sorted by term, as a ``Vectorizer`` has them."""
        order = _alphabetical(self.terms)
        order = order[self.columns[order] != PRUNED]
        former = self.columns[order]
        deviations = None if self.deviations is None else self.deviations[former]
        sample = None if self.sample is None else self.sample[:, former].sorted_indices()
        return replace(self, columns=columns_for(order, len(self.terms)), deviations=deviations, sample=sample)


def fit_model(
    docs: Sequence[Document], tokenizer: Splitter, weighting: Weighting, work: Work, alphabetical: bool = False
) -> tuple[TermModel, Sparse]:
    """Fit a model, and weight the documents. Columns run from rare to common, as the joins want them, or by name."""
    counts, terms = count_terms(docs, tokenizer, work)
    frequencies = rows.document_frequencies(counts)
    if alphabetical or weighting.max_features is not None:  # ties for the last feature are settled by name
        order = _alphabetical(terms)
    else:
        order = rows.rarity_order(frequencies)
    columns = columns_for(_pruned(order, counts, frequencies, weighting), len(terms))
    model = TermModel(tokenizer, weighting, terms, columns, frequencies, len(docs))
    return model, weigh(counts, columns, model.idf, weighting, work)


def _pruned(order: Positions, counts: Sparse, frequencies: Positions, weighting: Weighting) -> Positions:
    """The terms of ``order`` that stay."""
    admitted = weighting.admits(frequencies, counts.shape[0])
    kept: Positions = order[admitted[order]]
    if len(order) and not len(kept):
        raise InputError(NO_TERM_LEFT)
    if weighting.max_features is None or len(kept) <= weighting.max_features:
        return kept
    totals = frequencies.astype(float) if weighting.binary else np.bincount(counts.indices, counts.data)
    commonest = np.argsort(-totals[kept])[: weighting.max_features]
    return kept[np.sort(commonest)]


def _alphabetical(terms: Sequence[Term]) -> Positions:
    if hasattr(terms, "alphabetical"):  # the compiled path's table
        return np.asarray(terms.alphabetical())
    keys: list[Any] = list(terms)
    if len(set(map(type, keys))) > 1:
        keys = list(map(term_order, keys))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
