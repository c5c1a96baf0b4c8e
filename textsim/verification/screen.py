"""Spares the verifier most of the candidates that are no copies, where there are very many."""

from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Mask, Positions
from textsim.verification.cuts import LEAST_CUT
from textsim.verification.hashing import Characters
from textsim.verification.screen_kernels import keep_letters, screen_pairs


def may_be_copies(texts: Sequence[str], left: Positions, right: Positions) -> Mask:
    """For pairs of places among some cleaned, undressed texts, whether one may be a copy of the other."""
    characters = Characters.of(texts, compiled=True)
    letters, offsets = np.empty_like(characters.entries), np.zeros_like(characters.offsets)
    keep_letters(*characters, letters, offsets)
    passes = np.empty(len(left), bool)
    screen_pairs(letters, offsets, left, right, int(LEAST_CUT * 0.8), passes)
    return passes
