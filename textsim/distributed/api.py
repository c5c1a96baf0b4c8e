"""``pairs`` and ``dedup`` on a cluster."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from textsim.api.deduplication import Deduplication, as_deduplication
from textsim.compare.pairs import Pairs, find_pairs, pairs_from_afar
from textsim.compare.result import Run
from textsim.constraints.blocking_keys import Spelling
from textsim.constraints.cannot_link import Constraints
from textsim.deduplication.pipeline import Rows, find_duplicates
from textsim.deduplication.priority import Keep, keep_turns, turns_through
from textsim.deduplication.verify import RowVerifier
from textsim.distributed.cluster import Cluster, cluster_settings, running_on
from textsim.distributed.corpus import build_corpus
from textsim.distributed.keys import Agreement
from textsim.distributed.partitions import kind_on_cluster
from textsim.distributed.texts import ClusterTexts, with_reasons_read
from textsim.distributed.tiles import ClusterRows, prefiltered
from textsim.errors import whole_number
from textsim.planning.defaults import make_plan, with_plan
from textsim.planning.plan import Plan
from textsim.planning.tables import Same, reusable
from textsim.runtime.arrays import Positions
from textsim.runtime.work import Progress
from textsim.search.floors import check_threshold, floor_or_positive
from textsim.settings import (
    CollectionLike,
    Encoder,
    MetricChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.vectors.vectorising import tokenizer_in
from textsim.verification.row_reader import RowReader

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
    same: Same = (),
    same_numbers: bool = False,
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
    """``textsim.dedup`` on a Dask cluster. Positions count through the partitions.

    Args:
        docs: A Dask bag or series of texts or tokens, or an ordinary collection.
        client: A blocking ``distributed.Client``.
        threshold: The lowest similarity that makes a copy, above 0 and at most 1; 0.8 for a named metric.
        keep: Which document of a group stays: "first", "last", "longest", or the highest in an array of priorities.
        against: A collection that stays whole. If given, ``docs`` is compared with it alone.
        same: A key for each document, which copies must share unless it is blank: a Dask bag or series, or an ordinary
            sequence. With ``against``, a pair of them.
        same_numbers: Require the same numbers in the same order.
        n_jobs: The number of threads in each task; 1 if left out.
        metric, verify, corpus, tokenizer, vectorizer, on_empty, progress, p, variances, covariance: Shared settings.

    >>> import dask.bag
    >>> from distributed import Client
    >>> docs = dask.bag.from_sequence(["plum jam", "pear tart", "Plum jam!"], npartitions=2)
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     dedup(docs, client=client).kept.tolist()
    [0, 1]
    """
    settings = cluster_settings(locals(), "dedup")
    named = {"docs": reusable(docs), "against": reusable(against)}
    with running_on(client, progress) as cluster:
        plan = make_plan(settings, kind_on_cluster(cluster, named["docs"], settings))
        result, _ = dedup_partitions(cluster, named, plan, keep, Agreement.of(same, same_numbers), settings)
    return result


def dedup_partitions(
    cluster: Cluster,
    named: Mapping[str, CollectionLike],
    plan: Plan,
    keep: Keep,
    agreement: Agreement,
    settings: Settings,
) -> tuple[Deduplication, Positions]:
    """``dedup``, and the row at which each partition starts; those of ``against`` follow those of ``docs``."""
    settings = with_plan(settings, plan)
    if isinstance(keep, str):
        keep_turns(keep, np.zeros(0, np.int64))  # refuses a wrong rule before the long work
    corpus = build_corpus(cluster, named, settings, floor_or_positive(plan.threshold))
    corpus = prefiltered(corpus) if plan.search == "exact" else corpus
    layout = corpus.layout
    sizes = {"docs": layout.n_docs} | ({"against": len(layout) - layout.n_docs} if layout.crossed else {})
    keys = agreement.keys(cluster, named, sizes, Spelling.of(settings))
    turns = turns_through(keep_turns(keep, corpus.lengths), len(layout))
    verifier = RowVerifier(ClusterTexts.of(cluster, named), RowReader(tokenizer_in(settings))) if plan.verify else None
    duplicates = find_duplicates(
        plan, Rows(ClusterRows(corpus), turns, Constraints.of_keys(keys, len(layout)), verifier)
    )
    duplicates = duplicates._replace(look_alikes=with_reasons_read(duplicates.look_alikes))
    return as_deduplication(plan, duplicates, layout, corpus.model), corpus.starts
