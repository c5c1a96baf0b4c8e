"""Boosted decision trees, as plain arrays. ``benchmarks/judge/fitting.py`` fits them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textsim.runtime.arrays import Floats
from textsim.runtime.jit import Array, kernel

PAIRS_A_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Forest:
    """Full trees of one depth, one a row. The children of node ``n`` are ``2n + 1`` and, past its limit, ``2n + 2``."""

    features: list[str]
    asks: NDArray[np.uint8]
    """The feature that each node looks at."""
    limits: NDArray[np.float32]
    leaves: Floats

    def __post_init__(self) -> None:
        n_trees, n_leaves = self.leaves.shape
        is_full = n_leaves.bit_count() == 1 and self.asks.shape == self.limits.shape == (n_trees, n_leaves - 1)
        if not (is_full and self.asks.max() < len(self.features) and np.isfinite(self.leaves).all()):
            raise ValueError("the trees are malformed")

    def log_odds(self, features: Mapping[str, NDArray[Any]]) -> Floats:
        """The sum of the leaves that each pair reaches."""
        values = np.array([features[name] for name in self.features], np.float32)
        sums = np.zeros(values.shape[1])
        _add_leaves(values, self.asks, self.limits, self.leaves, sums)
        return sums

    def to_json(self) -> dict[str, Any]:
        limits = [[float(str(limit)) for limit in tree] for tree in self.limits]  # the shortest digits of a float32
        return {"features": self.features, "asks": self.asks.tolist(), "limits": limits, "leaves": self.leaves.tolist()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        arrays = np.array(stored["asks"], np.uint8), np.array(stored["limits"], np.float32)
        return cls(list(stored["features"]), *arrays, np.array(stored["leaves"], float))


@kernel
def _add_leaves(values: Array, asks: Array, limits: Array, leaves: Array, sums: Array) -> None:
    """A block of pairs goes down a tree together, so that no step waits for the one before it."""
    n_inner, nodes = asks.shape[1], np.zeros(PAIRS_A_BLOCK, np.uint32)
    for start in range(0, len(sums), PAIRS_A_BLOCK):
        block = values[:, start : start + PAIRS_A_BLOCK].copy()
        for tree in range(len(asks)):
            nodes[:] = 0
            while nodes[0] < n_inner:
                for pair in range(block.shape[1]):
                    node = nodes[pair]
                    nodes[pair] = 2 * node + 1 + (block[asks[tree, node], pair] > limits[tree, node])
            for pair in range(block.shape[1]):
                sums[start + pair] += leaves[tree, nodes[pair] - n_inner]
