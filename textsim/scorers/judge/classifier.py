"""Gives each candidate pair its log-odds of being one thing, in two passes.

The pairwise pass takes each pair alone, and drops the hopeless ones. The collective pass takes the rest again, knowing
how this table's likely duplicates differ, and the probabilities of the pairs around each.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Result, Work
from textsim.scorers.judge.agreement_rates import GuessedRates, Rates, TableRates
from textsim.scorers.judge.blocking import Candidates, Context, distinct_pairs
from textsim.scorers.judge.comparisons import Comparisons, compare, steps_of
from textsim.scorers.judge.features import Column, Features, Singles, features_of, of_context, of_levels, of_table
from textsim.scorers.judge.graph_features import Graph
from textsim.scorers.judge.network import Ensemble, Network
from textsim.scorers.judge.records import Records
from textsim.search.found import NOTHING, Found, joined

HOPELESS = 0.03
"""A pair under this first probability is dropped, unless it is among the nearest of one of its rows."""
SAMPLE_CELLS = 60_000
"""Rates are estimated on pairs that have about this many fields in all."""
USUAL_COSINE = 0.75


class Guess(NamedTuple):
    """Compared pairs, with the probability that the pairwise pass gave each."""

    comparisons: Comparisons
    probability: Floats

    @property
    def links(self) -> Found:
        return Found(self.comparisons.left, self.comparisons.right, self.probability)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        comparisons, probabilities = zip(*parts, strict=True)
        return cls(Comparisons.joined(comparisons), np.concatenate(probabilities))


def estimate_table_rates(records: Records, candidates: Candidates) -> TableRates:
    """From a sample of the rows with their nearest neighbours, and from pairs taken at random."""
    most, random = max(200, SAMPLE_CELLS // records.n_fields), np.random.default_rng(0)
    size = min(most // 2, len(records.left) * len(records.right))
    left, right = (random.choice(side, size) for side in (records.left, records.right))
    random_pairs = Found(left, right, np.zeros(size)).without_self()
    nearest = candidates.nearest.where(slice(None, None, 1 + candidates.nearest.size // most))
    return TableRates.of(compare(records, random_pairs), compare(records, nearest))


@dataclass(frozen=True, eq=False)
class Classifier:
    """Judges any pairs of one call's rows, a step at a time."""

    records: Records
    context: Context
    rates: TableRates
    work: Work
    known: Found = NOTHING
    """Links between rows that an earlier run has grouped."""

    def graph(self, links: Found) -> Graph:
        """The guessed links, and the known ones that are not among them."""
        return Graph(self.records, distinct_pairs(joined([links, self.known])) if self.known.size else links)

    def first_guess(self, network: Network, candidates: Candidates) -> Guess:
        """The pairwise pass, over the candidates and then over the pairs that their likely duplicates suggest."""
        parts = self._in_steps(network, candidates.pairs.size, candidates.pairs.where)
        return self.extended(parts, network, candidates)

    def guess(self, network: Network, comparisons: Comparisons) -> Guess:
        """The pairwise pass over some pairs."""
        probability = expit(network.predict(self.pairwise_features(comparisons)))
        kept = (probability >= HOPELESS) | self.context.are_near(*comparisons[:3])
        return Guess(comparisons.where(kept).trimmed(), probability[kept])

    def extended(self, parts: list[Guess], network: Network, candidates: Candidates) -> Guess:
        """The parts as one, with the pairs that blocking missed, but that have a likely duplicate in common."""
        if self.records.crossed:
            return Guess.joined(parts)
        left, right = self.graph(joined(part.links for part in parts)).partners_of_partners()
        more = self._in_steps(network, len(left), lambda some: candidates.with_cosines(left[some], right[some]))
        return Guess.joined(parts + more)

    def estimate_rates(self, guess: Guess, graph: Graph) -> GuessedRates:
        """What the first probabilities show of the table. Each group has one vote, however large it is."""
        step = 1 + guess.comparisons.levels.size // (10 * SAMPLE_CELLS)
        sample, probability = guess.comparisons.where(slice(None, None, step)), guess.probability[::step]
        group_size = np.maximum(1, np.maximum(graph.totals[sample.left], graph.totals[sample.right]))
        votes = step * probability**2 / group_size
        against = step * self.context.are_near(*sample[:3]) * (1 - probability) ** 2
        best = graph.best[self.records.left][self.context.best[self.records.left] > 0]
        return GuessedRates(
            duplicates=Rates.of(sample, votes),
            look_alikes=Rates.of(sample, against),
            duplicate_share=float((best**2).sum() + 1) / (len(best) + 5),
            usual_cosine=float(votes @ sample.cosine + 5 * USUAL_COSINE) / float(votes.sum() + 5),
        )

    def collective(self, network: Ensemble, guess: Guess, graph: Graph, guessed: GuessedRates) -> Floats:
        """Each pair's log-odds, given the others."""
        features = self.collective_features(guess, graph, guessed)
        n_pairs = guess.comparisons.size
        return np.concatenate(self._share(lambda some: network.predict(features(some)), n_pairs, "Judging"))

    def pairwise_features(self, comparisons: Comparisons) -> Features:
        return features_of(comparisons, self._of_levels, self._of_pairs(comparisons))

    def collective_features(
        self, guess: Guess, graph: Graph, guessed: GuessedRates
    ) -> Callable[[slice | Positions], Features]:
        """What gives the features of some of the pairs. They begin with those of the pairwise pass."""
        levels = of_levels(self.records, self.rates, guessed)

        def features(some: slice | Positions) -> Features:
            comparisons = guess.comparisons.where(some)
            of_guess: list[Column] = [guessed.duplicate_share, 2 * (comparisons.cosine - guessed.usual_cosine)]
            of_graph = graph.features(guess.links.where(some))
            return features_of(comparisons, levels, [*self._of_pairs(comparisons), *of_guess, *of_graph])

        return features

    def _in_steps(self, network: Network, n_pairs: int, pairs: Callable[[slice], Found]) -> list[Guess]:
        def step(some: slice) -> Guess:
            return self.guess(network, compare(self.records, pairs(some)))

        return self._share(step, n_pairs, "Comparing candidates")

    def _share(self, step: Callable[[slice], Result], n_pairs: int, stage: str) -> list[Result]:
        """The steps already use every core, and threads of BLAS beside them would only be in the way."""
        steps = steps_of(n_pairs, self.records.n_fields)
        with threadpool_limits(1, "blas") if len(steps) > 1 else nullcontext():
            return list(self.work.share(step, steps, stage))

    def _of_pairs(self, comparisons: Comparisons) -> list[Column]:
        return [*of_table(self.records, self.rates), *of_context(comparisons, self.context, self.records.crossed)]

    @cached_property
    def _of_levels(self) -> Singles:
        return of_levels(self.records, self.rates)
