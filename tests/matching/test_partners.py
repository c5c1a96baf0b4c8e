from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import brute_nearest, random_rows
from scipy.optimize import linear_sum_assignment

import textsim
from textsim import InputError, similarity_matrix
from textsim.matching import min_cost_flow as transport

match = partial(textsim.match, metric="cosine")


@pytest.mark.parametrize("k", [1, 3, 99])
def test_the_k_best_with_their_margins(k):
    ours, theirs = random_rows(20, seed=1), random_rows(15, seed=2)
    found, scores = match(ours, theirs, k=k), similarity_matrix(ours, theirs)
    assert [pair[:2] for pair in found] == brute_nearest(scores, k, within=False, threshold=0.3)
    margins = [score - np.delete(scores[left], right).max(initial=0) for left, right, score in found]
    assert found.margin == pytest.approx(margins)
    assert found.unmatched.tolist() == np.flatnonzero(scores.max(axis=1) < 0.3).tolist()


@pytest.mark.parametrize("one_to_one", [False, True])
def test_an_identical_text_wins_a_tie(one_to_one):
    theirs = ["Bergen to Oslo", "to Bergen, Oslo", "Bergen Oslo to", "OSLO TO BERGEN!", "Oslo to Bergen"]
    assert match(["Oslo to Bergen"], theirs, one_to_one=one_to_one).right.tolist() == [4]
    assert match(["Oslo to Bergen"], theirs[:4], one_to_one=one_to_one).right.tolist() == [3]
    assert match(theirs[::-1], theirs, one_to_one=one_to_one).right.tolist() == [4, 3, 2, 1, 0]
    assert match(["Oslo to Bergen"], theirs, k=3).right.tolist() == [4, 3, 0]


def test_k_is_checked():
    with pytest.raises(InputError, match="k must be a whole number"):
        match(["a"], ["a"], k=0)
    with pytest.raises(InputError, match="one partner"):
        match(["a"], ["a"], k=2, one_to_one=True)


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000), k=st.sampled_from([0, 1, 3]), blanks=st.sampled_from([0, 0.4, 1]))
def test_keys_and_decisions_hold(seed, k, blanks, tune):
    tune(small_block_rows=11, first_candidates=1)
    rng = np.random.default_rng(seed)
    ours, theirs = rng.normal(size=(20, 3)), rng.normal(size=(15, 3))
    keys = [np.where(rng.random(size) < blanks, np.nan, rng.integers(3, size=size)) for size in (20, 15)]
    forced = rng.permutation(20)[:3], rng.permutation(15)[:3]
    differs = rng.random((20, 15)) < 0.2
    differs[forced] = False
    decisions = [(*pair, True) for pair in zip(*forced, strict=True)] + [
        (*pair, False) for pair in np.argwhere(differs)
    ]
    found = match(ours, theirs, k=k or 1, one_to_one=not k, same=keys, decisions=decisions)

    scores = similarity_matrix(ours, theirs)
    worth = np.where(differs | (abs(keys[0][:, None] - keys[1]) > 0) | (scores < 0.3), 0, scores)
    worth[forced] = 99
    if k:
        expected = brute_nearest(worth, k, within=False)
    else:
        expected = [pair for pair in zip(*linear_sum_assignment(worth, maximize=True), strict=True) if worth[pair]]
    assert [pair[:2] for pair in found] == sorted(expected, key=lambda pair: (pair[0], -scores[pair]))
    assert found.score == pytest.approx(scores[found.left, found.right])


def test_an_identical_text_with_the_right_key_wins_a_tie():
    theirs = ["Bergen to Oslo"] * 3 + ["Oslo to Bergen"] * 3
    assert match(["Oslo to Bergen"], theirs, same=(["a"], ["a", "a", "a", "b", "b", "a"])).right.tolist() == [5]
    assert match(["Oslo to Bergen"], theirs, decisions=[(0, 3, False)]).right.tolist() == [4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decisions": [(0, 1, True), (0, 1, False)]}, r"docs\[0\] is both the same as and different from others\[1\]"),
        ({"decisions": [(0, 0, True), (0, 1, True)]}, r"docs\[0\] 2 partners, but k is 1: others\[0\], others\[1\]"),
        ({"decisions": [(0, 1, True), (1, 1, True)], "one_to_one": True}, r"others\[1\] 2 partners"),
    ],
)
def test_decisions_that_cannot_hold_are_named(options, message):
    with pytest.raises(InputError, match=message):
        match(["a", "b"], ["a", "b"], **options)


@pytest.mark.parametrize("compiled", [False, True])
@settings(max_examples=25)
@given(seed=st.integers(0, 10_000), worths=st.sampled_from([2, 1000]))
def test_transport_equals_scipy(compiled, seed, worths, tune):
    tune(compile_delay=0 if compiled else np.inf)
    rng = np.random.default_rng(seed)
    supply, room = rng.integers(1, 5, size=9), rng.integers(1, 5, size=7)
    worth = rng.integers(1, 1 + worths, size=(9, 7)) * (rng.random((9, 7)) < 0.5)
    row, column = np.nonzero(np.c_[worth, np.eye(9)])
    edge_worths = np.pad(worth, [(0, 0), (0, 9)])[row, column]
    graph = transport.Graph(np.searchsorted(row, range(10)), row.copy(), column.copy(), edge_worths)
    flow, _, _ = transport.transport(graph, supply, np.r_[room, supply])
    assert np.bincount(row, flow).tolist() == supply.tolist()
    assert (np.bincount(column, flow)[:7] <= room).all()
    by_unit = worth.repeat(supply, axis=0).repeat(room, axis=1)
    assert flow @ graph.worth == by_unit[linear_sum_assignment(by_unit, maximize=True)].sum()


def test_identical_cells_cost_no_candidates(tune):
    tune(max_candidates=10)
    found = match(["plum jam"] * 300, ["plum jams"] * 200 + ["plum jam"] * 200, one_to_one=True)
    assert found.right.tolist() == [*range(200, 400), *range(100)]
