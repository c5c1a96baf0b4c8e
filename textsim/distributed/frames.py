"""Plans a dedup on a cluster, whose input may be a Dask DataFrame."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from textsim.distributed.cluster import Cluster
from textsim.distributed.partitions import is_dask, kind_on_cluster
from textsim.planning.defaults import make_plan
from textsim.planning.inputs import read_inputs
from textsim.planning.plan import Plan
from textsim.planning.tables import ColumnNames, Same
from textsim.settings import Settings
from textsim.tables.frames import as_table

PLANNING_ROWS = 2000


def plan_on_cluster(
    cluster: Cluster,
    docs: Any,
    against: Any,
    settings: Settings,
    columns: ColumnNames,
    other_columns: ColumnNames,
    same: Same,
) -> Plan:
    """The plan for the first rows of each collection, which is made on a worker."""
    if not (_is_table(docs) or _is_table(against) or columns or other_columns):
        return make_plan(settings, kind_on_cluster(cluster, docs, settings))
    from dask.delayed import delayed

    names = same if _are_names(same) else ()
    plan = partial(_plan, settings=settings, columns=columns, other_columns=other_columns, same=names)
    found: Plan = cluster.client.compute(delayed(plan)(_first_rows(docs), _first_rows(against))).result()
    return found


def texts_of(plan: Plan, docs: Any, against: Any) -> dict[str, Any] | None:
    """Each collection's one column of documents, if it can be taken without reading the table."""
    texts = {"docs": _only_column(docs, plan.columns), "against": _only_column(against, plan.other_columns)}
    has_keys_in_two_tables = bool(plan.same) and against is not None
    return None if has_keys_in_two_tables or any(map(_is_table, texts.values())) else texts


def _is_table(docs: Any) -> bool:
    return getattr(docs, "ndim", 1) == 2 if is_dask(docs) else as_table(docs, "docs") is not None


def _only_column(docs: Any, columns: Sequence[str]) -> Any:
    is_a_column = is_dask(docs) and _is_table(docs) and len(columns) == 1 and columns[0] in docs.columns
    return docs[columns[0]] if is_a_column and docs[columns[0]].dtype == "string" else docs


def _are_names(same: object) -> bool:
    return isinstance(same, str | Mapping | list | tuple | set) and all(isinstance(name, str) for name in same)


def _first_rows(docs: Any) -> Any:
    from dask.delayed import delayed

    if not is_dask(docs):
        return delayed(partial(_itself, docs))()
    if hasattr(docs, "head"):
        return docs.head(PLANNING_ROWS, npartitions=-1, compute=False).to_delayed()[0]
    return delayed(list)(docs.take(PLANNING_ROWS, npartitions=-1, compute=False, warn=False).to_delayed()[0])


def _itself(value: object) -> object:
    return value


def _plan(docs: object, against: object, *, settings: Settings, **named: Any) -> Plan:
    return read_inputs({"docs": docs, "against": against}, settings, **named).plan
