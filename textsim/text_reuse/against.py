"""Passages that come from a second collection, which is read once and may be larger than memory.

The documents' windows go into a table, and the other collection streams past it. Wherever that shows a window for the
first time, the stretch of matching words around it is kept. The passages are then found in those stretches alone.
"""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Array, Positions
from textsim.runtime.work import Work
from textsim.text_reuse.inputs import NamedTexts
from textsim.text_reuse.result import Excerpt, PassageRun
from textsim.text_reuse.short import ShortDocuments
from textsim.text_reuse.span_kernels import BREAK
from textsim.text_reuse.spans import coverage, covering_rows, merged, stacked
from textsim.text_reuse.windows import Windows, WindowTable
from textsim.text_reuse.words import Words, character_spans, check_size, known_words, number_words, places_of

CONTEXT = 100
"""The characters that are kept on each side of a stretch, for the report."""


class _Hits(NamedTuple):
    """What one batch of the other collection shares with the documents."""

    batch: NamedTexts
    words: Words
    windows: Windows
    patterns: Positions
    pattern_spans: Positions


class _Stretches:
    """The parts of the other collection that are kept, with their words laid out as in ``Words``."""

    def __init__(self) -> None:
        self.words = array("i", [BREAK])
        self.places = array("q", [0, 0])
        """The start and end of each of ``words`` in its source."""
        self.starts: list[int] = []
        self.sources: list[int] = []
        self.excerpts: list[Excerpt] = []
        self.labels: dict[int, object] = {}

    def keep(self, batch: NamedTexts, first_doc: int, words: Words, spans: Positions) -> Positions:
        """Keep some spans of a batch's words, and return where each now starts."""
        positions = np.concatenate([np.arange(start, stop) for start, stop in spans.tolist()])
        all_places = places_of(batch.texts, words, positions, Work())
        each_places = np.split(all_places, np.cumsum(spans[:-1, 1] - spans[:-1, 0]))
        docs = words.documents_of(spans[:, 0]).tolist()
        for doc, (start, stop), places in zip(docs, spans.tolist(), each_places, strict=True):
            self.starts.append(len(self.words))
            self.words.frombytes(words.array[start:stop].tobytes())
            self.words.append(BREAK)
            self.places.frombytes(places.tobytes())
            self.places.extend((0, 0))
            shown_from = max(0, int(places[0, 0]) - CONTEXT)
            self.excerpts.append(Excerpt(batch.texts[doc][shown_from : places[-1, 1] + CONTEXT], shown_from))
            self.sources.append(first_doc + doc)
            if batch.labels is not None:
                self.labels[first_doc + doc] = batch.labels[doc]
        check_size(len(self.words))
        return np.array(self.starts[-len(spans) :])


class _Scan:
    """One pass of the other collection past the documents."""

    def __init__(self, docs: NamedTexts, min_words: int, work: Work) -> None:
        self.words, self._vocabulary = number_words(docs.texts, work)
        self._table = WindowTable(self.words, min_words, work)
        for _ in self._table.fill():
            pass
        self._short = ShortDocuments(self.words, self._table.least)
        self.stretches, self.n_others, self.has_labels = _Stretches(), 0, False
        # Where each window and each pattern starts among the stretches; 0 until it is seen.
        self._window_sources = np.zeros(len(self._table), np.int32)
        self._pattern_sources = np.zeros(len(self._short.lengths), np.int32)

    def search(self, batch: NamedTexts) -> _Hits:
        """Look a batch up. This changes nothing, so threads may do it at once."""
        words = known_words(batch.texts, self._vocabulary)
        return _Hits(batch, words, self._table.find(words, slice(0, len(words))), *self._short.find(words))

    def record(self, hits: _Hits) -> None:
        """Keep what the next batch is the first to show."""
        first_doc, self.n_others = self.n_others, self.n_others + len(hits.words)
        self.has_labels |= hits.batch.labels is not None
        unseen = hits.windows.where(self._window_sources.take(hits.windows.slots) == 0)
        slots, first_hits = np.unique(unseen.slots, return_index=True)
        is_new = self._pattern_sources[hits.patterns] == 0
        patterns, pattern_spans = hits.patterns[is_new], hits.pattern_spans[is_new]
        new_starts = np.concatenate([unseen.starts[first_hits], pattern_spans[:, 0]])
        if not len(new_starts):
            return

        spans = np.concatenate([hits.windows.spans, pattern_spans])
        stretches = merged(spans[np.argsort(spans[:, 0], kind="stable")])
        stretch_of_new = np.searchsorted(stretches[:, 0], new_starts, "right") - 1
        wanted, kept_as = np.unique(stretch_of_new, return_inverse=True)
        kept_starts = self.stretches.keep(hits.batch, first_doc, hits.words, stretches[wanted])
        sources = kept_starts[kept_as] + new_starts - stretches[stretch_of_new, 0]
        self._window_sources[slots], self._pattern_sources[patterns] = np.split(sources, [len(slots)])

    def rows(self) -> Positions:
        """The passages, as (start, stop, start among the stretches)."""
        source_words = np.frombuffer(self.stretches.words, np.int32)

        def cover(spans: Positions, sources: Array) -> Positions:
            is_seen = sources > 0
            return covering_rows(self.words.array, source_words, spans[is_seen], sources[is_seen])

        long = (cover(spans, self._window_sources.take(slots)) for spans, slots, _ in self._table.again())
        rows = stacked([*long, cover(self._short.spans, self._pattern_sources[self._short.patterns])], 3)
        return rows[np.argsort(rows[:, 0], kind="stable")]


def passages_against(docs: NamedTexts, others: Iterable[NamedTexts], min_words: int, work: Work) -> PassageRun:
    """What each document shares with any of the others, which come in batches of a step's size."""
    scan = _Scan(docs, min_words, work)
    for hits in work.stream(scan.search, others):
        scan.record(hits)
    rows, kept = scan.rows(), scan.stretches

    starts, stops, source_starts = rows.T
    start, end = character_spans(docs.texts, scan.words, starts, stops, work)
    stretch = np.searchsorted(kept.starts, source_starts, "right") - 1
    places = np.frombuffer(kept.places, np.int64).reshape(-1, 2)
    doc, source = scan.words.documents_of(starts), np.array(kept.sources, np.int64)[stretch]
    source_start, source_end = places[source_starts, 0], places[source_starts + (stops - starts) - 1, 1]
    return PassageRun(
        docs=docs,
        min_words=min_words,
        table=np.column_stack([doc, start, end, source, source_start, source_end]),
        word_spans=rows,
        coverage=coverage(scan.words, rows),
        excerpts=[kept.excerpts[at] for at in stretch.tolist()],
        source_labels=kept.labels if scan.has_labels else None,
        n_others=scan.n_others,
    )
