"""What the other pairs say about a pair, once each has a first probability."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.jit import SparseRows
from textsim.scorers.judge.features import Column, of_ends
from textsim.scorers.judge.pair_keys import distinct_keys, keys_of
from textsim.scorers.judge.records import Records
from textsim.scorers.judge.row_products import row_products, single_parts
from textsim.search.found import Found, top
from textsim.search.graph import both_ways
from textsim.vectors.rows import row_peaks, row_sizes, spread

FAINT = 0.02
"""A link under this probability is not worth following."""
LIKELY = 0.5
MOST_ONWARD = 60
"""Further candidates are sought among so many partners of a row's best partner."""


@dataclass(frozen=True, eq=False)
class Graph:
    """Each row's likely duplicates."""

    crossed: bool
    best: Floats
    """Each row's highest probability."""
    second_best: Floats
    totals: Floats
    """Each row's expected number of duplicates."""
    partners: SparseRows

    @classmethod
    def of(cls, records: Records, links: Found) -> Self:
        best, second, totals, times_best = np.zeros((4, len(records)))
        for end in links[:2]:
            np.maximum.at(best, end, links.score)
            totals += np.bincount(end, links.score, len(records))
        for end in links[:2]:
            is_best = links.score == best[end]
            np.maximum.at(second, end, links.score * ~is_best)
            times_best += np.bincount(end[is_best], minlength=len(records))
        partners = single_parts(both_ways(links, FAINT, len(records), np.float32))
        return cls(records.crossed, best, np.where(times_best > 1, best, second), totals, partners)

    def features(self, some: Found) -> list[Column]:
        """For some of the links: each row's other partners, and how far both rows have the same ones."""
        ends, crossed = (some.left, some.right), self.crossed
        rivals = self.rivals(some)
        others = [np.maximum(self.totals[end] - some.score, 0) for end in ends]
        common, strongest = np.zeros((2, some.size)) if crossed else self.through_others(some)
        return [
            some.score,
            logit(some.score.clip(1e-3, 1 - 1e-3)) / 5,
            strongest,
            *of_ends(crossed, *(np.log((some.score + FAINT) / (rival + FAINT)) / 3 for rival in rivals)),
            *of_ends(crossed, *(some.score / (some.score + rest + FAINT) for rest in others)),
            *of_ends(crossed, *((common + some.score) / (rest + 1) for rest in others)),
            *of_ends(crossed, *(np.minimum(rest - common, 4) / 4 for rest in others)),
        ]

    def rivals(self, some: Found) -> list[Floats]:
        """For some of the links, the highest probability that each of the two rows has with a third."""
        return [np.where(some.score >= self.best[end], self.second_best[end], self.best[end]) for end in some[:2]]

    def through_others(self, some: Found) -> tuple[Floats, Floats]:
        """For some of the links, the sum and the highest of the chances that a third row is a duplicate of both."""
        return row_products(self.partners, len(self.best), some.left, some.right)


def partners_of_partners(links: Found, n_rows: int) -> Positions:
    """The keys of the pairs in which one's best partner is a likely duplicate of the other."""
    likely = both_ways(links, LIKELY, n_rows, np.float32)
    rows = spread(likely, np.arange(n_rows, dtype=np.int32))
    bests = np.flatnonzero(likely.data == spread(likely, row_peaks(likely)))
    bests = bests[np.diff(rows[bests], prepend=-1) != 0]
    asking, bridges = rows[bests], likely.indices[bests]

    crowded = np.flatnonzero(spread(likely, row_sizes(likely) > MOST_ONWARD))
    followed = top(Found(rows[crowded], crowded, likely.data[crowded].astype(float)), MOST_ONWARD).right
    likely.data[np.setdiff1d(crowded, followed, assume_unique=True)] = 0
    likely.eliminate_zeros()

    onward = likely[bridges]
    asking = spread(onward, asking)
    return distinct_keys(keys_of(asking, onward.indices)[asking != onward.indices])
