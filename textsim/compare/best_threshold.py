"""Chooses a threshold from a few labelled pairs."""

import numpy as np
from numpy.typing import ArrayLike

from textsim.errors import InputError
from textsim.vectors.collection import read_numbers


def best_threshold(scores: ArrayLike, labels: ArrayLike, *, beta: float = 1.0) -> float:
    """The threshold with the best F-score on pairs labelled true (duplicates) or false; the highest, if several tie.

    Args:
        scores: The similarity of each pair.
        labels: Whether each pair is a duplicate.
        beta: Under 1 favours precision: 0.5 suits dedup, where a wrong removal costs more than a missed one.

    >>> best_threshold([0.95, 0.85, 0.7, 0.4], [True, True, False, False])
    0.85
    """
    scores = read_numbers("scores", scores, (np.size(scores),))
    labels = read_numbers("labels", labels, scores.shape)
    if not np.isin(labels, (0, 1)).all():
        raise InputError("labels must be true or false (1 or 0), one for each score.")
    if not labels[scores > 0].any() or (scores > 1 + 1e-9).any():
        raise InputError("scores must be similarities of at most 1, with a positive one for some true pair.")
    if not read_numbers("beta", beta, ()) > 0:
        raise InputError(f"beta must be above 0, not {beta!r}.")
    order = np.argsort(-scores)
    scores, right = scores[order], np.cumsum(labels[order])
    f_scores = right / (beta**2 * right[-1] + np.arange(1, len(scores) + 1))
    cuts = (np.diff(scores, append=-np.inf) < 0) & (scores > 0)
    return min(1.0, float(scores[cuts][np.argmax(f_scores[cuts])]))
