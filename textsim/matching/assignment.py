"""The one-to-one match with the highest total score."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textsim.errors import LimitError
from textsim.matching.min_cost_flow import Graph, transport
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.runs import places_in_runs
from textsim.search.found import NOTHING, Found, Search, at_most, best_of, joined
from textsim.tuning import tuning

STEPS_OF_SCORE = 1e9
STEPS_OF_TIE = 4


class _Solved(NamedTuple):
    """The best assignment among some candidates, with a pair for each time that it is used, and its dual values."""

    used: Found
    profit: Positions
    price: Positions

    def gains(self, found: Found) -> Found:
        """The pairs that could improve it, each with its gain for a score."""
        gain = _worth(found.score) - self.profit[found.left] - self.price[found.right]
        return found._replace(score=gain.astype(float)).where(gain > 0)


@dataclass(frozen=True, eq=False)
class Assignment:
    """Identical rows are interchangeable, so only their ``original`` is searched. It takes a partner for each."""

    search: Search
    score: Callable[[Positions, Positions], Floats]
    original: Positions
    likeness: Callable[[Positions, Positions], Positions]
    """For each pair, from 0 to 2, its claim to win a tie."""

    def best(self, left: Positions, right: Positions, alike: Found) -> Found:
        """The best assignment. ``alike`` has the pairs of originals that must not lose a tie by going unlisted."""
        left_originals, right_originals = np.unique(self.original[left]), np.unique(self.original[right])
        if not (len(left) and len(right)):
            return NOTHING
        used = self._between_originals(left_originals, right_originals, alike)
        return Found(self._dealt_out(used.left, left), self._dealt_out(used.right, right), used.score)

    def _between_originals(self, left: Positions, right: Positions, alike: Found) -> Found:
        """From all the pairs if they are few, and else from each row's few best candidates.

        An assignment is the best of all if no pair is worth more than its row's profit and its partner's price. Only a
        row whose profit is under its last candidate can have such a pair. Those rows are searched again, and the pairs
        that gain most become candidates, until there are none.
        """
        every_pair = at_most(
            self.search.pairs(left, right), min(8 * tuning.first_candidates * len(left), tuning.max_candidates)
        )
        if every_pair is not None:
            return self._solve(every_pair).used
        k = tuning.first_candidates
        nearest = self.search.nearest(left, right, k)
        last = nearest.where(places_in_runs(nearest.left) == k - 1)
        candidates = joined([nearest, alike])
        while candidates.size <= tuning.max_candidates:
            solved = self._solve(candidates)
            in_doubt = last.left[solved.profit[last.left] < _worth(last.score)]
            gainful = best_of(map(solved.gains, self.search.pairs(in_doubt, right)), k)
            if not gainful.size:
                return solved.used
            candidates = joined([candidates, gainful._replace(score=self.score(gainful.left, gainful.right))])
        raise LimitError(
            f"A one-to-one match would have to weigh more than {tuning.max_candidates:,} pairs, as so many rows"
            " compete for the same partners. Raise threshold, or dedup both lists first."
        )

    def _solve(self, candidates: Found) -> _Solved:
        n_rows, copies = len(self.original), np.bincount(self.original, minlength=len(self.original))
        # A row that takes no partner sends its units to its own number, which is no partner's.
        rows = np.flatnonzero(np.bincount(candidates.left))
        edges = joined([candidates, Found(rows, rows, np.zeros(len(rows)))])
        edges = edges.where(np.argsort(edges.left * n_rows + edges.right, kind="stable"))
        is_real = edges.left != edges.right
        worth = _worth(edges.score) + np.where(is_real, 1 + self.likeness(edges.left, edges.right), 0)
        starts = np.r_[np.searchsorted(edges.left, rows), edges.size]
        row_of_edge = np.repeat(np.arange(len(rows)), np.diff(starts))
        profit = np.zeros(n_rows, np.int64)
        flow, profit[rows], price = transport(Graph(starts, row_of_edge, edges.right, worth), copies[rows], copies)
        uses = np.repeat(np.arange(edges.size), np.where(is_real, flow, 0))
        best_first = uses[np.argsort(-worth[uses], kind="stable")]
        return _Solved(edges.where(best_first), profit, price)

    def _dealt_out(self, originals: Positions, rows: Positions) -> Positions:
        """For each use of an original, another of the rows that it stands for, the earliest first."""
        by_original, uses = rows[np.argsort(self.original[rows], kind="stable")], np.argsort(originals, kind="stable")
        first_copies = np.searchsorted(self.original[by_original], originals[uses])
        dealt = np.empty_like(originals)
        dealt[uses] = by_original[first_copies + places_in_runs(originals[uses])]
        return dealt


def _worth(scores: Floats) -> Positions:
    """Scores as whole numbers, with room between them for the claims in a tie."""
    return np.round(scores * STEPS_OF_SCORE).astype(np.int64) * STEPS_OF_TIE
