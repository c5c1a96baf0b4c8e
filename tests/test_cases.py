"""Inputs that other tools get wrong, with their right values."""

import unicodedata

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import textsim
from textsim import dedup, distance, distance_matrix, pairs, similarity, similarity_matrix

JACCARD = {"metric": "jaccard"}


@pytest.mark.parametrize(
    ("a", "b", "options", "expected"),
    [
        ("물", "물", {}, 1.0),
        ("vitamin A 5 mg", "vitamin D 9 mg", {}, 0.5),
        ("오늘 밤 눈 예보", "오늘 낮 비 예보", {}, 0.75),
        ("오늘 밤 눈 예보", "오늘 낮 비 예보", {"tokenizer": "words"}, 0.5),
        ("C++ developer", "C# developer", {}, 0.5),
        ("회의록 초안", unicodedata.normalize("NFD", "회의록 초안"), {}, 1.0),
        ("무선 청소기 추천", "무선청소기추천", {}, 0.919866),
        ("我们明天去图书馆", "我们今天去图书馆", {}, 0.8),
        ("कमल", "कमला", {}, 0.0),
        ("푸른바다식당 2024", "한빛자동차정비 2024", {}, 0.077152),
        ("too hot", "refund please", {"tokenizer": "shingles", **JACCARD}, 0.0),
        ("Machine-Learning, #Python, C++", "python; machine learning; C#", {"tokenizer": "tags", **JACCARD}, 0.5),
        ("", "", {}, 0.0),
        ("", "", JACCARD, 0.0),
        ([0, 0], [3, 4], {"metric": "euclidean"}, 1 / 6),
        ([0, 0], [3, 4], {}, 0.0),
        ((0.1, 0.1, 0.1), (0.7, 0.7, 0.7), {"metric": "pearson"}, 0.0),
        (["red", "tea"], ["blue", "ink"], JACCARD, 0.0),
        ({11, 12, 13}, {13, 14, 15}, JACCARD, 0.2),
        (["a", "a", "b"], ["a", "b"], JACCARD, 1.0),
        ("plum jam factory recall lawsuit", "plum jam", {"corpus": ["plum jam", "pear tart"]}, 0.479773),
    ],
)
def test_similarity(a, b, options, expected, engine):
    assert similarity(a, b, **options) == pytest.approx(expected, abs=1e-6)


def test_collections_of_empty_documents():
    assert similarity_matrix(["", "?!"]).tolist() == [[0, 0], [0, 0]]
    result = dedup([None, float("nan"), "", "plum jam"])
    assert (result.kept.tolist(), result.empty.tolist()) == ([0, 1, 2, 3], [0, 1, 2])


def test_a_blank_does_not_outrank_a_real_match():
    scores = similarity_matrix(["plum jam", "", "plum tart crust recipe"], metric="euclidean")
    assert scores[0] == pytest.approx([1.0, 0.0, 0.448], abs=5e-4)


def test_equal_directions_score_exactly_one():
    assert similarity("amber birch cedar", "amber birch cedar") == 1.0
    assert similarity("plum jam jam", "plum jam jam " * 3) == 1.0


def test_a_small_gap_between_large_numbers():
    assert distance((3e8, 1), (3e8, 2), "euclidean") == 1.0
    assert distance_matrix([(3e8, 1), (3e8, 2), (0, 0)], metric="euclidean")[0, 1] == 1.0


def test_constant_and_dependent_columns():
    assert squareform(distance_matrix([(1, 7), (2, 7), (3, 7)], metric="seuclidean")) == pytest.approx([1, 2, 1])
    assert squareform(distance_matrix([(1, 2), (2, 4), (3, 6)], metric="mahalanobis")) == pytest.approx([1, 2, 1])


def test_mahalanobis_on_text_tells_pairs_apart():
    docs = ["plum jam sweet", "plum jam sweet sweet", "diesel engine oil", "winter tyre oil"]
    first, *others = squareform(distance_matrix(docs, metric="mahalanobis"))
    assert first < min(others) * 0.9


def test_canberra_counts_zero_over_zero_as_zero():
    assert distance((0, 1, 3), (0, 3, 3), "canberra") == 0.5


def test_searches_keep_every_pair_on_the_threshold(engine):
    assert len(pairs(["harbor cafe"] * 50, threshold=1.0)) == 1225
    assert len(pairs([["a", "b", "c"], ["b", "c", "d"]], metric="jaccard", threshold=0.5)) == 1


def test_chains_do_not_remove_unlike_documents(engine):
    windows = [list("abcdefgh"[start : start + 4]) for start in range(5)]
    assert dedup(windows, metric="jaccard", threshold=0.6).kept.tolist() == [0, 2, 4]


def test_common_words_do_not_make_long_documents_copies():
    filler = "the of and to " * 60
    docs = [filler + " ".join(f"{topic}{number}" for number in range(60)) for topic in ("patent", "source", "font")]
    assert similarity_matrix(docs)[0, 1] > 0.9
    assert len(dedup(docs)) == 0


def test_a_sentence_is_found_inside_a_long_document(engine):
    sentence = "the ferry leaves the north pier at noon"
    long = " ".join(f"w{number}" for number in range(300)) + f" {sentence} and so on"
    result = textsim.dedup([sentence, "no such words"], against=["x", long], metric="containment", tokenizer="shingles")
    assert list(result) == [(0, 1, 1.0)]
    assert np.array_equal(result.kept, [1])
