"""Passages that come from earlier documents of the same collection."""

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work
from textsim.text.cuts import Cuts
from textsim.text_reuse.inputs import NamedTexts
from textsim.text_reuse.result import Excerpt, PassageRun
from textsim.text_reuse.spans import coverage, covering_rows, merged, stacked
from textsim.text_reuse.windows import WindowTable, count_documents
from textsim.text_reuse.words import Words, character_cuts, character_spans, number_words


def passages_within(docs: NamedTexts, min_words: int, work: Work) -> PassageRun:
    """What each document shares with those before it."""
    words, _ = number_words(docs.texts, work)
    rows = _repeated_rows(words, min_words, work)
    starts, stops, source_starts = rows.T
    doc, source = words.documents_of(starts), words.documents_of(source_starts)

    both_starts = np.concatenate([starts, source_starts])
    both_stops = both_starts + np.tile(stops - starts, 2)
    character_starts, character_ends = character_spans(docs.texts, words, both_starts, both_stops, work)
    (start, source_start), (end, source_end) = np.split(character_starts, 2), np.split(character_ends, 2)

    whole_texts = {at: Excerpt(docs.texts[at]) for at in np.unique(source).tolist()}
    return PassageRun(
        docs=docs,
        min_words=min_words,
        table=np.column_stack([doc, start, end, source, source_start, source_end]),
        word_spans=rows,
        coverage=coverage(words, rows),
        excerpts=[whole_texts[at] for at in source.tolist()],
        source_labels=None if docs.labels is None else {at: docs.labels[at] for at in whole_texts},
        n_others=None,
    )


def _repeated_rows(words: Words, min_words: int, work: Work) -> Positions:
    table = WindowTable(words, min_words, work)
    repeats = map(table.repeated, table.fill())
    return stacked((covering_rows(words.array, words.array, spans, firsts) for spans, _, firsts in repeats), 3)


def repeated_cuts(texts: list[str], min_words: int, min_docs: int, keep_first: bool, work: Work) -> Cuts:
    """The cuts that rid the texts of the runs that ``min_docs`` of them hold."""
    words, _ = number_words(texts, work)
    return character_cuts(texts, words, _repeated_spans(words, min_words, min_docs, keep_first, work), work)


def _repeated_spans(words: Words, min_words: int, min_docs: int, keep_first: bool, work: Work) -> Positions:
    table = WindowTable(words, min_words, work)
    if keep_first and min_docs == 2:  # any repeat is enough, so nothing needs counting
        return stacked((merged(table.repeated(windows).spans) for windows in table.fill()), 2)
    later_docs = np.zeros(len(table), np.int32)
    for windows in table.fill():
        count_documents(words, table.repeated(windows), later_docs)
    common = (windows.where(later_docs.take(windows.slots) + 1 >= min_docs) for windows in table.again())
    return stacked((merged((table.repeated(windows) if keep_first else windows).spans) for windows in common), 2)
