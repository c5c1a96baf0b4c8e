"""Finds verified copies among texts, at a bounded cost for each row.

Sketches give each row a few candidates. In each round, every row that still stays has its best untried candidate read.
Where that candidate has gone for a keeper, the keeper is read in its place.
"""

import numpy as np

from textsim.constraints.cannot_link import Constraints
from textsim.constraints.exact_copies import originals
from textsim.deduplication.verify import RowVerifier
from textsim.runtime.arrays import Mask, Positions, inverse_order
from textsim.runtime.runs import numbered_rows
from textsim.scorers.scorer import Searchable
from textsim.search.excluding import pair_numbers
from textsim.search.floors import check_threshold
from textsim.search.found import NOTHING, Found, joined, top
from textsim.search.keyed import Keys, agree
from textsim.tuning import tuning
from textsim.vectors.sides import Layout
from textsim.verification.candidates import Candidates, find_candidates, shared_bins
from textsim.verification.cuts import LEAST_CUT, LEAST_REST
from textsim.verification.hashing import mixed
from textsim.verification.sketches import BINS

CANDIDATES, ROUNDS, COMPARED = 8, 5, 2
"""For each row: the candidates that get a quick look, those that are read, and those tried as its look-alike."""
CHARACTERS_A_PAIR = 300
"""What reading a pair costs beside its length."""
ALIKE_IN_TEXT = 2 * BINS // 3
"""Rows of several columns that share this many bins are look-alikes, whatever their lowest column scores."""


def verified_originals(verifier: RowVerifier, layout: Layout, constraints: Constraints, turns: Positions) -> Positions:
    """For each row, the earliest of its exact copies. Scans whose only text is a stamp are no copies of each other."""
    original = originals(verifier.survey.identities, layout, constraints.keys, constraints.decided, turns)
    rows = np.arange(len(original))
    repeated = np.unique(original[original != rows])
    return np.where(np.isin(original, repeated[~verifier.accepts(repeated, repeated)]), rows, original)


class CopySearch:
    """``edges`` holds the pairs whose left row is a copy of its right one, and ``turns`` the order that they need.

    The keepers of an earlier run, which have a number in ``old_groups``, stay even if a new row completes them.
    """

    def __init__(
        self,
        verifier: RowVerifier,
        rows: Searchable,
        threshold: float | None,
        turns: Positions,
        old_groups: Positions | None,
    ) -> None:
        self.verifier, self.rows, self.threshold = verifier, rows, threshold
        self.edges, self.turns = NOTHING, turns
        self._given_turns, self._sizes = turns, verifier.survey.sketches.sizes
        self._may_yield = np.ones(len(turns), bool) if old_groups is None else old_groups < 0
        self._best = self._waiting = Candidates.joined([])
        self._tried, self._rounds = np.empty(0, np.int64), 0

    def find_candidates(self, is_searched: Mask, keys: Keys, within_too: bool) -> None:
        """Those of each row: in a second collection if there is one, and otherwise or ``within_too`` in its own."""
        layout, none = self.rows.layout, Candidates.joined([])
        left, right = (some[is_searched[some]] for some in (layout.left_rows, layout.right_rows))
        by_turn = left[np.argsort(self.turns[left])]
        earlier = self._neighbours(by_turn, None, keys) if within_too or not layout.crossed else none
        across = self._neighbours(np.concatenate([left, right]), len(left), keys) if layout.crossed else none
        later = earlier.swapped()
        found = Candidates.joined([earlier, across, later.where(self._may_be_cut(later))])
        found = found.where(agree(keys, found.left, found.right)).best(CANDIDATES)
        self._best = found.best(COMPARED)

        lengths = self.verifier.texts.lengths
        if (lengths[found.left] + lengths[found.right] + CHARACTERS_A_PAIR).sum() > tuning.unscreened_characters:
            found = found.where(self.verifier.may_accept(found.left, found.right))
        self._waiting = found

    def read_next(self, keeper: Positions) -> bool:
        """Read one more candidate of each row without a keeper (-1), and say whether any was left to read."""
        if self._rounds == ROUNDS:
            return False
        self._rounds += 1
        waiting = _still_open(self._waiting, keeper)
        is_untried = ~np.isin(pair_numbers(waiting.left, waiting.right), self._tried)
        left, right, _ = waiting.where(is_untried & (self._is_earlier(waiting) | self._may_be_cut(waiting))).best(1)
        self._tried = np.concatenate([self._tried, pair_numbers(left, right)])

        asked = Found(left, right, np.ones(len(left)))
        asked = asked if self.threshold is None else self._scored(asked).at_least(check_threshold(self.threshold))
        copies = asked.where(self.verifier.accepts(asked.left, asked.right))
        # An earlier row yields to a later one only if the later could not go for it.
        cut = copies.where(~self._is_earlier(copies))
        cut = cut.where(~self.verifier.accepts(cut.right, cut.left))
        self.edges = joined([self.edges, self._scored(joined([copies.where(self._is_earlier(copies)), cut]))])
        if cut.size:
            self._put_cut_rows_last()
        return len(left) > 0

    def turned_down(self, keeper: Positions, original: Positions, floor: float) -> Found:
        """For each row that stays, the best of its earlier candidates that is alike and yet no keeper for it."""
        pairs = _still_open(self._best, keeper)
        is_copy = np.isin(pair_numbers(pairs.left, pairs.right), pair_numbers(self.edges.left, self.edges.right))
        pairs = pairs.where(~is_copy & (self.turns[pairs.left] > self.turns[pairs.right]))
        found = self._scored(Found(pairs.left, pairs.right, np.empty(0)))
        is_alike = found.score >= floor
        if len(self.verifier.reader.names) > 1:
            is_alike |= shared_bins(self.verifier.survey.sketches.bins, found.left, found.right) >= ALIKE_IN_TEXT
        found = top(found.where(is_alike), 1)
        # Against a second collection, the exact copies of a row stay with it.
        rows = np.flatnonzero((keeper < 0) & np.isin(original, found.left))
        return found.where(np.searchsorted(found.left, original[rows]))._replace(left=rows)

    def _neighbours(self, rows: Positions, n_left: int | None, keys: Keys) -> Candidates:
        """Very many rows may share a text, so those that also share their labels and keys meet by themselves too."""
        survey = self.verifier.survey
        blocks = mixed(survey.labels[rows] + numbered_rows(keys[rows]).astype(np.uint64))
        sketches = survey.sketches.where(rows)
        searches = [None, blocks] if (blocks != blocks[:1]).any() else [None]
        found = [find_candidates(sketches, n_left, each, self.verifier.texts.work) for each in searches]
        left, right, likeness = Candidates.joined(found) if len(found) > 1 else found[0]
        return Candidates(rows[left], rows[right], likeness + (blocks[left] == blocks[right]) * (len(found) > 1) * BINS)

    def _is_earlier(self, pairs: Found | Candidates) -> Mask:
        return np.asarray(self._given_turns[pairs.right] < self._given_turns[pairs.left])

    def _may_be_cut(self, pairs: Candidates) -> Mask:
        ours, theirs = self._sizes[pairs.left], self._sizes[pairs.right]
        return np.asarray(self._may_yield[pairs.left] & (ours >= 0.8 * LEAST_CUT) & (theirs >= ours + LEAST_REST / 2))

    def _put_cut_rows_last(self) -> None:
        """A row goes only for an earlier one, so a cut row must come after the complete one."""
        is_cut = np.zeros(len(self.turns), bool)
        is_cut[self.edges.left[~self._is_earlier(self.edges)]] = True
        self.turns = inverse_order(np.lexsort((self._given_turns, -self._sizes * is_cut, is_cut)))

    def _scored(self, pairs: Found) -> Found:
        return pairs._replace(score=self.rows.score(pairs.left, pairs.right)) if len(pairs.left) else NOTHING


def _still_open(pairs: Candidates, keeper: Positions) -> Candidates:
    """The pairs whose left row stays. Each right row that has gone is replaced by its keeper."""
    pairs = pairs._replace(right=np.where(keeper[pairs.right] < 0, pairs.right, keeper[pairs.right]))
    return pairs.where((keeper[pairs.left] < 0) & (pairs.left != pairs.right))
