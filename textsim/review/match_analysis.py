"""Which matches are unsafe, which unmatched rows came near, and what other thresholds would match."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textsim.matching.run import MatchRun
from textsim.review.doubts import Finding, find_doubts, reasons_of
from textsim.review.replay import reaching
from textsim.review.threshold_analysis import Outcome, ladder, sample_of
from textsim.review.undecided import Undecided
from textsim.runtime.arrays import Floats
from textsim.search.excluding import pair_numbers
from textsim.search.floors import floor_or_positive
from textsim.search.found import Found, top
from textsim.tuning import tuning

CLOSE = 0.15
"""A runner-up that trails by more than this is no rival."""


@dataclass(eq=False)
class MatchSurvey:
    """Its pairs are positions, and leave out what the user has decided. Each part is worked out when first used."""

    run: MatchRun

    def __post_init__(self) -> None:
        self.fitted, self.rule = self.run.fitted, self.run.rule
        self.threshold, self.undecided = float(self.rule.threshold or 0), Undecided.in_match(self.fitted, self.rule)
        self.matches = self.run.matches
        self._is_open = self.undecided.is_open(self.matches)
        self._unmatched = self.run.unmatched[~self.fitted.scorer.layout.empty[self.run.unmatched]]
        self.searched = min(len(self._unmatched), tuning.analysis_sample_rows)

    @property
    def open_matches(self) -> Found:
        return self.matches.where(self._is_open)

    @property
    def safety(self) -> Floats:
        """How far each open match is from the threshold, or from its rival if that is nearer."""
        return np.minimum(abs(self.open_matches.score - self.threshold), abs(self.run.margins[self._is_open]))

    @cached_property
    def doubts(self) -> list[Finding]:
        """A changed number or a negation. Two lists word things differently, so a passage says nothing."""
        return find_doubts(self.fitted, self.open_matches, paraphrases=True)

    @property
    def reasons(self) -> dict[tuple[int, int], str]:
        """The reason for each doubt, in the words of a match."""
        return {
            pair: reason.replace("the keeper", "its partner", 1) for pair, reason in reasons_of(self.doubts).items()
        }

    @cached_property
    def near(self) -> Found:
        """The best candidate of each of the ``searched`` unmatched rows, the highest first."""
        near = self.undecided.nearest(
            sample_of(self._unmatched, tuning.analysis_sample_rows), None, 1, floor_or_positive(None)
        )
        return near.where(np.argsort(-near.score, kind="stable"))

    def runners_up(self, chosen: Found) -> Found:
        """For the left rows of some matches, the best other candidate, if it is close."""
        found = self.undecided.nearest(np.unique(chosen.left), None, self.rule.k + 1, floor_or_positive(None))
        is_chosen = np.isin(pair_numbers(found.left, found.right), pair_numbers(chosen.left, chosen.right))
        rivals, weakest = top(found.where(~is_chosen), 1), np.ones(self.fitted.scorer.layout.n_docs)
        np.minimum.at(weakest, chosen.left, chosen.score)
        return rivals.where(rivals.score >= weakest[rivals.left] - CLOSE)

    @property
    def outcomes(self) -> list[Outcome]:
        """The rows matched at each threshold. In a one-to-one match they would swap partners, which is not tried."""
        lower, higher = ladder(self.threshold)
        best = top(self.matches._replace(score=np.where(self._is_open, self.matches.score, 1.0)), 1).score
        is_exact, scale = not self.rule.one_to_one, len(self._unmatched) / max(1, self.searched)
        outcomes = [Outcome(self.threshold, len(best), exact=True)]
        outcomes += [Outcome(step, reaching(best, [step])[0], is_exact) for step in higher]
        for step in lower if self.threshold else ():
            more = round(reaching(self.near.score, [step])[0] * scale)
            outcomes.append(Outcome(step, len(best) + more, is_exact and scale <= 1))
        return sorted(outcomes)
