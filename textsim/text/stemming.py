"""Snowball stemmers, from PyStemmer."""

from collections.abc import Callable
from functools import lru_cache

from textsim.errors import InputError
from textsim.text import earlier_rules

Stem = str | Callable[[str], str]
"""A Snowball language, or a function from a word to its stem."""

_CACHED_WORDS = 1 << 20


def check_language(language: object, rules: int) -> None:
    """Refuse a language that has no stemmer."""
    import Stemmer

    languages = Stemmer.algorithms() if rules > 1 else earlier_rules.stem_languages()
    if language not in languages:
        raise InputError(f"No stemmer for {language!r}. Choose from: {', '.join(languages)}.")


def stem_all(words: list[str], language: Stem, rules: int) -> list[str]:
    """The stem of each word, or the word itself if nothing would be left."""
    import Stemmer

    if callable(language):
        stems = list(map(language, words))
    elif rules > 1:
        stems = Stemmer.Stemmer(language, 0).stemWords(words)
    else:
        stems = earlier_rules.stems(words, language)
    return [stem or word for stem, word in zip(stems, words, strict=True)]


@lru_cache
def stemmer(language: Stem, rules: int) -> Callable[[str], str]:
    """``stem_all`` for one word at a time, remembering its answers."""
    return lru_cache(_CACHED_WORDS)(lambda word: stem_all([word], language, rules)[0])
