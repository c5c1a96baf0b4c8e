"""A table, whether it came from a file or from a data frame."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self, cast

import numpy as np

from textsim.errors import InputError
from textsim.runtime.arrays import Floats, Positions
from textsim.tables.cells import ABSENT, Columns, cell_text, is_empty, is_vector
from textsim.tables.names import find_column, plain_name, require_column
from textsim.tables.nested import at_path, paths_in
from textsim.tables.picked import Picked
from textsim.tables.spooled import SpooledCells, stored_like, types_in

TAG_NAMES = ("tags", "keywords", "태그", "키워드")
_TAG_SEPARATOR = re.compile("[,;|]")


@dataclass(kw_only=True, eq=False, repr=False)
class Table:
    """Named columns of cells, and which of them are compared."""

    name: str
    """What messages call the table."""
    stored: Columns
    """The columns that it came with."""
    size: int
    compared: Sequence[str] = ()
    """The columns that ``texts`` joins. Unless they are chosen, a dedup or a match makes its own choice."""
    is_chosen: bool = False
    """Whether the user named the compared columns, or the format has only those."""
    labels: Sequence[Any] | None = None
    """What the user calls each row: a frame's index, or a file's ids."""
    id_column: str | None = None
    """The column that names the rows."""
    index_columns: Sequence[str] = ()
    """The columns in which pandas has stored an index."""
    describing: Sequence[str] = ()
    """The columns that describe the thing, where the format says which do, as one for citations does."""
    has_index: bool = False
    """Whether a frame's index tells its rows apart, as an id would."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """The columns that serve the call in another way, and are compared only if named; each with the reason."""
    reached: dict[str, Sequence[Any]] = field(default_factory=dict)
    """The values at the dotted paths that have been asked for."""

    @property
    def columns(self) -> Columns:
        """The stored columns, and the paths that have been reached inside them."""
        return ChainMap(self.reached, cast(dict[str, Sequence[Any]], self.stored)) if self.reached else self.stored

    @property
    def ids(self) -> Sequence[Any]:
        """What messages and outputs call each row."""
        return range(self.size) if self.labels is None else self.labels

    @property
    def modified(self) -> Floats | None:
        """When each row's file was last modified, in seconds since 1970; None unless the rows are whole files."""
        return None

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.name}, {self.size:,} rows of {len(self.columns):,} columns>"

    def where(self, row: int) -> str:
        """A row's place, for a message."""
        return f"{self.name}[{row}]"

    def reach(self, wanted: str) -> str | None:
        """The real name of a column, or of a dotted path, whose values then join the columns."""
        if (own := find_column(self.columns, wanted)) is not None:
            return own
        if (found := at_path(self.stored, wanted)) is None:
            return None
        path, self.reached[path] = found
        return path

    def require(self, wanted: str) -> str:
        """As ``reach``, where a missing column is an error that lists the real ones."""
        if (name := self.reach(wanted)) is not None:
            return name
        names = [path for name, cells in self.stored.items() for path in paths_in(name, cells) or [name]]
        return require_column(self.name, names, wanted)

    def flatten(self, names: Iterable[str]) -> list[str]:
        """Some columns, with the paths inside a column of nested records in its place."""
        paths = (path for name in names for path in paths_in(name, self.columns[name]) or [name])
        return list(filter(None, map(self.reach, paths)))

    def numbers(self, names: Sequence[str], *, parse: bool) -> Floats | None:
        """Some columns as a matrix, if they hold only numbers and blanks; with ``parse``, also written as text."""
        allowed: tuple[type, ...] = (Real, np.bool_, type(None), *([str] if parse else []))
        if not (self.size and all(issubclass(kind, allowed) for name in names for kind in types_in(self.stored[name]))):
            return None
        try:
            matrix = np.column_stack([np.array(list(self.stored[name]), float) for name in names])
        except (ValueError, OverflowError):
            return None
        return None if np.isnan(matrix).all() else matrix

    @cached_property
    def holds_tags(self) -> bool:
        """Whether every compared column has lists of text, or is named like tags and has separators."""
        return self.size > 0 and all(map(self._has_tags, self.compared))

    @cached_property
    def holds_vectors(self) -> bool:
        """Whether every compared column has lists of numbers."""
        firsts = [self._first_filled(name) for name in self.compared]
        return all(map(is_vector, firsts))

    def documents(self, *, tags: bool = False) -> list[Sequence[Any]]:
        """One list of documents for each compared column. Lists of numbers are vectors, unless they are ``tags``."""
        return [self._documents(name, tags) for name in self.compared]

    def texts(self, *, tags: bool = False) -> Sequence[Any]:
        """One document for each row: the compared columns, joined."""
        columns = self.documents(tags=tags)
        if len(columns) == 1:
            return columns[0]
        if any(np.ndarray in types_in(cells) for cells in columns):
            raise InputError(f"Vectors in {self.name} cannot be joined with other columns. Name one column.")
        joined = ("\n".join(filter(None, map(cell_text, cells))) for cells in zip(*columns, strict=True))
        return stored_like(columns[0], joined) if columns else []

    def shown(self, rows: Iterable[int]) -> list[str]:
        """The compared text of some rows, for people to read."""
        columns = [self.columns.get(name, ()) for name in self.compared]
        return [" | ".join(filter(None, (cell_text(cells[row]) for cells in columns))) for row in rows]

    def setting_aside(self, column: str, reason: str) -> Self:
        """The table, in which a column is no longer compared unless it is named."""
        return replace(self, set_aside={**self.set_aside, self.require(column): reason})

    def separate_sources(self) -> Mapping[str, "Table"]:
        """By name, the tables that this one joins, if their columns have yet to be aligned."""
        return {}

    def columns_at(self, rows: Positions, changed: Columns) -> Columns:
        """Some rows. The ``changed`` columns have a cell for each of those, and replace or follow the table's own."""
        return {**{name: Picked(cells, rows) for name, cells in self.stored.items()}, **changed}

    def compose(self, rows: Positions, changed: Columns) -> Any:
        """The same, in the type that the table came in."""
        return self.built_from(self.columns_at(rows, changed))

    def built_from(self, columns: Columns) -> Any:
        """Any columns, in the type that the table came in."""
        rows = zip(*columns.values(), strict=True)
        return [
            {name: None if cell is ABSENT else cell for name, cell in zip(columns, row, strict=True)} for row in rows
        ]

    def _first_filled(self, name: str) -> Any:
        return next((cell for cell in self.columns.get(name, ()) if not is_empty(cell)), None)

    def _has_tags(self, name: str) -> bool:
        cells, named_so = self.columns.get(name, ()), plain_name(name) in TAG_NAMES
        first = self._first_filled(name)
        if isinstance(first, list):
            return named_so or not is_vector(first)
        return named_so and any(_TAG_SEPARATOR.search(cell_text(cell)) for cell in cells)

    def _documents(self, name: str, tags: bool) -> Sequence[Any]:
        cells = self.columns.get(name, ())
        if types_in(cells) == {str}:
            return cells if isinstance(cells, SpooledCells) else list(cells)
        documents = stored_like(cells, (self._document(cell, name, row, tags) for row, cell in enumerate(cells)))
        if np.ndarray in types_in(documents):
            first_vector = next(each for each in documents if isinstance(each, np.ndarray))
            self._check_vectors(documents, name, len(first_vector))
        return documents

    def _document(self, cell: Any, name: str, row: int, tags: bool) -> Any:
        if isinstance(cell, dict) or (isinstance(cell, list) and {list, dict} & set(map(type, cell))):
            raise InputError(
                f'{self.where(row)}: "{name}" holds nested records, not text. '
                "Choose another field with --column, or flatten the file."
            )
        if not isinstance(cell, list) or not cell:
            return cell_text(cell) or None
        if tags:
            return list(map(cell_text, cell))
        return np.array(cell, float) if is_vector(cell) else "\n".join(map(cell_text, cell))

    def _check_vectors(self, documents: Sequence[Any], name: str, width: int) -> None:
        for row, vector in enumerate(documents):
            if vector is not None and not (np.shape(vector) == (width,) and np.isfinite(vector).all()):
                raise InputError(
                    f'{self.where(row)}: "{name}" is not a list of {width} finite numbers, as the first '
                    "vector is. If the lists hold ids, pass --tokenizer tags."
                )


def all_but_the_id(columns: Columns, id_column: str | None) -> list[str]:
    """The columns that say what a row is. An id only says which row it is, unless there is nothing else."""
    return [name for name in columns if name != id_column] or list(columns)


def as_ids(cells: Sequence[Any]) -> list[object]:
    """What the cells of an id column call their rows."""
    return [cell if type(cell) is int else cell_text(cell) for cell in cells]


def are_ids(cells: Sequence[Any]) -> bool:
    """Whether cells are all filled and distinct."""
    return len(set(map(cell_text, cells)) - {""}) == len(cells)
