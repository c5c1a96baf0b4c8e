import pytest
from samples import decisions_of, with_decisions

import textsim

LABEL = "Shake the bottle well, then take {} ml of the syrup after each meal with a glass of water"


def sets(*words):
    return [list(word) for word in words]


def asked(result, n=10):
    return [pair[:2] for pair in result.questions(n)]


def test_doubts_come_first_and_the_answered_leave():
    docs = ["plum jam with lemon", "Plum jam, with lemon", LABEL.format(5), LABEL.format(50)]
    result = textsim.dedup(docs, metric="cosine")
    assert isinstance(result.questions(), textsim.Pairs)
    assert asked(result, 2) == [(3, 2), (1, 0)]
    for same in (True, False):
        answered = with_decisions(result, [(2, 3, same)])
        assert (asked(answered)[0], answered.doubts) == ((1, 0), [])
        assert (3, 2) not in asked(answered)


def test_both_sides_of_the_threshold_the_nearest_first():
    result = textsim.dedup(sets("abcdefghij", "abcdefghi", "klmn", "klm", "pq", "p", "xyz"), metric="jaccard")
    assert list(result.questions()) == [(3, 2, 0.75), (1, 0, 0.9), (5, 4, 0.5)]
    assert result.questions().explain(3, 2).score == 0.75


def test_what_follows_from_answers_or_keys_is_not_asked():
    docs = sets("abcd", "abce", "abcf", "abcg")
    result = textsim.dedup(docs, metric="jaccard", decisions=[(0, 1, True), (1, 2, False)], same=[1, 1, 1, 2])
    assert asked(result) == []


@pytest.mark.parametrize("linkage", ["keeper", "average", "connected"])
def test_answering_every_question_ends_with_the_truth(linkage):
    docs, truth = sets("abcde", "abcdef", "abcdg", "abxyz", "abxy", "bxyzq", ""), [0, 1, 0, 3, 3, 3, 6]
    result = textsim.dedup(docs, metric="jaccard", linkage=linkage)
    while questions := result.questions(2):
        answers = [(left, right, truth[left] == truth[right]) for left, right, _ in questions]
        result = with_decisions(result, decisions_of(result) + answers)
    assert result.labels.tolist() == truth


def test_against_asks_by_each_collections_own_positions():
    result = textsim.dedup(sets("abc", "xyz"), against=sets("q", "xyz", "abcd"), metric="jaccard")
    assert asked(result) == [(0, 2), (1, 1)]
    assert asked(with_decisions(result, [(0, 2, True)])) == [(1, 1)]


@pytest.mark.parametrize("one_to_one", [False, True])
def test_a_match_asks_about_narrow_wins_and_near_misses(one_to_one):
    left, right = sets("abcd", "klmn", "uvwx"), sets("abcd", "klmo", "klmp", "uv")
    result = textsim.match(left, right, metric="jaccard", threshold=0.55, one_to_one=one_to_one)
    assert [pair.left for pair in result.questions()] == [1, 2, 0]
    result = with_decisions(result, [(1, 1, False), (0, 0, True)])
    assert sorted(asked(result)) == [(1, 2), (2, 3)]


def test_a_match_asks_first_about_a_changed_number():
    others = ["Plum jam, 300 g", "pear tarts", "pear tarte"]
    result = textsim.match(["pear tart", "Plum jam, 200 g"], others, metric="cosine")
    assert asked(result, 1) == [(1, 0)]


def test_nothing_to_ask_and_a_bad_count():
    assert len(textsim.dedup([]).questions()) == len(textsim.match([""], []).questions()) == 0
    with pytest.raises(textsim.InputError, match="n must"):
        textsim.dedup(["a"]).questions(-1)
