"""Writes a JSON object piece by piece, so that a long list of rows is never held whole."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice

CHARACTERS_A_PIECE = 1 << 16
MOST_ITEMS_A_PIECE = 64

_encode = json.JSONEncoder(default=str).encode


def json_pieces(facts: Mapping[str, object]) -> Iterator[str]:
    """The text of ``json.dumps(facts)``, in which a value that is an iterator stands as an array.

    >>> "".join(json_pieces({"pairs": 3, "rows": iter("abc")}))
    '{"pairs": 3, "rows": ["a", "b", "c"]}'
    """
    yield "{"
    for number, (name, value) in enumerate(facts.items()):
        yield f"{', ' if number else ''}{_encode(name)}: "
        yield from _array_pieces(value) if isinstance(value, Iterator) else [_encode(value)]
    yield "}"


def _array_pieces(items: Iterator[object]) -> Iterator[str]:
    """Short items are encoded several at a time, which is quicker, and long ones singly."""
    yield "["
    separator, n_items = "", 1
    while batch := list(islice(items, n_items)):
        piece = _encode(batch)[1:-1]
        yield separator + piece
        separator = ", "
        n_items = min(2 * n_items, MOST_ITEMS_A_PIECE) if len(piece) < CHARACTERS_A_PIECE else 1
    yield "]"
