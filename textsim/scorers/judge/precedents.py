"""Another good value in a column keeps two rows apart, unless other duplicates in the table differ there too.

The networks have seen tables in which almost any column may differ between duplicates. Twins among strangers give them
nothing to go by, and then the safe answer is that the difference was meant.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.judge import word_alignment as words
from textsim.scorers.judge.agreement_rates import NOISE, GuessedRates
from textsim.scorers.judge.comparisons import REWRITTEN, SHARED_CODE, WORDY_KINDS, Bytes, Comparisons, Level
from textsim.scorers.judge.distinct_records import Field
from textsim.scorers.judge.explain import of_whole_rows
from textsim.scorers.judge.records import Records

WITHOUT_PRECEDENT = -2.0
"""The highest log-odds of such a pair: apart, but worth a question."""
ENOUGH = 1.5
"""The number of other duplicates that make a difference usual."""
SURE_SHARE = 0.3
"""They must also be this share of the likely pairs that differ so, or a large table's coincidences would be enough."""
SURENESS = 6
"""A pair's vote is its probability to this power, so that only sure pairs count for much."""
MUCH_SHARED = 0.55 * words.FULL
"""Cells that share this much, which is about three rare words, may each have a word of their own."""


@dataclass(frozen=True, eq=False)
class Precedents:
    """``deciding`` has, for each pair, the field in which its difference is the least usual."""

    weights: Floats
    deciding: Positions
    fields: Sequence[Field]

    @classmethod
    def of(
        cls,
        records: Records,
        fields: Sequence[Field],
        comparisons: Comparisons,
        log_odds: Floats,
        saved: GuessedRates | None,
    ) -> Self:
        """``saved`` has the duplicates that a saved judge has seen, which are precedents too."""
        places = np.flatnonzero(log_odds > WITHOUT_PRECEDENT)
        likely = comparisons.where(places)
        shows_noise = ((NOISE > 0)[likely.levels] | (likely.measure(REWRITTEN) > 0)).any(axis=1)
        votes = expit(log_odds[places]) ** SURENESS * shows_noise  # a series of orders shows none
        seen = np.zeros(records.n_fields) if saved is None else saved.duplicates.counts[:, : Level.MOVED].sum(axis=1)
        lack, deciding = np.zeros(len(places)), np.zeros(len(log_odds), np.int64)
        for field, levels in enumerate(likely.levels.T):
            differ = np.flatnonzero(levels <= Level.SLIP)
            precedents = (
                _of_other_rows(likely.left[differ], likely.right[differ], votes[differ], len(records)) + seen[field]
            )
            enough = max(ENOUGH, SURE_SHARE * np.count_nonzero(votes[differ] > 0.5**SURENESS))
            own_lack = np.clip(1 - precedents * (records.n_fields > 1) / enough, 0, 1)
            worse = np.flatnonzero(own_lack > lack[differ])
            measures = likely.measures[likely.outcomes[differ[worse], field]]
            worse = worse[_are_meant(records, field, levels[differ[worse]], measures)]
            lack[differ[worse]], deciding[places[differ[worse]]] = own_lack[worse], field

        weights = np.zeros(len(log_odds))
        weights[places] = np.sqrt(lack) * (WITHOUT_PRECEDENT - log_odds[places])
        return cls(weights, deciding, fields)

    def evidence(self, place: int) -> Evidence:
        name = self.fields[self.deciding[place]].name
        finding = f"hardly any other duplicates differ in {name}" if name else "nothing shows this to be a slip"
        return of_whole_rows("precedent", finding, self.weights[place])


def _of_other_rows(left: Positions, right: Positions, votes: Floats, n_rows: int) -> Floats:
    """For each pair, the votes of the pairs that share no row with it."""
    by_row = np.bincount(left, votes, n_rows) + np.bincount(right, votes, n_rows)
    return np.asarray(votes.sum() - by_row[left] - by_row[right] + votes)


def _are_meant(records: Records, field: int, levels: Bytes, measures: Bytes) -> Mask:
    """For some pairs of cells in one field, whether they differ in a way that needs a precedent.

    Two tables come from two hands, so between them only a deciding word or number does.
    """
    kind, shares_no_code = records.columns[field].kind, measures[:, SHARED_CODE] == 0
    shares_little = shares_no_code & (measures[:, words.SHARED_WEIGHT] < MUCH_SHARED)
    are_meant = (levels == Level.CONFLICT) & shares_no_code
    if records.n_fields == 1:
        return np.asarray((are_meant & shares_little) | ((levels <= Level.SLIP) & (kind not in WORDY_KINDS)))
    if not records.crossed:
        are_meant |= (levels <= Level.OTHER_WORD) & shares_little
        are_meant |= (levels == Level.NEAR) & (kind != "coordinate")
        are_meant |= (levels == Level.SLIP) & (kind in ("date", "number", "quantity"))
    return np.asarray(are_meant & (measures[:, words.MOVED_SHARE] < words.FULL / 2))
