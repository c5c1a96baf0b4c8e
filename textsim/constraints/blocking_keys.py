"""Reads ``same=`` and ``same_numbers=`` into keys: numbers that must be equal for two rows to be copies or partners."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered
from textsim.scorers.inputs import Inputs, read_inputs
from textsim.search.keyed import BLANK, Keys
from textsim.settings import Settings
from textsim.tables.cells import cell_text
from textsim.tables.frames import read_names
from textsim.tables.names import find_column, require_column
from textsim.tables.table import Table
from textsim.text.ignoring import Ignorable
from textsim.text.numbers import numbers_in
from textsim.text.preparing import preparation
from textsim.text.rewriting import rewritten
from textsim.text.tokenizer import DEFAULT_RULES, Tokenizer, is_missing
from textsim.vectors.collection import Document, Vectors, as_list
from textsim.vectors.sides import Side

Same: TypeAlias = str | Iterable[object] | None
"""Names of columns, a mapping from those of one table to the other's, or a key for each row."""

_WHOLE_FLOAT = re.compile(r"(-?[0-9]+)\.0")


@dataclass(frozen=True)
class Spelling:
    """Writes keys, and the numbers of a text, so that equal ones are the same string."""

    fold: bool = False
    ignore: tuple[Ignorable, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Keys are folded, and the numbers of ignored parts left out, if the call's tokenizer does so."""
        tokenizer = settings.tokenizer or getattr(settings.vectorizer, "tokenizer", None)
        return cls(tokenizer.fold, tokenizer.ignore) if isinstance(tokenizer, Tokenizer) else cls()

    def key(self, text: str) -> str:
        """Empty for a blank. A column of whole numbers with one blank is often saved as floats.

        >>> Spelling().key(" New  YORK"), Spelling().key("2024.0")
        ('new york', '2024')
        """
        if text.isascii() and text.isalnum():
            return text.lower()
        if whole := _WHOLE_FLOAT.fullmatch(text.strip()):
            return whole[1]
        return " ".join(rewritten(text, preparation(DEFAULT_RULES, self.fold, ()).steps).split())

    def numbers(self, *cells: Document) -> str:
        """The numbers of a row's texts or tokens, in order."""
        ignoring = preparation(DEFAULT_RULES, False, self.ignore).ignoring
        texts = (cell if isinstance(cell, str) else "\n".join(map(str, cell)) for cell in cells)
        return " ".join([number for text in texts for number in numbers_in(rewritten(text, ignoring))])


class KeyNames(NamedTuple):
    """What the keys were made from, for people to read."""

    same: tuple[str, ...] = ()
    same_numbers: bool = False


def read_keys(
    inputs: Inputs, same: Same, same_numbers: bool, columns_are_chosen: bool
) -> tuple[Inputs, Keys | None, KeyNames]:
    """The keys of all rows, if any are asked for, and the inputs without the columns that serve as keys alone."""
    spelling, same = Spelling.of(inputs.settings), list(same) if isinstance(same, Iterator) else same
    columns_are_chosen = columns_are_chosen or any(table is not None and table.is_text for table in inputs.tables[:1])
    if same is None or (isinstance(same, Sized) and not len(same)):
        columns, sources = [], []
    elif (names := _column_names(inputs, same, columns_are_chosen)) is None:
        columns = [key_numbers(given_keys(same, {side.name: len(side) for side in inputs.sides}), spelling.key)]
        sources = ["the keys given"]
    else:
        tables = [table for table in inputs.tables if table is not None]
        columns = [key_numbers(_cells(tables, column), spelling.key) for column in names]
        sources = [column[0] for column in names]
        if not columns_are_chosen:
            inputs = _without(inputs, names)
    if check_same_numbers(same_numbers):
        columns.append(numbered(numbers for side in inputs.sides for numbers in _numbers(side, spelling)))
    return inputs, np.column_stack(columns) if columns else None, KeyNames(tuple(sources), bool(same_numbers))


def check_same_numbers(same_numbers: object) -> bool:
    """Refuse a name of a column, which would pass for True."""
    if not isinstance(same_numbers, bool | np.bool_):
        raise InputTypeError(f"same_numbers must be True or False, not {same_numbers!r:.60}.")
    return bool(same_numbers)


def key_numbers(cells: Iterable[object], spell: Callable[[str], str]) -> Positions:
    """A number for each cell, shared by those that are spelled alike."""
    texts = list(map(key_text, cells))
    numbers, number_of_text = {"": BLANK}, {}
    for text in dict.fromkeys(texts):
        number_of_text[text] = numbers.setdefault(spell(text), len(numbers))
    return np.fromiter(map(number_of_text.__getitem__, texts), np.int64, len(texts))


def key_text(cell: object) -> str:
    """A key of any type as text; empty if it is missing."""
    if isinstance(cell, str):
        return cell
    return "" if is_missing(cell) else cell_text(cell)


def given_keys(same: object, sizes: Mapping[str, int]) -> list[object]:
    """The key of each row of all collections, from one sequence for each or from one for all."""
    keys = None if isinstance(same, str | bytes | Mapping | Set) else as_list(same)
    if keys is None:
        raise InputTypeError(
            "same= names columns only of a table that is compared as one. Otherwise give a key for each document."
        )
    if len(keys) == len(sizes) == 2:
        first, second = (None if isinstance(each, str | bytes) else as_list(each) for each in keys)
        if first is not None and second is not None and [len(first), len(second)] == list(sizes.values()):
            return [*first, *second]
    if len(keys) != sum(sizes.values()):
        wanted = " and ".join(f"{size:,} for {name}" for name, size in sizes.items())
        form = ", as a pair of sequences" if len(sizes) > 1 else ""
        raise InputError(f"same= must hold a key for each document: {wanted}{form}. It has {len(keys):,} items.")
    return keys


def _are_names(same: object, table: Table) -> bool:
    """With a table, only an array or a series with an item for each row holds the keys themselves."""
    return isinstance(same, Sequence | Set | Mapping) or not isinstance(same, Sized) or len(same) != len(table)


def _column_names(inputs: Inputs, same: object, columns_are_chosen: bool) -> list[tuple[str, ...]] | None:
    """For each key, its column's name in each table; None if ``same`` holds the keys themselves."""
    first, *rest = inputs.tables
    if first is None or not _are_names(same, first):
        return None
    names = [require_column(first.name, first.columns, name) for name in read_names(same, "same")]
    if not rest or not len(inputs.sides.partners):
        return [(name,) for name in names]
    if (second := rest[0]) is None:
        raise InputError(f"same= names columns, but {inputs.sides.partners.name} is not a table. Make it one.")
    if isinstance(same, Mapping):
        other_names = read_names(list(same.values()), "same")
    else:
        are_paired = columns_are_chosen and len(first.compared) == len(second.compared)
        partner_of = dict(zip(first.compared, second.compared, strict=True)) if are_paired else {}
        other_names = [find_column(second.columns, name) or partner_of.get(name, name) for name in names]
    other_names = [require_column(second.name, second.columns, name) for name in other_names]
    return list(zip(names, other_names, strict=True))


def _cells(tables: Sequence[Table], names: Sequence[str]) -> Iterator[object]:
    return (cell for table, name in zip(tables, names, strict=False) for cell in table.columns[name])


def _without(inputs: Inputs, names: Sequence[tuple[str, ...]]) -> Inputs:
    """Compared as text too, a key would score 0 where one row leaves it blank, and add to every other score."""
    tables: dict[str, Table] = {}
    for side, table, keys in zip(inputs.sides, inputs.tables, zip(*names, strict=True), strict=False):
        assert table is not None
        tables[side.name] = replace(table, compared=[name for name in table.compared if name not in keys])
    if len(tables) < len(inputs.tables) or not all(table.compared for table in tables.values()):
        return inputs
    return read_inputs(tables, inputs.settings)


def _numbers(side: Side, spelling: Spelling) -> Iterator[str]:
    columns = [docs for docs in side.columns.values() if not isinstance(docs, Vectors)]
    if not columns:
        raise InputError(f"same_numbers reads the numbers in texts, but {side.name} holds vectors. Use same= instead.")
    return map(spelling.numbers, *columns)
