"""The page of a search for passages: the commonest ones, and each document with its sources beside it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from textsim.errors import InputError
from textsim.report.writing import Shortener, read_ids, template
from textsim.text.display import clipped
from textsim.text_reuse.common import CANDIDATES, common_passages
from textsim.text_reuse.result import PassageRun

MAX_PASSAGES = 50_000
MAX_HOLDERS = 500_000
"""For all the common passages together."""
CONTEXT = 100
MAX_NAME = 200

Names = Sequence[object] | Mapping[int, object]


def render_passages(
    run: PassageRun,
    *,
    ids: Iterable[object] | None = None,
    source_ids: Iterable[object] | None = None,
    title: str | None = None,
) -> str:
    """The HTML of the page. The keywords are those of ``Passages.report``."""
    names = read_ids("ids", ids, len(run.docs.texts), run.docs.labels)
    source_names: Names = names
    if run.n_others is None and source_ids is not None:
        raise InputError("source_ids names the documents of others, which this search did not have. Leave it out.")
    if run.n_others is not None:
        own_labels = run.source_labels if source_ids is None else None
        source_names = own_labels or read_ids("source_ids", source_ids, run.n_others)
    return template("passages.html").render(
        title=None if title is None else str(title),
        run=run,
        n_covered=np.count_nonzero(run.coverage),
        n_whole=np.count_nonzero(run.coverage == 1),
        n_sources=len(np.unique(run.column("source"))),
        data=_script_data(run, names, source_names),
    )


def _script_data(run: PassageRun, names: Names, source_names: Names) -> dict[str, object]:
    """Each distinct text stands once, in ``texts``, and everything else gives its number there."""
    texts: dict[str, int] = {}

    def numbered(*some: str) -> list[int]:
        return [texts.setdefault(text, len(texts)) for text in some]

    def described(row: int, shown_to: int) -> dict[str, object]:
        passage, excerpt = run.passage(row), run.excerpts[row]
        start, end = passage.source_start - excerpt.start, passage.source_end - excerpt.start
        before, after = excerpt.text[max(0, start - CONTEXT) : start], excerpt.text[end : end + CONTEXT]
        before = "…" + before if passage.source_start > len(before) else before
        after = after + "…" if len(after) == CONTEXT else after
        return {
            "at": passage[1:],
            "texts": numbered(run.docs.texts[passage.doc][shown_to : passage.start], run.text(row)),
            "source": numbered(clipped(source_names[passage.source], MAX_NAME), before, excerpt.text[start:end], after),
        }

    documents, room, ends = [], MAX_PASSAGES, run.column("end")
    starts_of = np.searchsorted(run.column("doc"), np.arange(len(run.coverage) + 1)).tolist()
    for doc in run.most_covered().tolist():
        if room <= 0:
            break
        text, rows = run.docs.texts[doc], range(starts_of[doc], starts_of[doc + 1])[:room]
        passages = list(map(described, rows, [0, *ends[rows].tolist()]))
        rest = numbered(text[ends[rows[-1]] :])[0]
        documents.append(
            {"doc": doc, "coverage": run.coverage[doc], "length": len(text), "passages": passages, "rest": rest}
        )
        room -= len(rows)

    ranked = common_passages(run, CANDIDATES)
    fit = np.searchsorted(np.cumsum([len(passage.docs) for passage in ranked]), MAX_HOLDERS) + 1
    common = [{"text": numbered(text)[0], "docs": docs} for text, docs in ranked[:fit]]
    named = {*run.most_covered()[: len(documents)].tolist(), *(doc for _, docs in ranked[:fit] for doc in docs)}
    shorten = Shortener.to_fit(map(len, texts))
    return {
        "texts": [shorten(text) for text in texts],
        "names": {doc: clipped(names[doc], MAX_NAME) for doc in named},
        "common": common,
        "documents": documents,
    }
