"""How time grows with the input: each row compares textsim with itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import textsim
from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, Job, Row, measure


def growth_rows(corpus: Corpus) -> Iterator[Row]:
    whole = measure(_dedup, corpus, {})
    n = whole.result
    yield Row(
        f"`dedup`, {n // 10:,} {corpus.name}", f"all {n:,}", measure(_dedup, corpus._replace(limit=n // 10), {}), whole
    )

    rng = np.random.default_rng(0)
    notice = [f"word{number}" for number in range(200)]
    copies = [
        " ".join([*notice[:at], f"ref{copy}", *notice[at + 1 :]])
        for copy, at in enumerate(rng.integers(200, size=50_000))
    ]
    yield Row(
        "`dedup`, Jaccard, 50,000 near-copies", f"all {n:,}", measure(_dedup, copies, {"metric": "jaccard"}), whole
    )
    yield Row("`dedup`, 60,000 rows of six strings", f"all {n:,}", measure(_dedup, notice[:6] * 10_000, {}), whole)
    for what, size, spaced in (("document", 10, True), ("token", 1, False)):
        small, large = (measure(_one_long_text, megabytes, spaced) for megabytes in (size, 10 * size))
        yield Row(f"`dedup`, one {what} of {size} MB", f"one of {10 * size} MB", small, large)


def _dedup(docs: Corpus | list[str], options: dict[str, Any]) -> Job:
    texts = docs.texts() if isinstance(docs, Corpus) else docs

    def job() -> int:
        textsim.dedup(texts, n_jobs=THREADS, **options)
        return len(texts)

    return job


def _one_long_text(megabytes: int, spaced: bool) -> Job:
    words = np.random.default_rng(0).integers(100_000, 200_000, megabytes * 1_000_000 // 7)
    return _dedup([(" " if spaced else "x").join(map(str, words.tolist())), "a short one"], {})
