"""Documents as one array of numbered words, and the way back from a word to its place in its text."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textsim.errors import LimitError
from textsim.runtime.arrays import Array, Positions
from textsim.runtime.work import Work, weighed_slices
from textsim.text.codes import offsets_of
from textsim.text.cuts import Cuts, cuts_by_document
from textsim.text.places import find_places
from textsim.text.spans import Units, character_classes, find_units
from textsim.text.tokenizer import Tokenizer
from textsim.text.word_kernels import WORD
from textsim.text_reuse import span_kernels
from textsim.text_reuse.span_kernels import BREAK
from textsim.tuning import tuning
from textsim.vectors.term_table import TermTable, hash_spans

_TOKENIZER = Tokenizer()


@dataclass(frozen=True, eq=False)
class Words:
    """The words of some documents, end to end, with ``BREAK`` before the first document and after each.

    A word is twice its number in a vocabulary, plus 1 if it is a whole word. So equal words are equal numbers, and a
    word weighs ``1 + word % 2``.
    """

    array: Array
    offsets: Positions
    """The position of each document's first word, and then the length of the array."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def documents_of(self, positions: Array) -> Positions:
        """The document that each position lies in."""
        return np.searchsorted(self.offsets, positions, "right") - 1

    def weigh(self, starts: Positions, stops: Positions) -> Positions:
        """The weight of each span, in halves."""
        weights = np.empty(len(starts), np.int64)
        span_kernels.weigh(self.array, np.array(starts), np.array(stops), weights)
        return weights

    def weights(self) -> Positions:
        """The weight of each document, in halves."""
        return self.weigh(self.offsets[:-1], self.offsets[1:] - 1)

    def blocks(self) -> list[slice]:
        """The documents, cut into steps of work."""
        return weighed_slices(self.offsets, tuning.step_size / 16)


def number_words(texts: Sequence[str], work: Work) -> tuple[Words, TermTable]:
    """The words of the texts, and the vocabulary that numbers them."""

    def number_locally(block: slice) -> tuple[Words, TermTable]:
        found = find_units(texts[block], _TOKENIZER)
        table = TermTable(1 << 14, 1 << 17)
        return _as_words(found, table.add(found.text, found.units, hash_spans(found.text, found.units))), table

    character_classes()  # built once, before the threads all want it
    vocabulary = TermTable()
    joined, offsets = array("i", [BREAK]), [np.ones(1, np.int64)]  # unlike NumPy's, this array grows without a copy
    for block, table in work.map(number_locally, text_blocks(texts), "Tokenizing"):
        spans = table.spans()
        numbers = vocabulary.add(table.store, spans, hash_spans(table.store, spans))
        renumbered = np.full(2 * len(numbers) + 1, BREAK, np.int32)  # a BREAK, being -1, picks the last entry
        renumbered[:-1:2], renumbered[1::2] = 2 * numbers, 2 * numbers + 1
        offsets.append(block.offsets[1:] - 1 + len(joined))
        joined.frombytes(renumbered.take(block.array[1:]).tobytes())
        check_size(len(joined))
    return Words(np.frombuffer(joined, np.int32), np.concatenate(offsets)), vocabulary


def known_words(texts: Sequence[str], vocabulary: TermTable) -> Words:
    """The words of a few more texts. One that the vocabulary lacks can be in no shared run, so it is a ``BREAK``."""
    found = find_units(texts, _TOKENIZER)
    return _as_words(found, vocabulary.find(found.text, found.units, hash_spans(found.text, found.units)))


def check_size(n_words: int) -> None:
    """Refuse more words than a position can count."""
    if n_words > tuning.max_words:
        raise LimitError(f"Passages can be found among at most {tuning.max_words:,} words. Split the input.")


def places_of(texts: Sequence[str], words: Words, positions: Positions, work: Work) -> Positions:
    """The (start, end) in its own text of the word at each position. Only those texts are tokenized again."""
    order = np.argsort(positions, kind="stable")
    docs = words.documents_of(positions[order])
    number_in_doc = positions[order] - words.offsets[docs]
    needed, first_asked, needed_of = np.unique(docs, return_index=True, return_inverse=True)
    first_asked = np.append(first_asked, len(positions))
    needed_texts = [texts[doc] for doc in needed.tolist()]
    places = np.empty((len(positions), 2), np.int64)

    def place(block: slice) -> None:
        found, offsets = find_places(needed_texts[block])
        asked = slice(first_asked[block.start], first_asked[block.stop])
        places[order[asked]] = found[offsets[needed_of[asked] - block.start] + number_in_doc[asked]]

    work.run(place, text_blocks(needed_texts), "Placing")
    return places


def character_spans(
    texts: Sequence[str], words: Words, starts: Positions, stops: Positions, work: Work
) -> tuple[Positions, Positions]:
    """Where each span of words starts and ends in its own text."""
    first_words, last_words = np.split(places_of(texts, words, np.concatenate([starts, stops - 1]), work), 2)
    return first_words[:, 0].copy(), last_words[:, 1].copy()


def character_cuts(texts: Sequence[str], words: Words, spans: Positions, work: Work) -> Cuts:
    """The cuts that take some ascending spans of words out of their texts."""
    starts, ends = character_spans(texts, words, spans[:, 0], spans[:, 1], work)
    return cuts_by_document(words.documents_of(spans[:, 0]).tolist(), starts.tolist(), ends.tolist())


def text_blocks(texts: Sequence[str]) -> list[slice]:
    """Some texts, cut into steps of work."""
    return weighed_slices(offsets_of(texts, gap=1), tuning.step_size / 2)


def _as_words(found: Units, numbers: Array) -> Words:
    words = np.empty(len(numbers) + len(found.offsets), np.int32)
    span_kernels.join_words(numbers, found.units[:, 2] == WORD, found.offsets, words)
    return Words(words, found.offsets + np.arange(1, len(found.offsets) + 1))
