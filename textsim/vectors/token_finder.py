"""The compiled tokenizer with all its options, and the counting of its tokens."""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.work import Work
from textsim.text import gram_kernels
from textsim.text.spans import Spans, Units, character_classes, find_units, token_spans
from textsim.text.tokenizer import Tokenizer
from textsim.text.word_kernels import UNSPACED, WORD
from textsim.vectors.rows import CountedBlock
from textsim.vectors.stems import StemCounter, stems_of
from textsim.vectors.term_table import TermTable, hash_spans, longer, tally


class TokenFinder:
    """Tokenizes blocks of texts with the kernels, for any kind but ``tags`` and ``kiwi``. Threads may share one.

    It remembers every word that it has met, so each distinct word is looked up and stemmed once.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        classes = character_classes()  # built once, before the threads all want it
        self._stops_unspaced = any(classes[ord(word[0])] == UNSPACED for word in tokenizer.stop_words if word)
        self._replaces = bool(tokenizer.stop_words or tokenizer.stem)
        self._lock = Lock()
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

    def spans_to_count(self, texts: list[str]) -> tuple[Spans, bool]:
        """The tokens of each text, and whether stop words and stems are left to a ``StemCounter``.

        They are if every token is one word, which spares writing the text again with its stems.
        """
        words = find_units(texts, self._tokenizer)
        if self._replaces and not self._are_tokens(words):
            return token_spans(self._replaced(words), self._tokenizer), False
        return token_spans(words, self._tokenizer), self._replaces

    def _are_tokens(self, words: Units) -> bool:
        """Whether each token is one whole word of a spaced script."""
        one_word_each = self._tokenizer.kind != "chars" and self._tokenizer.ngram == (1, 1)
        return one_word_each and bool((words.units[:, 2] == WORD).all())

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
        with self._lock:
            known = len(self._words)
            numbers = self._words.add(distinct.store, spans, hashes)
            self._learn(self._words.since(known), known)
            return self._replacements.take(numbers, axis=0), self._stems

    def _learn(self, words: list[str], first: int) -> None:
        stems, spans = stems_of(words, self._tokenizer)
        start, self._stems_size = self._stems_size, self._stems_size + len(stems)
        while self._stems_size > len(self._stems):
            self._stems = longer(self._stems, 4)
        while first + len(words) > len(self._replacements):
            self._replacements = longer(self._replacements, 4)
        self._stems[start : self._stems_size] = stems
        spans[spans != gram_kernels.DROPPED] += start
        self._replacements[first : first + len(words)] = spans


def count_compiled(
    docs: Sequence[str], blocks: Sequence[slice], tokenizer: Tokenizer, work: Work
) -> Iterator[tuple[CountedBlock, TermTable]]:
    """Count each block against a small table of its own, and yield it with the merged table of all so far."""

    def count(rows: slice) -> tuple[CountedBlock, tuple[Array, Array, Array], bool]:
        (text, spans, offsets), awaits_stems = finder.spans_to_count(list(docs[rows]))
        table = TermTable(1 << 17 if tokenizer.ngram[1] > 1 else 1 << 15, len(text))
        numbers = table.add(text, spans, hash_spans(text, spans))
        distinct = table.store, table.spans()
        sizes, columns, counts = np.empty(len(offsets) - 1, np.int32), np.empty_like(numbers), np.empty_like(numbers)
        size = tally(numbers, offsets, np.full(len(table), -1), sizes, columns, counts)
        return (sizes, columns[:size], counts[:size].copy()), (*distinct, hash_spans(*distinct)), awaits_stems

    finder, stem_counter, terms = TokenFinder(tokenizer), StemCounter(tokenizer), TermTable()
    for block, (text, spans, hashes), awaits_stems in work.map(count, blocks, "Tokenizing"):
        if not len(terms) and tokenizer.kind == "shingles":  # nearly all are new, so spare the table its regrowth
            room = min(len(blocks), 256)
            terms = TermTable(1 + min(len(spans), 1 << 17) * room * 2 // 3, min(len(text), 1 << 21) * room)
        if awaits_stems:
            yield stem_counter.count(block, (text, spans, hashes), terms), terms
        else:
            sizes, columns, counts = block
            yield (sizes, terms.add(text, spans, hashes).take(columns), counts), terms
