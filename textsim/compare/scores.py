"""The score of one pair, and the reason for it."""

import numpy as np
from numpy.typing import ArrayLike

from textsim.metrics.explanation import Explanation
from textsim.runtime.work import Progress
from textsim.scorers.fitting import Fitted, fit_scorer
from textsim.settings import (
    CollectionLike,
    DocumentLike,
    Encoder,
    MetricChoice,
    ModelChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.vectors.collection import read_document
from textsim.vectors.sides import UNNAMED, Side, Sides

A, B = np.array([0]), np.array([1])
"""The rows of a lone pair."""


@takes_settings
def similarity(
    a: DocumentLike,
    b: DocumentLike,
    metric: MetricChoice = "cosine",
    *,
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
) -> float:
    """How alike two documents are; 1.0 for equal ones. IDF applies only with ``corpus=`` or a fitted ``vectorizer=``.

    Args:
        a: A text, a list or set of tokens, or a vector.
        b: Another of the same kind.
        metric, corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> similarity("vitamin A 5 mg", "vitamin D 9 mg")
    0.5
    >>> similarity({11, 12, 13}, {13, 14, 15}, "jaccard")
    0.2
    >>> similarity("javascript", "javascirpt", "damerau_levenshtein")
    0.9
    """
    return float(_fit_pair(a, b, Settings.among(locals(), "pair")).score(A, B)[0])


@takes_settings
def distance(
    a: DocumentLike,
    b: DocumentLike,
    metric: MetricChoice = "cosine",
    *,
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
) -> float:
    """How far apart two documents are; 0.0 for equal ones. A metric of edits gives their count.

    Args:
        a: A text, a list or set of tokens, or a vector.
        b: Another of the same kind.
        metric, corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> distance([0, 0], [3, 4], "euclidean"), distance("kitten", "sitting", "levenshtein")
    (5.0, 3.0)
    """
    return float(_fit_pair(a, b, Settings.among(locals(), "pair")).distances(A, B)[0, 0])


@takes_settings
def explain(
    a: DocumentLike,
    b: DocumentLike,
    metric: MetricChoice = "cosine",
    *,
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
) -> Explanation:
    """The score that ``similarity`` gives, broken into its terms or edits. Print it, or show it in a notebook.

    Args:
        a: A text, a list or set of tokens, or a vector.
        b: Another of the same kind.
        metric, corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> why = explain("vitamin A 5 mg", "vitamin D 9 mg")
    >>> why.score, dict(why.shared), [term for term, _ in why.only_a]
    (0.5, {'mg': 0.25, 'vitamin': 0.25}, ['5', 'a'])
    """
    return _fit_pair(a, b, Settings.among(locals(), "pair")).explain(0, 1)


def _fit_pair(a: DocumentLike, b: DocumentLike, settings: Settings) -> Fitted:
    first, second = (Side(name, {UNNAMED: read_document(doc, name)}) for name, doc in (("a", a), ("b", b)))
    return fit_scorer(Sides(first, second), settings)
