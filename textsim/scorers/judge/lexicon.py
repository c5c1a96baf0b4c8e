"""The distinct values of a table's cells, as words, letters and pieces of words."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Positions
from textsim.scorers.judge.cells import CellWords
from textsim.scorers.judge.word_alignment import CODE, NUMBER, WORD, Lists
from textsim.text.folding import jamo_table
from textsim.vectors.collection import Sparse

LONGEST_SPELLING = 128

_SHORT_NUMBER = re.compile(r"-?\d{1,4}(\.\d+)?\D{0,3}|.{1,4}")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Two cells have one value if they have the same words in the same order."""

    spellings: NDArray[np.object_]
    """The start of each value's words, joined, for counting edits."""
    words_in_order: Lists
    words_of_value: Sparse
    grams_of_word: Sparse
    letters_of_word: Lists
    letter_masks: NDArray[np.int64]
    """For each word, a bit for each of its letters. Words whose masks differ much cannot be a few edits apart."""
    word_sorts: NDArray[np.uint8]
    word_lengths: Positions

    @classmethod
    def of(cls, values: Sequence[CellWords]) -> Self:
        """The lexicon of some distinct values, of which the first is the blank."""
        words_in_order, words = _numbered(values)
        spelled = list(map(_spelled, words))
        grams_in_order, grams = _numbered(map(_grams, spelled))
        letters = np.frombuffer("".join(spelled).encode("utf-32-le", "surrogatepass"), np.int32).copy()
        letter_starts = np.cumsum([0, *map(len, spelled)])
        return cls(
            spellings=np.array([_spelled(" ".join(value)[:LONGEST_SPELLING]) for value in values], object),
            words_in_order=words_in_order,
            words_of_value=_incidence(words_in_order, len(words)),
            grams_of_word=_incidence(grams_in_order, len(grams)),
            letters_of_word=(letter_starts, letters),
            letter_masks=np.bitwise_or.reduceat(1 << letters.astype(np.int64) % 61, letter_starts[:-1]),
            word_sorts=np.fromiter(map(_sort, words), np.uint8, len(words)),
            word_lengths=np.fromiter(map(len, words), np.int64, len(words)),
        )


def as_marks(counts: Sparse) -> Sparse:
    """The same matrix, with a 1 in place of each count."""
    counts.data[:] = 1
    return counts


def _sort(word: str) -> int:
    """A code may be mistyped, but a short number with another digit is simply another number."""
    if word.isalpha() or not any(map(str.isdigit, word)):
        return WORD
    return NUMBER if _SHORT_NUMBER.fullmatch(word) else CODE


def _spelled(text: str) -> str:
    """Hangul as its letters, so that one wrong key is one edit."""
    return text if text.isascii() else text.translate(jamo_table())


def _grams(word: str) -> list[str]:
    """Its padded 3-grams and its initial, which is all that a lone letter has: so J. is found in James."""
    padded = f" {word} "
    triples = [padded[start : start + 3] for start in range(len(word))]
    if not padded[1].isalpha():
        return triples
    return [padded[:2], *triples] if len(triples) > 1 else [padded[:2]]


def _numbered(lists: Iterable[Sequence[str]]) -> tuple[Lists, list[str]]:
    """The lists with a number in place of each item, and the item of each number."""
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers, ends = array("i"), array("q", [0])
    for items in lists:
        numbers.extend(map(number_of.__getitem__, items))
        ends.append(len(numbers))
    return (np.array(ends), np.array(numbers)), list(number_of)


def _incidence(lists: Lists, n_items: int) -> Sparse:
    starts, items = lists
    parts = np.ones(len(items), np.float32), items.copy(), starts.astype(np.int32)
    matrix = sparse.csr_array(parts, shape=(len(starts) - 1, n_items))
    matrix.sum_duplicates()
    return as_marks(matrix)
