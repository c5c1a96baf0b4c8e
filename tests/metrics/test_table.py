"""One suite over the whole table of metrics."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from samples import near_copies, random_rows
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.covariance import LedoitWolf
from sklearn.metrics import silhouette_score
from sklearn.neighbors import KNeighborsClassifier

import textsim
from textsim import METRICS, distance, distance_matrix, similarity, similarity_matrix

every_metric = pytest.mark.parametrize("metric", METRICS)
both_layouts = pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
GEOMETRIC = [name for name, metric in METRICS.items() if metric.distance_range[1] == np.inf]

REFERENCES = {
    "manhattan": "cityblock",
    "pearson": "correlation",
    "jaccard": lambda a, b: cdist([a != 0], [b != 0], "jaccard")[0, 0],
    "dice": lambda a, b: cdist([a != 0], [b != 0], "dice")[0, 0],
    "overlap": lambda a, b: 1 - np.count_nonzero(a * b) / min(np.count_nonzero(a), np.count_nonzero(b)),
    "containment": lambda a, b: 1 - np.count_nonzero(a * b) / np.count_nonzero(a),
    "weighted_jaccard": lambda a, b: 1 - np.minimum(a, b).sum() / np.maximum(a, b).sum(),
    "angular": lambda a, b: np.arccos(1 - cdist([a], [b], "cosine")[0, 0]) / np.pi,
}


@every_metric
@both_layouts
def test_equal_to_scipy(metric, layout, engine):
    a, b = (random_rows(30, seed=seed, signed=metric != "weighted_jaccard") for seed in (1, 2))
    expected = cdist(a, b, REFERENCES.get(metric, metric))
    np.testing.assert_allclose(distance_matrix(layout(a), layout(b), metric=metric), expected, rtol=1e-11, atol=1e-13)


@both_layouts
@pytest.mark.parametrize("p", [1, 1.5, 3, 40, np.inf])
def test_minkowski(p, layout, engine):
    rows = random_rows()
    np.testing.assert_allclose(
        distance_matrix(layout(rows), metric="minkowski", p=p), cdist(rows, rows, "minkowski", p=p)
    )


@both_layouts
def test_given_statistics(layout):
    rows = random_rows()
    variances, covariance = np.arange(1.0, 13), np.cov(random_rows(8, seed=5).T)
    ours = distance_matrix(layout(rows), metric="seuclidean", variances=variances)
    np.testing.assert_allclose(ours, cdist(rows, rows, "seuclidean", V=variances))
    ours = distance_matrix(layout(rows), metric="mahalanobis", covariance=covariance)
    np.testing.assert_allclose(ours, cdist(rows, rows, "mahalanobis", VI=np.linalg.pinv(covariance, hermitian=True)))


@both_layouts
def test_wide_mahalanobis_is_ledoit_wolf(layout):
    corpus, rows = random_rows(15, 40) * np.geomspace(0.1, 10, 40), random_rows(6, 40, seed=3)
    expected = cdist(rows, rows, "mahalanobis", VI=LedoitWolf().fit(corpus).precision_)
    np.testing.assert_allclose(distance_matrix(layout(rows), metric="mahalanobis", corpus=layout(corpus)), expected)


def test_mahalanobis_ignores_units():
    rows = random_rows()
    rescaled = distance_matrix(rows * np.geomspace(1e-12, 1e12, 12), metric="mahalanobis")
    np.testing.assert_allclose(rescaled, distance_matrix(rows, metric="mahalanobis"))


@every_metric
@both_layouts
@settings(max_examples=25)
@given(
    rows=arrays(float, st.tuples(st.integers(2, 7), st.integers(1, 5)), elements=st.sampled_from([0, 0.1, 1, 3, -2]))
)
def test_axioms(metric, layout, rows):
    entry, rows = METRICS[metric], np.abs(rows) if metric == "weighted_jaccard" else rows
    rows = np.vstack([rows, rows[:1]])
    scores, distances = (
        call(layout(rows), layout(rows), metric=metric) for call in (similarity_matrix, distance_matrix)
    )
    assert ((entry.similarity_range[0] <= scores) & (scores <= entry.similarity_range[1])).all()
    assert ((entry.distance_range[0] <= distances) & (distances <= entry.distance_range[1])).all()
    real = (np.ptp(rows, axis=1) > 0 if metric == "pearson" else rows.any(axis=1)) | (metric in GEOMETRIC)
    equal = (rows[:, None] == rows).all(axis=2) & real
    assert (scores[equal] == 1).all()
    assert (distances[equal] == 0).all()
    assert not scores[~real].any()
    if entry.symmetric:
        np.testing.assert_allclose(scores, scores.T, atol=1e-12)
    if entry.true_metric:
        assert (distances[:, None, :] <= distances[:, :, None] + distances[None] + 1e-9).all()


@every_metric
def test_pair_matrix_and_search_agree(metric, engine):
    docs, corpus = near_copies(12, seed=1), near_copies(25, seed=2)
    options = {"metric": metric, "corpus": corpus}
    scores = similarity_matrix(docs, **options)
    assert [similarity(docs[0], doc, **options) for doc in docs] == pytest.approx(scores[0], abs=1e-12)
    assert [distance(docs[0], doc, **options) for doc in docs] == pytest.approx(distance_matrix(docs, **options)[0])
    assert textsim.paired_similarity(docs, docs[::-1], **options) == pytest.approx(np.fliplr(scores).diagonal())
    for found in (textsim.pairs(docs, threshold=0.01, **options), textsim.nearest(docs, **options)):
        assert len(found)
        assert found.score == pytest.approx(scores[found.left, found.right], abs=1e-12)


@every_metric
def test_a_result_carries_the_vectorizer_that_reproduces_it(metric, engine):
    docs = near_copies(30)
    for result in (textsim.dedup(docs, metric=metric, threshold=0.1), textsim.match(docs[:9], docs, metric=metric)):
        assert len(result)
        again = [similarity(docs[a], docs[b], metric, vectorizer=result.vectorizer) for a, b, _ in result]
        assert again == pytest.approx(result.score)


def test_unit_rows():
    rows = textsim.l2_normalize(random_rows())
    cosines = similarity_matrix(rows)
    np.testing.assert_allclose(rows @ rows.T, cosines, atol=1e-14)
    np.testing.assert_allclose(distance_matrix(rows, metric="euclidean") ** 2, 2 - 2 * cosines, atol=1e-14)


@every_metric
@both_layouts
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_no_overflow_or_underflow(metric, layout, scale, engine):
    rows, options = random_rows(20, 6, signed=False), {"p": 3} if metric == "minkowski" else {}
    grows = metric in ("euclidean", "manhattan", "minkowski", "chebyshev")
    expected = distance_matrix(rows, metric=metric, **options) * (scale if grows else 1)
    np.testing.assert_allclose(distance_matrix(layout(rows * scale), metric=metric, **options), expected, rtol=1e-9)


@both_layouts
def test_no_cancellation(layout, engine):
    rows = layout(np.array([[3e15, 1, 0], [3e15, 2, 0], [0, 0, 1]]))
    assert {distance_matrix(rows, metric=name)[0, 1] for name in ("l1", "l2", "maximum")} == {1.0}
    close = layout(np.array([[1, 0], [1, 1e-9]]))
    assert distance_matrix(close)[0, 1] == pytest.approx(5e-19, abs=0)
    assert distance_matrix(close, metric="angular")[0, 1] == pytest.approx(1e-9 / np.pi, abs=0)
    shifted = layout(np.array([[1, 2, 4], [3, 2, 1]]) + 1e12)
    assert similarity_matrix(shifted, metric="pearson")[0, 1] == pytest.approx(np.corrcoef([1, 2, 4], [3, 2, 1])[0, 1])


@every_metric
def test_the_empty_rule(metric):
    docs = ["plum jam", None, "plum tart tart", "?!", "engine oil"]
    assert not similarity_matrix(docs, metric=metric)[[1, 3]].any()
    distances = distance_matrix(docs, metric=metric)
    assert not distances.diagonal().any()
    assert distances[1, 3] == (0 if metric in GEOMETRIC else 1)
    for call in (similarity_matrix, distance_matrix):
        blank = np.array([0, 1, 0, 1, 0], bool)
        assert np.array_equal(np.isnan(call(docs, metric=metric, on_empty="nan")), blank[:, None] | blank)
    with pytest.raises(textsim.EmptyDocumentError, match=r"docs\[1\], docs\[3\]"):
        textsim.pairs(docs, metric=metric, on_empty="raise")


@every_metric
@pytest.mark.parametrize("docs", [[], [""], ["", None], ["plum"], np.zeros((0, 3)), sparse.csr_array((2, 0))])
def test_degenerate_collections(metric, docs, engine):
    n = docs.shape[0] if hasattr(docs, "shape") else len(docs)
    assert similarity_matrix(docs, metric=metric).shape == (n, n)
    assert similarity_matrix(docs, [], metric=metric).shape == (n, 0)
    assert len(textsim.match([], docs, metric=metric, one_to_one=True)) == 0
    if n < 2 or not hasattr(docs, "shape"):
        assert len(textsim.dedup(docs, metric=metric).kept) == n
        assert len(textsim.nearest(docs, metric=metric)) == len(textsim.pairs(docs, metric=metric)) == 0


@pytest.mark.parametrize("metric", ["mahalanobis", "seuclidean", "pearson"])
def test_a_lone_pair_needs_a_corpus(metric):
    with pytest.raises(textsim.InputError, match="corpus="):
        similarity("plum jam", "plum tart", metric)


def test_oversized_work_is_refused():
    with pytest.raises(textsim.LimitError, match="pairs or nearest"):
        similarity_matrix(["plum"] * 2_000_000)
    with pytest.raises(textsim.LimitError, match="fewer dimensions"):
        distance_matrix(sparse.eye_array(4001), metric="mahalanobis")


@every_metric
def test_matrices_go_into_scikit_learn(metric):
    docs = [f"{topic} {topic[:4]} w{n}" for topic in ("plum jam tart pie", "diesel engine oil can") for n in range(4)]
    # Whitened by these eight alone, the words of a topic would count as one.
    corpus = [*docs, *" ".join(docs).split()]
    labels, distances = [0] * 4 + [1] * 4, distance_matrix(docs, metric=metric, corpus=corpus)
    assert KNeighborsClassifier(1, metric="precomputed").fit(distances, labels).predict(distances).tolist() == labels
    radius = max(distances[0, 1], distances[4, 5]) + 1e-6
    assert DBSCAN(radius, min_samples=2, metric="precomputed").fit_predict(distances).tolist() == labels
    assert silhouette_score(distances, labels, metric="precomputed") > 0
