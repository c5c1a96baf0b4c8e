"""Groups documents with k-means, and says how well the groups hold."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from textsim.compare.matrices import whole_grid
from textsim.compare.result import Result, Run
from textsim.errors import InputError, warn, whole_number
from textsim.metrics.table import METRICS
from textsim.planning.inputs import read_inputs
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Progress, Work
from textsim.scorers.blend import BlendScorer, blended, documents_of, for_wording
from textsim.scorers.fitting import Fitted
from textsim.scorers.scorer import Scorer
from textsim.scorers.table import checked_name
from textsim.scorers.vectors import scorer_of, vectorise_for
from textsim.settings import (
    CollectionLike,
    Encoder,
    MetricChoice,
    ModelChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.tables.tabular import Values
from textsim.vectors.collection import Matrix, is_sparse
from textsim.vectors.rows import row_norms, row_peaks, row_squares, unit_rows
from textsim.vectors.vectorising import Vectorised

MOST_CLUSTERS_TRIED = 12
SILHOUETTE_ROWS = 3_000
"""Past this many documents, the silhouette is taken on a seeded sample of them."""
TOP_TERMS = 8
LOPSIDED_SHARE, WEAK_SILHOUETTE = 0.7, 0.1
"""A largest cluster of this share, with a silhouette under this, is only what k-means could not place."""


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Result[Run]):
    """Each document's cluster in ``labels`` (-1 if empty) and its ``similarity`` to that cluster's centre.

    ``terms`` has the terms that most set each cluster apart. Length and iteration go over the labels.

    >>> cluster(["plum jam", "plum jam tart", "engine oil", "diesel engine oil"], 2)
    <Clustering: 4 documents in 2 clusters, silhouette 0.74>
    """

    labels: Positions
    similarity: Floats
    silhouette: float
    terms: tuple[tuple[str, ...], ...]

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.terms)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.labels)

    def __repr__(self) -> str:
        return f"<Clustering: {len(self):,} documents in {self.k} clusters, silhouette {self.silhouette:.2f}>"

    def _columns(self, rows: slice) -> Values:
        index = self.run.fitted.sides.docs.labels
        columns: Values = {"label": self.labels[rows], "similarity": self.similarity[rows]}
        return columns if index is None else {**columns, "index_label": index[rows]}


@takes_settings
def cluster(
    docs: CollectionLike,
    k: int | None = None,
    *,
    metric: MetricChoice = "cosine",
    seed: int = 0,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    model: ModelChoice | None = None,
    blend: float | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Clustering:
    """Split the documents into clusters by topic.

    K-means runs on unit rows, or for a geometric metric on the rows as they are. The result's ``similarity`` is
    ``1 / (1 + d)`` of the Euclidean distance to the centre there.

    Args:
        docs: The documents.
        k: The number of clusters; if left out, the one from 2 to 12 with the best silhouette.
        metric: A name in ``METRICS``, by which the silhouette is measured.
        seed: The random start of k-means.
        corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> found = cluster(["plum jam", "engine oil", "plum jam tart", "diesel engine oil", ""])
    >>> found.labels.tolist(), found.terms[1]
    ([0, 1, 0, 1, -1], ('engine', 'oil', 'diesel'))
    """
    settings = Settings.among(locals(), "cluster")
    k, seed = None if k is None else whole_number("k", k), whole_number("seed", seed, least=0)
    name = checked_name(settings)
    if name not in METRICS:
        raise InputError(f"cluster needs vectors to take the mean of, and {name} has none. Use dedup to group by it.")
    inputs = read_inputs({"docs": docs}, settings)
    weights = vectorise_for(METRICS[name], inputs.sides, for_wording(inputs.sides, inputs.settings))
    wording = scorer_of(METRICS[name], weights, inputs.sides, inputs.settings)
    scorer = wording if model is None else blended(wording, documents_of(inputs.sides), inputs.settings)
    fitted, rows = Fitted(name, scorer, inputs.sides, inputs.settings), scorer.layout.left_rows

    labels, similarity = np.full(len(scorer.layout), -1), np.full(len(scorer.layout), fitted.empty_score)
    if not len(rows):
        return Clustering(labels, similarity, 0.0, (), plan=inputs.plan, _run=Run(inputs.plan, fitted))
    if k is not None and k > len(rows):
        raise InputError(f"k is {k}, but only {len(rows):,} documents are not empty. Lower k.")

    points = wording.space.matrix[rows]
    if not wording.space.formula.geometric:
        points = unit_rows(points)
    if isinstance(scorer, BlendScorer):
        points = scorer.side_by_side(points, rows)
    silhouette, found = _best_split(scorer, points, k, seed)
    labels[rows] = found
    for label in range(found.max() + 1):
        similarity[labels == label] = 1 / (1 + _from_centre(points[found == label]))
    _warn_if_lopsided(found, silhouette)
    return Clustering(
        labels, similarity, silhouette, _telling_terms(weights, labels), plan=inputs.plan, _run=Run(inputs.plan, fitted)
    )


def _best_split(scorer: Scorer, points: Matrix, k: int | None, seed: int) -> tuple[float, Positions]:
    """The best silhouette, and the labels that have it."""
    rows = scorer.layout.left_rows
    sample = np.sort(np.random.default_rng(seed).permutation(len(rows))[:SILHOUETTE_ROWS])
    distances = whole_grid(scorer.distances, scorer, rows[sample])
    np.fill_diagonal(distances, 0)
    fewest, most = min(2, len(rows)), max(2, min(MOST_CLUSTERS_TRIED, len(rows) - 1))
    sizes = [k] if k else range(fewest, most + 1)
    splits = Work(1, scorer.work.progress).map(lambda size: _k_means(points, size, seed), sizes, "Clustering")
    return max(((_silhouette(distances, labels[sample]), labels) for labels in splits), key=lambda run: run[0])


def _telling_terms(weights: Vectorised, labels: Positions) -> tuple[tuple[str, ...], ...]:
    """For each cluster, the terms that it uses more than the others do. All use "the", which so says nothing."""
    n_clusters, name = int(labels.max()) + 1, weights.vocabulary.name
    if not weights.vocabulary.has_terms:
        return ((),) * n_clusters
    overall = weights.matrix[labels >= 0].mean(axis=0) if n_clusters > 1 else 0

    def terms_of(label: int) -> tuple[str, ...]:
        excess = (weights.matrix[labels == label].mean(axis=0) - overall).round(12)
        bar = max(np.sort(excess)[-TOP_TERMS:][0], 1e-12)
        ranked = sorted((-excess[column], str(name(column))) for column in np.flatnonzero(excess >= bar).tolist())
        return tuple(term for _, term in ranked[:TOP_TERMS])

    return tuple(map(terms_of, range(n_clusters)))


def _warn_if_lopsided(labels: Positions, silhouette: float) -> None:
    share = np.bincount(labels).max() / len(labels)
    if LOPSIDED_SHARE <= share < 1 and silhouette < WEAK_SILHOUETTE:
        warn(
            f"One cluster holds {share:.0%} of the documents, at silhouette {silhouette:.2f}: k-means found few topics."
            ' For many small groups of alike documents, use dedup(..., linkage="average").labels.'
        )


def _k_means(points: Matrix, k: int, seed: int) -> Positions:
    """Labels, numbered in order of first appearance."""
    from sklearn.cluster import KMeans

    # K-means cannot make more clusters than there are distinct rows; a random projection counts those.
    projected = points @ np.random.default_rng(0).normal(size=points.shape[1]) if is_sparse(points) else points
    k = min(k, len(np.unique(projected, axis=0)))
    if k == 1:
        return np.zeros(points.shape[0], np.int64)
    points = points / row_peaks(points).max()  # so that no square overflows or vanishes
    if is_sparse(points):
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
    if not is_sparse(points):
        gaps = points - points[0]
        return row_norms(gaps - gaps.mean(axis=0))
    centre = points.mean(axis=0)
    parts = row_squares(points) + centre @ centre
    squares = parts - 2 * (points @ centre)
    return np.sqrt(np.where(squares > parts * 1e-13, squares, 0))
