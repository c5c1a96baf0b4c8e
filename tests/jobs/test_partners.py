import numpy as np
import pytest
from samples import brute_nearest, random_rows

from textsim import InputError, match, similarity_matrix


@pytest.mark.parametrize("k", [1, 3, 99])
def test_the_k_best_with_their_margins(k):
    ours, theirs = random_rows(20, seed=1), random_rows(15, seed=2)
    found, scores = match(ours, theirs, k=k), similarity_matrix(ours, theirs)
    assert [pair[:2] for pair in found] == brute_nearest(scores, k, within=False, threshold=0.3)
    margins = [score - np.delete(scores[left], right).max(initial=0) for left, right, score in found]
    assert found.margin == pytest.approx(margins)
    assert found.unmatched.tolist() == np.flatnonzero(scores.max(axis=1) < 0.3).tolist()


@pytest.mark.parametrize("one_to_one", [False])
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
