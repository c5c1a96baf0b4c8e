import numpy as np
import pytest
from samples import brute_dedup, brute_nearest, near_copies

from textsim import METRICS, Index, Vectorizer, similarity_matrix


@pytest.mark.parametrize("screened", [0, 200])
@pytest.mark.parametrize("metric", METRICS)
def test_scores_after_changes_are_those_of_the_stored_corpus(metric, screened, tune):
    tune(few_queries=screened)
    docs, index = [*near_copies(50), "gone soon", "", "lonely"], Index()
    index.add(docs)
    index.query("w1")
    index.remove([3, 50])
    index.add(["w1 fresh", "w2 w2 w3"], [7, "x"], replace=True)
    ids = list(index)
    stored = [index.get(id) for id in ids]
    for queries in (["w1 gone unseen", docs[9], ""], ["lonely"], ["unseen"]):
        scores = similarity_matrix(queries, stored, metric=metric, corpus=stored)
        for k, threshold in [(4, None), (None, 0.45)]:
            found = index.query_many(queries, k, threshold, metric)
            hits = [(query, ids.index(hit.id), hit.score) for query, hits in enumerate(found) for hit in hits]
            expected = brute_nearest(scores, k, False, threshold)
            assert [hit[:2] for hit in hits] == expected
            assert [hit[2] for hit in hits] == pytest.approx([scores[pair] for pair in expected])


@pytest.mark.parametrize("metric", METRICS)
def test_nothing_to_find(metric):
    index = Index()
    assert index.query("plum", metric=metric) == index.add_new([], metric=metric).added == []
    assert index.add_new(["", None], metric=metric).added == [0, 1]
    assert index.query("plum", metric=metric) == index.query_many([], metric=metric) == []


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "containment", "pearson"])
def test_add_new_follows_dedups_rule_and_weights(metric, engine):
    docs, index = near_copies(), Index()
    index.add(docs[:30])
    scores = similarity_matrix(docs, metric=metric, vectorizer=Vectorizer(sublinear_tf=True))
    scores[:30] = 0  # stored documents all stay
    intake = index.add_new(docs[30:], np.arange(30, 90), 0.7, metric)
    assert {each.id: each.duplicate_of for each in intake} == brute_dedup(scores, 0.7)
    assert [each.score for each in intake] == pytest.approx([scores[each.id, each.duplicate_of] for each in intake])
    assert list(index) == [*range(30), *intake.added]
    index.check()
