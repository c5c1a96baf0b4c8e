"""Numbers the ways in which pairs of cells come out, with a hash table."""

import numpy as np

from textsim.runtime.jit import Array


def number_outcomes(measures: Array, outcomes: Array, examples: Array) -> int:
    """Give the same number to the pairs of one field that have the same ``measures``, which are by pair and field.

    ``examples`` gets the pair and field of each number's first use. Returns how many numbers there are.
    """
    n_pairs, n_fields, width = measures.shape
    n_bits, n_outcomes = 1, 0
    while 1 << n_bits < 2 * n_pairs:
        n_bits += 1
    slots = np.empty(1 << n_bits, np.int32)
    for field in range(n_fields):
        slots[:] = -1
        for pair in range(n_pairs):
            checksum = 0
            for at in range(width):
                checksum += int(measures[pair, field, at]) * (1 + 973_733 * at * at + at)
            slot = (checksum % 2_147_483_647 * 2_654_435_761 >> 24) & (len(slots) - 1)
            while slots[slot] >= 0:
                example, n_differing = examples[slots[slot], 0], 0
                for at in range(width):
                    n_differing += measures[example, field, at] != measures[pair, field, at]
                if not n_differing:
                    break
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot], examples[n_outcomes, 0], examples[n_outcomes, 1] = n_outcomes, pair, field
                n_outcomes += 1
            outcomes[pair, field] = slots[slot]
    return n_outcomes
