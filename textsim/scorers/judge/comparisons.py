"""Compares pairs of rows cell by cell, and gives each pair of cells a level, as Splink's comparisons do."""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from textsim.runtime.arrays import Array, Floats, Mask, Positions
from textsim.runtime.jit import compiled_if_large
from textsim.runtime.work import even_slices
from textsim.scorers.judge import word_alignment as words
from textsim.scorers.judge.outcome_kernels import number_outcomes
from textsim.scorers.judge.pair_keys import keys_of
from textsim.scorers.judge.records import Records
from textsim.scorers.judge.word_alignment import FULL
from textsim.search.found import Found
from textsim.tuning import tuning
from textsim.values import Relation

Bytes = NDArray[np.uint8]

EDIT_SIMILARITY, RARER_VALUE, COMMONER_VALUE, REWRITTEN, NEARNESS, SHARED_CODE, OTHER_CODES, FIRST_RELATION = range(
    len(words.WORD_MEASURES), len(words.WORD_MEASURES) + 8
)
RELATIONS = (Relation.CONFLICT, Relation.DIFFERENT, Relation.NEAR, Relation.SLIP, Relation.PARTIAL, Relation.COMPATIBLE)
_RELATION, _N_FILLED, _WIDTH = FIRST_RELATION, FIRST_RELATION + 1, 32
"""While two cells are measured, their bytes are padded to whole 32-bit words, for hashing."""
WORDY_KINDS = {"text", "person", "organisation", "address"}
COMPILE_FROM_WORDS = 20_000
"""Pairs times the words of a row. Below this, plain Python is done about when Numba has loaded."""
COMPILE_FROM_CELLS = 10_000


class Level(IntEnum):
    """How two cells differ. Up to ``NEAR`` each holds a good value of its own, and from ``MOVED`` it is noise."""

    DIFFERENT = 0
    OTHER_WORD = 1
    CONFLICT = 2
    """A deciding word or number differs."""
    NEAR = 3
    SLIP = 4
    """A slip of typing apart, as the next in a series is too."""
    MOVED = 5
    EXTENDED = 6
    MISSPELT = 7
    EQUAL = 8
    ONE_BLANK = 9
    BOTH_BLANK = 10


class Comparisons(NamedTuple):
    """Some pairs of rows. Most pairs of cells come out in a few ways, so the measures of each outcome are held once."""

    left: Positions
    right: Positions
    cosine: Floats
    levels: Bytes
    """By pair and field."""
    outcomes: NDArray[np.int32]
    """By pair and field, its row in ``measures``. No two fields or levels share one."""
    measures: Bytes

    @property
    def size(self) -> int:
        return len(self.left)

    def measure(self, which: int) -> Bytes:
        """One measure, by pair and field."""
        return np.asarray(self.measures[self.outcomes, which])

    def where(self, chosen: Positions) -> Self:
        left, right, cosine, levels, outcomes, measures = self
        by_field = levels.take(chosen, axis=0), outcomes.take(chosen, axis=0)
        return type(self)(left[chosen], right[chosen], cosine[chosen], *by_field, measures)

    def trimmed(self) -> Self:
        """Without the outcomes that none of these pairs has."""
        is_used = np.zeros(len(self.measures), bool)
        is_used[self.outcomes] = True
        places = np.cumsum(is_used, dtype=np.int32) - 1
        return self._replace(outcomes=places.take(self.outcomes), measures=self.measures.compress(is_used, axis=0))


def steps_of(n_pairs: int, n_fields: int) -> list[slice]:
    """Slices of pairs that are few enough to work on at once. There is at least one."""
    return even_slices(n_pairs, max(1, tuning.step_size // 4 // n_fields)) or [slice(0, 0)]


def compare(records: Records, pairs: Found) -> Comparisons:
    """Compare some pairs of rows, whose scores are their cosines."""
    found = _measure_cells(records, pairs)
    outcomes, examples = np.empty(found.shape[:2], np.int32), np.empty((pairs.size * records.n_fields, 2), np.int32)
    number = compiled_if_large(number_outcomes, outcomes.size, COMPILE_FROM_CELLS)
    example, field = examples[: number(found.view(np.uint32), outcomes, examples)].T
    distinct = found.reshape(-1, _WIDTH).take(example * records.n_fields + field, axis=0)
    relations = distinct[:, _RELATION]
    of_relations = (relations[:, None] == np.array(RELATIONS, np.uint8)) * np.uint8(FULL)
    measures = np.hstack([distinct[:, :FIRST_RELATION], of_relations])

    are_wordy = np.array([column.kind in WORDY_KINDS for column in records.columns])
    levels = _levels(measures, relations, are_wordy[field])
    levels[distinct[:, _N_FILLED] == 1] = Level.ONE_BLANK
    levels[distinct[:, _N_FILLED] == 0] = Level.BOTH_BLANK
    return Comparisons(*pairs, levels.take(outcomes), outcomes, measures)


def _measure_cells(records: Records, pairs: Found) -> Bytes:
    """By pair and field: the measures up to the relations, then the relation, then how many of the cells are filled."""
    left, right, _ = pairs
    found = np.zeros((pairs.size, records.n_fields, _WIDTH), np.uint8)
    align = compiled_if_large(words.align, pairs.size * max(1, records.longest_row), COMPILE_FROM_WORDS)
    align(records.terms, left.astype(np.int64), right.astype(np.int64), records.longest_row, found)

    ours, theirs = (records.cells.take(end, axis=0) for end in (left, right))
    n_filled = np.add(*(records.filled.take(end, axis=0) for end in (left, right)), dtype=np.uint8)
    both_filled = n_filled == 2
    rarities = [records.value_rarity.take(end, axis=0) for end in (left, right)]
    found[..., RARER_VALUE], found[..., COMMONER_VALUE] = np.maximum(*rarities), np.minimum(*rarities)
    found[..., EDIT_SIMILARITY] = found[..., NEARNESS] = np.uint8(FULL) * both_filled
    found[..., _RELATION] = np.where(both_filled, np.uint8(Relation.SAME), np.uint8(Relation.BLANK))
    found[..., _N_FILLED] = n_filled
    for field, differ in enumerate((both_filled & (ours != theirs)).T):
        if len(places := np.flatnonzero(differ)):
            cells, distinct = np.unique(keys_of(ours[places, field], theirs[places, field]), return_inverse=True)
            examples = np.empty(len(cells), np.int64)
            examples[distinct] = places
            measures = _compare_values(records, field, left[examples], right[examples])
            for measure, of_distinct in measures.items():
                found[:, field, measure][places] = of_distinct.astype(np.uint8)[distinct]
    return found


def closeness(comparisons: Comparisons) -> NDArray[np.float32]:
    """One figure from 0 to 1 for two cells: the kindest of their measures. Unrelated texts share some letters."""
    less_own, more_own, edits = (
        comparisons.measure(at) / np.float32(FULL)
        for at in (words.LESS_OWN_SHARE, words.MORE_OWN_SHARE, EDIT_SIMILARITY)
    )
    kindest = np.maximum(1.25 * edits - 0.25, 1 - 0.65 * less_own - 0.35 * more_own)
    return np.asarray(kindest * (comparisons.levels <= Level.EQUAL))


def _compare_values(records: Records, field: int, left: Positions, right: Positions) -> dict[int, Array]:
    """The measures of some pairs of cells as their kind of value, and as letters."""
    found = records.columns[field].compare(records.cells[left, field], records.cells[right, field])
    ours, theirs = (records.lexicon.spellings[records.values[end, field]].tolist() for end in (left, right))
    return {
        EDIT_SIMILARITY: FULL * cpdist(ours, theirs, scorer=OSA.normalized_similarity),
        REWRITTEN: FULL * (found.relations == Relation.SAME),
        NEARNESS: FULL * found.closeness,
        SHARED_CODE: FULL * found.shared_code.clip(0),
        OTHER_CODES: FULL * (found.shared_code < 0),
        _RELATION: found.relations,
    }


def _levels(measures: Bytes, relations: Bytes, are_wordy: Mask) -> Bytes:
    """The kind of value decides where it can. The words add what only the whole row and table can show."""

    def has(measure: int) -> Mask:
        return measures[..., measure] > 0

    by_words = are_wordy | (relations == Relation.BLANK)
    replaced = has(words.MORE_OWN_WORDS) & has(words.FEWER_UNALIGNED) & (relations <= Relation.DIFFERENT)
    rules = [
        (
            Level.EQUAL,
            (relations == Relation.SAME) | (relations == Relation.BLANK) & (measures[..., EDIT_SIMILARITY] == FULL),
        ),
        (Level.CONFLICT, relations == Relation.CONFLICT),
        (Level.MISSPELT, relations == Relation.COMPATIBLE),
        (Level.NEAR, relations == Relation.NEAR),
        (Level.SLIP, ~by_words & (relations == Relation.SLIP)),
        (Level.DIFFERENT, ~by_words | replaced & (measures[..., words.MORE_OWN_SHARE] > 0.75 * FULL)),
        (Level.OTHER_WORD, replaced),
        (Level.SLIP, has(words.RESEMBLING_WORDS) | has(words.RESEMBLING_CODES)),
        (Level.EXTENDED, has(words.MORE_OWN_WORDS) & (relations != Relation.SLIP)),
        (Level.MOVED, has(words.MOVED_SHARE)),
    ]
    return np.select([mask for _, mask in rules], [np.uint8(level) for level, _ in rules], np.uint8(Level.MISSPELT))
