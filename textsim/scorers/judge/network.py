"""A small neural network over the set of a pair's fields (Deep Sets, Zaheer et al. 2017).

Two layers read each field alike, their outputs are summed, and two more weigh the sums. So the answer depends on
neither the order nor the names of the columns. ``benchmarks/judge/training.py`` fits it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Floats
from textsim.scorers.judge.features import Features

Weights = NDArray[np.float32]


class Network(NamedTuple):
    """The weights and biases of each layer."""

    of_measures: Weights
    of_level: Weights
    cell_weights: Weights
    cell_bias: Weights
    of_sums: Weights
    of_pair: Weights
    pair_bias: Weights
    last_weights: Weights
    last_bias: Weights

    def predict(self, features: Features) -> Floats:
        """The log-odds that each pair is one thing."""
        hidden = features.measures @ self.of_measures
        hidden += (features.of_levels @ self.of_level).take(features.level_rows, axis=0)
        cells = _relu(hidden) @ self.cell_weights
        cells += self.cell_bias
        sums = _summed(_relu(cells), features.outcomes)
        hidden = np.log1p(sums, out=sums) @ self.of_sums
        hidden += features.of_pairs @ self.of_pair
        hidden += self.pair_bias
        return np.asarray(_relu(hidden) @ self.last_weights + self.last_bias, float)

    @classmethod
    def from_json(cls, stored: Mapping[str, Sequence[object]]) -> Self:
        return cls(**{name: np.array(weights, np.float32) for name, weights in stored.items()})


class Ensemble(tuple[Network, ...]):
    """Networks that were fitted from different starts. On a new kind of table, their mean errs less than each."""

    def predict(self, features: Features) -> Floats:
        """The mean of their log-odds."""
        return np.asarray(np.mean([network.predict(features) for network in self], axis=0))


def _summed(rows: Weights, chosen: NDArray[np.int32]) -> Weights:
    """For each row of ``chosen``, the sum of the rows that it names."""
    starts = np.arange(0, chosen.size + 1, chosen.shape[1], dtype=np.int32)
    choices = sparse.csr_array((np.ones(chosen.size, np.float32), chosen.ravel(), starts), (len(chosen), len(rows)))
    return np.asarray(choices @ rows)


def _relu(values: Weights) -> Weights:
    return values.clip(0, np.inf, out=values)
