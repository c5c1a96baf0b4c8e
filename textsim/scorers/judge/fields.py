"""Which columns are compared with which. Their content decides, so headers need not agree."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Array, Floats
from textsim.runtime.work import Work
from textsim.scorers.judge.blocking import Neighbours
from textsim.scorers.judge.comparisons import WORDY_KINDS
from textsim.scorers.judge.distinct_records import CellsByColumn, DistinctRecords, Field
from textsim.scorers.judge.records import Records
from textsim.scorers.judge.word_alignment import BLANK
from textsim.tables.names import plain_name
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import unit_rows

SAMPLE_ROWS = 1500
LEAST_AFFINITY = 0.15
"""For two columns to be one field, or for one alone to be of use."""
SAME_HEADER_AFFINITY = 0.15
SELDOM = 0.3
"""Columns of names that agree less than this, in the rows that share a key, are about different things."""
FEWEST_KEYS = 20
DISTINCTIVE_KINDS = ("date", "phone", "email", "link", "identifier")
"""A column of one of these kinds is never paired with one of another of them by its letters alone."""


def align_columns(tables: Sequence[CellsByColumn], work: Work | None = None, at_least_one: bool = True) -> list[Field]:
    """Pair the columns of two tables that agree in likely matches, or that hold the same kind of value.

    A column that has no partner is left out, unless its words occur in one of the other table's. Of a lone table,
    every column is a field. With ``at_least_one``, the best pair of columns is taken however little they agree.

    >>> shops = {"name": ["Harbour Cafe", "Zinc Bar"], "town": ["Leeds", "York"]}
    >>> align_columns([shops, {"city": ["York", "Leeds"], "firm": ["Zinc Bar", "Harbor Cafe"]}])
    [Field(left='name', right='firm'), Field(left='town', right='city')]
    """
    if len(tables) == 1:
        return list(map(Field, tables[0]))
    left, right = map(list, tables)
    if len(left) == len(right) == 1 and at_least_one:
        return [Field(left[0], right[0])]
    from scipy.optimize import linear_sum_assignment

    work = work or Work.of()
    apart = [Field(name, None) for name in left] + [Field(None, name) for name in right]
    rows = DistinctRecords.of(tables, apart, Tokenizer(fold=True), work).records
    sample = rows.left[:: 1 + rows.n_left // SAMPLE_ROWS].copy()
    nearest = Neighbours(rows.vectors(work), rows.right, work).nearest(sample, 1).pairs(1)
    likely = nearest.where(np.argsort(-nearest.score, kind="stable")[: (nearest.size + 2) // 3])
    vectors = unit_rows(rows.value_vectors())
    ours, theirs = rows.values[likely.left, : len(left)], rows.values[likely.right, len(left) :]
    agreement = _agreement(vectors, ours, theirs) - _agreement(vectors, ours, _shuffled(theirs))
    same_header = np.array([[plain_name(a) == plain_name(b) for b in right] for a in left])
    likeness = _likeness(rows, vectors)[: len(left), len(left) :]
    affinity = agreement + likeness + SAME_HEADER_AFFINITY * same_header

    partners = zip(*linear_sum_assignment(affinity, maximize=True), strict=True)
    least = min(LEAST_AFFINITY, affinity.max()) if at_least_one else LEAST_AFFINITY
    pairs = [(a, b) for a, b in partners if affinity[a, b] >= least]
    if (
        at_least_one
        and min(map(len, (rows.left, rows.right)))
        and (keyed := _by_key(rows, pairs, len(left))) is not None
    ):
        # One list's writers are not the other's directors, though both are names.
        agreement = _agreement(vectors, *keyed) - _agreement(vectors, keyed[0], _shuffled(keyed[1]))
        agreement[agreement < SELDOM] = 0
        is_wordy = [column.kind in WORDY_KINDS for column in rows.columns]
        pairs = [(a, b) for a, b in pairs if agreement[a, b] or same_header[a, b] or not is_wordy[a]]
    paired = {a for a, _ in pairs} | {len(left) + b for _, b in pairs}
    # A first name stays beside a surname that is paired with the other table's full name.
    is_of_use = np.r_[agreement.max(axis=1), agreement.max(axis=0)] >= LEAST_AFFINITY
    alone = [field for at, field in enumerate(apart) if is_of_use[at] and at not in paired]
    return [Field(left[a], right[b]) for a, b in pairs] + alone


def _by_key(rows: Records, pairs: list[tuple[int, int]], n_left: int) -> tuple[Array, Array] | None:
    """The values of the rows that share a key: a column whose values recur across the tables, and not within one."""
    ours, theirs = rows.values[rows.left, :n_left], rows.values[rows.right, n_left:]
    keyed, most = None, FEWEST_KEYS
    for a, b in pairs:
        shared, at_ours, at_theirs = np.intersect1d(ours[:, a], theirs[:, b], return_indices=True)
        repeats = max(1 - len(np.unique(column)) / len(column) for column in (ours[:, a], theirs[:, b]))
        if len(shared) > max(most, (0.2 + 4 * repeats) * min(len(ours), len(theirs))):
            keyed, most = (ours[at_ours], theirs[at_theirs]), len(shared)
    return keyed


def _shuffled(values: Array) -> Array:
    return np.random.default_rng(0).permutation(values) if len(values) > 2 else np.full_like(values, BLANK)


def _agreement(vectors: Sparse, ours: Array, theirs: Array) -> Floats:
    """For each two columns, the mean cosine of their cells in the pairs where both are filled."""
    if not len(ours):
        return np.zeros((ours.shape[1], theirs.shape[1]))
    cells = [[vectors[column] for column in side.T] for side in (ours, theirs)]
    cosines = np.array([[a.multiply(b).sum() for b in cells[1]] for a in cells[0]])
    both_filled = (ours != BLANK).T.astype(float) @ (theirs != BLANK)
    return np.asarray(cosines / (both_filled + len(ours) / 50))


def _likeness(rows: Records, vectors: Sparse) -> Floats:
    """What speaks for two columns whether or not rows match: their kind of value, and all their cells' cosine."""
    counts = [sparse.csr_array(np.bincount(column, minlength=vectors.shape[0])[None]) for column in rows.values.T]
    profiles: Sparse = unit_rows((sparse.vstack(counts, format="csr") @ vectors).sqrt())
    kinds = np.array([column.kind for column in rows.columns])
    is_distinctive, are_one_kind = np.isin(kinds, DISTINCTIVE_KINDS), kinds[:, None] == kinds
    cosines = (profiles @ profiles.T).toarray() * (are_one_kind | ~(is_distinctive[:, None] & is_distinctive))
    return np.asarray(cosines / 3 + LEAST_AFFINITY * (are_one_kind & is_distinctive))
