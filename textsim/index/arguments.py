"""Checks what an index is given, before anything is locked or changed."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from textsim.errors import InputError, InputTypeError
from textsim.index.results import Id
from textsim.vectors.collection import Collection, Document, Vectors


def without_vectors(docs: Collection) -> list[Document]:
    if isinstance(docs, Vectors):
        raise InputTypeError(
            "An index holds texts and tokens, not vectors. Search vectors with textsim.nearest,"
            " or pass integer ids as set(...)."
        )
    return docs


def as_id(value: object) -> Id | None:
    """A plain string or integer, or None for what cannot be an id."""
    if isinstance(value, str):
        return str.__str__(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def read_ids(ids: Any, n_documents: int | None = None) -> list[Id]:
    """Check some ids; with ``n_documents``, that there is one for each."""
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise InputTypeError(f"ids must be a list of ids, not one {type(ids).__name__}. Put it in a list.")
    if n_documents is not None and isinstance(ids, set | frozenset):
        raise InputTypeError("ids is a set, which has no order. Pass a list, in the order of the documents.")
    checked = []
    for position, value in enumerate(ids.to_pylist() if hasattr(ids, "to_pylist") else ids):
        if (id := as_id(value)) is None:
            raise InputTypeError(f"ids[{position}] is {value!r}, but an id is a string or an integer. Convert it.")
        checked.append(id)
    if n_documents not in (None, len(checked)):
        raise InputError(f"docs has {n_documents:,} documents and ids {len(checked):,}. Give each document one id.")
    return checked


def named(ids: Sequence[Id]) -> str:
    """Some ids, for a message.

    >>> named([1, "1", 2, 3, 4, 5, 6])
    "1, '1', 2, 3, 4 and 2 more"
    """
    return ", ".join(map(repr, ids[:5])) + (f" and {len(ids) - 5:,} more" if len(ids) > 5 else "")
