"""The steps of adding a batch of documents to an index."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from sqlite3 import Connection

import numpy as np

from textsim.errors import InputError
from textsim.index import tables
from textsim.index.arguments import named, read_ids, without_vectors
from textsim.index.results import Id
from textsim.index.snapshot import Snapshot
from textsim.search.found import Found
from textsim.settings import CollectionLike
from textsim.vectors.collection import Document, read_collection
from textsim.vectors.counting import Counts
from textsim.vectors.sides import Layout


def read_batch(docs: CollectionLike, ids: Iterable[Id] | None) -> tuple[list[Document], list[Id] | None]:
    """The documents and their ids, checked."""
    checked = without_vectors(read_collection(docs))
    return checked, None if ids is None else read_ids(ids, len(checked))


def store(sql: Connection, docs: list[Document], given: list[Id] | None, counts: Counts, at: Sequence[int]) -> list[Id]:
    """Store the documents at some ascending positions of a batch, and return their ids."""
    ids: list[Id]
    if given is None:
        first = tables.read_state(sql).next_id
        ids = list(range(first, first + len(at)))
    else:
        ids = [given[position] for position in at]
        advice = "Give each document its own id, or add with replace. Nothing was added."
        if repeated := [id for id, times in Counter(ids).items() if times > 1]:
            raise InputError(f"These ids are given more than once: {named(repeated)}. {advice}")
        if taken := list(compress(ids, tables.document_numbers(sql, ids) != tables.ABSENT)):
            raise InputError(f"These ids are stored already: {named(taken)}. {advice}")
    if len(at) < len(docs):
        docs, counts = [docs[position] for position in at], counts._replace(matrix=counts.matrix[np.array(at, int)])
    tables.append(sql, ids, docs, counts)
    return ids


def stored_blanks(sql: Connection, stored: Snapshot, ids: list[Id], layout: Layout) -> Found:
    """An empty document matches nothing. Pair it with its stored self all the same, so that a feed can be run twice."""
    blanks = np.flatnonzero(layout.empty[layout.docs])
    numbers = tables.document_numbers(sql, [ids[at] for at in blanks])
    known = numbers != tables.ABSENT
    blanks, rows = blanks[known], len(ids) + np.searchsorted(stored.numbers, numbers[known])
    return Found(blanks, rows, np.zeros(len(rows))).where(layout.empty[rows])
