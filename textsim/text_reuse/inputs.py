"""Reads the texts of a search for passages: all at once, or a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from textsim.errors import InputTypeError
from textsim.settings import CollectionLike
from textsim.tables.frames import as_list, index_labels
from textsim.tables.table import Table
from textsim.text.tokenizer import is_missing
from textsim.tuning import tuning


class NamedTexts(NamedTuple):
    """Some documents, and what the user calls each, unless that is its position."""

    texts: list[str]
    labels: Sequence[object] | None = None


def read_texts(docs: CollectionLike, name: str) -> NamedTexts:
    """Check a collection. A missing document becomes ``""``."""
    if isinstance(docs, Table):
        return NamedTexts(read_texts(docs.texts(), name).texts, docs.labels)
    if hasattr(type(docs), "columns"):
        raise InputTypeError(f"{name} is a data frame. Pass one column, as in df['text'].")
    items = as_list(docs)
    if items is None:
        advice = " Put it in a list." if isinstance(docs, str) else ""
        raise InputTypeError(f"{name} must be a collection of texts, not one {type(docs).__name__}.{advice}")
    if not set(map(type, items)) <= {str}:
        items = [_text(item, name, position) for position, item in enumerate(items)]
    return NamedTexts(items, index_labels(docs))


def read_batches(docs: CollectionLike, name: str) -> Iterator[NamedTexts]:
    """A collection as one batch or, if it is an iterator, as one for each document, read only when asked for."""
    if isinstance(docs, Iterator):
        return (NamedTexts([_text(item, name, position)]) for position, item in enumerate(docs))
    return iter([read_texts(docs, name)])


def in_steps(batches: Iterable[NamedTexts]) -> Iterator[NamedTexts]:
    """The same documents, in batches that are each one step of work."""
    texts: list[str] = []
    labels: list[object] = []
    size = 0
    for batch in batches:
        for at, text in enumerate(batch.texts):
            texts.append(text)
            if batch.labels is not None:
                labels.append(batch.labels[at])
            size += len(text) + 1
            if size >= tuning.step_size:
                yield NamedTexts(texts, labels or None)
                texts, labels, size = [], [], 0
    yield NamedTexts(texts, labels or None)


def _text(item: object, name: str, position: int) -> str:
    if isinstance(item, str):
        return str(item)
    if is_missing(item):
        return ""
    advice = "Decode it first." if isinstance(item, bytes) else "Passages have places in a text, so pass a str."
    raise InputTypeError(f"{name}[{position}] is of type {type(item).__name__}, not text. {advice}")
