import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import near_copies
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from textsim import InputError, LimitError, dedup, match, similarity_matrix
from textsim.scorers.table import SCORERS

CHAIN = ["a b c d", "b c d e", "c d e f", "d e f g", "e f g h"]


def points(seed, n=50):
    """Vectors whose only ties are exact copies, and some of whose cosines are negative."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 4))[rng.integers(n, size=n)]


def scipy_labels(scores, method, threshold, turns):
    tree = hierarchy.linkage(squareform((1 - scores).clip(0), checks=False), method)
    labels = hierarchy.fcluster(tree, 1 - threshold + 1e-9, "distance")
    return [min(np.flatnonzero(labels == label), key=turns.__getitem__) for label in labels]


@pytest.mark.parametrize(("name", "method"), [("average", "average"), ("connected", "single")])
@settings(max_examples=15)
@given(seed=st.integers(0, 10_000), threshold=st.sampled_from([0.05, 0.5, 0.8, 0.95, 1]), step=st.sampled_from([5, 99]))
def test_equals_scipy(name, method, seed, threshold, step, tune):
    tune(step_size=step, pairs_held=step, tile_rows=16)
    rows, turns = points(seed), np.random.default_rng(seed).permutation(50)
    result, scores = dedup(rows, threshold=threshold, linkage=name, keep=-turns), similarity_matrix(rows)
    assert result.labels.tolist() == scipy_labels(scores, method, threshold, turns)
    assert result.score == pytest.approx(scores[result.removed, result.duplicate_of])


@pytest.mark.parametrize("metric", ["jaccard", "containment", "levenshtein"])
@pytest.mark.parametrize(("by_pairs", "by_grid"), [(99, 99), (1, 99), (1, 1)])
def test_among_ties_no_two_groups_could_still_merge(metric, by_pairs, by_grid, tune):
    docs = near_copies(90, seed=3, vocabulary=25)
    expected = dedup(docs, metric=metric, threshold=0.45, linkage="average", n_jobs=1).labels
    tune(linkage_pair_rows=by_pairs, linkage_grid_rows=by_grid)
    result = dedup(docs, metric=metric, threshold=0.45, linkage="average")
    assert result.labels.tolist() == expected.tolist()
    scores = similarity_matrix(docs, metric=metric)
    members = result.labels == result.kept[:, None]
    means = members @ (scores + scores.T) / 2 @ members.T / np.outer(members.sum(1), members.sum(1))
    assert np.triu(means, 1).max() < 0.45 <= means.diagonal()[members.sum(1) > 1].min()


def test_the_three_linkages_on_a_chain():
    def labels(name):
        return dedup([*CHAIN, "", ""], metric="jaccard", threshold=0.6, linkage=name).labels.tolist()

    assert labels(None) == labels("keeper") == labels("average") == [0, 0, 2, 2, 4, 5, 6]
    assert labels("connected") == [0, 0, 0, 0, 0, 5, 6]
    with pytest.raises(InputError, match="'keeper', 'average' or 'connected', not 'single'"):
        labels("single")


@pytest.mark.parametrize("name", ["average", "connected"])
def test_nothing_to_group(name):
    for docs in ([], [""], ["plum"], ["plum", "pear"]):
        assert dedup(docs, linkage=name).kept.tolist() == list(range(len(docs)))


def test_identical_rows_cost_no_pairs_and_a_crowd_is_refused(tune):
    tune(linkage_grid_rows=10, max_linkage_pairs=50)
    assert dedup(CHAIN * 4000, metric="jaccard", threshold=0.6, linkage="average").kept.tolist() == [0, 2, 4]
    with pytest.raises(LimitError, match="Raise the threshold"):
        dedup([f"a b c d n{number}" for number in range(40)], metric="jaccard", threshold=0.6, linkage="average")


def test_a_scorer_has_defaults_of_its_own(monkeypatch):
    monkeypatch.setitem(SCORERS, "jaccard", SCORERS["jaccard"]._replace(threshold=0.5, linkage="connected"))
    assert dedup(CHAIN, metric="jaccard").kept.tolist() == [0]
    assert dedup(CHAIN, metric="jaccard", linkage="keeper").kept.tolist() == [0, 2, 4]
    assert len(dedup(CHAIN, metric="jaccard", threshold=0.8)) == 0
    assert len(match(CHAIN[:1], CHAIN[2:], metric="jaccard", tokenizer="words")) == 0
    assert len(match(CHAIN[:1], CHAIN[2:], metric="jaccard", tokenizer="words", threshold=0.3)) == 1
