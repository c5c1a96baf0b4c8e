import numpy as np
import pytest
from samples import brute_nearest, near_copies, random_rows

import textsim
from textsim.search import blocks, top_k, top_k_kernels

METRICS = ["cosine", "jaccard", "dice", "overlap", "containment", "euclidean"]


def log_lines(n, seed=0):
    """Three overlapping templates, with fields of few and of many values that are sometimes missing or doubled."""
    rng = np.random.default_rng(seed)
    templates = ["a b c d e f g h", "a b c d e f g i j", "a a b c k l m n"]

    def field(name, values):
        return f" {name}{rng.integers(values)}" * rng.choice([0, 1, 1, 1, 2])

    return [rng.choice(templates) + field("status", 2) + field("user", 9) + field("job", 5 * n) for _ in range(n)]


@pytest.fixture
def efforts(monkeypatch, tune):
    """Sends small input to the top-k search, in small steps, and collects the effort of each step."""
    tune(compile_delay=0, engine="top_k", step_size=300)
    spent, kernel = [], top_k_kernels.best_partners

    def counted(*arguments):
        done, effort = kernel(*arguments)
        spent.append(effort)
        return done, effort

    monkeypatch.setattr(top_k_kernels, "best_partners", counted)
    return spent


def check(docs, others, metric, k, threshold):
    scores = textsim.similarity_matrix(docs, others, metric=metric)
    found = textsim.nearest(docs, others, metric=metric, k=k, threshold=threshold)
    assert [pair[:2] for pair in found] == brute_nearest(scores, k, others is None, threshold)
    np.testing.assert_allclose(found.score, scores[found.left, found.right], rtol=1e-11)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("make", [log_lines, near_copies])
def test_the_top_k_search_equals_brute_force(metric, make, efforts):
    for seed, (k, threshold) in enumerate([(1, 0.5), (3, 0.6), (2, 1.0)]):
        docs = make(80, seed)
        check(docs, None, metric, k, threshold)
        check(docs[::2], docs[1::2], metric, k, threshold)
    assert efforts


@pytest.mark.parametrize("metric", ["cosine", "jaccard"])
def test_equal_hashes_drop_no_row(metric, efforts, monkeypatch):
    tails = top_k.TopKSearch._tails

    def colliding(self):
        entries, masses, hashes = tails(self)
        return entries, masses, hashes * 0

    monkeypatch.setattr(top_k.TopKSearch, "_tails", colliding)
    check(log_lines(150), None, metric, 1, 0.5)
    assert efforts


def test_negative_weights_go_to_another_engine(efforts):
    check(random_rows(90, 4, kind="sparse"), None, "cosine", 1, 0.5)
    assert not efforts


@pytest.mark.parametrize(("metric", "threshold"), [("jaccard", 0.6), ("cosine", 0.4)])
def test_ten_times_the_log_lines_take_about_ten_times_the_effort(metric, threshold, efforts):
    totals = []
    for n in (150, 1500):
        efforts.clear()
        result = textsim.dedup(log_lines(n), against=log_lines(n, seed=1), metric=metric, threshold=threshold)
        assert len(result) > n / 2
        totals.append(sum(efforts))
    assert 0 < totals[1] < 20 * totals[0]


def test_a_search_by_blocks_sorts_no_more_ties_than_it_needs(monkeypatch, tune):
    tune(tile_rows=32)
    sizes, top = [], blocks.top
    monkeypatch.setattr(blocks, "top", lambda found, k: sizes.append(found.size) or top(found, k))
    for length in range(3, 9):  # some of these scores round up to their rank, and some down
        docs = [[*"abcdefgh"[:length], f"job{number}"] for number in range(100)]
        assert textsim.nearest(docs, metric="jaccard", k=1).right.tolist() == [1] + [0] * 99
    assert max(sizes) <= 2 * 32
