"""The order in which dedup takes the rows. An earlier turn is a better claim to stay."""

import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textsim.errors import InputError
from textsim.planning.inputs import Inputs
from textsim.runtime.arrays import Positions, inverse_order
from textsim.tables.ordering import NO_RANK, ranks
from textsim.tables.spooled import lengths_in
from textsim.tables.table import Table
from textsim.text.tokenizer import is_missing
from textsim.vectors.collection import Vectors, read_numbers
from textsim.vectors.rows import row_sizes
from textsim.vectors.sides import Side

KeepRule: TypeAlias = Literal["first", "last", "longest"]
Keep: TypeAlias = KeepRule | Literal["newest"] | ArrayLike

_TIMES = datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64


def keep_column(keep: object) -> str | None:
    """The column that ``max:COLUMN`` or ``min:COLUMN`` names."""
    return keep[4:] if isinstance(keep, str) and keep[:4].lower() in ("max:", "min:") else None


def priorities_in(docs: object, keep: Keep) -> Keep:
    """A rule that reads a table, as a priority for each of its rows. Any other stays as it is."""
    if (column := keep_column(keep)) is not None:
        if not isinstance(docs, Table):
            raise InputError(f'keep "{keep!s}" names a column, but the documents are no table.')
        order = ranks(docs.columns[docs.require(column)])
        return order if str(keep)[:3].lower() == "max" else np.where(order == NO_RANK, -len(order), -order)
    if isinstance(keep, str) and keep == "newest":
        if not isinstance(docs, Table) or docs.modified is None:
            raise InputError('keep "newest" goes by the times of whole files. In a table, use "max:COLUMN".')
        return docs.modified
    return keep


def turns_in(inputs: Inputs, keep: Keep) -> Positions:
    """The turns of a call's rows. Those of an earlier run come first, its keepers before the rest."""
    table, earlier, lengths = inputs.tables[0], inputs.earlier, lengths_of(inputs.sides.docs)
    if earlier is None:
        return keep_turns(priorities_in(table, keep), lengths)
    n_new, priorities = len(lengths) - len(earlier), priorities_in(table, keep)
    new_turns = keep_turns(keep if priorities is keep else np.asarray(priorities)[:n_new], lengths[:n_new])
    old_turns = inverse_order(np.argsort(earlier.keeper != np.arange(len(earlier)), kind="stable"))
    return np.concatenate([len(earlier) + new_turns, old_turns])


def keep_turns(keep: object, lengths: Positions) -> Positions:
    """Each document's turn. Ties go to the earlier document."""
    if keep is None or np.isscalar(keep):
        rules: dict[object, NDArray[Any]] = {"first": 0 * lengths, "last": np.arange(len(lengths)), "longest": lengths}
        if keep not in rules:
            raise InputError(
                f"keep must be 'first', 'last', 'longest' or an array of priorities, not {keep!r}."
                " Files also take 'newest', and tables 'max:COLUMN' and 'min:COLUMN'."
            )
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
    order = np.full(len(times), NO_RANK)
    try:
        order[known] = np.unique(times[known], return_inverse=True)[1]
    except TypeError as error:
        raise InputError(f"keep holds times that cannot be put in order ({error}). Make them one type.") from error
    return order
