"""Gives each candidate pair its log-odds of being one thing, in two passes.

The pairwise pass takes each pair alone, and drops the hopeless ones. The collective pass takes the rest again, knowing
how this table's likely duplicates differ, and the probabilities of the pairs around each.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from textsim.runtime.arrays import Array, Floats, Positions
from textsim.runtime.work import Kept, Work
from textsim.scorers.judge.agreement_rates import GuessedRates, Rates, TableRates
from textsim.scorers.judge.blocking import Candidates, Context, with_cosines
from textsim.scorers.judge.compared_pairs import ComparedPairs
from textsim.scorers.judge.comparisons import Comparisons, compare, steps_of
from textsim.scorers.judge.features import Column, Features, features_of, of_context, of_levels, of_table
from textsim.scorers.judge.graph_features import LIKELY, Graph, partners_of_partners
from textsim.scorers.judge.network import Ensemble, Network
from textsim.scorers.judge.pair_keys import are_among, keys_of
from textsim.scorers.judge.records import Records
from textsim.search.found import NOTHING, Found, joined
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse

HOPELESS = 0.03
"""A pair under this first probability is dropped, unless it is among the nearest of one of its rows."""
SAMPLE_CELLS = 60_000
"""Rates are estimated on pairs that have about this many fields in all."""
USUAL_COSINE = 0.75
USUAL_FIELDS = 8
"""Comparisons take room by the field, so a pair with this many counts as one of ``tuning.pairs_held``."""


class Guess(NamedTuple):
    """Compared pairs, with the probability that the pairwise pass gave each."""

    compared: ComparedPairs
    probability: Floats

    @property
    def links(self) -> Found:
        return self.compared.pairs._replace(score=self.probability)


class _Step(NamedTuple):
    """The pairs of one step that are not hopeless. There are many to a row, so they take narrow types."""

    left: Array
    right: Array
    cosine: Array
    probability: Floats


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
        return Graph.of(self.records, self._with_known(links))

    def first_guess(self, network: Network, candidates: Candidates) -> Guess:
        """The pairwise pass, over the candidates and then over the pairs that their likely duplicates suggest."""
        steps = self._in_steps(network, candidates.vectors, candidates.keys)
        if not self.records.crossed:
            steps += self._in_steps(network, candidates.vectors, self._missed(candidates.keys, steps))
        sizes, kept = [len(step.left) for step, _ in steps], [kept for _, kept in steps]
        *pairs, probability = map(np.concatenate, zip(*(step for step, _ in steps), strict=True))
        return Guess(ComparedPairs(Found(*pairs), kept, sizes, self.work), probability)

    def estimate_rates(self, guess: Guess, graph: Graph) -> GuessedRates:
        """What the first probabilities show of the table. Each group has one vote, however large it is."""
        step = 1 + len(guess.probability) * self.records.n_fields // (10 * SAMPLE_CELLS)
        is_sampled = np.zeros(len(guess.probability), bool)
        is_sampled[::step] = True
        levels = np.concatenate(guess.compared.map(lambda some, chosen: some.levels[chosen], is_sampled))
        sample, probability = guess.compared.pairs.where(is_sampled), guess.probability[is_sampled]
        group_size = np.maximum(1, np.maximum(graph.totals[sample.left], graph.totals[sample.right]))
        votes = step * probability**2 / group_size
        against = step * self.context.are_near(*sample) * (1 - probability) ** 2
        best = graph.best[self.records.left][self.context.best[self.records.left] > 0]
        return GuessedRates(
            duplicates=Rates.of(levels, votes),
            look_alikes=Rates.of(levels, against),
            duplicate_share=float((best**2).sum() + 1) / (len(best) + 5),
            usual_cosine=float(votes @ sample.score + 5 * USUAL_COSINE) / float(votes.sum() + 5),
        )

    def collective(self, network: Ensemble, guess: Guess, graph: Graph, guessed: GuessedRates) -> Floats:
        """Each pair's log-odds, given the others."""
        features = self.collective_features(graph, guessed)
        with _one_blas_thread(len(guess.compared.steps)):
            steps = guess.compared.map(lambda *step: network.predict(features(*step)), guess.probability, "Judging")
        return np.concatenate(steps)

    def pairwise_features(self) -> Callable[[Comparisons], Features]:
        """What gives the features of some pairs."""
        levels, of_pairs = of_levels(self.records, self.rates), self._of_pairs()
        return lambda comparisons: features_of(comparisons, levels, of_pairs(comparisons))

    def collective_features(self, graph: Graph, guessed: GuessedRates) -> Callable[[Comparisons, Floats], Features]:
        """What gives the features of some pairs with their first probabilities. They begin with the pairwise ones."""
        levels, of_pairs = of_levels(self.records, self.rates, guessed), self._of_pairs()

        def features(comparisons: Comparisons, probability: Floats) -> Features:
            of_guess: list[Column] = [guessed.duplicate_share, 2 * (comparisons.cosine - guessed.usual_cosine)]
            of_graph = graph.features(Found(comparisons.left, comparisons.right, probability))
            return features_of(comparisons, levels, [*of_pairs(comparisons), *of_guess, *of_graph])

        return features

    def _in_steps(self, network: Network, vectors: Sparse, keys: Positions) -> list[tuple[_Step, Kept]]:
        records, context, features = self.records, self.context, self.pairwise_features()

        def step(some: slice) -> tuple[_Step, Comparisons]:
            comparisons = compare(records, with_cosines(vectors, keys[some]))
            probability = expit(network.predict(features(comparisons)))
            kept = np.flatnonzero((probability >= HOPELESS) | context.are_near(*comparisons[:3]))
            left, right, cosine, *_ = comparisons = comparisons.where(kept).trimmed()
            narrow = left.astype(np.int32), right.astype(np.int32), cosine.astype(np.float32)
            return _Step(*narrow, probability[kept]), comparisons

        steps = steps_of(len(keys), records.n_fields)
        is_bulky = len(keys) * records.n_fields > USUAL_FIELDS * tuning.pairs_held
        with _one_blas_thread(len(steps)):
            return list(self.work.keep(step, steps, "Comparing candidates", is_bulky))

    def _missed(self, candidates: Positions, steps: list[tuple[_Step, Kept]]) -> Positions:
        """The pairs that blocking missed, but that have a likely duplicate in common."""
        likely = joined(Found(step.left, step.right, step.probability).at_least(LIKELY) for step, _ in steps)
        keys = partners_of_partners(self._with_known(likely), len(self.records))
        return keys[~(are_among(keys, candidates) | are_among(keys, np.sort(keys_of(*self.known[:2]))))]

    def _with_known(self, links: Found) -> Found:
        """The guessed links, and the known ones that are not among them."""
        if not self.known.size:
            return links
        return joined([links, self.known.where(~are_among(keys_of(*self.known[:2]), np.sort(keys_of(*links[:2]))))])

    def _of_pairs(self) -> Callable[[Comparisons], list[Column]]:
        """It holds no rows, and so is quick to send to a worker."""
        table, context, crossed = of_table(self.records, self.rates), self.context, self.records.crossed
        return lambda comparisons: [*table, *of_context(comparisons, context, crossed)]


def _one_blas_thread(n_steps: int) -> AbstractContextManager[object]:
    """Several steps already use every core, and threads of BLAS beside them would only be in the way."""
    return threadpool_limits(1, "blas") if n_steps > 1 else nullcontext()
