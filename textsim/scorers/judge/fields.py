"""Which columns are compared with which. Their content decides, so headers need not agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work
from textsim.scorers.judge.blocking import Neighbours
from textsim.scorers.judge.comparisons import Level, measure_pairs
from textsim.scorers.judge.lexicon import BLANK, Lexicon
from textsim.scorers.judge.measure_kernels import ROW_MEASURES
from textsim.scorers.judge.rows import DistinctRows
from textsim.search.found import Found
from textsim.tables.names import plain_name
from textsim.vectors.collection import Matrix
from textsim.vectors.rows import unit_rows

SAMPLE_ROWS = 1500
LEAST_AFFINITY = 0.15
"""For two columns to be one field, or for one alone to be of use."""
SAME_HEADER_AFFINITY = 0.15
ID_DISTINCT_SHARE = 0.95
SURE_COVER, SURE_RARITY = 0.8, 2.5
"""A pair is sure, with no judge, if this share of both rows is covered and that adds up to this many rare words."""


class Field(NamedTuple):
    """A column of the first table and its partner in the second. Either may lack one."""

    left: str | None
    right: str | None = None

    @property
    def name(self) -> str:
        return " / ".join(dict.fromkeys(name for name in self if name))


@dataclass(frozen=True, eq=False)
class Valued:
    """The value of each cell of one or two tables, by column."""

    lexicon: Lexicon
    sides: Sequence[Mapping[str, Positions]]

    def rows(self, fields: Sequence[Field]) -> DistinctRows:
        """All the rows, copies included, in order of their values."""
        tables = [self.values(side, fields) for side in range(len(self.sides))]
        tables = [values[np.lexsort(values.T)] for values in tables]
        return DistinctRows(self.lexicon, np.concatenate(tables), len(tables[0]), crossed=len(tables) > 1)

    def values(self, side: int, fields: Sequence[Field]) -> Positions:
        """One table's values, with a column for each field."""
        columns = self.sides[side]
        blanks = np.full(len(next(iter(columns.values()))), BLANK)
        return np.column_stack([blanks if (name := field[side]) is None else columns[name] for field in fields])


def choose_fields(tables: Valued, work: Work) -> list[Field]:
    """The fields worth comparing."""
    left, *others = (_without_counters(tables.lexicon, side) for side in tables.sides)
    fields = _aligned(tables, left, others[0], work) if others else list(map(Field, left))
    return _without_record_ids(tables, fields, work)


def _without_counters(lexicon: Lexicon, columns: Mapping[str, Positions]) -> list[str]:
    return [name for name, values in columns.items() if not _is_counter(lexicon, values)] or list(columns)


def _is_counter(lexicon: Lexicon, values: Positions) -> bool:
    """Whether a column numbers the rows. A few numbers may be close by chance, so those must also be in order."""
    spellings = lexicon.spellings[values].tolist()
    if len(values) < 2 or not all(text.isdecimal() and len(text) < 16 for text in spellings):
        return False
    numbers = np.array(list(map(int, spellings)))
    steps = np.diff(numbers if len(numbers) < 30 else np.sort(numbers))
    return bool(steps.min() >= 1 and steps.mean() <= 1.5)


def _without_record_ids(tables: Valued, fields: list[Field], work: Work) -> list[Field]:
    """Drop a column of codes, such as a serial number or a time stamp, in which even sure duplicates differ.

    With no sure duplicates it may as well be a telephone number, which is what tells namesakes apart.
    """
    rows = tables.rows(fields)
    is_suspect = (rows.digit_shares > 0.5) & (_distinct_shares(rows) >= ID_DISTINCT_SHARE)
    if is_suspect.all() or not is_suspect.any():
        return fields
    rest = DistinctRows(rows.lexicon, rows.values[:, ~is_suspect], rows.n_left, rows.crossed)
    nearest = _nearest_of_sample(rest, work)
    of_rows = measure_pairs(rest, nearest.left, nearest.right, work).of_rows
    cover, rarity = (of_rows[:, ROW_MEASURES.index(name)] for name in ("lower cover", "covered rarity"))
    sure = nearest.where((cover >= SURE_COVER) & (rarity >= SURE_RARITY))
    if sure.size <= nearest.size / 100:
        return fields
    levels = measure_pairs(rows, sure.left, sure.right, work).levels
    hardly_ever_equal = (levels == Level.EQUAL).sum(axis=0) < (levels != Level.BLANK).sum(axis=0) / 10
    return [field for field, is_id in zip(fields, is_suspect & hardly_ever_equal, strict=True) if not is_id]


def _distinct_shares(rows: DistinctRows) -> Floats:
    return np.asarray((rows.filled / rows.value_counts).sum(axis=0) / np.maximum(rows.filled.sum(axis=0), 1))


def _nearest_of_sample(rows: DistinctRows, work: Work) -> Found:
    sample = rows.left[:: 1 + rows.n_left // SAMPLE_ROWS].copy()
    return Neighbours(rows.vectors(), rows.right, work).nearest(sample, 1, 1, 0)[0]


def _aligned(tables: Valued, left: list[str], right: list[str], work: Work) -> list[Field]:
    """Pair the columns that agree in likely matches, or that hold the same kind of value."""
    from scipy.optimize import linear_sum_assignment

    if len(left) == len(right) == 1:
        return [Field(left[0], right[0])]
    apart = [Field(name, None) for name in left] + [Field(None, name) for name in right]
    rows = tables.rows(apart)
    nearest = _nearest_of_sample(rows, work)
    likely = nearest.where(np.argsort(-nearest.score, kind="stable")[: (nearest.size + 2) // 3])
    vectors = unit_rows(rows.value_vectors())
    ours, theirs = rows.values[likely.left, : len(left)], rows.values[likely.right, len(left) :]
    agreement = _agreement(vectors, ours, theirs) - _agreement(vectors, ours, _shuffled(theirs))
    same_header = np.array([[plain_name(a) == plain_name(b) for b in right] for a in left])
    affinity = agreement + _likeness(rows, vectors)[: len(left), len(left) :] / 3 + SAME_HEADER_AFFINITY * same_header

    partners = zip(*linear_sum_assignment(affinity, maximize=True), strict=True)
    pairs = [(a, b) for a, b in partners if affinity[a, b] >= min(LEAST_AFFINITY, affinity.max())]
    paired = {a for a, _ in pairs} | {len(left) + b for _, b in pairs}
    # A first name stays beside a surname that is paired with the other table's full name.
    is_of_use = np.r_[agreement.max(axis=1), agreement.max(axis=0)] >= LEAST_AFFINITY
    alone = [field for at, field in enumerate(apart) if is_of_use[at] and at not in paired]
    return [Field(left[a], right[b]) for a, b in pairs] + alone


def _shuffled(values: Positions) -> Positions:
    return np.random.default_rng(0).permutation(values) if len(values) > 2 else np.full_like(values, BLANK)


def _agreement(vectors: Matrix, ours: Positions, theirs: Positions) -> Floats:
    """For each two columns, the mean cosine of their cells in the pairs where both are filled."""
    if not len(ours):
        return np.zeros((ours.shape[1], theirs.shape[1]))
    cells = [[vectors[column] for column in side.T] for side in (ours, theirs)]
    cosines = np.array([[a.multiply(b).sum() for b in cells[1]] for a in cells[0]])
    both_filled = (ours != BLANK).T.astype(float) @ (theirs != BLANK)
    return np.asarray(cosines / (both_filled + len(ours) / 50))


def _likeness(rows: DistinctRows, vectors: Matrix) -> Floats:
    """For each two columns, the cosine of all their cells taken together."""
    counts = [sparse.csr_array(np.bincount(column, minlength=vectors.shape[0])[None]) for column in rows.values.T]
    profiles = unit_rows((sparse.vstack(counts, format="csr") @ vectors).sqrt())
    return np.asarray((profiles @ profiles.T).toarray())
