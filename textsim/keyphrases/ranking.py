"""Orders a document's candidates by a weighted sum of what is known about each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import log
from operator import mul
from typing import NamedTuple

from textsim.keyphrases.phrase import Phrase

Spread = Mapping[tuple[str, ...], int]
"""In how many of the documents each phrase is a candidate."""


class Traits(NamedTuple):
    """What speaks for or against a phrase."""

    is_one_word: float
    is_doubtful: float
    log_repeats: float
    log_place: float
    """Of its first use, among the document's candidates."""


WEIGHTS = Traits(is_one_word=-1.8, is_doubtful=-0.4, log_repeats=0.7, log_place=-0.4)
"""A logistic regression on half of Inspec's abstracts (Hulth 2003), which ``benchmarks/keywords.py`` fits again."""
BOILERPLATE_PENALTY = 3.0
"""What a phrase loses if all the other documents have it too. Abstracts have no such phrases to fit this on."""
FEW_DOCUMENTS = 10
"""In a collection of about this size or less, a shared phrase is as likely its topic, so the penalty fades."""


def described(phrases: Sequence[Phrase]) -> Iterator[tuple[Phrase, Traits]]:
    """The first use of each distinct phrase of a document, with its traits."""
    repeats = Counter(phrase.words for phrase in phrases)
    for place, phrase in enumerate(phrases, 1):
        if times := repeats.pop(phrase.words, 0):
            yield phrase, Traits(phrase.is_one_word, phrase.is_doubtful, log(times), log(place))


def best_phrases(phrases: Sequence[Phrase], spread: Spread, n_documents: int, k: int) -> list[Phrase]:
    """The ``k`` best candidates of a document, best first."""
    scores: dict[Phrase, float] = {}
    for phrase, traits in described(phrases):
        share_of_others = (spread[phrase.words] - 1) / (n_documents + FEW_DOCUMENTS)
        scores[phrase] = sum(map(mul, traits, WEIGHTS)) - BOILERPLATE_PENALTY * share_of_others
    return sorted(scores, key=scores.__getitem__, reverse=True)[:k]
