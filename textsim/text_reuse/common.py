"""Ranks passages by the number of documents that hold them."""

from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.text_reuse.result import PassageRun

CANDIDATES = 1000
"""The holders are counted for this many passages: those that were copied most often with just the same extent."""


class CommonPassage(NamedTuple):
    """A passage's text, and the positions of the documents that hold all of it."""

    text: str
    docs: list[int]


def common_passages(run: PassageRun, k: int) -> list[CommonPassage]:
    """The ``k`` passages that most documents hold. One that only adds a few words to a commoner one is left out."""
    starts, stops, source_starts = run.word_spans.T
    spans = np.column_stack([source_starts, source_starts + stops - starts])
    _, rows, repeats = np.unique(spans, axis=0, return_index=True, return_counts=True)
    longest_last = np.lexsort(((stops - starts)[rows], repeats))
    copies = _Copies(run, spans)
    holders = {row: copies.holders(row) for row in rows[longest_last][::-1][: max(k, CANDIDATES)].tolist()}

    chosen: list[int] = []
    for row in sorted(holders, key=lambda row: -len(holders[row])):
        start, stop = spans[row]
        overlaps = np.minimum(spans[chosen, 1], stop) - np.maximum(spans[chosen, 0], start)
        overlap = overlaps.max(initial=0)
        if not overlap or stop - start - overlap >= run.min_words:
            chosen.append(row)
    return [CommonPassage(run.text(row), holders[row]) for row in chosen[:k]]


class _Copies:
    """The passages, ordered by their sources."""

    def __init__(self, run: PassageRun, spans: Positions) -> None:
        self.spans, self.starts = spans, run.word_spans[:, 0]
        self.doc, self.source = run.column("doc"), run.column("source")
        self.order = np.argsort(self.source, kind="stable")
        self.sorted_sources = self.source[self.order]
        self.is_one_collection = run.n_others is None

    def holders(self, row: int) -> list[int]:
        """The documents with a passage that contains this one. A breadth-first search finds the copies of copies."""
        length = self.spans[row, 1] - self.spans[row, 0]
        docs, places = self.source[[row]], self.spans[[row], 0]
        if not self.is_one_collection:
            return list(self._copied_to(docs, places, length)[0].tolist())
        seen = docs
        while len(docs):
            docs, places = self._copied_to(docs, places, length)
            is_new = ~np.isin(docs, seen)
            docs, places = docs[is_new], places[is_new]
            seen = np.concatenate([seen, docs])
        return sorted(seen.tolist())

    def _copied_to(self, sources: Positions, places: Positions, length: int) -> tuple[Positions, Positions]:
        """The documents that copy ``length`` words from one of these places, and where each of them has the words."""
        firsts, ends = (np.searchsorted(self.sorted_sources, sources, side) for side in ("left", "right"))
        counts = ends - firsts
        rows = self.order[np.repeat(ends - np.cumsum(counts), counts) + np.arange(counts.sum())]
        places = np.repeat(places, counts)
        contains = (self.spans[rows, 0] <= places) & (places + length <= self.spans[rows, 1])
        rows, places = rows[contains], places[contains]
        docs, once = np.unique(self.doc[rows], return_index=True)
        return docs, (self.starts[rows] + places - self.spans[rows, 0])[once]
