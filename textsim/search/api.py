"""The public searches, and the choice of engine."""

from collections.abc import Iterator
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, Protocol, Unpack

import numpy as np
from scipy import sparse

from textsim.errors import InputError, LimitError, whole_number
from textsim.metrics.space import Options, Space, build_space, read_collections
from textsim.results import Pairs, Positions
from textsim.runtime.memory import require_memory
from textsim.search.blocks import BlockSearch, DenseSearch
from textsim.search.found import Found, at_most, in_order
from textsim.vectors.rows import row_sizes

if TYPE_CHECKING:
    from textsim.search.ranked import Share

ALLOWANCE = 1e-9
"""How far under a threshold rounding may leave a score that meets it."""
CANCELLED = 1e-15
"""What rounding may leave of a cosine of 0."""
PAIRS_A_BLOCK = 4_000_000


class Search(Protocol):
    """What dedup needs of an engine; ``BlockSearch.pairs`` states the contract."""

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]: ...


def pairs(
    docs: Any,
    others: Any = None,
    *,
    threshold: float = 0.8,
    metric: str = "cosine",
    max_pairs: int = 50_000_000,
    **options: Unpack[Options],
) -> Pairs:
    """Every pair with a similarity of ``threshold`` or more, within ``docs`` or between ``docs`` and ``others``.

    Pairs are ordered by ``left``, then ``right``. Past ``max_pairs`` the call refuses; it never drops any.

    >>> list(pairs([["a", "b", "c"], ["b", "c", "d"], ["x"]], metric="jaccard", threshold=0.5))
    [Pair(left=0, right=1, score=0.5)]
    """
    floor, max_pairs = check_threshold(threshold), whole_number("max_pairs", max_pairs, least=0)
    space = build_space(read_collections(docs, others), metric, options)
    right = space.present(space.others) if space.crossed else None
    found = at_most(open_search(space, floor).pairs(space.present(space.docs), right), max_pairs)
    if found is None:
        raise too_many_pairs(max_pairs)
    return as_pairs(space, in_order(found))


def iter_pairs(
    docs: Any, others: Any = None, *, threshold: float = 0.8, metric: str = "cosine", **options: Unpack[Options]
) -> Iterator[Pairs]:
    """The result of ``pairs``, in the same order and with no limit, as blocks of a few million pairs at most.

    >>> sum(len(block) for block in iter_pairs(["harbor cafe"] * 50, threshold=1.0))
    1225
    """
    floor = check_threshold(threshold)
    space = build_space(read_collections(docs, others), metric, options)
    return (as_pairs(space, found) for found in _blocks(space, open_search(space, floor)) if found.size)


def nearest(
    docs: Any,
    others: Any = None,
    *,
    k: int = 5,
    threshold: float | None = None,
    metric: str = "cosine",
    **options: Unpack[Options],
) -> Pairs:
    """For each document its ``k`` most similar ones, best first, from ``others`` or else the rest of ``docs``.

    >>> nearest(["plum jam"], ["engine oil", "plum tart", "plum jam recipe"], k=3).right.tolist()
    [2, 1]
    """
    floor, k = floor_or_positive(threshold), whole_number("k", k)
    space = build_space(read_collections(docs, others), metric, options)
    left, right = space.present(space.docs), space.present(space.others)
    k = max(1, min(k, len(right)))
    require_memory(48 * len(left) * k, f"A result of {len(left):,} x {k:,} neighbours", "Lower k, or use iter_pairs.")
    return as_pairs(space, open_search(space, floor).nearest(left, right, k))


def check_threshold(threshold: Any) -> float:
    """Check a threshold, and return the lowest score that meets it."""
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 < float(threshold) <= 1:
        raise InputError(f"threshold must be a similarity above 0 and at most 1, such as 0.8, not {threshold!r}.")
    value = float(str(threshold) if isinstance(threshold, np.floating) else threshold)  # float32's 0.8 is above 0.8
    return max(value - ALLOWANCE, value / 2)


def floor_or_positive(threshold: float | None) -> float:
    """As ``check_threshold``, where None admits any positive score."""
    return 5e-324 if threshold is None else check_threshold(threshold)


class TooManyPairsError(LimitError):
    """A result is past ``max_pairs``."""


def too_many_pairs(max_pairs: int) -> TooManyPairsError:
    """The refusal of a result past ``max_pairs``."""
    return TooManyPairsError(
        f"More than {max_pairs:,} pairs meet the threshold. Stream them with iter_pairs, group them with dedup,"
        " or raise threshold or max_pairs."
    )


def open_search(space: Space, floor: float, share: "Share | None" = None) -> BlockSearch:
    """The quickest engine for this metric and this much data."""
    if space.metric.similarity_range[0] < 0:
        floor = max(floor, CANCELLED)
    # A geometric metric takes a zero vector as a point, which no dot product can find.
    has_origin = space.formula.geometric and ((row_sizes(space.matrix) == 0) & ~space.empty).any()
    proxy = space.formula.proxy(space.matrix) if space.large and not has_origin else None
    if proxy is None:
        return BlockSearch(space, floor)
    if not sparse.issparse(proxy.matrix):
        return DenseSearch(space, floor, proxy)
    from textsim.search.compiled import CompiledSearch

    return CompiledSearch(space, floor, proxy, share)


def as_pairs(space: Space, found: Found) -> Pairs:
    """Rows of a space as positions in their collections."""
    return Pairs(found.left, found.right - space.others.start, found.score, _model=space.model)


def _blocks(space: Space, search: Search) -> Iterator[Found]:
    """Take as many left rows at a time as keep a block within its size."""
    left, right = space.present(space.docs), space.present(space.others)
    size = len(left)
    while len(left):
        batch, rest = left[:size], left[size:]
        if space.metric.symmetric and not space.crossed:
            batches: Iterator[Found] = chain(search.pairs(batch), search.pairs(batch, rest))
        else:
            batches = search.pairs(batch, right)
        found = at_most(batches, PAIRS_A_BLOCK if size > 1 else len(right))
        if found is None:
            size = max(1, size // 4)
            continue
        yield in_order(found)
        left, size = rest, size * (2 if found.size < PAIRS_A_BLOCK // 3 else 1)
