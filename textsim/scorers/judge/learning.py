"""Corrects the networks' log-odds by the user's answers, and chooses what to ask next.

The correction is a logistic regression on traits of the pair, with a Gaussian prior around no correction. So a few
answers mostly move the line between same and different, more of them reweigh the fields, and a wrong one does little.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.judge import word_alignment as words
from textsim.scorers.judge.comparisons import Comparisons, Level, closeness

ROW_TRAITS, FIELD_TRAITS = 9, 5
"""How many traits describe the whole rows, and how many each field."""
OFFSET_SPREAD, SLOPE_SPREAD, TRAIT_SPREAD = 1.0, 0.5, 2.0
"""The prior's standard deviations: of a shift of all log-odds, of their scale, and of each other trait's weight."""
SLIP = 0.05
"""The share of answers that are taken to be mistakes."""
ROUNDS = 30
OWN_WORTH = 2.0
"""What settling a doubtful pair is worth in itself, beside what its answer says of the others."""


def count_traits(n_fields: int) -> int:
    """The number of columns that ``traits_of`` gives."""
    return ROW_TRAITS + FIELD_TRAITS * n_fields


def traits_of(comparisons: Comparisons, log_odds: Floats) -> Floats:
    """For each pair: a constant, its log-odds, some measures of the whole rows, and five of each field.

    A saved judge has a weight for each, in this order.
    """

    def measure(at: int) -> Floats:
        return comparisons.measure(at) / words.FULL

    levels = comparisons.levels
    is_blank = levels > Level.EQUAL
    n_filled = np.maximum((~is_blank).sum(axis=1), 1)
    own_shares = words.MORE_OWN_SHARE, words.LESS_OWN_SHARE
    covers = [1 - (measure(at) * ~is_blank).sum(axis=1) / n_filled for at in own_shares]
    rarities = words.LESS_RARE_OWN, words.MORE_RARE_OWN, words.RAREST_SHARED, words.RAREST_CODE
    of_rows = comparisons.cosine, *covers, *(measure(at).max(axis=1) for at in rarities)
    of_fields = (
        np.where(is_blank, 0.5, closeness(comparisons)),
        (levels == Level.EQUAL) / 2,
        is_blank / 2,
        (measure(words.FEWER_OWN_NUMBERS) > 0) / 2,
        (levels <= Level.CONFLICT) / 2,
    )
    return np.column_stack([np.ones(len(log_odds)), log_odds / 4, *of_rows, *of_fields])


@dataclass(frozen=True, eq=False)
class Lesson:
    """A weight for each trait, and the covariance that says how sure they are."""

    weights: Floats
    covariance: Floats

    @classmethod
    def none_yet(cls, unsure_traits: Floats) -> Self:
        """The prior, given the traits of the unsure pairs. A typical one of those is moved by the offset alone."""
        n_traits = unsure_traits.shape[1]
        spreads = np.r_[OFFSET_SPREAD, SLOPE_SPREAD, np.full(n_traits - 2, TRAIT_SPREAD)]
        uncentring = np.eye(n_traits)
        uncentring[0, 2:] = -unsure_traits[:, 2:].sum(axis=0) / max(1, len(unsure_traits))
        return cls(np.zeros(n_traits), (uncentring * spreads**2) @ uncentring.T)

    def after(self, traits: Floats, log_odds: Floats, same: Mask) -> Self:
        """The most probable weights given some answered pairs, by Newton's method."""
        prior_precision, weights = np.linalg.inv(self.covariance), self.weights
        for _ in range(ROUNDS):
            probability = expit(log_odds + traits @ weights)
            of_answer = np.where(same, probability, 1 - probability)
            trust = (1 - SLIP) * of_answer / ((1 - SLIP) * of_answer + SLIP * (1 - of_answer))
            meant_same = np.where(same, trust, 1 - trust)
            gradient = traits.T @ (meant_same - probability) - prior_precision @ (weights - self.weights)
            precision = prior_precision + (traits.T * probability * (1 - probability)) @ traits
            weights = weights + np.linalg.solve(precision, gradient) / 2
        return type(self)(weights, np.linalg.inv(precision))

    def most_telling(self, traits: Floats, doubt: Floats, n: int) -> Positions:
        """The ``n`` pairs whose answers, taken in turn, say most about the others and themselves."""
        covariance, chosen = self.covariance, np.empty(0, np.int64)
        doubt = doubt / (4 * doubt.max(initial=1e-9))  # or a judge that is sure would ask one question many times
        importance = (traits.T * doubt) @ traits
        for _ in range(min(n, len(doubt))):
            links = traits @ covariance
            information = doubt / (1 + doubt * (links * traits).sum(axis=1))
            gain_for_others = information * ((links @ importance) * links).sum(axis=1) / 2
            gain = gain_for_others + OWN_WORTH * doubt
            gain[chosen] = -1
            best = int(gain.argmax())
            covariance = covariance - information[best] * np.outer(links[best], links[best])
            chosen = np.append(chosen, best)
        return chosen
