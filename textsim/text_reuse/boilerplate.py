"""Finds the runs that otherwise different documents share, such as a footer or a system prompt, and cuts them out.

That many documents hold a run does not make it boilerplate, for they may be copies of one article. Two tests tell:

1. Enough of them are *originals*: each has words of its own that no earlier document has. However many copies an
   article has, it is one original.
2. Enough of all who hold it have words of their own beside the runs that pass the first test. So an article that a few
   people quoted is not taken from its many edited copies.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Array, Positions
from textsim.runtime.work import Work
from textsim.text.cuts import without_cuts
from textsim.text_reuse import own_kernels
from textsim.text_reuse.criteria import CRITERIA, Boilerplate, Criteria
from textsim.text_reuse.spans import coverage, merged, stacked
from textsim.text_reuse.windows import Windows, WindowTable, count_documents
from textsim.text_reuse.words import character_cuts, character_spans, number_words


class Stripped(NamedTuple):
    """Texts without their boilerplate, and the run of it that the most of them hold, if there is any."""

    texts: list[str]
    commonest: Boilerplate | None = None


def strip_boilerplate(texts: Sequence[str], work: Work, criteria: Criteria = CRITERIA) -> Stripped:
    """Put a line break in the place of each run of boilerplate. A text that has nothing else stays whole."""
    copies = Counter(texts)
    distinct = list(copies)
    words, _ = number_words(distinct, work)
    table = WindowTable(words, criteria.min_words, work)
    holders = _holders_of_boilerplate(table, criteria)
    if not holders.any():
        return Stripped(list(texts))

    commonest, blocks, its_starts = holders.argmax(), [], []
    for windows in table.again():
        blocks.append(merged(windows.where(holders.take(windows.slots) > 0).spans, touching=True))
        its_starts += windows.starts[windows.slots == commonest].tolist()
    spans = stacked(blocks, 2)
    has_more = coverage(words, spans) < 1
    cuts = character_cuts(distinct, words, spans[has_more[words.documents_of(spans[:, 0])]], work)
    by_text = dict(zip(distinct, without_cuts(distinct, cuts, filler="\n"), strict=True))
    run = _run_around(its_starts[0], distinct, table, holders)
    its_docs = np.unique(words.documents_of(np.array(its_starts))).tolist()
    return Stripped([by_text[text] for text in texts], Boilerplate(run, sum(copies[distinct[doc]] for doc in its_docs)))


def _holders_of_boilerplate(table: WindowTable, criteria: Criteria) -> Array:
    """For each slot, how many documents hold its window if that is boilerplate, and otherwise 0."""
    originals = np.zeros(len(table), np.int32)
    for windows in table.fill():
        count_documents(table.words, _of_originals(table, table.repeated(windows), criteria), originals)
    is_candidate = originals >= criteria.min_originals - 1  # the first to hold a window was not counted

    holders = np.zeros_like(originals)
    originals[:] = 0
    for windows in table.again() if is_candidate.any() else ():
        candidates = windows.where(is_candidate.take(windows.slots))
        count_documents(table.words, candidates, holders)
        count_documents(table.words, _of_originals(table, candidates, criteria), originals)
    slots = np.flatnonzero(is_candidate)
    holders[slots[originals[slots] < criteria.original_share * holders[slots]]] = 0
    return holders


def _of_originals(table: WindowTable, shared: Windows, criteria: Criteria) -> Windows:
    """Those of some shared windows whose documents have words of their own beside them."""
    words = table.words
    docs, is_original = words.documents_of(shared.starts), np.zeros(len(words), bool)
    least = round(2 * criteria.own_words)
    own_kernels.mark_originals(
        words.array, words.offsets, shared.spans, shared.firsts, docs, least, criteria.own_share, is_original
    )
    return shared.where(is_original[docs])


def _run_around(start: int, texts: Sequence[str], table: WindowTable, holders: Array) -> str:
    """The text of the commonest window, extended over the neighbours that at least half as many documents hold."""
    doc = int(table.words.documents_of(np.array([start]))[0])
    windows = table.find(table.words, slice(doc, doc + 1))
    runs: Positions = merged(windows.where(2 * holders.take(windows.slots) >= holders.max()).spans)
    run = runs[(runs[:, 0] <= start) & (start < runs[:, 1])]
    [first], [end] = character_spans(texts, table.words, run[:, 0], run[:, 1], Work())
    return texts[doc][int(first) : int(end)]
