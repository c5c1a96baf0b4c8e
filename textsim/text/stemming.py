"""Snowball stemmers: NLTK's under rules 1, and under rules 2 PyStemmer's, which are compiled and newer."""

from collections.abc import Callable
from functools import cache, lru_cache

from textsim.errors import InputError

_CACHED_WORDS = 1 << 20


def check_language(language: object, rules: int) -> None:
    """Refuse a language that has no stemmer."""
    if rules > 1:
        import Stemmer

        languages = Stemmer.algorithms()
    else:
        from nltk.stem.snowball import SnowballStemmer

        languages = SnowballStemmer.languages
    if language not in languages:
        raise InputError(f"No stemmer for {language!r}. Choose from: {', '.join(languages)}.")


def stem_all(words: list[str], language: str, rules: int) -> list[str]:
    """The stem of each word, or the word itself if nothing would be left. No stemmer is shared between threads."""
    if rules > 1:
        import Stemmer

        stems = Stemmer.Stemmer(language, 0).stemWords(words)
    else:
        from nltk.stem.snowball import SnowballStemmer

        # NLTK's Arabic stemmer carries state from one word to the next, so each word gets a new one.
        shared = SnowballStemmer(language)
        stems = [(SnowballStemmer(language) if language == "arabic" else shared).stem(word) for word in words]
    return [stem or word for stem, word in zip(stems, words, strict=True)]


@cache
def stemmer(language: str, rules: int) -> Callable[[str], str]:
    """``stem_all`` for one word at a time, remembering its answers."""
    return lru_cache(_CACHED_WORDS)(lambda word: stem_all([word], language, rules)[0])
