"""Queries and the check of a feed. Both put a batch and stored rows into one space, for the library's own searches."""

from dataclasses import dataclass, replace

import numpy as np

from textsim.index.snapshot import Snapshot, widened
from textsim.jobs.dedup import DEDUP_RECIPE
from textsim.jobs.walk import Keepers
from textsim.metrics.formula import Statistics
from textsim.metrics.space import Space
from textsim.metrics.table import Metric
from textsim.results import Floats, Positions
from textsim.runtime.memory import require_memory
from textsim.runtime.work import Work
from textsim.search.api import open_search
from textsim.search.found import Found, best_of
from textsim.vectors import rows
from textsim.vectors.collection import Matrix, stack
from textsim.vectors.model import PRUNED, Weighting, inverse_frequencies

MOST_SCREENED = 200
"""Past this many queries, preparing every stored row once costs less than screening for each."""
ROUNDING = 1e-9


@dataclass(frozen=True)
class Comparison:
    """A batch of counts, aligned with a snapshot's columns, and how the two are to be compared."""

    batch: Matrix
    stored: Snapshot
    metric: Metric
    p: float | None
    floor: float
    work: Work

    def nearest(self, k: int | None) -> Found:
        """The ``k`` best stored rows for each query, or all that reach the floor, with the stored documents' IDF."""
        n_queries, idf = self.batch.shape[0], self.stored.idf(self.batch.shape[1])
        chosen = self._shortlist(idf, k) if n_queries <= MOST_SCREENED else None
        counts = self.stored.counts if chosen is None else self.stored.counts[chosen]
        space = self._space(counts, Weighting(), idf, self.stored.frequencies, first_fitted=n_queries)
        left, right, search = space.present(space.docs), space.present(space.others), open_search(space, self.floor)
        if k is None:
            found = best_of(search.pairs(left, right), len(right))
        else:
            k = max(1, min(k, len(right)))
            require_memory(160 * len(left) * k, f"A result of {len(left):,} x {k:,} hits", "Lower k, or ask for fewer.")
            found = search.nearest(left, right, k)
        return found._replace(right=found.right - n_queries if chosen is None else chosen[found.right - n_queries])

    def keepers(self) -> tuple[Positions, Floats]:
        """Dedup's rule and weights, where the stored documents come first and all stay.

        Gives each new document's keeper (-1 for none), counted through the batch and then the stored rows, and score.
        """
        n_new, n_stored = self.batch.shape[0], len(self.stored.ids)
        frequencies = rows.document_frequencies(self.batch)
        frequencies[: len(self.stored.frequencies)] += self.stored.frequencies
        idf = inverse_frequencies(frequencies, n_new + n_stored)
        space = self._space(self.stored.counts, DEDUP_RECIPE.weighting, idf, frequencies, first_fitted=0)
        new, old = space.present(space.docs), space.present(space.others)
        # The engine is chosen for the larger job: against the stored rows, or within the batch.
        search = open_search(replace(space, crossed=n_stored > n_new), self.floor)

        keepers = Keepers(np.r_[n_stored + np.arange(n_new), np.arange(n_stored)])
        keepers.offer(search.pairs(new, old))
        copies = keepers.keeper[new] >= 0
        kept = keepers.walk(search, new[~copies], self.metric.symmetric)
        # A copy of a stored document may be closer still to a new one that came before it.
        keepers.offer(found.where(found.left > found.right) for found in search.pairs(new[copies], kept))
        return keepers.keeper[:n_new], keepers.score[:n_new]

    def _shortlist(self, idf: Floats, k: int | None) -> Positions | None:
        """Rows that include every query's hits, if the metric ranks as the cosine or a ratio of sets does."""
        formula = self.metric._formula
        if formula.fitted_columns_only:
            return None
        formula = formula.fit(Statistics(len(idf), self.p, None, None))
        proxy = formula.proxy(formula.prepare(Weighting().weigh(self.batch, idf), self.work))
        if proxy is None or not proxy.ranks:
            return None
        lowest = float(proxy.floor(self.floor)) - ROUNDING
        chosen = np.zeros(len(self.stored.ids), bool)
        for query in np.flatnonzero(rows.row_sizes(self.batch)):
            scores = self.stored.screen(rows.take_rows(proxy.matrix, slice(query, query + 1)), proxy.ratio)
            hopeful = np.flatnonzero(scores > max(lowest, 0))
            if k is not None and len(hopeful) >= k:
                hopeful = hopeful[scores[hopeful] >= np.partition(scores[hopeful], -k)[-k] - ROUNDING]
            elif lowest <= 0 and not proxy.exact:
                # Rows that share nothing have a score too, all the same one, so the first of them fill the places.
                chosen[np.flatnonzero((scores == 0) & (self.stored.sizes > 0))[:k]] = True
            chosen[hopeful] = True
        return np.flatnonzero(chosen)

    def _space(
        self, stored: Matrix, weighting: Weighting, idf: Floats, frequencies: Positions, first_fitted: int
    ) -> Space:
        """The batch, then some stored rows. Rows from ``first_fitted`` on are those that ``frequencies`` counts."""
        formula, counts = self.metric._formula, stack([self.batch, widened(stored, len(idf))])
        if formula.fitted_columns_only:
            fitted, columns = np.flatnonzero(frequencies), np.full(len(idf), PRUNED)
            columns[fitted] = np.arange(len(fitted))
            counts, idf = rows.move_columns(counts, columns, len(fitted), self.work), idf[fitted]
        missing = rows.row_sizes(counts) == 0
        matrix = rows.map_values(counts, lambda block: weighting.weigh(block, idf), self.work)
        sample = rows.take_rows(matrix, slice(first_fitted, len(missing))) if formula.needs_sample else None
        formula = formula.fit(Statistics(len(idf), self.p, sample, None))
        matrix = formula.prepare(matrix, self.work)
        empty = missing if formula.geometric else rows.row_sizes(matrix) == 0
        return Space(self.metric, formula, matrix, empty, self.batch.shape[0], True, self.work)
