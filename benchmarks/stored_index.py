"""A stored index beside scikit-learn, which must vectorise again in every process."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

import textsim
from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, Job, Measurement, Row, measure
from benchmarks.vectors import KOREAN_SETTINGS

QUERIES = 15


def index_rows(corpus: Corpus) -> Iterator[Row]:
    queries = corpus._replace(limit=QUERIES + 1).texts()
    with TemporaryDirectory() as folder:
        path = Path(folder, "index.db")
        with textsim.Index(path) as index:
            index.add(corpus.texts())
        ours, theirs = measure(_open_and_query, path, queries), measure(_fit_and_query, corpus, queries)
    rows = {"Open an index and query it": "TfidfVectorizer, `char_wb` 1-2", "A later query": "NearestNeighbors"}
    for step, (work, peer) in enumerate(rows.items()):
        sides = (Measurement(side.result[step], side.peak_mb, None) for side in (ours, theirs))
        yield Row(f"{work}, {corpus.name}", peer, *sides)


def _open_and_query(path: Path, queries: list[str]) -> Job:
    """Timed here and once, as only a process's first opening is a cold one."""
    start = perf_counter()
    with textsim.Index(path) as index:
        index.query(queries[0], n_jobs=THREADS)
        opened = perf_counter()
        for query in queries[1:]:
            index.query(query, n_jobs=THREADS)
        seconds = opened - start, (perf_counter() - opened) / len(queries[1:])
    return lambda: seconds


def _fit_and_query(corpus: Corpus, queries: list[str]) -> Job:
    texts, vectorizer, start = corpus.texts(), TfidfVectorizer(**KOREAN_SETTINGS), perf_counter()
    matrix = vectorizer.fit_transform(texts)
    fitting = perf_counter() - start
    neighbours, start = NearestNeighbors(metric="cosine", algorithm="brute").fit(matrix), perf_counter()
    for query in queries[1:]:
        neighbours.kneighbors(vectorizer.transform([query]))
    seconds = fitting, (perf_counter() - start) / len(queries[1:])
    return lambda: seconds
