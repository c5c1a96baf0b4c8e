import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import near_copies
from scipy.optimize import linear_sum_assignment

from textsim import (
    InputError,
    LimitError,
    Tokenizer,
    Vectorizer,
    best_threshold,
    match,
    nearest,
    similarity,
    similarity_matrix,
)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10_000),
    split=st.integers(5, 55),
    threshold=st.sampled_from([None, 0.3, 0.7]),
    metric=st.sampled_from(["cosine", "containment"]),
)
def test_equals_brute_force(seed, split, threshold, metric, engine, tune):
    tune(first_candidates=2)
    docs = near_copies(60, seed)
    sides, options = (docs[:split], docs[split:]), {"threshold": threshold, "metric": metric}
    scores = similarity_matrix(*sides, metric=metric, vectorizer=Vectorizer("chars", sublinear_tf=True))
    allowed = np.where(scores >= (threshold or 0) - 1e-9, scores, 0)

    best, assigned = match(*sides, **options), match(*sides, one_to_one=True, **options)
    assert best.left.tolist() == np.flatnonzero(allowed.any(axis=1)).tolist()
    assert best.score == pytest.approx(allowed.max(axis=1)[best.left])
    assert len(set(assigned.right.tolist())) == len(assigned)
    assert assigned.score.sum() == pytest.approx(allowed[linear_sum_assignment(allowed, maximize=True)].sum())
    for found in (best, assigned):
        assert sorted([*found.left, *found.unmatched]) == list(range(split))
        margins = [score - np.delete(scores[left], right).max() for left, right, score in found]
        assert found.margin == pytest.approx(margins, abs=1e-9)


def test_best_threshold():
    scores, labels = [0.9, 0.8, 0.8, 0.6, 0.2], [1, 1, 0, 1, 0]
    assert best_threshold(scores, labels) == 0.6
    assert best_threshold(scores, labels, beta=0.3) == 0.9
    for bad in ([0] * 5, [1, 2, 0, 0, 0], [1]):
        with pytest.raises(InputError):
            best_threshold(scores, bad)


def test_tags_as_lists_sets_and_strings():
    tags = Tokenizer("tags", aliases={"js": "javascript", "머신러닝": "machine learning"})
    assert similarity(["JS", "머신러닝"], {"#JavaScript", "Machine-Learning"}, "jaccard", tokenizer=tags) == 1.0
    assert similarity(["JS", "go"], "javascript | rust", "jaccard", tokenizer=tags) == 1 / 3


def test_a_rare_shared_tag_counts_for_more_on_request():
    items = ["common, rare", "common, a", "rare, b", "common, c", "common, d"]
    first = [
        nearest(items, k=1, metric=metric, tokenizer="tags").right[0] for metric in ("jaccard", "weighted_jaccard")
    ]
    assert first == [1, 2]


def test_too_many_candidates_are_refused(tune):
    tune(max_candidates=100)
    with pytest.raises(LimitError, match="Raise threshold"):
        match(
            *([f"plum jam {side}{row}" for row in range(20)] for side in "ab"),
            one_to_one=True,
            tokenizer="words",
            threshold=0.01,
        )
