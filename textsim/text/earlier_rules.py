"""What earlier token rules did differently. Stored indexes, vectorizers and pipelines keep the rules that made them.

Rules 1 are the first release's. They have the words and stems below, and skip the steps that set symbols apart, mend
broken words and respell numbers. Rules 2 differ from rules 3 only in the Korean morphemes that ``kiwi`` keeps.
"""

from collections.abc import Mapping
from typing import Any

from textsim.text.characters import LETTER

WORD_ENDING = rf"(?<={LETTER})\+\+"
"""The only sign that rules 1 keep at the end of a word."""
CONTENT_TAGS = ("NNG", "NNP", "NR", "NP", "VV", "VA", "XR", "MAG", "SL", "SH", "SN", "W_")
"""Kiwi's tags for the morphemes that rules 1 and 2 keep."""


def stem_languages() -> tuple[str, ...]:
    """The languages that rules 1 can stem."""
    from nltk.stem.snowball import SnowballStemmer

    return tuple(SnowballStemmer.languages)


def stems(words: list[str], language: str) -> list[str]:
    """The stems of rules 1, which are NLTK's."""
    from nltk.stem.snowball import SnowballStemmer

    # NLTK's Arabic stemmer carries state from one word to the next, so each word gets a new one.
    shared = SnowballStemmer(language)
    return [(SnowballStemmer(language) if language == "arabic" else shared).stem(word) for word in words]


def complete_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A stored tokenizer's settings, with those that the first release did not write."""
    return {"fold": False, "ignore": (), "rules": 1, **settings}
