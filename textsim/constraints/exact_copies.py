"""Rows that are exactly alike, of which only one needs to be searched."""

import numpy as np

from textsim.runtime.arrays import Mask, Positions
from textsim.runtime.runs import numbered_rows
from textsim.scorers.fitting import Fitted
from textsim.search.floors import check_threshold
from textsim.search.graph import earliest_with_label
from textsim.search.keyed import Keys
from textsim.vectors.identical import identical_rows
from textsim.vectors.sides import Layout


def originals(
    identities: Positions, layout: Layout, keys: Keys | None, stands_alone: Mask, turns: Positions | None = None
) -> Positions:
    """For each row, the earliest of its own collection that has its identity and its keys."""
    rows = np.arange(len(layout))
    side, own_number = rows >= layout.n_docs, np.where(layout.empty | stands_alone, rows, -1)
    identities = np.unique(identities, return_inverse=True)[1]
    kinds = numbered_rows(np.column_stack([identities, side, own_number, *([] if keys is None else keys.T)]))
    return earliest_with_label(kinds, rows if turns is None else turns)


def identities_in(fitted: Fitted) -> Positions:
    """A number for each row that only its exact copies share: the scorer's own, or else from the cells."""
    if (identities := fitted.scorer.identities()) is not None:
        return identities
    rows = np.arange(len(fitted.scorer.layout))
    first = earliest_with_label(identical_rows(fitted.sides), rows)
    copies = np.flatnonzero((first != rows) & ~fitted.scorer.layout.empty)
    # A scorer may hold that equal cells do not make rows the same.
    in_doubt = copies[fitted.scorer.score(copies, first[copies]) < check_threshold(1.0)]
    first[in_doubt] = in_doubt
    return first
