"""Vectorising and distance matrices, beside scikit-learn and SciPy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import manhattan_distances

import textsim
from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, Job, Row, measure

KOREAN_SETTINGS = {"analyzer": "char_wb", "ngram_range": (1, 2)}
TOKENIZERS = {
    "rules 1": textsim.Tokenizer(rules=1),
    "folded": textsim.Tokenizer(fold=True),
    "stop words and stems": textsim.Tokenizer(stop_words="english", stem="english"),
}


def vectorizer_rows(corpus: Corpus, peer_settings: dict[str, Any]) -> Iterator[Row]:
    ours = measure(_vectorize, textsim.Vectorizer(n_jobs=THREADS), corpus)
    theirs = measure(_vectorize, TfidfVectorizer(**peer_settings), corpus)
    peer = "TfidfVectorizer" + (", `char_wb` 1-2" if peer_settings else "")
    yield Row(f"Text to TF-IDF, {corpus.name}", peer, ours, theirs)


def tokenizer_rows(corpus: Corpus) -> Iterator[Row]:
    default = measure(_vectorize, textsim.Vectorizer(n_jobs=THREADS), corpus)
    for name, tokenizer in TOKENIZERS.items():
        chosen = measure(_vectorize, textsim.Vectorizer(tokenizer, n_jobs=THREADS), corpus)
        yield Row(f"Text to TF-IDF, {corpus.name}, {name}", "the default tokenizer", chosen, default)


def matrix_rows(corpus: Corpus) -> Iterator[Row]:
    matrix = textsim.Vectorizer().fit_transform(corpus._replace(limit=2000).texts())
    for metric, options in (("chebyshev", {}), ("canberra", {}), ("minkowski", {"p": 3}), ("manhattan", {})):
        ours = measure(partial, partial(textsim.distance_matrix, metric=metric, n_jobs=THREADS, **options), matrix)
        if metric == "manhattan":
            peer, theirs = "scikit-learn", measure(partial, manhattan_distances, matrix)
        else:
            peer, theirs = "SciPy `pdist`, dense", measure(_pdist, matrix, metric, options)
        np.testing.assert_allclose(ours.result, theirs.result, rtol=1e-9, atol=1e-12)
        yield Row(f"{metric.title()} matrix, 2,000 {corpus.name}", peer, ours, theirs, "same values")


def _vectorize(vectorizer: Any, corpus: Corpus) -> Job:
    texts = corpus.texts()
    return lambda: vectorizer.fit_transform(texts).shape


def _pdist(matrix: Any, metric: str, options: dict[str, Any]) -> Job:
    rows = matrix.toarray()
    return lambda: squareform(pdist(rows, metric, **options))
