"""Removes near-duplicates, naming each one's keeper and score."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack, cast

import numpy as np

from textsim.errors import InputError
from textsim.jobs.columns import ColumnSearch
from textsim.jobs.walk import Keepers
from textsim.metrics.space import Options, build_space, read_collections
from textsim.metrics.table import find_metric
from textsim.results import Deduplication, DedupRequest, Mask, Positions
from textsim.search.api import Search, check_threshold, open_search
from textsim.vectors.collection import Collection, Vectors, read_collection, read_numbers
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
    named = [read_collections(docs, others, "against") for docs, others in sides]
    if options.get("corpus") is not None:  # it may be an iterator, and is needed for each column
        options["corpus"] = read_collection(options["corpus"], "corpus")
    against = None if against is None else [side["against"] for side in named]
    request = DedupRequest(
        [side["docs"] for side in named], against, threshold, find_metric(metric).name, keep, options
    )

    lineup = Lineup(request)
    space, keepers, search = lineup.spaces[0], Keepers(lineup.turns), lineup.open_search(floor)
    if lineup.others is None:
        keepers.walk(search, lineup.rows, space.metric.symmetric)
    else:
        keepers.offer(search.pairs(lineup.rows, lineup.others))

    goes = keepers.keeper[space.docs] >= 0
    removed = np.flatnonzero(goes)
    return Deduplication(
        np.flatnonzero(~goes),
        removed,
        keepers.keeper[removed] - space.others.start,
        keepers.score[removed],
        np.flatnonzero(lineup.empty),
        _model=space.model if len(columns) == 1 else None,
        _request=replace(request, options={**options, "progress": None}),
    )


class Lineup:
    """A dedup's rows, ready to be searched: one space for each column, and each row's turn."""

    def __init__(self, request: DedupRequest) -> None:
        n_docs = len(request.columns[0])
        turns = keep_turns(request.keep, sum(map(_lengths, request.columns), np.zeros(n_docs)))
        sides = [{"docs": docs} for docs in request.columns]
        for side, against in zip(sides, request.against or (), strict=False):
            side["against"] = against
        self.spaces = [
            build_space(side, request.metric, cast(Options, request.options), DEDUP_RECIPE) for side in sides
        ]
        empty = np.logical_and.reduce([space.empty for space in self.spaces])
        self.empty: Mask = empty[:n_docs]
        self.turns: Positions = np.r_[turns, np.arange(n_docs, len(empty))]
        self.rows: Positions = np.flatnonzero(~self.empty)
        self.others = None if request.against is None else n_docs + np.flatnonzero(~empty[n_docs:])

    def open_search(self, floor: float) -> Search:
        return open_search(self.spaces[0], floor) if len(self.spaces) == 1 else ColumnSearch(self.spaces, floor)


def keep_turns(keep: Any, lengths: Any) -> Positions:
    """Each document's turn in the walk. Ties go to the earlier document."""
    if keep is None or np.isscalar(keep):
        rules: dict[Any, Any] = {"first": np.zeros(len(lengths)), "last": np.arange(len(lengths)), "longest": lengths}
        priorities = rules.get(keep)
        if priorities is None:
            raise InputError(f"keep must be 'first', 'last', 'longest' or an array of priorities, not {keep!r}.")
    else:
        priorities = read_numbers("keep", keep, (len(lengths),))
        if np.asarray(keep).dtype.kind in "iuM":  # floats would merge close timestamps
            priorities = np.unique(np.asarray(keep), return_inverse=True)[1]
    return inverse_order(np.argsort(-priorities, kind="stable"))


def _lengths(docs: Collection) -> Any:
    """Characters of a text, tokens of a token list, non-zero values of a vector."""
    return row_sizes(docs.matrix) if isinstance(docs, Vectors) else np.fromiter(map(len, docs), np.int64, len(docs))
