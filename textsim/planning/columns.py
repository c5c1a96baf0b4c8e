"""Which columns of a table are compared, why the others are not, and what kind of table that makes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from textsim.metrics.table import METRICS
from textsim.planning.bookkeeping import OWN_ID, bookkeeping_columns
from textsim.planning.defaults import names_a_plain_rule, names_the_judge, takes_tags
from textsim.planning.documents import Column, are_documents
from textsim.planning.numbers import embeddings_in
from textsim.planning.plan import Kind
from textsim.runtime.arrays import Floats
from textsim.scorers.table import scorer_name
from textsim.settings import Settings
from textsim.tables.table import Table

NOT_NAMED = "not named"
OF_THE_EXPORT = "of this entry alone"


@dataclass(frozen=True, eq=False)
class Selection:
    """A table whose ``compared`` columns are settled."""

    table: Table
    kind: Kind
    left_out: dict[str, str] = field(default_factory=dict)
    text_columns: Sequence[str] = ()
    matrix: Floats | None = None
    """The rows as vectors, if each column is one dimension."""

    @property
    def has_ids(self) -> bool:
        """Whether the rows have ids that are not compared."""
        return self.table.has_index or OWN_ID in self.left_out.values()

    def without(self, reasons: dict[str, str]) -> Self:
        """With some more columns left out, unless none would remain."""
        compared = [name for name in self.table.compared if name not in reasons]
        if not compared:
            return self
        left_out = self.left_out | {name: why for name, why in reasons.items() if name in self.table.compared}
        return replace(self, table=replace(self.table, compared=compared), left_out=left_out)


def select_columns(table: Table, settings: Settings) -> Selection:
    """The columns that the user named, or else all that describe the thing."""
    if table.is_chosen:
        return _of_kind(table, settings, _not_named(table))
    if settings.purpose not in ("dedup", "match") and not names_the_judge(settings):
        return _of_kind(table, settings, {})

    left_out = bookkeeping_columns(table, guess_id=not names_a_plain_rule(settings))
    if not (names_a_plain_rule(settings) or table.stored.keys().isdisjoint(table.describing)):
        left_out = {name: OF_THE_EXPORT for name in table.stored if name not in table.describing} | left_out
    names = [name for name in table.stored if name not in left_out]
    if (matrix := _as_vectors(table, names, settings)) is not None:
        return Selection(replace(table, compared=names), "vectors", left_out, matrix=matrix)
    table = replace(table)  # the paths inside nested records join its columns
    table.compared = [path for path in table.flatten(names) if path not in left_out] or table.compared
    return _of_kind(table, settings, left_out)


def _not_named(table: Table) -> dict[str, str]:
    named = {*table.compared, *(name.partition(".")[0] for name in table.compared)}
    others = dict.fromkeys(table.stored, NOT_NAMED) | bookkeeping_columns(table, guess_id=False)
    return {name: why for name, why in others.items() if name not in named}


def _as_vectors(table: Table, names: list[str], settings: Settings) -> Floats | None:
    """Under a metric of vectors, any table of numbers is vectors. With no metric, only embeddings are."""
    if settings.tokenizer is not None or settings.vectorizer is not None or settings.model is not None:
        return None
    if settings.metric is None:
        return embeddings_in(table, names)
    if scorer_name(settings.metric) not in METRICS:
        return None
    matrix = table.numbers(names, parse=False)
    return embeddings_in(table, names) if matrix is None else matrix


def _of_kind(table: Table, settings: Settings, left_out: dict[str, str]) -> Selection:
    if not len(table):
        return Selection(table, "texts" if len(table.compared) == 1 else "records", left_out)
    if takes_tags(settings) or (table.holds_tags and settings.tokenizer is None and not names_the_judge(settings)):
        return Selection(table, "tags", left_out)
    if table.holds_vectors:
        return Selection(table, "vectors", left_out)
    if len(table.compared) == 1:
        return Selection(table, "texts", left_out, table.compared)

    columns = [Column.of(name, table.columns[name]) for name in table.compared]
    if names_the_judge(settings) or not are_documents(columns):
        texts = [column.name for column in columns if column.is_named_text and column.is_sentence]
        return Selection(table, "records", left_out, texts)
    documents = Selection(table, "documents", left_out, [column.name for column in columns if column.is_text])
    if table.is_chosen or names_a_plain_rule(settings):
        return documents
    return documents.without({column.name: column.provenance for column in columns if column.provenance})
