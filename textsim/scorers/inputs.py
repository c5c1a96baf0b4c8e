"""Reads what a call was given: collections of documents, or tables and their columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from textsim.errors import InputError, InputTypeError, warn
from textsim.metrics.table import METRICS
from textsim.scorers.judge.entry import heeds
from textsim.scorers.screened import SCREENED_PURPOSES
from textsim.scorers.table import SCORERS, scorer_name
from textsim.settings import AUTO, CollectionLike, Settings, UsualMetric
from textsim.tables.cells import cell_text
from textsim.tables.frames import as_table, has_only_integers, index_labels, may_be_numbers, with_columns
from textsim.tables.names import find_column, listed
from textsim.tables.spooled import in_memory
from textsim.tables.table import Table
from textsim.text.tokenizer import Tokenizer, as_tokenizer
from textsim.vectors.collection import ONLY_SOME_STREAM, Collection, numbers_of_frame, read_collection
from textsim.vectors.sides import UNNAMED, Side, Sides

ColumnNames: TypeAlias = str | Sequence[str] | None


@dataclass(frozen=True)
class Inputs:
    """A call's collections, and the settings with the defaults that these call for."""

    sides: Sides
    settings: Settings
    tables: Sequence[Table | None] = ()
    """For each side, the whole table that it was taken from."""


def read_inputs(
    named: Mapping[str, CollectionLike],
    settings: Settings,
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    *,
    needs_both: bool = False,
) -> Inputs:
    """Check ``docs`` and a second collection, by their parameters' names. Unless ``needs_both``, that may be None."""
    given = {name: _listed(docs) for name, docs in named.items() if docs is not None or needs_both or name == "docs"}
    if other_columns is not None and len(given) == 1:
        raise InputError("other_columns names the columns of a second table, and there is none. Leave it out.")
    asked_for = columns is not None or other_columns is not None or is_judged(settings)
    tables = [_table(docs, name, settings, asked_for) for name, docs in given.items()]
    for table, docs, keyword, wanted in zip(
        tables, given.values(), ("columns", "other_columns"), (columns, other_columns), strict=False
    ):
        is_empty_list = isinstance(docs, list) and not docs
        if wanted is not None and table is None and not is_empty_list:
            raise InputTypeError(f"{keyword}= goes with a table: a data frame, an Arrow table or a list of dicts.")
    tables = _with_chosen_columns(tables, columns, other_columns)
    settings = _suited(settings, tables)
    sides = [
        _plain_side(name, docs, settings) if table is None else _table_side(name, table, settings)
        for (name, docs), table in zip(given.items(), tables, strict=True)
    ]
    return Inputs(Sides(*sides) if is_judged(settings) else _in_step(*sides), settings, tables)


def is_judged(settings: Settings) -> bool:
    """Whether the metric takes each row whole, column by column."""
    return SCORERS[scorer_name(settings.metric)].takes_rows


def _listed(docs: CollectionLike) -> CollectionLike:
    return list(docs) if isinstance(docs, Iterator) else docs


def _table(docs: CollectionLike, name: str, settings: Settings, asked_for: bool) -> Table | None:
    """The input as a table, or None. Unless asked, only dedup and match read tables, and numbers stay vectors."""
    if asked_for or isinstance(docs, Table):
        return as_table(docs, name)
    if settings.purpose not in ("dedup", "match"):
        return None
    if may_be_numbers(docs) and numbers_of_frame(docs) is not None:
        if has_only_integers(docs):
            warn(f'{name} holds only integers, and is read as vectors. For ids or phone numbers, pass metric="{AUTO}".')
        return None
    return as_table(docs, name)


def _with_chosen_columns(tables: list[Table | None], columns: ColumnNames, others: ColumnNames) -> list[Table | None]:
    first, *rest = tables
    if first is not None and columns is not None:
        first = with_columns(first, columns, "columns")
    if not rest or (second := rest[0]) is None:
        return [first, *rest]
    if others is not None:
        return [first, with_columns(second, others, "other_columns")]
    if columns is not None and len(second.columns) > 1:
        return [first, with_columns(second, columns, "columns")]
    return [first, _in_order_of(first, second)]


def _in_order_of(first: Table | None, second: Table) -> Table:
    """The second table with the first one's columns, if it has them all and has not been told its own."""
    if first is None or second.is_text or not all(find_column(second.columns, name) for name in first.compared):
        return second
    return replace(with_columns(second, first.compared, "columns"), fields=second.fields)


def _suited(settings: Settings, tables: Sequence[Table | None]) -> Settings:
    """The settings, with the defaults that tables call for: tags are compared as tags, and records are judged."""
    first = tables[0]
    if settings.vectorizer is not None:
        return settings
    tokenizer_is_open = settings.tokenizer is None and scorer_name(settings.metric) in METRICS
    if first is not None and tokenizer_is_open and first.holds_tags:
        settings = replace(settings, tokenizer="tags")
    if not isinstance(settings.metric, UsualMetric):
        return settings
    if first is not None and takes_tags(settings):
        return replace(settings, metric="jaccard")
    holds_records = any(table is not None and not (table.is_text or table.holds_vectors) for table in tables)
    wants_vectors = settings.corpus is not None or not heeds(settings.tokenizer)
    if holds_records and settings.purpose in ("dedup", "match") and not wants_vectors:
        return replace(settings, metric=AUTO)
    return settings


def takes_tags(settings: Settings) -> bool:
    """Whether a list in a cell is a document of tags, and not lines of text or a vector."""
    tokenizer = None if settings.tokenizer is None else as_tokenizer(settings.tokenizer)
    return isinstance(tokenizer, Tokenizer) and tokenizer.kind == "tags"


def _may_stream(settings: Settings) -> bool:
    """Whether the scorer that the settings ask for can leave its texts in a scratch file."""
    is_plain = scorer_name(settings.metric) in METRICS and settings.model is None
    return is_plain and settings.purpose in SCREENED_PURPOSES


def _plain_side(name: str, docs: CollectionLike, settings: Settings) -> Side:
    return Side(name, {UNNAMED: read_collection(docs, name, streamed=_may_stream(settings))}, index_labels(docs))


def _table_side(name: str, table: Table, settings: Settings) -> Side:
    """The judge takes every field. Under a plain metric ``dedup`` checks each column, and other calls join them."""
    if is_judged(settings):
        held = {field: in_memory(table.columns[field], f"Judging {name}", ONLY_SOME_STREAM) for field in table.fields}
        texts: dict[str, Collection] = {field: list(map(cell_text, cells)) for field, cells in held.items()}
        return Side(name, texts, table.labels)
    tags = takes_tags(settings)
    if settings.purpose == "dedup":
        columns = dict(zip(table.compared, table.documents(tags=tags), strict=True))
    else:
        columns = {", ".join(table.compared): table.texts(tags=tags)}
    read = {column: read_collection(docs, name, streamed=_may_stream(settings)) for column, docs in columns.items()}
    return Side(name, read, table.labels)


def _in_step(docs: Side, others: Side | None = None) -> Sides:
    """The sides, once they have as many columns as each other. An empty list has whichever it needs."""
    if others is None or len(docs.columns) == len(others.columns):
        return Sides(docs, others)
    if not len(others):
        return Sides(docs, replace(others, columns={name: [] for name in docs.columns}))
    if not len(docs):
        return Sides(replace(docs, columns={name: [] for name in others.columns}), others)
    raise InputError(
        f"Each compared column needs its partner. Name as many columns of {others.name} as of {docs.name}"
        f" ({listed(docs.columns)}), with other_columns=."
    )
