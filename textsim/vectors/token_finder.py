"""The compiled tokenizer with all its options, and the counting of its tokens."""

from collections.abc import Iterator, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np

from textsim.runtime.jit import Array
from textsim.runtime.work import Work
from textsim.text import gram_kernels
from textsim.text.codes import encode, offsets_of
from textsim.text.spans import Spans, Units, character_classes, find_units, token_spans
from textsim.text.stemming import stem_all
from textsim.text.tokenizer import Tokenizer
from textsim.text.word_kernels import UNSPACED, WORD
from textsim.vectors.counting import CountedBlock
from textsim.vectors.term_table import TermTable, hash_spans, longer, tally


class Numbered(NamedTuple):
    """A block's tokens as numbers in ``table``; document ``i`` has ``numbers[offsets[i]:offsets[i + 1]]``."""

    table: TermTable
    hashes: Array
    """The hash of each of the table's terms."""
    numbers: Array
    offsets: Array


class TokenFinder:
    """Tokenizes blocks of texts with the kernels, for any kind but ``tags`` and ``kiwi``. Threads may share one.

    It remembers every word that it has met, so each distinct word is looked up and stemmed once.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        classes = character_classes()  # built once, before the threads all want it
        self._stops_unspaced = any(classes[ord(word[0])] == UNSPACED for word in tokenizer.stop_words if word)
        self._replaces = bool(tokenizer.stop_words or tokenizer.stem)
        self._turn = Lock()
        self._words = TermTable()
        self._replacements = np.empty((1 << 12, 2), np.int64)
        """For each of ``_words``, the span of its stem in ``_stems``."""
        self._stems = np.empty(1 << 16, np.uint32)
        self._stems_size = 0

    def units(self, texts: list[str]) -> Units:
        """The words of each text, without stop words, and stemmed."""
        words = find_units(texts, self._tokenizer)
        return self._replaced(words) if self._replaces else words

    def spans(self, texts: list[str]) -> Spans:
        """The tokens of each text."""
        return token_spans(self.units(texts), self._tokenizer)

    def numbered(self, texts: list[str]) -> Numbered:
        """The tokens of each text, numbered in a table of their own."""
        words = find_units(texts, self._tokenizer)
        if self._replaces and self._are_tokens(words):  # so the text need not be written again with its stems
            return self._renumbered(self._number(token_spans(words, self._tokenizer)))
        return self._number(token_spans(self._replaced(words) if self._replaces else words, self._tokenizer))

    def _are_tokens(self, words: Units) -> bool:
        """Whether each token is one whole word of a spaced script."""
        one_word_each = self._tokenizer.kind != "chars" and self._tokenizer.ngram == (1, 1)
        return one_word_each and bool((words.units[:, 2] == WORD).all())

    def _number(self, tokens: Spans) -> Numbered:
        text, spans, offsets = tokens
        table = TermTable(1 << 17 if self._tokenizer.ngram[1] > 1 else 1 << 15, len(text))
        hashes = hash_spans(text, spans)
        numbers = table.add(text, spans, hashes)
        term_hashes = np.empty(len(table), np.uint32)
        term_hashes[numbers] = hashes
        return Numbered(table, term_hashes, numbers, offsets)

    def _renumbered(self, words: Numbered) -> Numbered:
        """Leave out the stop words, and give each other word the number of its stem."""
        replacements, store = self._look_up(words.table)
        stays = replacements[:, 0] != gram_kernels.DROPPED
        stems = self._number(Spans(store, replacements[stays], words.offsets))
        stem_of_word = np.empty(len(stays), np.int32)
        stem_of_word[stays] = stems.numbers

        kept = np.flatnonzero(stays.take(words.numbers))
        numbers = stem_of_word.take(words.numbers.take(kept))
        return Numbered(stems.table, stems.hashes, numbers, np.searchsorted(kept, words.offsets))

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
) -> Iterator[tuple[CountedBlock, TermTable]]:
    """Count each block against a small table of its own, and yield it with the merged table of all so far."""

    def count(rows: slice) -> tuple[CountedBlock, tuple[Array, Array, Array]]:
        texts = list(docs[rows])
        table, hashes, numbers, offsets = finder.numbered(texts)
        sizes, columns, counts = np.empty(len(texts), np.int32), np.empty_like(numbers), np.empty_like(numbers)
        size = tally(numbers, offsets, np.full(len(table), -1), sizes, columns, counts)
        return (sizes, columns[:size], counts[:size].copy()), (table.store, table.spans(), hashes)

    finder = TokenFinder(tokenizer)
    terms = TermTable()
    for (sizes, columns, counts), (text, spans, hashes) in work.map(count, blocks, "Tokenizing"):
        if not len(terms) and tokenizer.kind == "shingles":  # nearly all are new, so spare the table its regrowth
            room = min(len(blocks), 256)
            terms = TermTable(1 + min(len(spans), 1 << 17) * room * 2 // 3, min(len(text), 1 << 21) * room)
        yield (sizes, terms.add(text, spans, hashes).take(columns), counts), terms
