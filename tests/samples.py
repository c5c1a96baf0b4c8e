"""Seeded data, and the plainest possible searches to check the real ones against."""

import numpy as np
import pandas as pd
from scipy import sparse

import textsim
from textsim.api.deduplication import result_of
from textsim.api.match import matches_of
from textsim.constraints.decisions import as_decisions


def near_copies(n=90, seed=0, vocabulary=60):
    """Texts over a skewed vocabulary, with edited copies, exact copies and blanks."""
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(1, vocabulary + 1)
    words = [f"w{number}" for number in range(vocabulary)]

    def draw(size):
        return rng.choice(words, size, p=weights / weights.sum()).tolist()

    docs = []
    for _ in range(n):
        if docs and rng.random() < 0.5:
            docs.append(docs[rng.integers(len(docs))][rng.integers(2) :] + draw(rng.integers(2)))
        else:
            docs.append(draw(rng.integers(14)))
    return [" ".join(doc) for doc in docs]


def random_rows(n=40, width=12, seed=0, signed=True, kind="dense"):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, width)) * (rng.random((n, width)) < rng.uniform(0.2, 0.9, (n, 1)))
    values[np.arange(n), rng.integers(width, size=n)] = rng.uniform(0.5, 2, n)
    values = values if signed else np.abs(values)
    return values if kind == "dense" else sparse.csr_array(values)


def brute_pairs(scores, threshold, within, symmetric=True):
    passed = scores >= threshold - 1e-9
    if within:
        np.fill_diagonal(passed, False)
    return np.nonzero(np.triu(passed) if within and symmetric else passed)


def brute_nearest(scores, k, within, threshold=None):
    floor = 1e-300 if threshold is None else threshold - 1e-9
    return [
        (left, right)
        for left, row in enumerate(scores)
        for right in sorted(
            (j for j in range(len(row)) if row[j] >= floor and not (within and j == left)),
            key=lambda j, row=row: (-round(row[j], 11), j),
        )[:k]
    ]


def brute_dedup(scores, threshold, order=None):
    """Each removed position with its keeper."""
    kept, keepers = [], {}
    for doc in range(len(scores)) if order is None else order:
        best = max(kept, key=lambda keeper, doc=doc: round(scores[doc, keeper], 11), default=None)
        if best is not None and scores[doc, best] >= threshold - 1e-9:
            keepers[doc] = best
        else:
            kept.append(doc)
    return keepers


def table_of(columns):
    """Lists of cells as a table."""
    return pd.DataFrame({f"c{number}": pd.Series(cells, dtype=object) for number, cells in enumerate(columns)})


def dedup_columns(columns, against=None, metric="cosine", **keywords):
    """Dedup of one plain collection, or of several as the columns of a table."""
    docs, others = (side and (side[0] if len(side) == 1 else table_of(side)) for side in (columns, against))
    return textsim.dedup(docs, against=others, metric=metric, **keywords)


def with_decisions(result, decisions):
    """The same call again under other decisions, as a review runs it."""
    as_result = result_of if isinstance(result, textsim.Deduplication) else matches_of
    return as_result(result.run.with_decisions(as_decisions(decisions)))


def decisions_of(result):
    return result.run.rule.decisions


def keepers_of(result):
    return {removed: keeper for removed, keeper, _ in result}
