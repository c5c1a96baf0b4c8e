"""The search for large sparse input: the prefix filter, the scan or the top-k search, by their estimated cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from textsim.metrics.direction import snap_cosines
from textsim.metrics.formula import Proxy
from textsim.metrics.space import Space
from textsim.runtime.arrays import Positions
from textsim.search.blocks import BlockSearch
from textsim.search.floors import SMALLEST_POSITIVE
from textsim.search.found import Found, best_of, joined, top
from textsim.search.prefix_filter import JoinPlan, JoinSide, plan_join
from textsim.search.ranked import RankedRows, rank_columns
from textsim.search.scan import Scan
from textsim.search.top_k import TopKSearch
from textsim.tuning import tuning

LOWEST_PRUNED_FLOOR = 0.2
"""Under this, nearly every term of every row would be listed."""
BLOCK_NANOSECONDS_A_ROW = 20_000
"""What it adds to search the blocks of a key one at a time."""
SLACK = 1 - 1e-9
"""Keeps a proxy's rounding from losing a pair that the metric itself accepts."""
TOP_K_WORTH_TRYING = 2.0
"""How many times the cost of building the top-k index another engine must take, before it is built."""


class Route(NamedTuple):
    """The prefix-filter joins that find some pairs, or none if the scan is quicker; and roughly their nanoseconds."""

    plans: list[JoinPlan]
    cost: float


@dataclass(frozen=True, eq=False)
class CompiledSearch(BlockSearch[Space]):
    """Finds pairs by the proxy's dot product, then gives them the metric's own score."""

    proxy: Proxy
    is_ranked: bool = False

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        if len(left) and (right is None or len(right)):
            yield from self._pairs(left, right, self._route(left, right).plans)

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        if not (len(left) and len(right)):
            return joined([])
        route = self._route(left, right)
        if top_k := self._top_k_within(route.cost, left, right, k):
            found = self._scored(top_k.nearest(left))
        elif route.plans:
            return best_of(self._pairs(left, right, route.plans), k)
        elif self.proxy.ranks:
            found = self._scored(self._scan.nearest(left, right, k))
        else:
            return super().nearest(left, right, k)
        if self.proxy.exact:
            return found
        # The proxy cannot rank rows that are all but equal, nor those that share nothing yet still have a score.
        counts = np.bincount(found.left, minlength=left[-1] + 1)[left]
        blurred = found.left[(found.score < 1) & (self.proxy.floor(found.score) > SLACK)]
        unsure = np.union1d(blurred, left[(counts < k) & (self._proxy_floor <= 0)])
        return top(joined([found.where(~np.isin(found.left, unsure)), super().nearest(unsure, right, k)]), k)

    def pairs_in_blocks(
        self, left: Positions, right: Positions | None, block: Positions, n_pairs: int
    ) -> Iterator[Found] | None:
        """As ``JoinsByBlock`` describes it."""
        if not self._can_prune:
            return None
        plans = self._plans(left, right, block)
        one_block_at_a_time = n_pairs * self._scan.pair_cost + BLOCK_NANOSECONDS_A_ROW * len(left)
        is_quicker = sum(plan.cost() for plan in plans) < one_block_at_a_time
        return self._pairs(left, right, plans) if is_quicker or tuning.engine else None

    @cached_property
    def _ranked(self) -> RankedRows:
        return rank_columns(self.proxy.matrix, self.rows.work, self.is_ranked)

    @cached_property
    def _proxy_floor(self) -> float:
        return float(self.proxy.floor(self.floor)) * SLACK

    @property
    def _can_prune(self) -> bool:
        if tuning.engine:
            return tuning.engine != "scan" and self._proxy_floor > 1e-3
        return self._proxy_floor >= LOWEST_PRUNED_FLOOR

    @cached_property
    def _scan(self) -> Scan:
        return Scan(self._ranked, self.proxy.ratio, max(self._proxy_floor, SMALLEST_POSITIVE), self.rows.work)

    @cached_property
    def _joins(self) -> tuple[float, list[tuple[JoinSide, JoinSide]]]:
        """The floor of the scaled dot product, and the sides of each join that is needed."""
        floor, ratio, sizes = self._proxy_floor, self.proxy.ratio, np.maximum(self._ranked.sizes, 1.0)
        # Longer rows and lower floors need more buckets before a sketch tells rows apart.
        buckets = 2 ** int(np.clip(np.log2(sqrt(sizes.mean()) * 20 / max(floor, 0.1) ** 2), 7, 10))

        def side(power: int) -> JoinSide:
            scales = sizes ** (1 / power) if ratio and power else np.ones(len(sizes))
            return JoinSide(self._ranked, power, scales, buckets, self.rows.work)

        if ratio is None or ratio.b:
            # |A| + |B| ≥ 2·√(|A|·|B|) turns a floor on the ratio into one on the sets' cosine.
            both = side(2)
            cosine_floor = floor if ratio is None else 2 * floor * ratio.a / (1 - floor * ratio.shared)
            return cosine_floor, [(both, both)]
        inner, outer = side(1), side(0)
        return floor, [(inner, outer), (outer, inner)] if ratio.smaller else [(inner, outer)]

    def _route(self, left: Positions, right: Positions | None) -> Route:
        if not self._can_prune:
            return Route([], self._scan_cost(left, right))
        plans = self._plans(left, right)
        pruned, scanned = sum(plan.cost() for plan in plans), self._scan_cost(left, self._partners(left, right))
        return Route(plans, pruned) if pruned < scanned or tuning.engine else Route([], scanned)

    def _plans(self, left: Positions, right: Positions | None, block: Positions | None = None) -> list[JoinPlan]:
        floor, sides = self._joins
        return [plan_join(*pair, left, self._partners(left, right), floor, block) for pair in sides]

    def _partners(self, left: Positions, right: Positions | None) -> Positions | None:
        """Rows meet each other only once if both sides of the join see them alike."""
        inner, outer = self._joins[1][0]
        return left if right is None and inner is not outer else right

    def _scan_cost(self, left: Positions, right: Positions | None) -> float:
        n_pairs = len(left) ** 2 / 2 if right is None else len(left) * len(right)
        return float(n_pairs * self._scan.pair_cost + 20 * self._ranked.matrix.shape[1])

    def _top_k_within(self, cost: float, left: Positions, right: Positions, k: int) -> TopKSearch | None:
        """The search that lists no pairs, if it applies here and costs less."""
        if not self.proxy.ranks or not self._can_prune:
            return None
        top_k = TopKSearch(self._ranked, self.proxy.ratio, self._proxy_floor, right, k, self.rows.work)
        if tuning.engine == "top_k":
            cost = np.inf
        if cost < TOP_K_WORTH_TRYING * top_k.listing_cost or self._ranked.matrix.data.min() <= 0:
            return None
        return top_k if top_k.cost(left) < cost else None

    def _pairs(self, left: Positions, right: Positions | None, plans: list[JoinPlan]) -> Iterator[Found]:
        if self._proxy_floor <= 0:
            yield from super().pairs(left, right)
            return
        halved = right is None and self.rows.symmetric
        scanned = self._scan.pairs(left, left if right is None else right, halved)
        for found in self._joined(plans, halved) if plans else scanned:
            yield self._scored(found.once_each() if halved else found.without_self())

    def _joined(self, plans: list[JoinPlan], halved: bool) -> Iterator[Found]:
        sizes, ratio = self._ranked.sizes, self.proxy.ratio
        for plan in plans:
            for found in plan.run():
                if len(plans) > 1:  # overlap: each pair comes from the join in which the smaller set is the inner one
                    found = found.where((sizes[found.left] <= sizes[found.right]) == (plan is plans[0]))
                elif halved:
                    found = found.upward()
                if ratio:
                    found = found._replace(score=ratio.score(found.score, sizes[found.left], sizes[found.right]))
                yield found

    def _scored(self, found: Found) -> Found:
        if not self.proxy.exact:
            found = found._replace(score=self.rows.score(found.left, found.right))
        elif self.proxy.ratio is None:
            found = found._replace(score=snap_cosines(found.score, self._ranked.sizes[found.left]))
        return found.where(found.score >= self.floor)
