import math
import pickle
from collections import Counter

import numpy as np
import pytest

import textsim
from textsim.vectors.counting import COMPILE_FROM_CHARACTERS

RANDOM = np.random.default_rng(3)
DOCS = [" ".join(f"w{word}" for word in RANDOM.zipf(1.4, RANDOM.integers(0, 14)) % 90) for _ in range(700)]
QUERIES = [*DOCS[:12], "w1", "w1 w1 w77", "unheard", "", "w2 unheard w61"]


def lucene(queries, docs, k1=1.5, b=0.75):
    tallies = [Counter(doc.split()) for doc in docs]
    frequency = Counter(word for tally in tallies for word in tally)
    mean_length = np.mean([tally.total() for tally in tallies])

    def weight(word, tally):
        idf = math.log(1 + (len(docs) - frequency[word] + 0.5) / (frequency[word] + 0.5))
        return idf * tally[word] / (tally[word] + k1 * (1 - b + b * tally.total() / mean_length))

    return np.array(
        [[sum(weight(w, tally) for w in query.split() if w in tally) for tally in tallies] for query in queries]
    )


def best(scores, k, floor=1e-300):
    ranked = [(left, np.argsort(-row.round(9), kind="stable")[:k]) for left, row in enumerate(scores)]
    return [
        (left, right, pytest.approx(scores[left, right]))
        for left, rights in ranked
        for right in rights
        if scores[left, right] >= floor
    ]


@pytest.fixture(params=["plain", "compiled"])
def engine(request, tune):
    tune(compile_delay=0 if request.param == "compiled" else math.inf)


@pytest.mark.parametrize("parameters", [{}, {"k1": 0, "b": 0.4}])
def test_nearest_and_an_index_rank_by_lucenes_formula(engine, parameters):
    scores, index = lucene(QUERIES, DOCS, **parameters), textsim.Index()
    index.add(DOCS)
    for k, threshold in [(1, None), (10, None), (10, 2.5), (5000, 4)]:
        expected = best(scores, k, threshold or 1e-300)
        assert list(textsim.nearest(QUERIES, DOCS, metric="bm25", k=k, threshold=threshold, **parameters)) == expected
        hits = index.query_many(QUERIES, k, threshold, "bm25", **parameters)
        assert [(left, *hit) for left, each in enumerate(hits) for hit in each] == expected


def test_within_one_collection_a_document_does_not_find_itself(engine):
    scores = lucene(DOCS[:120], DOCS[:120])
    np.fill_diagonal(scores, 0)
    assert list(textsim.nearest(DOCS[:120], metric="bm25", k=3)) == best(scores, 3)


def test_an_index_follows_its_changes(engine):
    index = textsim.Index()
    assert index.query("w1", metric="bm25") == []
    index.add(DOCS[:50])
    index.query("w1", metric="bm25")
    index.remove(range(40, 50))
    index.add(["w1 fresh"], ids=[40])
    expected = best(lucene(["fresh w1"], [*DOCS[:40], "w1 fresh"]), 50)
    assert [(0, *hit) for hit in index.query("fresh w1", k=None, metric="bm25")] == expected


def test_an_index_ranks_the_same_once_its_batches_are_counted_by_kernels(engine, tune):
    tune(few_characters=100, compile_delay=len("".join(DOCS[:400])) / COMPILE_FROM_CHARACTERS)
    index = textsim.Index()
    for start in range(0, len(DOCS), 175):
        index.add(DOCS[start : start + 175])
    hits = index.query_many(QUERIES, 10, metric="bm25")
    assert [(left, *hit) for left, each in enumerate(hits) for hit in each] == best(lucene(QUERIES, DOCS), 10)


def test_a_hit_is_explained_by_term():
    found = textsim.nearest(["plum jam jam"], ["engine oil", "jam tart", ""], metric="bm25")
    why = pickle.loads(pickle.dumps(found)).explain(0, 1)
    assert why.shared == (("jam", pytest.approx(found.score[0])),)
    assert ([term for term, _ in why.only_a], [term for term, _ in why.only_b]) == (["plum"], ["tart"])
    assert "nan" not in str(why)


def test_nothing_to_search_finds_nothing(engine):
    assert [len(textsim.nearest(*sides, metric="bm25")) for sides in [([], ["a"]), (["a"], []), (["a"], [""])]] == [
        0
    ] * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: textsim.dedup(["a"], metric="bm25"), "ranks documents for a query"),
        (lambda: textsim.pairs(["a"], metric="bm25"), "ranks documents for a query"),
        (lambda: textsim.Index().add_new(["a"], metric="bm25"), "ranks documents for a query"),
        (lambda: textsim.nearest(["a"], k1=1.2), "belongs to the metric 'bm25'"),
        (lambda: textsim.nearest(["a"], metric="bm25", k1=-1), "k1 must be"),
        (lambda: textsim.Index().query("a", metric="bm25", b=2), "b must be"),
        (lambda: textsim.nearest(["a"], metric="bm25", threshold=0), "above 0"),
        (lambda: textsim.nearest(np.eye(2), metric="bm25"), "holds vectors"),
    ],
)
def test_what_cannot_work_is_refused(call, message):
    with pytest.raises(textsim.InputError, match=message):
        call()
