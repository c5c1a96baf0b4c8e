"""Another good value in a column keeps two rows apart, unless other duplicates in the table differ there too.

The networks have seen tables in which almost any column may differ between duplicates. Twins among strangers give them
nothing to go by, and then the safe answer is that the difference was meant.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.special import expit

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Array, Floats, Mask, Positions
from textsim.scorers.judge import word_alignment as words
from textsim.scorers.judge.agreement_rates import NOISE, GuessedRates
from textsim.scorers.judge.compared_pairs import ComparedPairs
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
SOME, MEANT = 1, 2
"""How two cells differ: in any way that is more than noise, or in one that needs a precedent."""


@dataclass(frozen=True, eq=False)
class Precedents:
    """``deciding`` has, for each pair, the field in which its difference is the least usual."""

    weights: Floats
    deciding: Array
    fields: Sequence[Field]

    @classmethod
    def of(
        cls,
        records: Records,
        fields: Sequence[Field],
        compared: ComparedPairs,
        log_odds: Floats,
        saved: GuessedRates | None,
    ) -> Self:
        """``saved`` has the duplicates that a saved judge has seen, which are precedents too."""
        read = partial(_differences, [column.kind for column in records.columns], records.crossed)
        is_likely = log_odds > WITHOUT_PRECEDENT
        shows_noise, differences = map(np.concatenate, zip(*compared.map(read, is_likely), strict=True))
        places = np.flatnonzero(is_likely)
        votes = expit(log_odds[places]) ** SURENESS * shows_noise  # a series of orders shows none
        seen = np.zeros(records.n_fields) if saved is None else saved.duplicates.counts[:, : Level.MOVED].sum(axis=1)
        lack, deciding = np.zeros(len(places)), np.zeros(len(log_odds), np.min_scalar_type(records.n_fields))
        for field, difference in enumerate(differences.T):
            differ = np.flatnonzero(difference)
            left, right = (end[places[differ]] for end in compared.pairs[:2])
            precedents = _of_other_rows(left, right, votes[differ], len(records)) + seen[field]
            enough = max(ENOUGH, SURE_SHARE * np.count_nonzero(votes[differ] > 0.5**SURENESS))
            own_lack = np.clip(1 - precedents * (records.n_fields > 1) / enough, 0, 1)
            worse = (own_lack > lack[differ]) & (difference[differ] == MEANT)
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


def _differences(kinds: Sequence[str], crossed: bool, comparisons: Comparisons, chosen: Mask) -> tuple[Mask, Bytes]:
    """For the chosen pairs, whether each shows noise; and by field, 0, ``SOME`` or ``MEANT``."""
    *_, levels, outcomes, measures = comparisons
    level, field = np.zeros(len(measures), np.uint8), np.zeros(len(measures), np.int32)
    level[outcomes], field[outcomes] = levels, np.arange(len(kinds))
    is_noise = (NOISE[level] > 0) | (measures[:, REWRITTEN] > 0)
    difference = np.where(_are_meant(kinds, crossed, field, level, measures), MEANT, SOME) * (level <= Level.SLIP)
    return np.asarray(is_noise[outcomes[chosen]].any(axis=1)), difference.astype(np.uint8)[outcomes[chosen]]


def _are_meant(kinds: Sequence[str], crossed: bool, fields: Array, levels: Bytes, measures: Bytes) -> Mask:
    """For some outcomes, whether the cells differ in a way that needs a precedent.

    Two tables come from two hands, so between them only a deciding word or number does.
    """

    def are_of(*wanted: str) -> Mask:
        return np.asarray(np.array([kind in wanted for kind in kinds])[fields])

    shares_no_code = measures[:, SHARED_CODE] == 0
    shares_little = shares_no_code & (measures[:, words.SHARED_WEIGHT] < MUCH_SHARED)
    are_meant = (levels == Level.CONFLICT) & shares_no_code
    if len(kinds) == 1:
        return np.asarray((are_meant & shares_little) | ((levels <= Level.SLIP) & ~are_of(*WORDY_KINDS)))
    if not crossed:
        are_meant |= (levels <= Level.OTHER_WORD) & shares_little
        are_meant |= (levels == Level.NEAR) & ~are_of("coordinate")
        are_meant |= (levels == Level.SLIP) & are_of("date", "number", "quantity")
    return np.asarray(are_meant & (measures[:, words.MOVED_SHARE] < words.FULL / 2))
