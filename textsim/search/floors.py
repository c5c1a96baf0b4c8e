"""From the user's threshold to the lowest score that meets it."""

from numbers import Real

import numpy as np

from textsim.errors import InputError

SMALLEST_POSITIVE = 5e-324
ALLOWANCE = 1e-9
"""How far under a threshold rounding may leave a score that meets it."""


def check_threshold(threshold: object) -> float:
    """Check a threshold, and return the lowest score that meets it."""
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 < float(threshold) <= 1:
        raise InputError(f"threshold must be a similarity above 0 and at most 1, such as 0.8, not {threshold!r}.")
    value = float(str(threshold) if isinstance(threshold, np.floating) else threshold)  # float32's 0.8 is above 0.8
    return max(value - ALLOWANCE, value / 2)


def floor_or_positive(threshold: float | None) -> float:
    """As ``check_threshold``, where None admits any positive score."""
    return SMALLEST_POSITIVE if threshold is None else check_threshold(threshold)


def any_positive_floor(threshold: float | None) -> float:
    """As ``floor_or_positive``, for scores that may pass 1."""
    if threshold is None:
        return floor_or_positive(None)
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not float(threshold) > 0:
        raise InputError(f"threshold must be a score above 0, not {threshold!r}.")
    return float(threshold) * (1 - ALLOWANCE)
