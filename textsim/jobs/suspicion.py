"""Asks whether a dedup's removals rest on boilerplate."""

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.text_reuse.criteria import Boilerplate
from textsim.text_reuse.suspicion import run_behind

SAMPLE = 25


def suspect_boilerplate(fitted: Fitted, removed: Positions, keepers: Positions) -> Boilerplate | None:
    """The run that most of a sample of the removals rest on, with an estimate of how many do in all."""
    if fitted.settings.ignore_boilerplate:
        return None
    sample = np.linspace(0, len(removed) - 1, min(SAMPLE, len(removed))).astype(np.int64)
    sides, pairs = fitted.sides, zip(removed[sample].tolist(), keepers[sample].tolist(), strict=True)
    found = run_behind([(sides.docs.shown(copy), sides.partners.shown(keeper)) for copy, keeper in pairs])
    if found is None:
        return None
    text, resting = found
    return Boilerplate(text, round(resting / len(sample) * len(removed)))
