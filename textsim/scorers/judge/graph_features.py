"""What the other pairs say about a pair, once each has a first probability."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.jit import Array, csr_parts, kernel
from textsim.scorers.judge.features import Features, of_ends
from textsim.scorers.judge.rows import DistinctRows
from textsim.search.found import Found, joined

FAINT = 0.02
"""A link under this probability is not worth following."""


@dataclass(frozen=True, eq=False)
class Company:
    """Each row's likely duplicates."""

    rows: DistinctRows
    links: Found

    def features(self, some: Found) -> Features:
        """For some of the links: each row's other partners, and how far both rows have the same ones."""
        ends = some.left, some.right
        rivals = [np.where(some.score >= self.best[end], self._second_best[end], self.best[end]) for end in ends]
        others = [np.maximum(self.totals[end] - some.score, 0) for end in ends]
        leads = [np.log((some.score + FAINT) / (rival + FAINT)) for rival in rivals]
        shares = [some.score / (some.score + rest + FAINT) for rest in others]
        features = {
            "first probability": some.score,
            **of_ends(self.rows, "lead over rival", *leads),
            **of_ends(self.rows, "share of partners", *shares),
        }
        if self.rows.crossed:
            return features
        common, strongest = np.zeros((2, some.size))
        _common_partners(self._partners, some.left, some.right, common, strongest)
        return features | {
            "strongest common partner": strongest,
            **of_ends(self.rows, "common partners", *((common + some.score) / (rest + 1) for rest in others)),
            **of_ends(self.rows, "own partners", *(np.minimum(rest - common, 3) for rest in others)),
        }

    @cached_property
    def best(self) -> Floats:
        """Each row's highest probability."""
        best = np.zeros(len(self.rows))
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
        second, times_best = np.zeros(len(self.rows)), np.zeros(len(self.rows))
        for end in (self.links.left, self.links.right):
            is_best = self.links.score == self.best[end]
            np.maximum.at(second, end[~is_best], self.links.score[~is_best])
            times_best += self._sum_by_row(end, is_best.astype(float))
        return np.where(times_best > 1, self.best, second)

    @cached_property
    def _partners(self) -> tuple[Array, Array, Array]:
        strong = self.links.at_least(FAINT)
        both_ways = joined([strong, strong.swapped()])
        return csr_parts(sparse.csr_array((both_ways.score, both_ways[:2]), shape=(len(self.rows),) * 2))

    def _sum_by_row(self, end: Positions, values: Floats) -> Floats:
        return np.asarray(np.bincount(end, values, len(self.rows)), float)


@kernel
def _common_partners(links: tuple[Array, Array, Array], left: Array, right: Array, sums: Array, highest: Array) -> None:
    """Over all third rows, the sum and the highest of the probability that it is a duplicate of both."""
    starts, partners, probabilities = links
    for pair in range(len(left)):
        a, b = starts[left[pair]], starts[right[pair]]
        while a < starts[left[pair] + 1] and b < starts[right[pair] + 1]:
            partner_a, partner_b = partners[a], partners[b]
            if partner_a == partner_b:
                sums[pair] += probabilities[a] * probabilities[b]
                highest[pair] = max(highest[pair], probabilities[a] * probabilities[b])
            a += partner_a <= partner_b
            b += partner_b <= partner_a
