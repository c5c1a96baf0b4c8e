"""What counts as boilerplate. Unlike the search for it, this module does not load Numba."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Criteria:
    """What makes a run boilerplate. ``benchmarks/boilerplate.py`` measures the choices around these."""

    min_words: int = 8
    min_originals: int = 3
    own_words: float = 4
    """How many new words in one stretch are more than an edit."""
    own_share: float = 0.65
    """The share of that stretch that they must be."""
    original_share: float = 0.25
    """The share of a run's documents that must have such a stretch."""


CRITERIA = Criteria()


class Boilerplate(NamedTuple):
    """A run of words that otherwise different documents share, and how many documents hold it."""

    text: str
    documents: int
