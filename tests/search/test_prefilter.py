"""The prefilter against brute force. It may group too much, but never part a pair that reaches the floor."""

import numpy as np
import pytest
from scipy import sparse

from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.work import Work
from textsim.search.prefilter import ALONE, OverlapBounds, Prefixes, find_groups
from textsim.vectors.rows import divide_rows, row_sizes, unit_rows


def corpus(seed, size, n_rows=300, n_terms=1500):
    """Rows of skewed weights, rare columns first. Many are an earlier row with more or less of it changed."""
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(n_terms, 0, -1) ** 0.7
    rows = np.zeros((n_rows, n_terms))
    for at, row in enumerate(rows):
        terms = rng.choice(n_terms, rng.integers(1, 2 * size), p=chances / chances.sum())
        row[terms] = rng.lognormal(0, 1, len(terms))
        if at and rng.random() < 0.5:
            change = max(0, rng.uniform(-0.05, 0.5))
            row[:] = np.where(rng.random(n_terms) < change, row, rows[rng.integers(at)])
            row[terms[0]] += change
    return sparse.csr_array(rows[:, np.argsort((rows > 0).sum(axis=0), kind="stable")])


def prefiltered(matrix, metric, floor, n_docs=None, threads=1):
    """Each row's group, and the pairs that reach the floor."""
    ratio, sizes = getattr(formula_of(METRICS[metric]), "ratio", None), row_sizes(matrix)
    if ratio is None:
        matrix = unit_rows(matrix)
        shares, scores = matrix.data**2, (matrix @ matrix.T).toarray()
    else:
        matrix = matrix.sign()
        shares = divide_rows(matrix, sizes).data
        scores = ratio.score((matrix @ matrix.T).toarray(), sizes[:, None], sizes)
    left, right = np.nonzero(scores >= floor - 1e-9)
    counts = left != right if n_docs is None else (left < n_docs) != (right < n_docs)
    bounds, rows, single = (
        OverlapBounds.of(floor, ratio),
        np.arange(len(sizes)),
        int(((matrix > 0).sum(axis=0) < 2).sum()),
    )
    prefixes = Prefixes.cut(rows, matrix.indptr, matrix.indices, shares, np.ones(len(rows)), single, bounds)
    return find_groups(prefixes, bounds, len(rows), n_docs, Work(threads)), left[counts], right[counts]


def check(groups, left, right):
    assert len(left)
    assert (groups[left] != ALONE).all()
    assert (groups[left] == groups[right]).all()


@pytest.fixture(autouse=True)
def never_giving_up(tune):
    tune(prefilter_steps_a_term=10**9)


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "dice", "containment"])
@pytest.mark.parametrize("size", [3, 20, 100])
def test_no_pair_is_parted(metric, size):
    matrix = corpus(size, size)
    for floor in (0.55, 0.8, 1.0):
        check(*prefiltered(matrix, metric, floor))
        check(*prefiltered(matrix, metric, floor, n_docs=150))


@pytest.mark.parametrize("metric", ["cosine", "jaccard"])
def test_no_pair_is_parted_among_many_rows_that_open_with_one_phrase(metric):
    """Such rows are compared in tiles. Each has one partner, which lacks the rarest of its other terms."""
    rng, rows = np.random.default_rng(0), np.zeros((300, 1000))
    rows[:, :10] = 1
    for row, partner in zip(rows[:150], rows[150:], strict=True):
        own = np.sort(rng.choice(np.arange(10, 1000), rng.integers(40, 70), replace=False))
        row[own], partner[own[rng.integers(4, 22) :]] = 1, 1
    matrix = sparse.csr_array(rng.permutation(rows[:, rows.sum(axis=0) > 1]))
    for floor in (0.82, 0.85):
        groups, left, right = prefiltered(matrix, metric, floor)
        check(groups, left, right)
        assert np.bincount(groups[groups != ALONE]).max() < 20


def test_long_rows():
    matrix = corpus(0, 2500, n_rows=60, n_terms=8000)
    groups, left, right = prefiltered(matrix, "jaccard", 0.6)
    check(groups, left, right)
    assert (groups == ALONE).any()


@pytest.mark.parametrize("metric", ["cosine", "jaccard"])
def test_few_rows_without_a_partner_pass(metric):
    matrix = corpus(1, 60).power(0.3)  # about as skewed as TF-IDF
    groups, _, _ = prefiltered(matrix, metric, 0.8)
    _, related, _ = prefiltered(matrix, metric, 0.35)
    assert np.mean(np.delete(groups, related) == ALONE) > 0.9
    assert np.bincount(groups[groups != ALONE]).max() < 60


@pytest.mark.parametrize("limits", [{"step_size": 2}, {"prefilter_steps_a_term": 0}, {"step_size": 100}])
def test_running_out_of_room_or_patience_loses_nothing(tune, limits):
    tune(**limits)
    check(*prefiltered(corpus(2, 20), "cosine", 0.7, threads=3))
