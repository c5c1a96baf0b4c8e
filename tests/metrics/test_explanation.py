import numpy as np
import pytest
from samples import near_copies
from sklearn.feature_extraction.text import TfidfVectorizer

from textsim import METRICS, distance, explain, similarity

A, B, CORPUS = "w1 w2 w2 w3 w7", "w1 w2 w5 w7 w7", near_copies(30, vocabulary=9)


def parts_by_hand(metric):
    """Each term's part in the score, or in the distance, from scikit-learn's rows and the metric's definition."""
    vectorizer = TfidfVectorizer().fit(CORPUS)
    (a, b), rows = vectorizer.transform([A, B]).toarray(), vectorizer.transform(CORPUS).toarray()
    gap, both = a - b, ((a > 0) & (b > 0)).astype(float)
    sizes, centred = (np.count_nonzero(a), np.count_nonzero(b)), (a - a.mean(), b - b.mean())
    scaled, whitened = gap**2 / rows.var(axis=0, ddof=1), gap * np.linalg.solve(np.cov(rows.T), gap)
    parts = {
        "cosine": a * b,
        "angular": a * b / (a @ b) * (1 - np.arccos(a @ b) / np.pi),
        "pearson": centred[0] * centred[1] / np.prod(np.linalg.norm(centred, axis=1)),
        "jaccard": both / np.count_nonzero(a + b),
        "dice": 2 * both / sum(sizes),
        "overlap": both / min(sizes),
        "containment": both / sizes[0],
        "weighted_jaccard": np.minimum(a, b) / np.maximum(a, b).sum(),
        "euclidean": gap**2 / np.linalg.norm(gap),
        "minkowski": gap**2 / np.linalg.norm(gap),
        "manhattan": abs(gap),
        "chebyshev": np.where(abs(gap) == abs(gap).max(), abs(gap), 0),
        "canberra": abs(gap) / np.where(a + b > 0, a + b, 1),
        "seuclidean": scaled / np.sqrt(scaled.sum()),
        "mahalanobis": whitened / np.sqrt(whitened.sum()),
    }[metric]
    return dict(zip(vectorizer.get_feature_names_out(), parts, strict=True))


@pytest.mark.parametrize("metric", METRICS)
def test_the_parts_add_up(metric):
    why, expected = explain(A, B, metric, corpus=CORPUS), parts_by_hand(metric)
    assert (why.score, why.distance) == (similarity(A, B, metric, corpus=CORPUS), distance(A, B, metric, corpus=CORPUS))
    assert [set(dict(side)) for side in (why.shared, why.only_a, why.only_b)] == [{"w1", "w2", "w7"}, {"w3"}, {"w5"}]
    geometric = METRICS[metric].distance_range[1] == np.inf
    adding = dict(why.shared + why.only_a + why.only_b if geometric else why.shared)
    assert adding == pytest.approx({term: expected[term] for term in adding})
    assert why.rest == pytest.approx(sum(part for term, part in expected.items() if term not in adding))
    assert sum(adding.values()) + why.rest == pytest.approx(why.distance if geometric else why.score)


def test_vectors_are_explained_by_column():
    why = explain([1, 5, 0], [2, 5, 3], "manhattan")
    assert (dict(why.shared), dict(why.only_b)) == ({0: 1, 1: 0}, {2: 3})


def test_an_empty_document_is_named():
    assert str(explain("", "plum")).startswith("cosine similarity 0.0000, distance 1.0000; a is empty")


def test_terms_stay_text():
    why = explain(["<b>", "\x1b[2J"], ["<b>"])
    assert "\x1b" not in str(why)
    assert "&lt;b&gt;" in why._repr_html_()
