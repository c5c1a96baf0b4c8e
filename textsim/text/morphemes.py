"""Korean morphemes, by Kiwi."""

from functools import cache
from typing import Any, NamedTuple

import regex

from textsim.errors import import_extra
from textsim.text.characters import HANGUL
from textsim.text.folding import split_hangul
from textsim.text.splitting import Word, locate_runs

_CONTENT_MORPHEMES = ("NNG", "NNP", "NR", "NP", "VV", "VA", "XR", "MAG", "SL", "SH", "SN", "W_")
_ANY_HANGUL = regex.compile(HANGUL)


class Morpheme(NamedTuple):
    """A morpheme, Kiwi's tag for its part of speech, and its place."""

    text: str
    tag: str
    start: int
    end: int


@cache
def _kiwi() -> Any:
    return import_extra("kiwipiepy", "korean").Kiwi()


def content_morphemes(text: str, rules: int) -> list[Word]:
    """Korean nouns, verb and adjective stems and adverbs, with numbers and foreign words."""
    kiwi = _kiwi()
    text = text.encode(errors="replace").decode()  # Kiwi refuses lone surrogates
    tokens = kiwi.tokenize(text) if rules == 1 or _ANY_HANGUL.search(text) else []
    morphemes = [Word(each.form, each.start, each.end) for each in tokens if each.tag.startswith(_CONTENT_MORPHEMES)]
    if rules == 1:
        return morphemes
    # Kiwi takes most scripts for symbols, and knows nothing of signs. All but Hangul is split by our own rules.
    korean = [morpheme for morpheme in morphemes if _ANY_HANGUL.search(morpheme.text)]
    taken = {place for morpheme in korean for place in range(morpheme.start, morpheme.end)}
    foreign = [word for word in _foreign_words(text, rules) if word.start not in taken]
    return sorted(korean + foreign, key=lambda word: word.start)


def _foreign_words(text: str, rules: int) -> list[Word]:
    words = []
    for run in locate_runs(text, split_unspaced=True, rules=rules):
        start = run.start
        for part, is_hangul in split_hangul(run.text):
            if not is_hangul:
                words.append(Word(part, start, start + len(part)))
            start += len(part)
    return words


def tagged_morphemes(text: str) -> list[Morpheme]:
    """Every morpheme of a text as it was given, particles and punctuation too."""
    tokens = _kiwi().tokenize(text.encode(errors="replace").decode())
    return [Morpheme(each.form, each.tag, each.start, each.end) for each in tokens]
