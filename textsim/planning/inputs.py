"""From a call's arguments to its plan, and to the rows that the plan compares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textsim.errors import InputError
from textsim.metrics.table import METRICS
from textsim.planning.columns import Selection, select_columns
from textsim.planning.defaults import kind_of, make_plan, takes_tags, with_plan
from textsim.planning.documents import are_paragraphs
from textsim.planning.earlier import EarlierRun
from textsim.planning.plan import Kind, Plan
from textsim.planning.sources import Stacked
from textsim.planning.tables import ColumnNames, Same, in_order_of, key_columns, read_tables, reusable
from textsim.scorers.prefiltered import PREFILTERED_PURPOSES
from textsim.scorers.table import SCORERS
from textsim.settings import CollectionLike, Settings
from textsim.tables.cells import cell_texts
from textsim.tables.frames import index_labels
from textsim.tables.names import listed
from textsim.tables.spooled import in_memory
from textsim.tables.table import Table
from textsim.vectors.collection import ONLY_SOME_STREAM, Collection, Vectors, read_collection, read_matrix
from textsim.vectors.sides import UNNAMED, Side, Sides


@dataclass(frozen=True, eq=False)
class Inputs:
    """A call's plan, with the rows and the settings that carry it out."""

    plan: Plan
    sides: Sides
    settings: Settings
    tables: Sequence[Table | None]
    """For each side, the whole table that it was taken from, with the columns that are not compared."""
    key_columns: Sequence[tuple[str, ...]] = ()
    """For each column that must be equal, its name in each table."""

    @property
    def earlier(self) -> EarlierRun | None:
        """What an earlier run made of the last rows of ``docs``."""
        return table.earlier if isinstance(table := self.tables[0], Stacked) else None


def read_inputs(
    named: Mapping[str, CollectionLike],
    settings: Settings,
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    same: Same = (),
    *,
    needs_both: bool = False,
) -> Inputs:
    """Plan a call on ``docs`` and a second collection, which may be None unless ``needs_both``."""
    given = {name: reusable(docs) for name, docs in named.items() if docs is not None or needs_both or name == "docs"}
    tables = read_tables(given, settings, columns, other_columns)
    keys = key_columns(tables, same)
    sources = [
        _plain_side(name, docs) if table is None else select_columns(table, settings)
        for (name, docs), table in zip(given.items(), tables, strict=True)
    ]
    plan = _plan_for(sources, settings)
    if not SCORERS[plan.metric].takes_rows:
        sources = _for_plain_metric(sources, keys)

    settings = with_plan(settings, plan)
    sides = Sides(*(_side(name, source, plan, settings) for name, source in zip(given, sources, strict=True)))
    tables = [source.table if isinstance(source, Selection) else None for source in sources]
    plan = replace(_with_columns(plan, sources), same=tuple(names[0] for names in keys))
    return Inputs(plan, sides if SCORERS[plan.metric].takes_rows else _in_step(sides), settings, tables, keys)


def _plain_side(name: str, docs: CollectionLike) -> Side:
    return Side(name, {UNNAMED: read_collection(docs, name, streamed=True)}, index_labels(docs))


def _plan_for(sources: Sequence[Selection | Side], settings: Settings) -> Plan:
    """The first collection says what kind of input this is, but a table of records on either side is judged."""
    kinds: list[Kind] = [
        source.kind if isinstance(source, Selection) else kind_of(source.documents, settings) for source in sources
    ]
    kind = "records" if "records" in kinds and kinds[0] in ("texts", "documents") else kinds[0]
    if kind == "texts" and kinds[-1] in ("tokens", "vectors"):
        kind = kinds[-1]
    is_long = settings.purpose == "match" and any(are_paragraphs(texts) for each in sources for texts in _texts(each))
    return make_plan(settings, kind, is_table=isinstance(sources[0], Selection), is_long=is_long)


def _texts(source: Selection | Side) -> list[Sequence[object]]:
    if isinstance(source, Selection):
        return [source.table.columns.get(name, ()) for name in source.text_columns]
    return [] if isinstance(source.documents, Vectors) else [source.documents]


def _for_plain_metric(sources: list[Selection | Side], keys: Sequence[tuple[str, ...]]) -> list[Selection | Side]:
    """Compared as text too, a key would score 0 where one row leaves it blank, and add to every other score."""
    sources = list(sources)
    for at, names in enumerate(zip(*keys, strict=True)):
        if isinstance(source := sources[at], Selection) and not source.table.is_chosen:
            sources[at] = source.without(dict.fromkeys(names, "must be equal"))
    first, second = sources[0], sources[-1]
    if len(sources) == 2 and isinstance(first, Selection) and isinstance(second, Selection) and second.matrix is None:
        sources[1] = replace(second, table=in_order_of(first.table, second.table))
    return sources


def _with_columns(plan: Plan, sources: Sequence[Selection | Side]) -> Plan:
    first, second = (*sources, None)[:2]
    if isinstance(second, Selection):
        plan = replace(plan, other_columns=tuple(second.table.compared), left_out=second.left_out)
    if not isinstance(first, Selection):
        return plan
    columns = tuple(first.table.compared)
    left_out = first.left_out | {name: why for name, why in plan.left_out.items() if name not in columns}
    texts = tuple(name for name in first.text_columns if name in columns)
    aligned = first.table.aligned if isinstance(first.table, Stacked) else {}
    return replace(plan, columns=columns, left_out=left_out, text_columns=texts, aligned=aligned)


def _side(name: str, source: Selection | Side, plan: Plan, settings: Settings) -> Side:
    """The judge takes every cell. Under a plain metric ``dedup`` checks each column, and other calls join them."""
    may_stream = plan.metric in METRICS and settings.model is None and settings.purpose in PREFILTERED_PURPOSES
    if isinstance(source, Side):
        if may_stream or isinstance(source.documents, list | Vectors):
            return source
        return replace(source, columns={UNNAMED: read_collection(source.documents, name)})

    table, tags = source.table, takes_tags(settings)
    columns: dict[str, Collection]
    if source.matrix is not None:
        columns = {UNNAMED: Vectors(read_matrix(source.matrix, name), np.zeros(len(table), bool))}
    elif SCORERS[plan.metric].takes_rows:
        cells = (
            in_memory(table.columns.get(column, ()), f"Judging {name}", ONLY_SOME_STREAM) for column in table.compared
        )
        columns = dict(zip(table.compared, map(cell_texts, cells), strict=True))
    elif settings.purpose == "dedup":
        documents = (read_collection(docs, name, streamed=may_stream) for docs in table.documents(tags=tags))
        columns = dict(zip(table.compared, documents, strict=True))
    else:
        columns = {", ".join(table.compared): read_collection(table.texts(tags=tags), name, streamed=may_stream)}
    prose = source.text_columns if plan.verify and plan.kind == "records" else ()
    side = Side(name, columns, table.labels, has_ids=source.has_ids, prose=prose)
    return (
        replace(side, earlier_groups=table.earlier_groups, sources=table.sources)
        if isinstance(table, Stacked)
        else side
    )


def _in_step(sides: Sides) -> Sides:
    """The sides, once they have as many columns as each other. An empty list has whichever it needs."""
    docs, others = sides.docs, sides.others
    if others is None or len(docs.columns) == len(others.columns):
        return sides
    if not len(others):
        return Sides(docs, replace(others, columns={name: [] for name in docs.columns}))
    if not len(docs):
        return Sides(replace(docs, columns={name: [] for name in others.columns}), others)
    raise InputError(
        f"Each compared column needs its partner. Name as many columns of {others.name} as of {docs.name}"
        f" ({listed(docs.columns)}), with columns= and other_columns=, or --column and --other-column."
    )
