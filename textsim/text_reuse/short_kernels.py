"""A compiled trie of words, as a hash table of its edges.

An edge's key is its parent node in the high half and its word in the low half, so keys are compared exactly. A node is
the slot of the edge that leads to it.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

BREAK = FREE = -1
ROOT = (1 << 31) - 1
MIXER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def _slot(edges: Array, key: int) -> int:
    """The slot that holds a key, or the free one where it belongs."""
    slot = np.int64((np.uint64(key) * MIXER >> HALF) * np.uint64(len(edges)) >> HALF)
    while edges[np.uint64(slot)] != key and edges[np.uint64(slot)] != FREE:
        slot = slot + 1 if slot + 1 < len(edges) else np.int64(0)
    return int(slot)


@kernel
def add_documents(words: Array, starts: Array, edges: Array, last_nodes: Array) -> None:
    """Add the documents that begin at ``starts``, and give the node at which each ends."""
    for doc in range(len(starts)):
        node, at = ROOT, starts[doc]
        while words[at] != BREAK:
            key = node << 32 | words[at]
            node, at = _slot(edges, key), at + 1
            edges[node] = key
        last_nodes[doc] = node


@kernel
def find_documents(words: Array, edges: Array, ending_at: Array, found: Array) -> None:
    """Set ``found[ending_at[node]]`` to where that document first starts in ``words``. Both use 0 for none."""
    for start in range(len(words) - 1, 0, -1):
        node, at = ROOT, start
        while words[np.uint64(at)] != BREAK:
            node = _slot(edges, node << 32 | words[np.uint64(at)])
            if edges[np.uint64(node)] == FREE:
                break
            found[np.uint64(ending_at[np.uint64(node)])] = start
            at += 1
    found[0] = 0
