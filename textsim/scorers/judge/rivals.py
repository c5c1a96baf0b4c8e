"""Two rows that each have a far surer duplicate need more evidence, for joining them would join two groups.

Namesakes, or the people of one house, look as alike as a poor copy does. Once each has copies of their own, the
difference between the two sets is seen to be steady, and so no slip.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Array, Floats
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.explain import of_whole_rows
from textsim.scorers.judge.graph_features import Graph
from textsim.search.found import Found
from textsim.tuning import tuning

PENALTY = 3.0
"""The log-odds that a pair loses if both rivals are certain, and well ahead of it."""
SMALL_LEAD = 0.5
"""In log-odds. The pairs within one group differ by this much."""
WORTH_A_MENTION = 0.3
SURELY_APART = -3.0


@dataclass(frozen=True, eq=False)
class Rivals:
    """A row's best pair loses nothing, and nor do two rows that have their surest duplicate in common."""

    weights: Array

    @classmethod
    def of(cls, graph: Graph, pairs: Found, log_odds: Floats, work: Work) -> Self:
        """``pairs`` has the first probabilities, which the graph is made of."""
        weights = np.zeros(pairs.size, np.float32)

        def weigh(part: slice) -> None:
            places = part.start + np.flatnonzero(log_odds[part] > SURELY_APART)
            some = pairs.where(places)
            rival = np.minimum(*graph.rivals(some))
            closest = np.maximum(some.score, graph.through_others(some)[1])
            loss = PENALTY * rival**4 * (_log_odds(rival) - _log_odds(closest) - SMALL_LEAD).clip(0, 1)
            loss = np.minimum(loss, log_odds[places] - SURELY_APART)
            weights[places] = np.where(loss >= WORTH_A_MENTION, -loss, 0)

        work.run(weigh, even_slices(pairs.size, tuning.step_size // 16))
        return cls(weights)

    def evidence(self, place: int) -> Evidence:
        return of_whole_rows("other rows", "each has a surer duplicate of its own", self.weights[place])


def _log_odds(probability: Floats) -> Floats:
    return np.asarray(logit(probability.clip(1e-6, 1 - 1e-6)))
