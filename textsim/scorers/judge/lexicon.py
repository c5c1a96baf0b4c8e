"""The distinct values of a table's cells, as words and as pieces of words."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Mask, Positions
from textsim.runtime.work import Work, even_slices
from textsim.text.folding import jamo_table, split_hangul
from textsim.text.rewriting import rewritten
from textsim.text.splitting import find_runs
from textsim.text.tokenizer import Tokenizer, preparation_of
from textsim.vectors.collection import Matrix

BLANK = 0
"""The number of the value that has no word."""
PLACEHOLDERS = {"n a", "nan", "null", "none", "unknown", "없음", "미상"}
"""What people write in one cell of a row in place of a blank."""
LONGEST_SPELLING = 128
CELLS_A_STEP = 20_000

CellWords = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Two cells have one value if they have the same words in the same order, once folded."""

    spellings: NDArray[np.object_]
    """The start of each value's words, joined, for counting edits."""
    words_of_value: Matrix
    grams_of_word: Matrix
    has_digit: Mask
    """For each word."""
    word_lengths: Positions

    @classmethod
    def of(cls, columns: Sequence[Sequence[str]], reader: "CellReader", work: Work) -> tuple[Self, list[Positions]]:
        """The lexicon of some columns, and the value of each of their cells."""
        cells = sorted(set(chain.from_iterable(columns)))  # so that no sample or tie depends on the order of the rows
        values: dict[CellWords, int] = {(): BLANK}
        value_of_cell: dict[str, int] = {}

        def number_cells(part: slice) -> None:
            for cell in cells[part]:
                value_of_cell[cell] = values.setdefault(reader.words(cell), len(values))

        Work(1, work.progress).run(number_cells, even_slices(len(cells), CELLS_A_STEP), "Reading cells")
        words_of_value, words = _incidence(values)
        lexicon = cls(
            spellings=np.array([_spelled(" ".join(value)[:LONGEST_SPELLING]) for value in values], object),
            words_of_value=words_of_value,
            grams_of_word=_incidence(map(_grams, words))[0],
            has_digit=np.array([any(map(str.isdigit, word)) for word in words], bool),
            word_lengths=np.fromiter(map(len, words), np.int64, len(words)),
        )
        return lexicon, [np.fromiter(map(value_of_cell.__getitem__, each), np.int64, len(each)) for each in columns]


@dataclass(frozen=True)
class CellReader:
    """Splits a cell into words. In a list of names there are no placeholders: a band may be called None."""

    tokenizer: Tokenizer
    has_placeholders: bool

    def words(self, cell: str) -> CellWords:
        is_plain = cell.isascii() and cell.replace(" ", "").isalpha() and not self.tokenizer.ignore
        words = cell.lower().split() if is_plain else self._split(cell)
        is_placeholder = self.has_placeholders and len(words) <= 2 and " ".join(words) in PLACEHOLDERS
        return () if is_placeholder else tuple(words)

    def _split(self, cell: str) -> list[str]:
        prepared = rewritten(cell, preparation_of(self.tokenizer).steps)
        words: list[str] = []
        for run, unspaced in find_runs(prepared, True, self.tokenizer.rules):
            words += _unspaced_words(run) if unspaced else [run]
        return words


def _unspaced_words(stretch: str) -> list[str]:
    """Korean has spaces, if loose ones. In a script without any, each two neighbouring characters stand for a word."""
    words: list[str] = []
    for part, is_hangul in split_hangul(stretch):
        words += [part] if is_hangul or len(part) == 1 else map("".join, pairwise(part))
    return words


def _spelled(text: str) -> str:
    """Hangul as its letters, so that one wrong key is one edit."""
    return text if text.isascii() else text.translate(jamo_table())


def _grams(word: str) -> list[str]:
    """Its padded 3-grams and its initial, which is all that a lone letter has: so J. is found in James."""
    padded = f" {_spelled(word)} "
    triples = [padded[start : start + 3] for start in range(len(padded) - 2)]
    if not padded[1].isalpha():
        return triples
    return [padded[:2], *triples] if len(triples) > 1 else [padded[:2]]


def _incidence(lists: Iterable[Sequence[str]]) -> tuple[Matrix, list[str]]:
    """A matrix with a 1 for each distinct item of each list, and the item of each column."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), array("i", [0])
    for items in lists:
        columns.extend(map(column_of.__getitem__, items))
        ends.append(len(columns))
    parts = np.ones(len(columns), np.float32), np.array(columns), np.array(ends)
    matrix = sparse.csr_array(parts, shape=(len(ends) - 1, len(column_of)))
    matrix.sum_duplicates()
    return as_marks(matrix), list(column_of)


def as_marks(counts: Matrix) -> Matrix:
    """The same matrix, with a 1 in place of each count."""
    counts.data[:] = 1
    return counts
