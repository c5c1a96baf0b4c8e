"""Each of the judge's kernels against the plain way."""

import numpy as np
import pytest
from scipy import sparse
from textsim.scorers.judge.forest import Forest

from textsim import Tokenizer
from textsim.runtime.work import Work
from textsim.scorers.judge import measure_kernels
from textsim.scorers.judge.blocking import Neighbours
from textsim.scorers.judge.comparisons import Level, measure_pairs
from textsim.scorers.judge.distinct_records import DistinctRecords
from textsim.scorers.judge.graph_features import Company
from textsim.scorers.judge.learning import SLIP, Lesson
from textsim.search.found import Found


def rows_of(**columns):
    return DistinctRecords.of([columns], Tokenizer(fold=True), Work()).rows


def random_rows(n=300):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefgh"), 4)) for _ in range(200)]
    return rows_of(**{name: [" ".join(random.choice(words, 3)) for _ in range(n)] for name in "xy"})


def test_neighbours_in_a_small_table_are_the_nearest():
    vectors = random_rows().vectors()
    cosines = (vectors @ vectors.T).toarray()
    assert cosines.diagonal() == pytest.approx(1, abs=1e-5)
    np.fill_diagonal(cosines, 0)
    found, best = Neighbours(vectors, np.arange(100, 300), Work()).nearest(np.arange(200), 5, 5, 1)
    assert best == pytest.approx(-np.sort(-cosines[:200, 100:])[:, :5], abs=1e-5)
    assert found.score == pytest.approx(cosines[found.left, found.right], abs=1e-5)


def test_a_row_of_common_terms_alone_still_finds_partners(monkeypatch):
    monkeypatch.setattr("textsim.scorers.judge.blocking.LEAST_BUDGET", 10)
    monkeypatch.setattr("textsim.scorers.judge.blocking.ALL_BUDGETS", 0)
    vectors = sparse.csr_array(np.ones((100, 1), np.float32))
    found, _ = Neighbours(vectors, np.arange(100), Work()).nearest(np.array([0, 50, 99]), 2, 2, 1)
    assert found.left.tolist() == [0, 0, 50, 50, 99, 99]
    assert abs(found.left - found.right).max() <= 10


def test_cosines_of_rows_and_cells():
    rows = random_rows(60)
    left, right = np.triu_indices(60, 1)
    measures = measure_pairs(rows, left, right, Work())

    def cosines(marks):
        weights = marks.toarray() * rows.gram_rarity
        unit = weights / np.linalg.norm(weights, axis=1, keepdims=True)
        return (unit @ unit.T)[left, right]

    assert measures.of_rows[:, 0] == pytest.approx(cosines(rows.grams), abs=1e-5)
    of_cells = measures.of_fields[:, 1, measure_kernels.COSINE] / measure_kernels.FULL
    assert of_cells == pytest.approx(cosines(rows.grams_of_value[rows.values[:, 1]]), abs=0.005)


def test_levels_and_numbers():
    rows = rows_of(a=["Plum jam", "plum JAM!"], b=["harbour cafe", "harbor cafe"], c=["oil", "tart"], d=["n/a", "x"],
                   e=["flat 1998", "flat 1999"])  # fmt: skip
    measures = measure_pairs(rows, np.array([0]), np.array([1]), Work())
    assert measures.levels[0, :4].tolist() == [Level.EQUAL, Level.NEARLY_EQUAL, Level.DIFFERENT, Level.BLANK]
    assert measures.of_fields[0, :, measure_kernels.NUMBERS_CLASH].tolist() == [0, 0, 0, 0, 255]


def test_forest_walks_each_tree():
    random = np.random.default_rng(0)
    asks, limits = random.integers(0, 3, (5, 7), np.uint8), random.random((5, 7), np.float32)
    forest, values = Forest(["a", "b", "c"], asks, limits, random.random((5, 8))), random.random((3, 600), np.float32)

    def leaf(tree, pair, node=0):
        if node >= 7:
            return forest.leaves[tree, node - 7]
        return leaf(tree, pair, 2 * node + (2 if values[asks[tree, node], pair] > limits[tree, node] else 1))

    expected = [sum(leaf(tree, pair) for tree in range(5)) for pair in range(600)]
    assert Forest.from_json(forest.to_json()).log_odds(dict(zip("abc", values, strict=True))) == pytest.approx(expected)


def test_common_partners():
    random = np.random.default_rng(0)
    upper = np.triu(random.uniform(0.1, 1, (30, 30)) * (random.random((30, 30)) < 0.3), 1)
    left, right = np.nonzero(upper)
    links, matrix = Found(left, right, upper[left, right]), upper + upper.T
    features = Company(random_rows(30), links).features(links)
    assert features["strongest common partner"] == pytest.approx((matrix[left] * matrix[right]).max(axis=1))


def test_a_lesson_is_the_most_probable_one():
    from scipy.optimize import minimize
    from scipy.special import expit

    random = np.random.default_rng(0)
    traits, log_odds = np.column_stack([np.ones(40), random.random((40, 4))]), random.normal(size=40)
    same, prior = traits[:, 2] > 0.5, Lesson.none_yet(traits)

    def cost(weights):
        meant = expit(np.where(same, 1, -1) * (log_odds + traits @ weights))
        surprise = -np.log((1 - SLIP) * meant + SLIP * (1 - meant)).sum()
        return surprise + weights @ np.linalg.solve(prior.covariance, weights) / 2

    assert prior.after(traits, log_odds, same).weights == pytest.approx(minimize(cost, np.zeros(5)).x, abs=0.02)
