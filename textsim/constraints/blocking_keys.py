"""Reads ``same=`` and ``same_numbers=`` into keys: numbers that must be equal for two rows to be copies or partners."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import dataclass
from typing import Self

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.planning.inputs import Inputs
from textsim.planning.tables import Same
from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered
from textsim.scorers.scorer import Searchable
from textsim.search.found import Search
from textsim.search.keyed import BLANK, Keys
from textsim.settings import Settings
from textsim.tables.cells import cell_text
from textsim.tables.frames import as_list
from textsim.text.ignoring import Ignorable
from textsim.text.numbers import numbers_in
from textsim.text.preparing import preparation
from textsim.text.rewriting import rewritten
from textsim.text.tokenizer import DEFAULT_RULES, Tokenizer, is_missing
from textsim.values import value_key
from textsim.vectors.collection import Document, Vectors
from textsim.vectors.sides import Side

_PLAIN_CODE = re.compile("[0-9]+|[A-Za-z][A-Za-z0-9]*")
"""Most keys are ids of this form, which have no other spelling than their letter case."""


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
        """One text for all the spellings of a value. Empty for a blank.

        >>> Spelling().key(" New  YORK"), Spelling().key("2024.0"), Spelling().key("5 March 2024")
        ('new york', '2024', '2024-03-05')
        """
        if _PLAIN_CODE.fullmatch(text):
            return text.lower()
        return value_key(" ".join(rewritten(text, preparation(DEFAULT_RULES, self.fold, ()).steps).split()))

    def numbers(self, *cells: Document) -> str:
        """The numbers of a row's texts or tokens, in order."""
        ignoring = preparation(DEFAULT_RULES, False, self.ignore).ignoring
        texts = (cell if isinstance(cell, str) else "\n".join(map(str, cell)) for cell in cells)
        return " ".join([number for text in texts for number in numbers_in(rewritten(text, ignoring))])


def read_keys(inputs: Inputs, same: Same) -> Keys | None:
    """The keys of all rows, if any are asked for."""
    spelling, sides = Spelling.of(inputs.settings), inputs.sides
    if inputs.key_columns:
        columns = [key_numbers(_cells(inputs, names), spelling.key) for names in inputs.key_columns]
    elif same is None or (isinstance(same, Sized) and not len(same)):
        columns = []
    else:
        columns = [key_numbers(given_keys(same, {side.name: len(side) for side in sides}), spelling.key)]
    if inputs.plan.same_numbers:
        columns.append(numbered(numbers for side in sides for numbers in _numbers(side, spelling)))
    return np.column_stack(columns) if columns else None


def keyed_search(rows: Searchable, floor: float, keys: Keys | None) -> Search:
    """A search for the pairs that reach the floor, and whose keys agree if there are any."""
    return rows.search(floor) if keys is None or not keys.size else rows.keyed_search(floor, keys)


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


def _cells(inputs: Inputs, names: Sequence[str]) -> Iterator[object]:
    if len(names) < len(inputs.tables) and len(inputs.sides.partners):
        raise InputError(f"same= names columns, but {inputs.sides.partners.name} is not a table. Make it one.")
    tables = (table for table in inputs.tables if table is not None)
    return (cell for table, name in zip(tables, names, strict=False) for cell in table.columns[name])


def _numbers(side: Side, spelling: Spelling) -> Iterator[str]:
    columns = [docs for docs in side.columns.values() if not isinstance(docs, Vectors)]
    if not columns:
        raise InputError(f"same_numbers reads the numbers in texts, but {side.name} holds vectors. Use same= instead.")
    return map(spelling.numbers, *columns)
