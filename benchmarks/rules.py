"""What the rules of dedup and match cost, each beside the same call without it."""

import random
from collections.abc import Iterator
from typing import Any

import textsim
from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, Job, Row, measure

TABLE_ROWS = 100_000
MATCHED_ROWS = 40_000
IDENTICAL_CELLS = 8000
KEY_SHAPES = [(2, 0.0), (100, 0.0), (100, 0.1), (2000, 0.0), (30_000, 0.0)]
"""The number of values, and the share of blanks."""


def rule_rows(corpus: Corpus, names: Corpus | None) -> Iterator[Row]:
    plain = measure(_dedup, corpus, {})
    for n_values, blanks in KEY_SHAPES:
        work = f"`dedup(same=)` of {corpus.name}, {n_values:,} values" + f", {blanks:.0%} blank" * bool(blanks)
        yield Row(work, "without it", measure(_dedup, corpus, {}, (n_values, blanks)), plain)
    for name, value in (("same_numbers", True), ("linkage", "average"), ("linkage", "connected")):
        work = f"`dedup({name}={value!r})` of {corpus.name}"
        yield Row(work, "without it", measure(_dedup, corpus, {name: value}), plain)
    work = f"`dedup` of {TABLE_ROWS:,} rows by four columns of 20 values"
    yield Row(work, "by one such column", measure(_dedup_categories, 4), measure(_dedup_categories, 1))
    for identical in (0, IDENTICAL_CELLS) if names else ():
        work = f"one-to-one `match`, {MATCHED_ROWS:,} names a side" + f", {identical:,} identical" * bool(identical)
        yield Row(work, "many to one", *(measure(_match, names, identical, each) for each in (True, False)))


def _dedup(corpus: Corpus, options: dict[str, Any], key_shape: tuple[int, float] | None = None) -> Job:
    docs, rng = corpus.texts(), random.Random(0)
    if key_shape is not None:
        n_values, blanks = key_shape
        options = {"same": [None if rng.random() < blanks else f"k{rng.randrange(n_values)}" for _ in docs]}
    return lambda: len(textsim.dedup(docs, metric="cosine", n_jobs=THREADS, **options))


def _dedup_categories(n_columns: int) -> Job:
    rng = random.Random(0)
    table = [{f"c{column}": f"v{rng.randrange(20)}" for column in range(n_columns)} for _ in range(TABLE_ROWS)]
    return lambda: len(textsim.dedup(table, metric="cosine", n_jobs=THREADS))


def _match(names: Corpus, identical: int, one_to_one: bool) -> Job:
    docs = names.texts()
    random.Random(0).shuffle(docs)
    sides = docs[identical:MATCHED_ROWS], docs[MATCHED_ROWS + identical : 2 * MATCHED_ROWS]
    ours, theirs = (side + ["Unknown"] * identical for side in sides)
    return lambda: len(textsim.match(ours, theirs, metric="cosine", one_to_one=one_to_one, n_jobs=THREADS))
