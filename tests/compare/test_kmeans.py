import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from textsim import METRICS, InputError, Vectorizer, cluster, distance_matrix

TOPICS = ["plum jam tart recipe", "diesel engine oil change", "무선 청소기 추천"]
DOCS = [f"{topic} w{number}" for topic in TOPICS for number in range(4)]


def test_k_is_chosen_by_silhouette():
    found = cluster([*DOCS, None])
    assert found.labels.tolist() == [0] * 4 + [1] * 4 + [2] * 4 + [-1]
    assert set(found.terms[0][:4]) == set(TOPICS[0].split())
    rows = Vectorizer().fit_transform([*DOCS, None]).toarray()[:4]
    assert found.similarity[:4] == pytest.approx(1 / (1 + np.linalg.norm(rows - rows.mean(axis=0), axis=1)))
    assert found.similarity[-1] == 0


@pytest.mark.parametrize("metric", METRICS)
def test_silhouette_uses_the_metric(metric):
    found = cluster(DOCS, 3, metric=metric)
    expected = silhouette_score(distance_matrix(DOCS, metric=metric), found.labels, metric="precomputed")
    assert found.silhouette == pytest.approx(expected)


def test_vectors():
    found = cluster([[0, 0], [0, 2], [9, 9], [9, 9]], 2, metric="euclidean")
    assert (list(found), found.similarity.tolist()) == ([0, 0, 1, 1], [0.5, 0.5, 1, 1])


@pytest.mark.parametrize(
    ("docs", "labels"), [([], []), (["", None], [-1, -1]), (["a"], [0]), (["a", "b"], [0, 1]), (["a"] * 4, [0] * 4)]
)
def test_degenerate_collections(docs, labels):
    assert list(cluster(docs)) == labels


def test_too_many_clusters():
    with pytest.raises(InputError, match="Lower k"):
        cluster(["a", "b", ""], 3)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_extreme_values(scale):
    assert list(cluster(np.array([[1], [1.1], [-1], [-1.1]]) * scale, 2, metric="euclidean", seed=2**40)) == [
        0,
        0,
        1,
        1,
    ]


def test_one_cluster_of_nearly_everything_is_a_warning():
    docs = [f"w{number} x{number}" for number in range(89)] + ["plum jam"] * 6
    with pytest.warns(UserWarning, match=r'94% of the documents.*linkage="average"') as caught:
        cluster(docs, 2)
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_a_large_cluster_that_holds_is_not():
    assert cluster(["engine oil"] * 89 + ["plum jam"] * 6, 2).silhouette == 1
