"""Fits the judge's two networks, by Adam (Kingma and Ba 2015) on the logistic loss."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

import textsim
from benchmarks.judge.sets import Labelled
from textsim.runtime.runs import spread
from textsim.runtime.work import Work
from textsim.scorers.judge.blocking import Candidates, block, with_cosines
from textsim.scorers.judge.classifier import Classifier, estimate_table_rates
from textsim.scorers.judge.comparisons import Level, compare
from textsim.scorers.judge.distinct_records import DistinctRecords
from textsim.scorers.judge.features import Features
from textsim.scorers.judge.fields import align_columns
from textsim.scorers.judge.model import Model
from textsim.scorers.judge.network import Ensemble, Network
from textsim.search.found import Found

PAIRS_A_TABLE = 2500
UNLABELLED_APART = 2.0
"""Where only some pairs are labelled, one that differs stands for this many."""
FAMILY_WEIGHTS = {
    "everyday": 9.0,
    "made-up": 2.5,
    "ordinary": 2.0,
    "names": 2.5,
    "listings": 1.5,
    "lists": 1.0,
    "retyped": 3.0,
}
"""Beside 1 for each other family of labelled sets."""
WIDTHS = 48, 32, 48
ENSEMBLE, JITTER = 3, 0.12
STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 10000, 384, 6e-3, 0.08


@dataclass(eq=False)
class Example:
    """A labelled table with its candidates."""

    family: str
    thing: np.ndarray
    """For each distinct row."""
    classifier: Classifier
    candidates: Candidates
    apart: np.ndarray | None

    @classmethod
    def of(cls, labelled: Labelled) -> Self:
        work, tokenizer = Work(), textsim.Tokenizer(fold=True)
        distinct = DistinctRecords.of(labelled.tables, align_columns(labelled.tables, work), tokenizer, work)
        records, thing = distinct.records, np.concatenate(labelled.things)[distinct.first_copy]
        candidates = block(records, work)
        classifier = Classifier(records, candidates.context, estimate_table_rates(records, candidates), work)
        return cls(labelled.family, thing, classifier, candidates, labelled.apart)

    def pairwise_sample(self) -> "Sample":
        left, right, cosine = pairs = with_cosines(self.candidates.vectors, self.candidates.keys)
        best = self.classifier.context.best
        nearness = cosine / np.maximum(np.minimum(best[left], best[right]), cosine + 1e-9)
        drawn, truth, weights = self._draw(pairs, nearness**2 * cosine**2)
        comparisons = compare(self.classifier.records, pairs.where(drawn))
        return Sample(self.family, self.classifier.pairwise_features()(comparisons), truth, weights)

    def collective_sample(self, pairwise: Network) -> "Sample":
        classifier = self.classifier
        guess = classifier.first_guess(pairwise, self.candidates)
        graph = classifier.graph(guess.links)
        features = classifier.collective_features(graph, classifier.estimate_rates(guess, graph))
        drawn, truth, weights = self._draw(guess.links, np.sqrt(guess.probability))
        comparisons = compare(classifier.records, guess.compared.pairs.where(drawn))
        return Sample(self.family, features(comparisons, guess.probability[drawn]), truth, weights)

    def _draw(self, pairs: Found, likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Some pairs, their labels and their weights. True and alike pairs are likelier to be drawn, and weigh less."""
        left, right = pairs[:2]
        truth = self.thing[left] == self.thing[right]
        n_partners = np.bincount(np.r_[left, right])
        worth = 8 / np.maximum(np.minimum(n_partners[left], n_partners[right]), 8)  # a large group has many pairs
        interest = worth * np.maximum(0.6 * truth, 0.02 + likeness)
        if self.apart is not None:
            width = self.thing.max() + 1
            is_apart = np.isin(self.thing[left] * width + self.thing[right], self.apart[0] * width + self.apart[1])
            worth = truth + UNLABELLED_APART * is_apart
            interest = 1.0 * (worth > 0)
        chances = np.minimum(1, interest * min(4, PAIRS_A_TABLE / max(interest.sum(), 1)))
        drawn = np.flatnonzero(np.random.default_rng(0).random(len(left)) < chances)
        return drawn, truth[drawn], worth[drawn] / chances[drawn] / (len(self.thing) + 20) ** 0.8


class Sample(NamedTuple):
    family: str
    features: Features
    truth: np.ndarray
    weights: np.ndarray


def fit_networks(examples: Sequence[Example]) -> Model:
    pairwise = fit_network(_Pool([example.pairwise_sample() for example in examples]), seed=0)
    pool = _Pool([example.collective_sample(pairwise) for example in examples])
    return Model(pairwise, Ensemble(fit_network(pool, seed) for seed in range(ENSEMBLE)))


def fit_network(pool: "_Pool", seed: int) -> Network:
    random = np.random.default_rng(seed)
    network = _initial(pool, random)
    means, squares = ([np.zeros_like(each) for each in network] for _ in range(2))
    for step, chosen in enumerate(random.choice(len(pool.truth), (STEPS, BATCH), p=pool.chances), 1):
        rate = LEARNING_RATE * min(step / 100, 1 - step / STEPS)
        for weights, gradient, mean, square in zip(
            network, pool.gradient(network, chosen, random), means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 + 1e-20 - square)
            weights -= rate * (mean / (np.sqrt(square) + 1e-7) + WEIGHT_DECAY * weights)
            weights[np.abs(weights) < 1e-8] = mean[np.abs(mean) < 1e-20] = 0  # denormal numbers are slow
    return Network(*(each.round(4) for each in network))


def _initial(pool: "_Pool", random: np.random.Generator) -> Network:
    first, second, third = WIDTHS
    n_measures, n_of_level, n_of_pair = (each.shape[1] for each in (pool.measures, pool.of_levels, pool.of_pairs))
    of_cells = [(n_measures, first), (n_of_level, first), (first, second), (second,)]
    of_pairs = [(second, third), (n_of_pair, third), (third,), (third,), (1,)]
    return Network(*(random.normal(0, 0.15, shape).astype(np.float32) for shape in [*of_cells, *of_pairs]))


class _Pool:
    """The samples of all the tables, with the cells of all their pairs end to end."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        features = [sample.features for sample in samples]
        self.measures = np.concatenate([each.measures[each.outcomes.ravel()] for each in features])
        self.of_levels = np.concatenate([each.of_levels for each in features])
        offsets = np.cumsum([0, *(len(each.of_levels) for each in features)])
        self.level_rows = np.concatenate(
            [each.level_rows[each.outcomes.ravel()] + at for each, at in zip(features, offsets, strict=False)]
        )
        self.of_pairs = np.ascontiguousarray(np.concatenate([each.of_pairs for each in features]))
        self.sizes = np.concatenate([np.full(*each.outcomes.shape) for each in features])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.truth = np.concatenate([sample.truth for sample in samples])

        self.noise = np.random.default_rng(0).normal(0, JITTER, 1 << 22).astype(np.float32)

        totals: Counter[str] = Counter()
        for sample in samples:
            totals[sample.family] += np.minimum(sample.weights, np.median(np.r_[sample.weights, 1])).sum()
        weights = np.concatenate(
            [each.weights * FAMILY_WEIGHTS.get(each.family, 1) / totals[each.family] for each in samples]
        )
        self.chances = np.sqrt(weights) / np.sqrt(weights).sum()
        self.weights = (self.chances / (self.chances**2).sum()).astype(np.float32)

    def _jitter(self, features: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Without it, a network would know each table by its exact rates."""
        start = random.integers(len(self.noise) - features.size)
        return self.noise[start : start + features.size].reshape(features.shape)

    def gradient(self, net: Network, chosen: np.ndarray, random: np.random.Generator) -> Network:
        """``Network.predict`` on some pairs, and then backwards."""
        pair, cells = spread(self.starts[chosen], self.sizes[chosen])
        measures, of_levels, of_pairs = (
            self.measures[cells],
            self.of_levels[self.level_rows[cells]],
            self.of_pairs[chosen],
        )
        of_levels[:, len(Level) :] += self._jitter(of_levels[:, len(Level) :], random)
        of_pairs += self._jitter(of_pairs, random) / 2
        summing = sparse.csr_array(
            (np.ones(len(pair), np.float32), np.arange(len(pair)), np.r_[0, self.sizes[chosen].cumsum()])
        )
        first = np.maximum(measures @ net.of_measures + of_levels @ net.of_level, 0)
        second = np.maximum(first @ net.cell_weights + net.cell_bias, 0)
        sums = summing @ second
        pooled = np.log1p(sums)
        third = np.maximum(pooled @ net.of_sums + of_pairs @ net.of_pair + net.pair_bias, 0)
        error = (
            (expit(third @ net.last_weights + net.last_bias) - self.truth[chosen]) * self.weights[chosen] / len(chosen)
        )
        error[np.abs(error) < 1e-12] = 0

        at_third = np.outer(error, net.last_weights) * (third > 0)
        at_second = (at_third @ net.of_sums.T / (1 + sums))[pair] * (second > 0)
        at_first = at_second @ net.cell_weights.T * (first > 0)
        return Network(
            measures.T @ at_first, of_levels.T @ at_first, first.T @ at_second, at_second.sum(axis=0),
            pooled.T @ at_third, of_pairs.T @ at_third, at_third.sum(axis=0), error @ third, error.sum(keepdims=True),
        )  # fmt: skip
