import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import distance as measures
from rapidfuzz.distance import DamerauLevenshtein
from samples import brute_dedup, brute_nearest, brute_pairs, keepers_of

import textsim
from textsim import InputError, distance, explain, similarity
from textsim.scorers.edits import find_edits

MEASURES = {
    "levenshtein": measures.Levenshtein,
    "damerau_levenshtein": measures.DamerauLevenshtein,
    "indel": measures.Indel,
    "jaro_winkler": measures.JaroWinkler,
}
every_metric = pytest.mark.parametrize("metric", MEASURES)
words = st.text("aab가", max_size=12)


def brute_scores(metric, docs, others):
    scores = [[MEASURES[metric].normalized_similarity(a, b) if a and b else 0 for b in others] for a in docs]
    return np.array(scores, float).reshape(len(docs), len(others))


@pytest.mark.parametrize(
    ("a", "b", "metric", "score", "apart"),
    [
        ("javascript", "javascirpt", "damerau_levenshtein", 0.9, 1),
        ("javascript", "javascirpt", "levenshtein", 0.8, 2),
        ("ＫITTEN", "sitting", "levenshtein", 4 / 7, 3),
        ("kitten", "sitting", "indel", 8 / 13, 5),
        ("martha", "marhta", "jaro_winkler", 0.961111, 0.038889),
        ("", "plum", "levenshtein", 0, 4),
        ("?!", None, "levenshtein", 0, 0),
        ("", "", "jaro_winkler", 0, 1),
    ],
)
def test_values(a, b, metric, score, apart):
    assert (similarity(a, b, metric), distance(a, b, metric)) == pytest.approx((score, apart), abs=1e-6)
    assert (explain(a, b, metric).score, explain(a, b, metric).distance) == pytest.approx((score, apart), abs=1e-6)


@every_metric
@settings(max_examples=40)
@given(
    docs=st.lists(words, max_size=30),
    others=st.none() | st.lists(words, max_size=20),
    threshold=st.sampled_from([0.2, 0.5, 2 / 3, 0.8, 0.85, 0.9, 1.0]),
    tile_rows=st.sampled_from([4, 1024]),
)
def test_searches_equal_brute_force(metric, docs, others, threshold, tile_rows, tune):
    tune(tile_rows=tile_rows)
    within, options = others is None, {"metric": metric, "threshold": threshold}
    scores = brute_scores(metric, docs, docs if within else others)
    np.testing.assert_allclose(textsim.similarity_matrix(docs, others, metric=metric), scores)
    found = textsim.pairs(docs, others, **options)
    assert [found.left.tolist(), found.right.tolist()] == [
        side.tolist() for side in brute_pairs(scores, threshold, within)
    ]
    assert found.score == pytest.approx(scores[found.left, found.right])
    for floor in (None, threshold):
        best = textsim.nearest(docs, others, k=2, metric=metric, threshold=floor)
        assert [pair[:2] for pair in best] == brute_nearest(scores, 2, within, floor)
    if within:
        assert keepers_of(textsim.dedup(docs, **options)) == brute_dedup(scores, threshold)


@every_metric
@given(a=words.filter(bool), b=words.filter(bool))
def test_the_edits_turn_one_text_into_the_other(metric, a, b):
    why, edited = explain(a, b, metric), a
    for edit in reversed(why.edits):
        assert edited[edit.start :].startswith(edit.old)
        edited = edited[: edit.start] + edit.new + edited[edit.start + len(edit.old) :]
    assert edited == b
    if metric != "jaro_winkler":
        assert sum(edit.cost for edit in why.edits) == why.distance


def test_the_costs_of_swaps_add_up_for_all_short_texts():
    texts = ["".join(letters) for size in (2, 3, 4) for letters in itertools.product("abc", repeat=size)]
    for a, b in itertools.product(texts, texts):
        assert sum(edit.cost for edit in find_edits(a, b, "DamerauLevenshtein")) == DamerauLevenshtein.distance(a, b)


def test_edits_are_shown():
    why = explain("javascript <b>", "javascirpt", "damerau_levenshtein")
    assert 'swap "ri" -> "ir" at 6' in str(why)
    assert "&lt;b&gt;" in why._repr_html_()
    assert why.to_pandas().cost.tolist() == [1, 4]


@every_metric
def test_an_index_compares_its_stored_texts(metric):
    docs, index = ["javascript", "", "python", "Javascirpt", "pythons"], textsim.Index()
    assert [each[::2] for each in index.add_new(docs, metric=metric, threshold=0.8)] == [(3, 0), (4, 2)]
    assert index.query("pithon", k=1, metric=metric) == [(2, similarity("pithon", "python", metric))]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: similarity([1, 2], [1, 3], "indel"), "a holds vectors"),
        (lambda: textsim.dedup([["a"], ["b"]], metric="indel"), "tokens or tags"),
        (lambda: textsim.cluster(["a", "b"], metric="indel"), "needs vectors"),
        (lambda: similarity("a", "b", "indel", corpus=["a"]), "no use for corpus="),
        (lambda: similarity("a", "b", "indel", tokenizer="chars"), "whole texts"),
        (lambda: similarity("a", "", "indel", on_empty="raise"), "Empty documents: b"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
