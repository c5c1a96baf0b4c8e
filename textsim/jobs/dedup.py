"""Removes near-duplicates, naming each one's keeper and score."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from textsim.errors import InputError
from textsim.jobs.columns import ColumnSearch
from textsim.jobs.walk import Keepers
from textsim.metrics.space import Options, build_space, read_collections
from textsim.results import Deduplication, DedupRequest, Positions
from textsim.search.api import Search, check_threshold, open_search
from textsim.vectors.collection import Collection, Vectors, read_numbers
from textsim.vectors.embedding import Recipe
from textsim.vectors.model import Weighting
from textsim.vectors.rows import inverse_order, row_sizes

DEDUP_RECIPE = Recipe(weighting=Weighting(sublinear_tf=True))
"""Sublinear counts, so that common words do not make long documents look alike."""


def dedup(
    docs: Any,
    *,
    threshold: float = 0.8,
    metric: str = "cosine",
    keep: Any = "first",
    against: Any = None,
    **options: Unpack[Options],
) -> Deduplication:
    """Remove each document that meets ``threshold`` against one that is kept.

    Documents are taken in ``keep`` order: ``"first"``, ``"last"``, ``"longest"``, or an array of priorities, highest
    first. With ``against``, they are compared with that collection alone.

    >>> result = dedup(["Plum jam recipe", "Engine oil", "plum jam recipe!"])
    >>> result.kept.tolist(), list(result)
    ([0, 1], [Pair(left=2, right=0, score=1.0)])
    """
    others = None if against is None else [against]
    return dedup_columns([docs], against=others, threshold=threshold, metric=metric, keep=keep, **options)


def dedup_columns(
    columns: Sequence[Any],
    *,
    threshold: float = 0.8,
    metric: str = "cosine",
    keep: Any = "first",
    against: Sequence[Any] | None = None,
    **options: Unpack[Options],
) -> Deduplication:
    """``dedup`` for rows of one or more columns, each of which must meet the threshold."""
    floor = check_threshold(threshold)
    sides = zip(columns, against or [None] * len(columns), strict=True)
    collections = [read_collections(docs, others, "against") for docs, others in sides]
    columns = [named["docs"] for named in collections]
    against = None if against is None else [named["against"] for named in collections]
    turns = keep_turns(keep, sum(map(_lengths, columns), np.zeros(len(columns[0]))))

    spaces = [build_space(named, metric, options, DEDUP_RECIPE) for named in collections]
    space, empty = spaces[0], np.logical_and.reduce([space.empty for space in spaces])
    search: Search = open_search(space, floor) if len(spaces) == 1 else ColumnSearch(spaces, floor)
    rows, others = np.split(np.flatnonzero(~empty), [np.count_nonzero(~empty[space.docs])])
    keepers = Keepers(np.r_[turns, np.arange(len(turns), len(empty))])
    if against is None:
        keepers.walk(search, rows, space.metric.symmetric)
    else:
        keepers.offer(search.pairs(rows, others))

    goes = keepers.keeper[space.docs] >= 0
    removed = np.flatnonzero(goes)
    return Deduplication(
        np.flatnonzero(~goes),
        removed,
        keepers.keeper[removed] - space.others.start,
        keepers.score[removed],
        np.flatnonzero(empty[space.docs]),
        _model=space.model if len(spaces) == 1 else None,
        _request=DedupRequest(columns, against, threshold, space.metric.name, keep, {**options, "progress": None}),
    )


def keep_turns(keep: Any, lengths: Any) -> Positions:
    """Each document's turn in the walk. Ties go to the earlier document."""
    if isinstance(keep, str):
        priorities = {"first": np.zeros(len(lengths)), "last": np.arange(len(lengths)), "longest": lengths}.get(keep)
        if priorities is None:
            raise InputError(f"keep must be 'first', 'last', 'longest' or an array of priorities, not {keep!r}.")
    else:
        priorities = read_numbers("keep", keep, (len(lengths),))
    return inverse_order(np.argsort(-priorities, kind="stable"))


def _lengths(docs: Collection) -> Any:
    """Characters of a text, tokens of a token list, non-zero values of a vector."""
    return row_sizes(docs.matrix) if isinstance(docs, Vectors) else np.fromiter(map(len, docs), np.int64, len(docs))
