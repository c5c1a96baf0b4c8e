"""Korean morphemes, by Kiwi."""

from functools import cache
from typing import Any, NamedTuple

import regex

from textsim.errors import import_extra
from textsim.text import earlier_rules
from textsim.text.characters import HANGUL
from textsim.text.folding import split_hangul
from textsim.text.splitting import Word, locate_runs

_CONTENT_TAGS = (*earlier_rules.CONTENT_TAGS, "XPN", "MM", "VCN")
"""Kiwi's tags for nouns, stems, adverbs, numbers and foreign words, and for prefixes, determiners and 아니다."""
_NUMBER_TAGS = ("SN", "NR", "MM", "W_SERIAL")
_NEGATING_AUXILIARIES = ("않", "아니하", "못하", "말")
_GRAMMATICAL_SUFFIXES = ("들", "님", "씩", "쯤", "끼리")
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


def kiwi_version() -> str:
    """The version of the installed analyser. Each needs its own version of the model."""
    return str(import_extra("kiwipiepy", "korean").__version__)


def content_morphemes(text: str, rules: int) -> list[Word]:
    """The Korean morphemes that carry meaning, with numbers and foreign words. Particles and endings are left out."""
    _kiwi()  # so that a missing extra is reported whatever the text
    tagged = tagged_morphemes(text) if rules == 1 or _ANY_HANGUL.search(text) else []
    tags_before = ["", *(each.tag for each in tagged)]
    morphemes = [
        Word(each.text, each.start, each.end)
        for each, tag_before in zip(tagged, tags_before, strict=False)
        if (_carries_meaning(each, tag_before) if rules > 2 else each.tag.startswith(earlier_rules.CONTENT_TAGS))
    ]
    if rules == 1:
        return morphemes
    # Kiwi takes most scripts for symbols, and knows nothing of signs. All but Hangul is split by our own rules.
    korean = [morpheme for morpheme in morphemes if _ANY_HANGUL.search(morpheme.text)]
    taken = {place for morpheme in korean for place in range(morpheme.start, morpheme.end)}
    foreign = [word for word in _foreign_words(text, rules) if word.start not in taken]
    return sorted(korean + foreign, key=lambda word: word.start)


def _carries_meaning(morpheme: Morpheme, tag_before: str) -> bool:
    if morpheme.tag == "NNB":  # a bound noun is a unit after a number, as in 3개월, and otherwise grammar, as 것 is
        return tag_before in _NUMBER_TAGS
    if morpheme.tag.startswith("VX"):
        return morpheme.text in _NEGATING_AUXILIARIES
    if morpheme.tag == "XSN":
        return morpheme.text not in _GRAMMATICAL_SUFFIXES
    return morpheme.tag.startswith(_CONTENT_TAGS)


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
    tokens = _kiwi().tokenize(text.encode(errors="replace").decode())  # Kiwi refuses lone surrogates
    return [Morpheme(each.form, each.tag, each.start, each.end) for each in tokens]
