import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textsim


def dedup(words, **keywords):
    return textsim.dedup([[word] for word in words], metric="jaccard", **keywords)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["x", "y", "z", None, ""])), min_size=1, max_size=12))
def test_figures_are_those_of_a_run_on_the_known_rows(rows):
    words, truth = zip(*rows, strict=True)
    known = [(word, thing) for word, thing in rows if thing]
    first_thing = dict(reversed(known))
    n_removed, n_due = len(known) - len(first_thing), len(known) - len({thing for _, thing in known})
    n_right = sum(first_thing[word] == thing for word, thing in known) - len(first_thing)

    score = dedup(words).evaluate(truth)
    assert (score.right, len(score.wrong), len(score.missed)) == (n_right, n_removed - n_right, n_due - n_right)
    assert score.f1 == pytest.approx(2 * n_right / (n_removed + n_due) if n_removed + n_due else 1)
    assert all(truth[one] != truth[other] and words[one] == words[other] for one, other in score.wrong)
    assert all(truth[one] == truth[other] for one, other in score.missed)


def test_decisions_are_a_truth_on_their_pairs():
    score = dedup("aaab").evaluate([(1, 2, True), (0, 1, False), (0, 3, True), (2, 3, False)])
    assert (score.right, score.wrong, score.missed) == (1, [(0, 1)], [(0, 3)])
    assert score.to_pandas().values.tolist() == [[0, 1, "wrong"], [0, 3, "missed"]]


def test_against_one_partner_is_enough():
    score = dedup("abc", against=[["a"], ["b"], ["d"], ["e"]]).evaluate((["x", "y", "z"], ["x", "x", "z", "z"]))
    assert (score.right, score.wrong, score.missed) == (1, [(1, 1)], [(2, 2)])


@pytest.mark.parametrize(
    "truth",
    [
        [(0, 1), (2, 2)],
        pd.DataFrame({"left": [0, 2], "right": [1, 2]}),
        (["p", "q", "r"], ["s", "p", "r"]),
        [(0, 1, True), (1, 0, False), (2, 2, True)],
    ],
)
def test_a_match_takes_each_form(truth):
    score = textsim.match([["a"], ["b"], ["c"]], [["b"], ["a"], ["d"]], metric="jaccard").evaluate(truth)
    assert (score.right, score.wrong, score.missed) == (1, [(1, 0)], [(2, 2)])
    assert (score.precision, score.recall, score.f1) == (0.5, 0.5, 0.5)


def test_a_column_is_the_truth_only_if_it_was_not_compared():
    rows = [{"text": "plum jam", "thing": 1}, {"text": "Plum jam!", "thing": 1}]
    assert textsim.dedup(rows, columns="text").evaluate("thing").right == 1
    with pytest.raises(textsim.InputError, match="was compared"):
        textsim.dedup(rows).evaluate("thing")


@pytest.mark.parametrize(("truth", "message"), [(["x"], "1 groups for 2 rows"), ("thing", "neither"), (3, "not int")])
def test_a_wrong_truth_is_refused(truth, message):
    with pytest.raises(textsim.TextsimError, match=message):
        dedup("ab").evaluate(truth)
