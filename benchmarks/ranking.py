"""BM25 beside bm25s on Numba: the time to index a corpus, and to find the ten best for each query.

python -m benchmarks.ranking CORPUS.jsonl
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import numpy as np

import textsim
from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, print_table

K, QUERIES, SINGLE_QUERIES, RUNS = 10, 2000, 300, 2
SHORT_QUERY_WORDS = 5


def rows(path: Path) -> Iterator[list[str]]:
    import bm25s

    docs, tokenizer = Corpus(path.stem, path).texts(), textsim.Tokenizer()

    retriever = bm25s.BM25(backend="numba")  # one for all runs, since each new one compiles again

    def index_theirs(tokens):
        retriever.index(tokens, show_progress=False)

    def index_ours():
        index = textsim.Index()
        index.add(docs, n_jobs=THREADS)
        index.query("the", metric="bm25")
        return index

    # Indexing: bm25s splits by its own pattern, which is quicker than our plain tokenizer would be for it.
    theirs, _ = timed(lambda: index_theirs(bm25s.tokenize(docs, stopwords=None, show_progress=False)))
    in_memory, _ = timed(lambda: textsim.nearest(["the"], docs, metric="bm25", n_jobs=THREADS))
    stored, index = timed(index_ours)
    yield row("Indexing, in `nearest`", in_memory, theirs)
    yield row("Indexing, in an `Index`", stored, theirs)

    # Queries: both have the same tokens, so the scores must agree. Only our time includes splitting the queries.
    index_theirs(list(map(tokenizer, docs)))
    for name, queries in sample_queries(docs, tokenizer).items():
        tokens = list(map(tokenizer, queries))
        ours, hits = timed(index.query_many, queries, K, metric="bm25", n_jobs=THREADS)
        theirs, found = timed(retriever.retrieve, tokens, k=K, n_threads=THREADS, show_progress=False)
        scores = np.array([[hit.score for hit in each] + [0] * (K - len(each)) for each in hits])
        note = f"{QUERIES / ours:,.0f} a second; scores within {np.abs(scores - found.scores).max():.0e}"
        yield row(f"{QUERIES:,} queries, {name}", ours, theirs, note)
        ours, _ = timed(each_of, queries, lambda query: index.query(query, K, metric="bm25"))
        theirs, _ = timed(each_of, tokens, lambda query: retriever.retrieve([query], k=K, show_progress=False))
        yield row(f"{SINGLE_QUERIES} of those, one a call", ours, theirs)


def each_of(queries, search):
    return list(map(search, queries[:SINGLE_QUERIES]))


def sample_queries(docs: list[str], tokenizer: textsim.Tokenizer) -> dict[str, list[str]]:
    shuffled = (docs[at] for at in np.random.default_rng(0).permutation(len(docs)))
    whole = [doc for doc, _ in zip(filter(tokenizer, shuffled), range(QUERIES), strict=False)]
    short = [" ".join(tokenizer(doc)[:SHORT_QUERY_WORDS]) for doc in whole]
    return {f"{SHORT_QUERY_WORDS} words": short, "whole documents": whole}


def timed(function, *arguments, **keywords):
    """The best time of a few runs, since the first may load or compile, and the result."""
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        result = function(*arguments, **keywords)
        times.append(perf_counter() - start)
    return min(times), result


def row(work: str, ours: float, theirs: float, note: str = "") -> list[str]:
    return [work, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.1f}", note]


if __name__ == "__main__":
    print_table(["Work", "textsim", "bm25s", "Ratio", ""], rows(Path(sys.argv[1])))
