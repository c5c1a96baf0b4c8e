"""What the other pairs say about a pair, once each has a first probability."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import logit

from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.judge.features import Column, of_ends
from textsim.scorers.judge.records import Records
from textsim.search.found import Found, joined, top
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import row_peaks, row_sums

FAINT = 0.02
"""A link under this probability is not worth following."""
MOST_ONWARD = 60
"""Further candidates are sought among so many partners of a row's best partner."""


@dataclass(frozen=True, eq=False)
class Graph:
    """Each row's likely duplicates."""

    records: Records
    links: Found

    def features(self, some: Found) -> list[Column]:
        """For some of the links: each row's other partners, and how far both rows have the same ones."""
        ends, crossed = (some.left, some.right), self.records.crossed
        rivals = self.rivals(some)
        others = [np.maximum(self.totals[end] - some.score, 0) for end in ends]
        common, strongest = np.zeros((2, some.size))
        if not crossed:
            of_both = self.through_others(some)
            common, strongest = row_sums(of_both), row_peaks(of_both)
        return [
            some.score,
            logit(some.score.clip(1e-3, 1 - 1e-3)) / 5,
            strongest,
            *of_ends(crossed, *(np.log((some.score + FAINT) / (rival + FAINT)) / 3 for rival in rivals)),
            *of_ends(crossed, *(some.score / (some.score + rest + FAINT) for rest in others)),
            *of_ends(crossed, *((common + some.score) / (rest + 1) for rest in others)),
            *of_ends(crossed, *(np.minimum(rest - common, 4) / 4 for rest in others)),
        ]

    def rivals(self, some: Found) -> list[Floats]:
        """For some of the links, the highest probability that each of the two rows has with a third."""
        return [np.where(some.score >= self.best[end], self._second_best[end], self.best[end]) for end in some[:2]]

    def through_others(self, some: Found) -> Sparse:
        """For some of the links and each third row, the probability that it is a duplicate of both."""
        return self._partners[some.left].multiply(self._partners[some.right])

    def partners_of_partners(self) -> tuple[Positions, Positions]:
        """The pairs that are not linked, though one's best partner is a likely duplicate of the other."""
        likely = self.links.at_least(0.5)
        best_first = top(joined([likely, likely.swapped()]), MOST_ONWARD)
        bridges = best_first.where(np.diff(best_first.left, prepend=-1) != 0)
        reached = (self._as_matrix(bridges) @ self._as_matrix(best_first)).astype(bool)
        linked = self._as_matrix(self.links._replace(score=np.ones(self.links.size, bool)))
        missed = sparse.triu(reached + reached.T, k=1, format="csr") > linked
        missed.sort_indices()
        left, right = missed.nonzero()
        return left.astype(np.int64), right.astype(np.int64)

    @cached_property
    def best(self) -> Floats:
        """Each row's highest probability."""
        best = np.zeros(len(self.records))
        for end in (self.links.left, self.links.right):
            np.maximum.at(best, end, self.links.score)
        return best

    @cached_property
    def totals(self) -> Floats:
        """Each row's expected number of duplicates."""
        left, right, probability = self.links
        return self._sum_by_row(left, probability) + self._sum_by_row(right, probability)

    @cached_property
    def _second_best(self) -> Floats:
        second, times_best = np.zeros(len(self.records)), np.zeros(len(self.records))
        for end in (self.links.left, self.links.right):
            is_best = self.links.score == self.best[end]
            np.maximum.at(second, end[~is_best], self.links.score[~is_best])
            times_best += self._sum_by_row(end, is_best.astype(float))
        return np.where(times_best > 1, self.best, second)

    @cached_property
    def _partners(self) -> Sparse:
        strong = self.links.at_least(FAINT)
        both_ways = joined([strong, strong.swapped()])
        return self._as_matrix(both_ways)

    def _as_matrix(self, links: Found) -> Sparse:
        return sparse.csr_array((links.score, links[:2]), shape=(len(self.records),) * 2)

    def _sum_by_row(self, end: Positions, values: Floats) -> Floats:
        return np.asarray(np.bincount(end, values, len(self.records)), float)
