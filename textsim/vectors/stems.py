"""Stop words and stems for the compiled tokenizer, applied once to each distinct word."""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel
from textsim.text.codes import encode, offsets_of
from textsim.text.gram_kernels import DROPPED
from textsim.text.stemming import stem_all
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.rows import CountedBlock
from textsim.vectors.term_table import TermTable, hash_spans, longer


def stems_of(words: list[str], tokenizer: Tokenizer) -> tuple[Array, Array]:
    """The words' stems as one text, and the span of each in it, which is ``DROPPED`` for a stop word."""
    stems = stem_all(words, tokenizer.stem, tokenizer.rules) if tokenizer.stem else words
    offsets = offsets_of(stems)
    spans = np.column_stack([offsets[:-1], offsets[1:]])
    spans[np.fromiter(map(tokenizer.stop_words.__contains__, words), bool, len(words))] = DROPPED
    return encode("".join(stems)), spans


class StemCounter:
    """Turns counts of words into counts of their stems. It serves one table of terms, and one thread."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._words = TermTable()
        self._term_of_word = np.empty(1 << 12, np.int32)

    def count(self, block: CountedBlock, words: tuple[Array, Array, Array], terms: TermTable) -> CountedBlock:
        """Write over a block whose columns number ``words``, which are a text, spans and hashes."""
        known = len(self._words)
        numbers = self._words.add(*words)
        self._learn(known, terms)
        stems, stem_of_word = np.unique(self._term_of_word.take(numbers), return_inverse=True)
        sizes, columns, counts = block
        size = _merge_counts(stem_of_word, stems, sizes, columns, counts)
        return sizes, columns[:size].copy(), counts[:size].copy()

    def _learn(self, first: int, terms: TermTable) -> None:
        text, spans = stems_of(self._words.since(first), self._tokenizer)
        stays = spans[:, 0] != DROPPED
        numbers = np.full(len(spans), DROPPED)
        numbers[stays] = terms.add(text, spans[stays], hash_spans(text, spans[stays]))
        while len(self._words) > len(self._term_of_word):
            self._term_of_word = longer(self._term_of_word, 4)
        self._term_of_word[first : len(self._words)] = numbers


@kernel
def _merge_counts(stem_of_word: Array, terms: Array, sizes: Array, columns: Array, counts: Array) -> int:
    """Sum each document's counts by stem, in place, and return how many are left. A negative term is left out."""
    last_seen = np.full(len(terms), -1)
    size = end = 0
    for doc in range(len(sizes)):
        first, start, end = size, end, end + sizes[doc]
        for entry in range(start, end):
            stem = stem_of_word[columns[entry]]
            if last_seen[stem] >= first:
                counts[last_seen[stem]] += counts[entry]
            elif terms[stem] >= 0:
                last_seen[stem], columns[size], counts[size] = size, terms[stem], counts[entry]
                size += 1
        sizes[doc] = size - first
    return size
