"""``pairs`` and ``dedup`` on a cluster."""

from typing import Any, Unpack

import numpy as np

from textsim.distributed.cluster import running_on
from textsim.distributed.corpus import Corpus, build_corpus
from textsim.distributed.tiles import TileSearch
from textsim.errors import whole_number
from textsim.jobs.dedup import DEDUP_RECIPE, keep_turns
from textsim.jobs.walk import Keepers
from textsim.metrics.space import Options
from textsim.results import Deduplication, Pairs, Positions
from textsim.search.api import check_threshold, too_many_pairs
from textsim.search.found import at_most, in_order, joined, rank
from textsim.vectors.embedding import Recipe
from textsim.vectors.rows import inverse_order


def pairs(
    docs: Any,
    others: Any = None,
    *,
    client: Any,
    threshold: float = 0.8,
    metric: str = "cosine",
    max_pairs: int = 50_000_000,
    **options: Unpack[Options],
) -> Pairs:
    """``textsim.pairs`` for Dask bags or series, on the cluster of ``client``. Positions count through the partitions.

    >>> import dask.bag
    >>> from distributed import Client
    >>> docs = dask.bag.from_sequence(["plum jam", "pear tart", "Plum jam!"], npartitions=2)
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     list(pairs(docs, client=client))
    [Pair(left=0, right=2, score=1.0)]
    """
    floor, max_pairs = check_threshold(threshold), whole_number("max_pairs", max_pairs, least=0)
    with running_on(client, options.get("progress")) as cluster:
        corpus = build_corpus(cluster, {"docs": docs, "others": others}, metric, options, Recipe())
        found = at_most(TileSearch(corpus, floor).pairs(*corpus.present()), max_pairs)
    if found is None:
        raise too_many_pairs(max_pairs)
    found = in_order(found)
    return Pairs(found.left, found.right - corpus.others_start, found.score, _model=corpus.model)


def dedup(
    docs: Any,
    *,
    client: Any,
    threshold: float = 0.8,
    metric: str = "cosine",
    keep: Any = "first",
    against: Any = None,
    **options: Unpack[Options],
) -> Deduplication:
    """``textsim.dedup`` for Dask bags or series, on the cluster of ``client``. Positions count through the partitions.

    >>> import dask.bag
    >>> from distributed import Client
    >>> docs = dask.bag.from_sequence(["plum jam", "pear tart", "Plum jam!"], npartitions=2)
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     dedup(docs, client=client).kept.tolist()
    [0, 1]
    """
    return dedup_partitions(docs, against, client, threshold, metric, keep, options)[0]


def dedup_partitions(
    docs: Any, against: Any, client: Any, threshold: float, metric: str, keep: Any, options: Options
) -> tuple[Deduplication, Positions]:
    """``dedup``, and the row at which each partition starts; those of ``against`` follow those of ``docs``."""
    floor = check_threshold(threshold)
    if isinstance(keep, str):
        keep_turns(keep, np.zeros(0))  # refuses a wrong rule before the long work
    with running_on(client, options.get("progress")) as cluster:
        corpus = build_corpus(cluster, {"docs": docs, "against": against}, metric, options, DEDUP_RECIPE, identify=True)
        turns = keep_turns(keep, corpus.lengths)
        keepers = _find_keepers(corpus, floor, np.r_[turns, np.arange(len(turns), len(corpus.sizes))])
    goes = keepers.keeper[: corpus.n_docs] >= 0
    removed, empty = np.flatnonzero(goes), np.flatnonzero(corpus.sizes[: corpus.n_docs] == 0)
    sources, scores = keepers.keeper[removed] - corpus.others_start, keepers.score[removed]
    return Deduplication(np.flatnonzero(~goes), removed, sources, scores, empty, _model=corpus.model), corpus.starts


def _find_keepers(corpus: Corpus, floor: float, turns: Positions) -> Keepers:
    """Search only the first of each set of identical documents, then settle its copies."""
    search, keepers, original = TileSearch(corpus, floor), Keepers(turns), _originals(corpus, turns)
    rows, others = corpus.present()
    firsts, copies = rows[original[rows] == rows], rows[original[rows] != rows]
    if others is not None:
        keepers.offer(search.best(firsts, others[original[others] == others]))
    else:
        kept = keepers.walk(search, firsts, corpus.metric.symmetric)
    keepers.keeper[copies], keepers.score[copies] = keepers.keeper[original[copies]], keepers.score[original[copies]]
    if others is None:
        of_kept = copies[keepers.keeper[copies] < 0]
        keepers.keeper[of_kept], keepers.score[of_kept] = original[of_kept], 1.0
        # The copy of a removed document has a later turn, and so may have a better keeper than its original had.
        copies = copies[keepers.score[copies] < 1]
        batches = search.pairs(np.unique(original[copies]), kept)
        better = joined(found.where(rank(found.score) > rank(keepers.score[found.left])) for found in batches)
        batches = search.pairs(copies[np.isin(original[copies], better.left)], np.unique(better.right))
        keepers.offer(found.where(turns[found.left] > turns[found.right]) for found in batches)
    return keepers


def _originals(corpus: Corpus, turns: Positions) -> Positions:
    """For each row, the identical document of its own collection that has the earliest turn."""
    order = inverse_order(turns)
    identities = 2 * corpus.identities[order] + (order >= corpus.n_docs)
    _, firsts, groups = np.unique(identities, return_index=True, return_inverse=True)
    return order[firsts[groups[turns]]]
