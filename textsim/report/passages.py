"""The page of a search for passages: each document with its passages marked, and their sources beside them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

import numpy as np

from textsim.errors import InputError
from textsim.report.comparison import clipped
from textsim.report.folding import Piece, PieceKind
from textsim.report.writing import read_ids, template, write_page
from textsim.text.display import count
from textsim.text_reuse.result import Excerpt, Passage, Passages, search_of
from textsim.tuning import tuning

MAX_PASSAGES = 5000
MAX_PASSAGES_OF_ONE = 50
EDGE = 300
"""How many characters are shown at each end of a longer stretch."""
CONTEXT = 100
MAX_NAME = 200


class PassageRow(NamedTuple):
    """One passage, with the text that leads up to it, beside its source."""

    passage: Passage
    text: list[Piece]
    source_name: str
    source_text: list[Piece]


@dataclass(frozen=True)
class Section:
    """One document that has passages."""

    name: str
    coverage: float
    length: int
    rows: list[PassageRow]
    n_passages: int


def render_passages(
    result: Passages,
    *,
    ids: Iterable[object] | None = None,
    source_ids: Iterable[object] | None = None,
    title: str | None = None,
) -> str:
    """The HTML of the page. The keywords are those of ``Passages.report``."""
    search = search_of(result)
    names = read_ids("ids", ids, len(search.docs.texts), search.docs.labels)
    source_names: Sequence[object] | Mapping[int, object] = names
    if search.n_others is None and source_ids is not None:
        raise InputError("source_ids names the documents of others, which this search did not have. Leave it out.")
    if search.n_others is not None:
        own_labels = search.source_labels if source_ids is None else None
        source_names = own_labels or read_ids("source_ids", source_ids, search.n_others)
    return template("passages.html").render(
        title=None if title is None else str(title),
        search=search,
        n_documents=len(result.coverage),
        n_covered=np.count_nonzero(result.coverage),
        n_whole=np.count_nonzero(result.coverage == 1),
        n_passages=len(result),
        n_sources=len(np.unique(result.source)),
        documents=list(_documents(result, names, source_names)),
    )


def write_passages(
    result: Passages,
    path: str | PathLike[str] | None,
    *,
    ids: Iterable[object] | None,
    source_ids: Iterable[object] | None,
    title: str | None,
) -> str:
    """As ``render_passages``. If there is a path, the page is also written there."""
    return write_page(path, lambda: render_passages(result, ids=ids, source_ids=source_ids, title=title))


def _documents(
    result: Passages, names: Sequence[object], source_names: Sequence[object] | Mapping[int, object]
) -> Iterator[Section]:
    """The most covered documents, for as long as the page has room."""
    search, room = search_of(result), MAX_PASSAGES
    for doc in result.most_covered(tuning.report_documents).tolist():
        first, stop = np.searchsorted(result.doc, [doc, doc + 1]).tolist()
        text, rows, shown_to = search.docs.texts[doc], [], 0
        for at in range(first, min(stop, first + MAX_PASSAGES_OF_ONE)):
            passage = result[at]
            pieces = _pieces("context", text[shown_to : passage.start])
            pieces += _pieces("same", text[passage.start : passage.end])
            pieces += _pieces("context", text[passage.end :] if at + 1 == stop else "")
            source_name = clipped(source_names[passage.source], MAX_NAME)
            rows.append(PassageRow(passage, pieces, source_name, _source_pieces(search.excerpts[at], passage)))
            shown_to = passage.end
        yield Section(clipped(names[doc], MAX_NAME), float(result.coverage[doc]), len(text), rows, stop - first)
        room -= len(rows)
        if room <= 0:
            return


def _source_pieces(excerpt: Excerpt, passage: Passage) -> list[Piece]:
    start, end = passage.source_start - excerpt.start, passage.source_end - excerpt.start
    before, after = excerpt.text[max(0, start - CONTEXT) : start], excerpt.text[end : end + CONTEXT]
    before = "…" + before if passage.source_start > len(before) else before
    after = after + "…" if len(after) == CONTEXT else after
    return [*_pieces("context", before), *_pieces("same", excerpt.text[start:end]), *_pieces("context", after)]


def _pieces(kind: PieceKind, text: str) -> list[Piece]:
    """A stretch of text, without its middle if it is long."""
    if len(text) <= 3 * EDGE:
        return [Piece(kind, text)] if text else []
    left_out = count(len(text) - 2 * EDGE, "copied character" if kind == "same" else "character")
    return [Piece(kind, text[:EDGE]), Piece("gap", left_out), Piece(kind, text[-EDGE:])]
