"""The compiled tokenizer with all its options, and the counting of its tokens."""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np

from textsim.runtime.jit import Array
from textsim.runtime.work import Work
from textsim.text import gram_kernels
from textsim.text.codes import encode, offsets_of
from textsim.text.spans import Spans, Units, character_classes, find_units, token_spans
from textsim.text.stemming import stem_all
from textsim.text.tokenizer import Tokenizer
from textsim.text.word_kernels import UNSPACED
from textsim.vectors.counting import Block
from textsim.vectors.term_table import TermTable, hash_spans, longer, tally


class TokenFinder:
    """Tokenizes blocks of texts with the kernels, for any kind but ``tags`` and ``kiwi``. Threads may share one.

    It remembers every word that it has met, so each distinct word is looked up and stemmed once.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        classes = character_classes()  # built once, before the threads all want it
        self._stops_unspaced = any(classes[ord(word[0])] == UNSPACED for word in tokenizer.stop_words if word)
        self._turn = Lock()
        self._words = TermTable()
        self._replacements = np.empty((1 << 12, 2), np.int64)
        """For each of ``_words``, the span of its stem in ``_stems``."""
        self._stems = np.empty(1 << 16, np.uint32)
        self._stems_size = 0

    def units(self, texts: list[str]) -> Units:
        """The words of each text, without stop words, and stemmed."""
        words = find_units(texts, self._tokenizer)
        return self._replaced(words) if self._tokenizer.stop_words or self._tokenizer.stem else words

    def spans(self, texts: list[str]) -> Spans:
        """The tokens of each text."""
        return token_spans(self.units(texts), self._tokenizer)

    def _replaced(self, words: Units) -> Units:
        text, units, offsets = words
        runs = np.empty((len(units), 2), np.int64)
        runs = runs[: gram_kernels.run_spans(units, self._stops_unspaced, runs)]
        distinct = TermTable(1 << 16, len(text))  # so that only the block's distinct words wait for the lock
        numbers = distinct.add(text, runs, hash_spans(text, runs))
        replacements, stems = self._look_up(distinct)

        lengths = replacements[:, 1] - replacements[:, 0]
        growth = max(0, int((lengths - np.diff(distinct.spans()).ravel()).max(initial=0)))
        new_text = np.empty(len(text) + growth * len(runs), np.uint32)
        gram_kernels.replace_runs(text, units, offsets, self._stops_unspaced, numbers, replacements, stems, new_text)
        return Units(new_text, units[: offsets[-1]], offsets)

    def _look_up(self, distinct: TermTable) -> tuple[Array, Array]:
        """Each word's replacement as a span, and the array that those spans lie in."""
        spans = distinct.spans()
        hashes = hash_spans(distinct.store, spans)
        with self._turn:
            known = len(self._words)
            numbers = self._words.add(distinct.store, spans, hashes)
            self._learn(self._words.since(known), known)
            return self._replacements.take(numbers, axis=0), self._stems

    def _learn(self, words: list[str], first: int) -> None:
        tokenizer = self._tokenizer
        stems = stem_all(words, tokenizer.stem, tokenizer.rules) if tokenizer.stem else words
        offsets = self._stems_size + offsets_of(stems)
        while offsets[-1] > len(self._stems):
            self._stems = longer(self._stems, 4)
        while first + len(words) > len(self._replacements):
            self._replacements = longer(self._replacements, 4)
        self._stems[offsets[0] : offsets[-1]] = encode("".join(stems))
        self._stems_size = int(offsets[-1])

        spans = np.column_stack([offsets[:-1], offsets[1:]])
        spans[np.fromiter(map(tokenizer.stop_words.__contains__, words), bool, len(words))] = gram_kernels.DROPPED
        self._replacements[first : first + len(words)] = spans


def count_compiled(
    docs: Sequence[str], blocks: Sequence[slice], tokenizer: Tokenizer, work: Work
) -> Iterator[tuple[Block, TermTable]]:
    """Count each block against a small table of its own, and yield it with the merged table of all so far."""

    def count(rows: slice) -> tuple[Block, tuple[Array, Array, Array]]:
        texts = list(docs[rows])
        text, spans, offsets = finder.spans(texts)
        table, hashes = TermTable(1 << 17 if tokenizer.ngram[1] > 1 else 1 << 16, len(text)), hash_spans(text, spans)
        numbers = table.add(text, spans, hashes)
        sizes, columns, counts = np.empty(len(texts), np.int32), np.empty_like(numbers), np.empty_like(numbers)
        size = tally(numbers, offsets, np.full(len(table), -1), sizes, columns, counts)
        term_hashes = np.empty(len(table), np.uint32)
        term_hashes[numbers] = hashes
        return (sizes, columns[:size], counts[:size].copy()), (table.store, table.spans(), term_hashes)

    finder = TokenFinder(tokenizer)
    terms = TermTable()
    for (sizes, columns, counts), (text, spans, hashes) in work.map(count, blocks, "Tokenizing"):
        if not len(terms) and tokenizer.kind == "shingles":  # nearly all are new, so spare the table its regrowth
            room = min(len(blocks), 256)
            terms = TermTable(1 + min(len(spans), 1 << 17) * room * 2 // 3, min(len(text), 1 << 21) * room)
        yield (sizes, terms.add(text, spans, hashes).take(columns), counts), terms
