"""Several tables as one: sources with headers of their own, and new rows over those of an earlier run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Any, TypeVar

import numpy as np

from textsim.errors import InputTypeError
from textsim.planning.alignment import Renaming, align_tables
from textsim.planning.bookkeeping import OWN_ID, own_id_column
from textsim.planning.earlier import EarlierRun, read_earlier_run
from textsim.runtime.arrays import Floats, Positions
from textsim.settings import CollectionLike
from textsim.tables.cells import ABSENT, Columns, cell_text
from textsim.tables.frames import as_list, as_table, index_labels, is_frame
from textsim.tables.names import find_column, have_other_headers, unused_name
from textsim.tables.spooled import end_to_end
from textsim.tables.table import Table, all_but_the_id, are_ids, as_ids

SOURCE = "source"
WHERE_FROM = "the row's source"

SomeTable = TypeVar("SomeTable", bound=Table)


@dataclass(kw_only=True, eq=False, repr=False)
class Stacked(Table):
    """Some tables end to end, with their columns aligned."""

    tables: Sequence[Table]
    aligned: Mapping[str, Renaming]
    """For each table that has other headers, the column that each of those became."""
    sources: Positions | None = None
    """The number of each row's source, if their headers differ, as those of separate systems do."""
    earlier: EarlierRun | None = None
    """What an earlier run made of the last rows."""

    @property
    def earlier_groups(self) -> Positions | None:
        """For each row a number for its earlier group, or -1 if it is new."""
        if self.earlier is None:
            return None
        return np.concatenate([np.full(self.size - len(self.earlier), -1), self.earlier.keeper])

    @property
    def modified(self) -> Floats | None:
        """Of the new rows alone, which are all that ``keep`` chooses among."""
        return self.tables[0].modified if self.earlier is not None else None

    def built_from(self, columns: Columns) -> Any:
        return self.tables[0].built_from(columns)


def as_one_table(docs: CollectionLike, previous: CollectionLike = None) -> CollectionLike:
    """The sources in ``docs`` as one table, followed by the rows of ``previous``; or else ``docs`` as it is."""
    if sources := _sources_in(docs):
        docs = _from_sources(sources)
    if previous is None:
        return docs
    old, earlier = read_earlier_run(previous)
    new = as_table(docs, "docs")
    if new is None:
        new = _as_texts(docs, old)
    if (source := _source_column(old, new)) is not None:
        old = replace(old, set_aside={source: WHERE_FROM})
        new = new if source in new.stored else _with_source(new, [new.name] * len(new))
    name = "new rows" if new.name == old.name else new.name
    stacked = _stack({old.name: old, name: new}, order=[name, old.name])
    aligned = {**(new.aligned if isinstance(new, Stacked) else {}), **stacked.aligned}
    return replace(stacked, name=new.name, aligned=aligned, earlier=earlier)


def _sources_in(docs: object) -> Mapping[str, Table]:
    """Files with different headers, a dict of tables by name, or a list of frames."""
    if isinstance(docs, Table):
        return docs.separate_sources()
    if isinstance(docs, list | tuple) and docs and is_frame(docs[0]):
        docs = {f"docs[{at}]": table for at, table in enumerate(docs)}
    if not isinstance(docs, Mapping):
        return {}
    tables = {str(name): table for name, each in docs.items() if (table := as_table(each, str(name))) is not None}
    return tables if len(tables) == len(docs) else {}


def _from_sources(sources: Mapping[str, Table]) -> Stacked:
    stacked = _stack(sources, order=list(sources))
    numbers = np.repeat(np.arange(len(sources)), list(map(len, sources.values())))
    if have_other_headers([table.stored for table in sources.values()]):
        stacked.sources = numbers
    return _with_source(stacked, np.array(list(sources), object)[numbers].tolist())


def _as_texts(docs: CollectionLike, old: Table) -> Table:
    if (texts := as_list(docs)) is None:
        raise InputTypeError(f"With previous=, docs must be a table or a list of texts, not {type(docs).__name__}.")
    column = next(iter(old.stored)) if len(old.stored) == 1 else "text"
    return Table(name="docs", stored={column: texts}, size=len(texts), compared=[column], labels=index_labels(docs))


def _source_column(old: Table, new: Table) -> str | None:
    """The column that an earlier run added to the last place, unless the new rows have one of their own."""
    last = list(old.stored)[-1]
    is_added = last == unused_name(SOURCE, list(old.stored)[:-1])
    return last if is_added and (last in new.set_aside or not find_column(new.stored, last)) else None


def _with_source(table: SomeTable, names: list[str]) -> SomeTable:
    column = unused_name(SOURCE, table.stored)
    return replace(table, stored={**table.stored, column: names}, set_aside={**table.set_aside, column: WHERE_FROM})


def _stack(tables: Mapping[str, Table], order: Sequence[str]) -> Stacked:
    """The first table gives the headers, and ``order`` that of the rows."""
    renamed = align_tables(tables)
    names = list(dict.fromkeys(chain.from_iterable(renaming.values() for renaming in renamed.values())))
    set_aside = {renamed[name][own]: why for name, table in tables.items() for own, why in table.set_aside.items()}
    set_aside |= {renamed[name][own]: OWN_ID for name, table in tables.items() if (own := own_id_column(table))}
    in_order = [tables[name] for name in order]
    stacked = Stacked(
        name=f"{len(tables)} sources",
        stored={
            column: end_to_end([_cells(tables[name], renamed[name], column) for name in order])
            for column in sorted(names, key=lambda column: set_aside.get(column) == WHERE_FROM)
        },
        size=sum(map(len, in_order)),
        labels=_labels({name: tables[name] for name in order}),
        describing=[renamed[order[0]][own] for own in in_order[0].describing if own in in_order[0].stored],
        set_aside=set_aside,
        tables=[each for table in in_order for each in (table.tables if isinstance(table, Stacked) else [table])],
        aligned={name: changed for name in tables if (changed := _changed(renamed[name]))},
    )
    id_column = renamed[order[0]].get(in_order[0].id_column or "")
    if id_column and are_ids(stacked.stored[id_column]):
        stacked.id_column = id_column
        if _goes_by_its_id_column(in_order[0]):  # so do the other sources, whatever they called that column
            stacked.labels = as_ids(stacked.stored[id_column])
    chosen = [
        renamed[name].get(own, own) for name, table in tables.items() if table.is_chosen for own in table.compared
    ]
    stacked.is_chosen = bool(chosen)
    stacked.compared = list(map(stacked.require, dict.fromkeys(chosen))) or all_but_the_id(stacked.stored, id_column)
    return stacked


def _goes_by_its_id_column(table: Table) -> bool:
    """A file does, and a frame goes by its index."""
    return table.id_column is not None and list(table.ids) == as_ids(table.stored[table.id_column])


def _cells(table: Table, renaming: Renaming, column: str) -> Iterable[object]:
    own = next((own for own, new in renaming.items() if new == column), None)
    return repeat(ABSENT, len(table)) if own is None else table.stored[own]


def _labels(tables: Mapping[str, Table]) -> Sequence[object] | None:
    """The tables' own, with the name of the table before them if two tables share one."""
    if all(table.labels is None for table in tables.values()):
        return None
    labels = [id for table in tables.values() for id in table.ids]
    return labels if are_ids(labels) else [f"{name}:{cell_text(id)}" for name, t in tables.items() for id in t.ids]


def _changed(renaming: Renaming) -> Renaming:
    return {own: new for own, new in renaming.items() if own != new}
