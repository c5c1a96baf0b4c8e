import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import brute_nearest, brute_pairs, near_copies, random_rows
from scipy import sparse

import textsim
from textsim import METRICS, iter_pairs, nearest, pairs, similarity_matrix
from textsim.runtime import work

PRUNED = ["cosine", "jaccard", "dice", "overlap", "containment", "weighted_jaccard", "angular", "euclidean"]


def check_pairs(docs, others, metric, threshold):
    scores = similarity_matrix(docs, others, metric=metric)
    left, right = brute_pairs(scores, threshold, others is None, METRICS[metric].symmetric)
    found = pairs(docs, others, metric=metric, threshold=threshold)
    assert (found.left.tolist(), found.right.tolist()) == (left.tolist(), right.tolist())
    np.testing.assert_allclose(found.score, scores[left, right], rtol=1e-12)
    assert np.array_equal(found.score == 1, scores[left, right] == 1)


def check_nearest(docs, others, metric, k, threshold=None):
    scores = similarity_matrix(docs, others, metric=metric)
    found = nearest(docs, others, metric=metric, k=k, threshold=threshold)
    assert [pair[:2] for pair in found] == brute_nearest(scores, k, others is None, threshold)
    assert (np.diff(found.score)[np.diff(found.left) == 0] <= 0).all()


@pytest.mark.parametrize("metric", PRUNED)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 10_000),
    threshold=st.sampled_from([0.1, 0.25, 1 / 3, 0.5, 0.6, 2 / 3, 0.75, 0.8, 0.9, 1.0]),
    crossed=st.booleans(),
    vocabulary=st.sampled_from([6, 60, 2000]),
)
def test_pruned_searches_equal_brute_force(metric, engine, seed, threshold, crossed, vocabulary):
    docs = near_copies(70, seed, vocabulary)
    sides = (docs[::2], docs[1::2]) if crossed else (docs, None)
    check_pairs(*sides, metric, threshold)
    check_nearest(*sides, metric, 1 + seed % 7, threshold if seed % 2 else None)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", ["dense", "sparse"])
def test_every_metric_on_vectors(metric, kind, engine):
    rows = textsim.l2_normalize(random_rows(130, 6, signed=metric != "weighted_jaccard", kind=kind))
    for sides in ((rows, None), (rows[:30], rows[25:])):
        for threshold in (0.3, 0.7, 0.97):
            check_pairs(*sides, metric, threshold)
        if metric != "canberra":  # its many near-ties are finer than the oracle's rounding
            check_nearest(*sides, metric, 3)


@pytest.mark.parametrize("metric", ["cosine", "pearson", "angular", "euclidean"])
def test_float32_screening_loses_no_pair(metric, tune):
    tune(compile_delay=0, tile_rows=64)
    rows = textsim.l2_normalize(np.random.default_rng(0).normal(size=(700, 48))).astype(np.float32)
    scores = np.sort(similarity_matrix(rows, metric=metric)[np.triu_indices(700, 1)])
    for threshold in scores[[-1, -7, -300]]:
        check_pairs(rows, None, metric, threshold)
    check_nearest(rows, None, metric, 2)


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "containment"])
def test_lists_longer_than_one_step(metric, engine):
    check_pairs([f"a b c d e f g h i{number % 400} j{number % 3}" for number in range(800)], None, metric, 0.3)


@pytest.mark.parametrize("metric", ["cosine", "containment", "manhattan"])
@pytest.mark.parametrize("others", [None, near_copies(40, seed=1)])
def test_streamed_blocks_add_up_to_pairs(metric, others, engine, tune):
    tune(pairs_held=15)
    options = {"metric": metric, "threshold": 0.3}
    blocks = list(iter_pairs(near_copies(), others, **options))
    assert len(blocks) > 2
    assert [pair[:2] for block in blocks for pair in block] == [
        pair[:2] for pair in pairs(near_copies(), others, **options)
    ]


@pytest.mark.parametrize("search", [pairs, nearest, textsim.dedup])
def test_threads_do_not_change_results(search, engine, monkeypatch, tune):
    docs, searching_threads, threaded = near_copies(900), set(), work._threaded

    def watched(self, step, tasks):
        def step_and_tell(task):
            if getattr(step, "func", step).__module__.startswith("textsim.search"):
                searching_threads.add(threading.get_ident())
            return step(task)

        return threaded(self, step_and_tell, tasks)

    monkeypatch.setattr(work, "_threaded", watched)
    tune(tile_rows=64, step_size=1_000)
    alone = list(search(docs, metric="cosine", threshold=0.5, n_jobs=1))
    assert not searching_threads
    assert list(search(docs, metric="cosine", threshold=0.5, n_jobs=3)) == alone
    assert searching_threads - {threading.get_ident()}


def test_too_many_pairs_are_refused_not_capped(engine):
    assert len(pairs(["plum"] * 5, max_pairs=10)) == 10
    with pytest.raises(textsim.LimitError, match=r"iter_pairs.*dedup"):
        pairs(["plum"] * 5, max_pairs=9)


def test_more_neighbours_than_documents(engine):
    check_nearest(near_copies(20), None, "euclidean", 10**9)


@pytest.mark.parametrize("threshold", [0, -1, 1.5, 80, float("nan"), "0.8", True])
@pytest.mark.parametrize("search", [pairs, iter_pairs, textsim.dedup])
def test_bad_thresholds(search, threshold):
    with pytest.raises(textsim.InputError, match="threshold"):
        search(["plum"], threshold=threshold)


def test_results_are_frozen():
    found = pairs(["plum", "plum"])
    assert found.to_pandas().to_dict("list") == {"left": [0], "right": [1], "score": [1.0]}
    with pytest.raises(ValueError, match="read-only"):
        found.score[0] = 0
    with pytest.raises(AttributeError):
        found.score = None


@pytest.mark.parametrize("metric", ["cosine", "jaccard"])
def test_rows_too_long_for_sixteen_bit_sums(metric, engine):
    docs = [
        set(range(start, stop)) for start, stop in [(0, 70_000), (500, 71_000), (0, 30_000), (5, 9), (10**6, 10**6 + 5)]
    ]
    check_pairs(docs, None, metric, 0.3)
    check_nearest(docs, None, metric, 3)


def test_a_top_k_search_with_many_ties_reaches_every_row():
    found = nearest([f"invoice number {number} paid in full" for number in range(6500)], k=1)
    assert found.right.tolist() == [1] + [0] * 6499


@pytest.mark.parametrize("kind", ["dense", "sparse"])
def test_the_origin_is_a_point_among_unit_rows(kind, engine):
    rows = textsim.l2_normalize(random_rows(130, 6)) * (np.arange(130) % 120 != 5)[:, None]
    rows = rows if kind == "dense" else sparse.csr_array(rows)
    assert (5, 125, 1.0) in list(pairs(rows, metric="euclidean", threshold=0.9))
    assert (5, 125, 1.0) in list(nearest(rows, metric="euclidean", k=1))


@pytest.mark.parametrize("metric", ["euclidean", "angular"])
def test_rows_that_are_all_but_equal_are_ranked_by_their_distance(metric, engine):
    check_nearest(sparse.csr_array(textsim.l2_normalize(1 + 1e-7 * random_rows(30))), None, metric, 2)


def test_rounding_neither_adds_nor_loses_a_pair():
    assert len(nearest([[1, 2, 3], [1, 1, -1]])) == 0
    assert len(pairs(["a b c d", "a b c d e"], metric="jaccard", threshold=np.float32(0.8))) == 1
