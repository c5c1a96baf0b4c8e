"""Groups documents with k-means, and says how well the groups hold."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from scipy import sparse

from textsim.errors import InputError, whole_number
from textsim.metrics.scoring import score_grid
from textsim.metrics.space import Options, Space, embed_space, read_collections
from textsim.results import Clustering, Floats, Positions
from textsim.runtime.work import Work
from textsim.vectors.collection import Matrix
from textsim.vectors.rows import row_norms, row_peaks, row_squares, unit_rows

MOST_CLUSTERS_TRIED = 12
SILHOUETTE_ROWS = 3_000
"""Past this many documents, the silhouette is taken on a seeded sample of them."""
TOP_TERMS = 8


def cluster(
    docs: Any, k: int | None = None, *, metric: str = "cosine", seed: int = 0, **options: Unpack[Options]
) -> Clustering:
    """Split the documents into ``k`` clusters; without ``k``, into the number from 2 to 12 with the best silhouette.

    K-means runs on unit rows, or for a geometric metric on the rows as they are. ``similarity`` is ``1 / (1 + d)``
    of the Euclidean distance to the centre there. The silhouette uses ``metric``.

    >>> found = cluster(["plum jam", "engine oil", "plum jam tart", "diesel engine oil", ""])
    >>> found.labels.tolist(), found.terms[1]
    ([0, 1, 0, 1, -1], ('engine', 'oil', 'diesel'))
    """
    k, seed = None if k is None else whole_number("k", k), whole_number("seed", seed, least=0)
    space, embedding = embed_space(read_collections(docs), metric, options)
    rows = space.present(space.docs)
    labels, similarity = np.full(space.n_docs, -1), np.full(space.n_docs, space.empty_score)
    if not len(rows):
        return Clustering(labels, similarity, 0.0, (), _model=space.model)
    if k is not None and k > len(rows):
        raise InputError(f"k is {k}, but only {len(rows):,} documents are not empty. Lower k.")

    points = space.matrix[rows] if space.formula.geometric else unit_rows(space.matrix[rows])
    sample = np.sort(np.random.default_rng(seed).permutation(len(rows))[:SILHOUETTE_ROWS])
    distances = _distances(space, rows[sample])
    sizes = [k] if k else range(min(2, len(rows)), max(2, min(MOST_CLUSTERS_TRIED, len(rows) - 1)) + 1)
    tried = Work(1, space.work.progress).map(lambda size: _k_means(points, size, seed), sizes, "Clustering")
    silhouette, found = max(((_silhouette(distances, each[sample]), each) for each in tried), key=lambda run: run[0])

    names, overall, terms = embedding.names(), embedding.matrix[rows].mean(axis=0), []
    for label in range(found.max() + 1):
        members = rows[found == label]
        similarity[members] = 1 / (1 + _from_centre(points[found == label]))
        # Words that every cluster uses as much, such as "the", say nothing of this one.
        weights = embedding.matrix[members].mean(axis=0) - (overall if found.any() else 0)
        leading = () if isinstance(names, range) else np.flatnonzero(weights > 1e-12).tolist()
        ranked = sorted(leading, key=lambda column: (-round(weights[column], 12), str(names[column])))
        terms.append(tuple(str(names[column]) for column in ranked[:TOP_TERMS]))
    labels[rows] = found
    return Clustering(labels, similarity, silhouette, tuple(terms), _model=space.model)


def _distances(space: Space, rows: Positions) -> Floats:
    return score_grid(replace(space, matrix=space.matrix[rows], empty=space.empty[rows], n_docs=len(rows)), True)


def _k_means(points: Matrix, k: int, seed: int) -> Positions:
    """Labels, numbered in order of first appearance."""
    from sklearn.cluster import KMeans

    # K-means cannot make more clusters than there are distinct rows; a random projection counts those.
    projected = points @ np.random.default_rng(0).normal(size=points.shape[1]) if sparse.issparse(points) else points
    k = min(k, len(np.unique(projected, axis=0)))
    if k == 1:
        return np.zeros(points.shape[0], np.int64)
    points = points / row_peaks(points).max()  # so that no square overflows or vanishes
    if sparse.issparse(points):
        points = sparse.csr_array(
            (points.data, points.indices.astype(np.int32), points.indptr.astype(np.int32)), points.shape
        )
    labels = KMeans(k, n_init=10 if points.shape[0] <= 10_000 else 2, random_state=seed % 2**32).fit_predict(points)
    _, first, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[labels]


def _silhouette(distances: Floats, labels: Positions) -> float:
    from sklearn.metrics import silhouette_score

    defined = 1 < len(set(labels.tolist())) < len(labels)
    return float(silhouette_score(distances, labels, metric="precomputed")) if defined else 0.0


def _from_centre(points: Matrix) -> Floats:
    """Each row's distance from the mean row. Working from the first row gives exactly 0 where all are equal."""
    if not sparse.issparse(points):
        gaps = points - points[0]
        return row_norms(gaps - gaps.mean(axis=0))
    centre = points.mean(axis=0)
    parts = row_squares(points) + centre @ centre
    squares = parts - 2 * (points @ centre)
    return np.sqrt(np.where(squares > parts * 1e-13, squares, 0))
