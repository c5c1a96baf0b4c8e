"""A dedup of one column of texts, whose partitions stay spread over the workers."""

from collections.abc import Mapping

import numpy as np

from textsim.api.deduplication import Deduplication, as_deduplication
from textsim.constraints.blocking_keys import Spelling
from textsim.constraints.cannot_link import Constraints
from textsim.deduplication.pipeline import Rows, find_duplicates
from textsim.deduplication.priority import Keep, keep_column, keep_turns, turns_through
from textsim.deduplication.verify import RowVerifier
from textsim.distributed.cluster import Cluster
from textsim.distributed.corpus import build_corpus
from textsim.distributed.keys import Agreement
from textsim.distributed.texts import ClusterTexts
from textsim.distributed.tiles import ClusterRows, prefiltered
from textsim.planning.defaults import with_plan
from textsim.planning.plan import Plan
from textsim.runtime.arrays import Positions
from textsim.search.floors import floor_or_positive
from textsim.settings import (
    AUTO,
    CollectionLike,
    Settings,
)
from textsim.vectors.vectorising import tokenizer_in
from textsim.verification.row_reader import RowReader


def can_stay_spread(plan: Plan, keep: Keep, decisions: object) -> bool:
    """Whether a dedup needs no judge, no second column, and no whole groups in one place."""
    is_undecided = isinstance(decisions, tuple | list) and not decisions
    has_one_column = len(plan.columns) <= 1 and keep_column(keep) is None
    return is_undecided and has_one_column and plan.metric != AUTO and plan.linkage == "keeper"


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
    duplicates = duplicates._replace(look_alikes=duplicates.look_alikes.with_reasons_read())
    return as_deduplication(plan, duplicates, layout, corpus.model), corpus.starts
