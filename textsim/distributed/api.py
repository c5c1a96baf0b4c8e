"""``pairs``, ``dedup`` and ``match`` on a cluster."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, cast

from numpy.typing import ArrayLike

from textsim.api.dedup import run_dedup
from textsim.api.deduplication import Deduplication, without_rows
from textsim.api.match import Matches, run_match
from textsim.compare.pairs import Pairs, find_pairs, pairs_from_afar
from textsim.compare.result import Run
from textsim.constraints.decisions import DecisionsLike
from textsim.deduplication.priority import Keep
from textsim.distributed.cluster import Cluster, cluster_settings, running_on
from textsim.distributed.corpus import build_corpus
from textsim.distributed.frames import plan_on_cluster, texts_of
from textsim.distributed.gathered import gathered, run_gathered
from textsim.distributed.keys import Agreement
from textsim.distributed.partitioned import can_stay_spread, dedup_partitions
from textsim.distributed.partitions import is_dask, kind_on_cluster
from textsim.distributed.tiles import ClusterRows, prefiltered
from textsim.errors import whole_number
from textsim.files.api import PathName
from textsim.planning.defaults import make_plan, with_plan
from textsim.planning.tables import ColumnNames, Same, reusable
from textsim.runtime.work import Progress
from textsim.search.floors import check_threshold
from textsim.settings import (
    CollectionLike,
    Encoder,
    Linkage,
    MetricChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)

if TYPE_CHECKING:
    from distributed import Client


@takes_settings
def pairs(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    client: "Client",
    threshold: float | None = None,
    metric: MetricChoice | None = None,
    max_pairs: int = 50_000_000,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Pairs[Run]:
    """``textsim.pairs`` on a Dask cluster. Positions count through the partitions.

    Args:
        docs: A Dask bag or series of texts or tokens, or an ordinary collection.
        others: The documents to pair ``docs`` with. If left out, ``docs`` is paired with itself.
        client: A blocking ``distributed.Client``.
        threshold: The lowest similarity that counts, above 0 and at most 1; 0.8 for a named metric.
        max_pairs: Past this many pairs the call refuses; it never drops any.
        n_jobs: The number of threads in each task; 1 if left out.
        metric, corpus, tokenizer, vectorizer, on_empty, progress, p, variances, covariance: Shared settings.

    >>> import dask.bag
    >>> from distributed import Client
    >>> docs = dask.bag.from_sequence(["plum jam", "pear tart", "Plum jam!"], npartitions=2)
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     list(pairs(docs, client=client))
    [Pair(left=0, right=2, score=1.0)]
    """
    settings = cluster_settings(locals(), "search")
    max_pairs, docs = whole_number("max_pairs", max_pairs, least=0), reusable(docs)
    with running_on(client, progress) as cluster:
        plan = make_plan(settings, kind_on_cluster(cluster, docs, settings))
        settings, floor = with_plan(settings, plan), check_threshold(plan.threshold)
        rows = prefiltered(build_corpus(cluster, {"docs": docs, "others": others}, settings, floor))
        found = find_pairs(ClusterRows(rows), floor, max_pairs)
    return pairs_from_afar(plan, found, rows.layout, rows.model)


@takes_settings
def dedup(
    docs: CollectionLike,
    *,
    client: "Client",
    threshold: float | None = None,
    metric: MetricChoice | None = None,
    verify: bool | None = None,
    keep: Keep = "first",
    against: CollectionLike = None,
    linkage: Linkage | None = None,
    same: Same = (),
    same_numbers: bool = False,
    decisions: DecisionsLike | PathName = (),
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Deduplication:
    """``textsim.dedup`` on a Dask cluster, with the same answer. Positions count through the partitions.

    One column of texts stays spread over the workers. For records, several columns, ``decisions`` or another
    ``linkage``, one worker must have room for all the rows, and the others share the judge's work.

    Args:
        docs: A Dask DataFrame; a Dask bag or series of texts or tokens; or an ordinary collection.
        client: A blocking ``distributed.Client``.
        threshold: The lowest similarity that makes a copy, above 0 and at most 1; 0.8 for a named metric.
        keep: Which document of a group stays: "first", "last", "longest", or the highest in an array of priorities.
        against: A collection that stays whole. If given, ``docs`` is compared with it alone.
        linkage: How pairs become groups: "keeper", "average" or "connected".
        same: The columns that must be equal, or blank. For texts, a key for each: a Dask bag or series, or an ordinary
            sequence; with ``against``, a pair of them.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that always hold: ``(left, right, same)`` with positions, or a file that workers can read.
        n_jobs: The number of threads in each task; 1 if left out.
        metric, verify, columns, other_columns,
        corpus, tokenizer, vectorizer, on_empty, progress, p, variances, covariance: Shared settings.

    >>> import dask.bag
    >>> from distributed import Client
    >>> docs = dask.bag.from_sequence(["plum jam", "pear tart", "Plum jam!"], npartitions=2)
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     dedup(docs, client=client).kept.tolist()
    [0, 1]
    """
    settings = cluster_settings(locals(), "dedup")
    docs, against, same, decisions = reusable(docs), reusable(against), reusable(same), reusable(decisions)
    with running_on(client, progress) as cluster:
        plan = plan_on_cluster(cluster, docs, against, settings, columns, other_columns, same)
        if can_stay_spread(plan, keep, decisions) and (texts := texts_of(plan, docs, against)):
            agreement = Agreement([cast(Any, docs)[name] for name in plan.same], same_numbers) if plan.same else None
            agreement = agreement or Agreement.of(same, same_numbers)
            return dedup_partitions(cluster, texts, plan, keep, agreement, settings)[0]
        call = partial(_dedup, keep=keep, decisions=decisions, columns=columns, other_columns=other_columns)
        return cast(Deduplication, _on_one_worker(cluster, call, settings, docs, against, same))


@takes_settings
def match(
    docs: CollectionLike,
    others: CollectionLike,
    *,
    client: "Client",
    threshold: float | Literal["auto"] | None = "auto",
    metric: MetricChoice | None = None,
    k: int = 1,
    one_to_one: bool = False,
    same: Same = (),
    same_numbers: bool = False,
    decisions: DecisionsLike | PathName = (),
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    tokenizer: TokenizerChoice | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Matches:
    """``textsim.match`` on a Dask cluster, with the same answer. Positions count through the partitions.

    One worker must have room for both collections, and the others share the judge's work.

    Args:
        docs: The rows that need a partner: a Dask DataFrame, bag or series, or an ordinary collection.
        others: The rows to choose from.
        client: A blocking ``distributed.Client``.
        threshold: The lowest similarity that counts; None for any above 0. "auto" is 0.5 for the judge, else 0.3.
        k: The most partners that a row gets, the best first.
        one_to_one: Use no partner twice, and make the total score the highest possible.
        same: The columns that must be equal, or blank. For texts, a pair of collections with a key for each.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that always hold: ``(left, right, same)`` with positions, or a file that workers can read.
        n_jobs: The number of threads in each task; 1 if left out.
        metric, columns, other_columns, tokenizer, on_empty, progress: Shared settings.

    >>> import dask.bag
    >>> from distributed import Client
    >>> shops = dask.bag.from_sequence(["Harbour Cafe", "Zinc Bar"], npartitions=2)
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     match(shops, ["Hilltop Bakery", "Harbor Cafe"], client=client).right.tolist()
    [1]
    """
    settings = cluster_settings(locals(), "match")
    docs, others, same, decisions = reusable(docs), reusable(others), reusable(same), reusable(decisions)
    call = partial(
        _match, k=k, one_to_one=one_to_one, decisions=decisions, columns=columns, other_columns=other_columns
    )
    with running_on(client, progress) as cluster:
        return cast(Matches, _on_one_worker(cluster, call, settings, docs, others, same))


def _on_one_worker(
    cluster: Cluster, call: Callable[..., object], settings: Settings, docs: object, others: object, same: object
) -> object:
    """``same`` may be a Dask collection of keys for each of two collections."""
    keys = list(same) if isinstance(same, tuple | list) and any(map(is_dask, same[:2])) else [same]
    inputs = [gathered(cluster, each) for each in (docs, others, *keys)]
    return run_gathered(cluster, call, settings, *inputs).result()


def _dedup(settings: Settings, docs: object, against: object, *keys: Any, **options: Any) -> Deduplication:
    return without_rows(run_dedup(docs, against, settings, same=keys if len(keys) > 1 else keys[0], **options))


def _match(settings: Settings, docs: object, others: object, *keys: Any, **options: Any) -> Matches:
    return replace(run_match(docs, others, settings, same=keys if len(keys) > 1 else keys[0], **options), _run=None)
