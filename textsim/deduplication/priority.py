"""The order in which dedup takes the rows. An earlier turn is a better claim to stay."""

import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textsim.errors import InputError
from textsim.runtime.arrays import Positions, inverse_order
from textsim.tables.spooled import lengths_in
from textsim.text.tokenizer import is_missing
from textsim.vectors.collection import Vectors, read_numbers
from textsim.vectors.rows import row_sizes
from textsim.vectors.sides import Side

KeepRule: TypeAlias = Literal["first", "last", "longest"]
Keep: TypeAlias = KeepRule | ArrayLike

_TIMES = datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64


def keep_turns(keep: object, lengths: Positions) -> Positions:
    """Each document's turn. Ties go to the earlier document."""
    if keep is None or np.isscalar(keep):
        rules: dict[object, NDArray[Any]] = {"first": 0 * lengths, "last": np.arange(len(lengths)), "longest": lengths}
        if keep not in rules:
            raise InputError(f"keep must be 'first', 'last', 'longest' or an array of priorities, not {keep!r}.")
        priorities = rules[keep]
    else:
        priorities = _priorities(keep, len(lengths))
    return inverse_order(np.argsort(-priorities, kind="stable"))


def turns_through(turns: Positions, n_rows: int) -> Positions:
    """The turns of all rows, from those of ``docs``. A second collection stays whole, so it comes first."""
    n_others = n_rows - len(turns)
    return np.concatenate([n_others + turns, np.arange(n_others)])


def keep_name(keep: object) -> str:
    """What a report calls the rule."""
    return keep if isinstance(keep, str) else "highest priority"


def lengths_of(side: Side) -> Positions:
    """For each row, the characters of its texts, the tokens of its lists, and the non-zero values of its vectors."""
    lengths = np.zeros(len(side), np.int64)
    for docs in side.columns.values():
        lengths += row_sizes(docs.matrix) if isinstance(docs, Vectors) else lengths_in(docs)
    return lengths


def _priorities(keep: object, n_docs: int) -> NDArray[Any]:
    try:
        values = np.asarray(keep)
    except ValueError as error:
        raise InputError("keep must be a flat array of priorities, one for each document.") from error
    if values.shape == (n_docs,) and _are_times(values):
        return _ranks_of_times(values)
    numbers = read_numbers("keep", keep, (n_docs,))
    if values.dtype.kind in "iu":  # floats would merge close timestamps
        return np.unique(values, return_inverse=True)[1]
    return numbers


def _are_times(values: NDArray[Any]) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "Mm"
    return all(isinstance(value, _TIMES) or is_missing(value) for value in values)


def _ranks_of_times(times: NDArray[Any]) -> Positions:
    """Later is higher, and a missing time is lowest of all."""
    if times.dtype == object:
        known = np.array([not is_missing(time) and time == time for time in times], bool)
    else:
        known = ~np.isnat(times)
    ranks = np.full(len(times), -1)
    try:
        ranks[known] = np.unique(times[known], return_inverse=True)[1]
    except TypeError as error:
        raise InputError(f"keep holds times that cannot be put in order ({error}). Make them one type.") from error
    return ranks
