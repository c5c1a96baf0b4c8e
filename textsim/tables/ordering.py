"""Puts cells in order as people would: dates by time, amounts by size, and names naturally."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.tables.cells import cell_text

NO_RANK = -1

_WHOLE_NUMBER = re.compile(r"-?[0-9]+")


def ranks(cells: Sequence[object]) -> Positions:
    """Each cell's rank from 0. A blank has ``NO_RANK``, and so has a stray word among dates or amounts.

    >>> ranks(["3 Feb 2024", "", "2023-12-30"]).tolist(), ranks(["v10", "v9"]).tolist()
    ([1, -1, 0], [1, 0])
    """
    texts = [cell_text(cell).strip() for cell in cells]
    distinct = [text for text in dict.fromkeys(texts) if text]
    key_of = {text: key for text, key in zip(distinct, _sort_keys(distinct), strict=True) if key == key}  # not NaN
    rank_of = {key: rank for rank, key in enumerate(sorted(set(key_of.values())))}
    return np.array([rank_of.get(key_of.get(text), NO_RANK) for text in texts], np.int64)


def natural_key(text: str) -> tuple[str | int, ...]:
    """Sorts the numbers in a text by their value."""
    return tuple(int(run) if at % 2 else run for at, run in enumerate(re.split("([0-9]{1,100})", text)))


def _sort_keys(texts: list[str]) -> list[Any]:
    from textsim.values import read_column  # here, since it loads the parsers of every kind of value

    if all(map(_WHOLE_NUMBER.fullmatch, texts)):  # floats would merge close time stamps
        return list(map(Decimal, texts))
    numbers = read_column(texts).numbers
    if 2 * np.count_nonzero(~np.isnan(numbers)) > len(texts):
        return list(numbers.tolist())
    return [natural_key(text.casefold()) for text in texts]
