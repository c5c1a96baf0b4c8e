"""Puts a batch and the stored rows under one scorer, for the library's own searches and its dedup."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

import numpy as np

from textsim.compare.pairs import find_nearest
from textsim.errors import InputError
from textsim.index import tables
from textsim.index.snapshot import Snapshot
from textsim.metrics.formula import Statistics
from textsim.metrics.space import Space
from textsim.metrics.table import METRICS, Metric, formula_of
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.fitting import fit_scorer
from textsim.scorers.scorer import Scorer
from textsim.scorers.table import SCORERS, checked_name
from textsim.scorers.vectors import VectorScorer
from textsim.search.found import Found, best_of
from textsim.settings import Settings
from textsim.tuning import tuning
from textsim.vectors import rows
from textsim.vectors.collection import Document, Sparse, stack
from textsim.vectors.counting import Counts
from textsim.vectors.sides import UNNAMED, Layout, Side, Sides
from textsim.vectors.vectorising import usual_weighting
from textsim.vectors.weights import columns_for, inverse_frequencies, weigh

ROUNDING = 1e-9


@dataclass(frozen=True)
class BatchComparison:
    """A batch as the ``docs`` of a scorer, and some stored rows as its ``others``."""

    scorer: Scorer
    stored_rows: Positions

    def search(self, floor: float, k: int | None) -> Found:
        """The batch's best stored rows, in order; all that reach the floor if ``k`` is None."""
        layout = self.scorer.layout
        if k is None:
            found = best_of(self.scorer.search(floor).pairs(layout.left_rows, layout.right_rows), len(layout))
        else:
            found = find_nearest(self.scorer, floor, k)
        return found._replace(right=self.stored_rows[found.right - layout.n_docs])


@dataclass(frozen=True)
class Request:
    """The documents of one call, and how it wants them compared."""

    docs: list[Document]
    counts: Counts
    settings: Settings

    def read_stored(self, sql: Connection, stored: Snapshot) -> "StoredCounts | StoredTexts":
        """Take from the database all that the comparison needs, so that a search holds no lock."""
        name = checked_name(self.settings)
        if SCORERS[name].takes_rows:
            raise InputError(f"{name} learns from a whole table, so an index cannot use it. Use dedup or match.")
        if name in METRICS:
            return StoredCounts(stored.align(sql, self.counts), stored, METRICS[name], self.settings)
        texts = tables.read_documents(sql, stored.numbers)
        return StoredTexts(
            Sides(Side("docs", {UNNAMED: self.docs}), Side("the index", {UNNAMED: texts})), self.settings
        )


@dataclass(frozen=True)
class StoredTexts:
    """For a scorer that has no use for counts, and so reads every stored text."""

    sides: Sides
    settings: Settings

    def for_queries(self, floor: float, k: int | None) -> BatchComparison:
        return self.for_dedup()

    def for_all_queries(self) -> BatchComparison:
        return self.for_dedup()

    def for_dedup(self) -> BatchComparison:
        return BatchComparison(fit_scorer(self.sides, self.settings).scorer, np.arange(len(self.sides.partners)))


@dataclass(frozen=True)
class StoredCounts:
    """A batch of counts, aligned with a snapshot's columns."""

    batch: Sparse
    stored: Snapshot
    metric: Metric
    settings: Settings

    def for_queries(self, floor: float, k: int | None) -> BatchComparison:
        """The stored rows that may be among a query's ``k`` best, with the IDF of the stored documents alone."""
        idf = self.stored.idf(self.batch.shape[1])
        return self._queried(idf, self._shortlist(idf, floor, k) if self.batch.shape[0] <= tuning.few_queries else None)

    def for_all_queries(self) -> BatchComparison:
        """As ``for_queries``, with every stored row."""
        return self._queried(self.stored.idf(self.batch.shape[1]), None)

    def _queried(self, idf: Floats, chosen: Positions | None) -> BatchComparison:
        counts = self.stored.counts if chosen is None else self.stored.counts[chosen]
        space = self._space(counts, idf, self.stored.frequencies, first_fitted=self.batch.shape[0])
        return BatchComparison(VectorScorer(space), np.arange(len(self.stored.ids)) if chosen is None else chosen)

    def for_dedup(self) -> BatchComparison:
        """All the stored rows, with the IDF of those and the batch together."""
        n_new, n_stored = self.batch.shape[0], len(self.stored.ids)
        frequencies = rows.document_frequencies(self.batch)
        frequencies[: len(self.stored.frequencies)] += self.stored.frequencies
        idf = inverse_frequencies(frequencies, n_new + n_stored)
        space = self._space(self.stored.counts, idf, frequencies, first_fitted=0)
        return BatchComparison(VectorScorer(replace(space, n_pairs=n_new * max(n_new, n_stored))), np.arange(n_stored))

    def _shortlist(self, idf: Floats, floor: float, k: int | None) -> Positions | None:
        """Rows that include every query's hits, if the metric ranks as the cosine or a ratio of sets does."""
        formula, work = formula_of(self.metric), self.settings.work
        if formula.fitted_columns_only:
            return None
        formula = formula.fit(Statistics(len(idf), self.settings.p))
        queries = weigh(self.batch, None, idf, usual_weighting(self.settings.purpose), work)
        proxy = formula.proxy(formula.prepare_unit_rows(queries, work))
        if proxy is None or not proxy.ranks:
            return None
        lowest = float(proxy.floor(floor)) - ROUNDING
        chosen = np.zeros(len(self.stored.ids), bool)
        for query in np.flatnonzero(rows.row_sizes(self.batch)):
            scores = self.stored.scores(rows.take_rows(proxy.matrix, slice(query, query + 1)), proxy.ratio)
            candidates = np.flatnonzero(scores > max(lowest, 0))
            if k is not None and len(candidates) >= k:
                kth_best = np.partition(scores[candidates], -k)[-k]
                candidates = candidates[scores[candidates] >= kth_best - ROUNDING]
            elif lowest <= 0 and not proxy.exact:
                # Rows that share nothing have a score too, all the same one, so the first of them fill the places.
                chosen[np.flatnonzero((scores == 0) & (self.stored.sizes > 0))[:k]] = True
            chosen[candidates] = True
        return np.flatnonzero(chosen)

    def _space(self, stored: Sparse, idf: Floats, frequencies: Positions, first_fitted: int) -> Space:
        """The batch, then some stored rows. Rows from ``first_fitted`` on are those that ``frequencies`` counts."""
        formula, work = formula_of(self.metric), self.settings.work
        counts, columns = stack([self.batch, rows.widened(stored, len(idf))]), None
        if formula.fitted_columns_only:
            fitted = np.flatnonzero(frequencies)
            columns, idf = columns_for(fitted, len(idf)), idf[fitted]
        matrix = weigh(counts, columns, idf, usual_weighting(self.settings.purpose), work)
        layout = Layout(rows.row_sizes(matrix) == 0, self.batch.shape[0], crossed=True)
        sample = rows.take_rows(matrix, slice(first_fitted, len(layout))) if formula.needs_sample else None
        formula = formula.fit(Statistics(len(idf), self.settings.p, sample))
        return Space.of(self.metric, formula, matrix, layout, work, unit=True)
