"""Two rows that each have a far surer duplicate need more evidence, for joining them would join two groups.

Namesakes, or the people of one house, look as alike as a poor copy does. Once each has copies of their own, the
difference between the two sets is seen to be steady, and so no slip.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats
from textsim.scorers.judge.explain import of_whole_rows
from textsim.scorers.judge.graph_features import Graph
from textsim.search.found import Found

PENALTY = 3.0
"""The log-odds that a pair loses if both rivals are certain, and lead it by at least 1."""


@dataclass(frozen=True, eq=False)
class Rivals:
    """A row's best pair never loses anything."""

    weights: Floats

    @classmethod
    def of(cls, graph: Graph, pairs: Found) -> Self:
        """``pairs`` has the first probabilities, which the graph is made of."""
        rival = np.minimum(*graph.rivals(pairs))
        lead = _log_odds(rival) - _log_odds(pairs.score)
        return cls(-PENALTY * rival**4 * lead.clip(0, 1))

    def evidence(self, place: int) -> Evidence:
        return of_whole_rows("other rows", "each has a surer duplicate of its own", self.weights[place])


def _log_odds(probability: Floats) -> Floats:
    return np.asarray(logit(probability.clip(1e-6, 1 - 1e-6)))
