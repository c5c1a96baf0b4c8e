"""Cuts spans of characters out of texts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]
Cuts: TypeAlias = Mapping[int, Sequence[Span]]
"""For each document that loses anything, the (start, end) of its cuts. Their starts ascend, and they may overlap."""


def cuts_by_document(docs: Iterable[int], starts: Iterable[int], ends: Iterable[int]) -> Cuts:
    """Aligned columns as cuts."""
    cuts: dict[int, list[Span]] = {}
    for doc, start, end in zip(docs, starts, ends, strict=True):
        cuts.setdefault(doc, []).append((start, end))
    return cuts


def without_spans(text: str, spans: Iterable[Span], filler: str = "") -> str:
    """A text with ``filler`` in the place of each span.

    >>> without_spans("plum jam on rye", [(0, 3), (2, 5), (8, 15)])
    'jam'
    """
    pieces, done = [], 0
    for start, end in spans:
        pieces.append(text[done:start])
        done = max(done, end)
    return filler.join([*pieces, text[done:]])


def without_cuts(texts: Sequence[str], cuts: Cuts, filler: str = "") -> list[str]:
    """The same for a collection."""
    return [without_spans(text, cuts[doc], filler) if doc in cuts else text for doc, text in enumerate(texts)]
