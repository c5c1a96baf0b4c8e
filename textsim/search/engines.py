"""The choice of engine for a search of vectors."""

from scipy import sparse

from textsim.metrics.space import Space
from textsim.search.blocks import BlockSearch, DenseSearch
from textsim.search.found import Search
from textsim.vectors.rows import row_sizes

CANCELLED = 1e-15
"""What rounding may leave of a cosine of 0."""


def open_search(space: Space, floor: float, *, is_ranked: bool = False) -> Search:
    """The quickest engine for this metric and this much data. If ``is_ranked``, columns run from rare to common."""
    if space.metric.similarity_range[0] < 0:
        floor = max(floor, CANCELLED)
    # A geometric metric takes a zero vector as a point, which no dot product can find.
    has_origin = space.formula.geometric and ((row_sizes(space.matrix) == 0) & ~space.layout.empty).any()
    proxy = space.formula.proxy(space.matrix) if space.large and not has_origin else None
    if proxy is None:
        return BlockSearch(space, floor)
    if not sparse.issparse(proxy.matrix):
        return DenseSearch(space, floor, proxy)
    from textsim.search.compiled import CompiledSearch

    return CompiledSearch(space, floor, proxy, is_ranked)
