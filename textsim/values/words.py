"""Splits a name or a title into words, each in one spelling."""

import re

import regex

from textsim.values.deciding_words import NUMERALS
from textsim.values.numbers import number_text, read_digits
from textsim.values.quantities import UNITS

_UNIT = "|".join(sorted((re.escape(name) for name in UNITS if name not in ("in", "second")), key=len, reverse=True))
_QUANTITY = re.compile(
    rf"(?<![a-z0-9.,])(?<![a-z0-9]-)([0-9]+(?:[.,][0-9]+)*|\.[0-9]+) ?-?({_UNIT}|fl\.? ?oz)(?![\w/]|-?[0-9])"
)
_DOTTED = re.compile(r"(?<![\w.])(?:[a-z]\.){1,6}[a-z](?!\w)")
_PART = r"[\p{L}\p{M}\p{N}--\p{Han}\p{Hiragana}]+"
_WORD = regex.compile(
    rf"[\p{{Han}}\p{{Hiragana}}]|{_PART}(?:(?:[-./](?=[0-9])|(?<=[0-9])-|-(?=[a-z]+[0-9])){_PART})*[+#]*", regex.V1
)
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?:[-./](?=[0-9])|(?<=[0-9])-|-(?=[a-z]+[0-9]))[a-z0-9]+)*[+#]*")
_HAS_DIGIT = re.compile("[0-9]")
_ORDINAL = re.compile(r"0*([0-9]+)(?:st|nd|rd|th|\.0+)?")
_WORD_AND_NUMBER = re.compile(
    r"([a-z]{5,}|vol|no|pt|op|ver|apt|part|disc|book)[-.]?([0-9.]{1,4})|([0-9]{1,4})-([a-z]{4,})|(0[0-9]{1,2})-([a-z]+)"
)
_SHORT_NUMBERS = re.compile(r"[0-9]{1,4}(?:[-./][0-9]{1,4})+")
COUNTED = {"part", "pt", "vol", "volume", "book", "chapter", "phase", "type", "class", "series", "season", "no"}
_SPELLINGS = {
    "volume": "vol",
    "pt": "part",
    "grey": "gray",
    "colour": "color",
    "centre": "center",
    "intl": "international",
}


def split_words(text: str) -> list[str]:
    """The words of a text in plain letters. An amount and a model code are one word each.

    >>> split_words("sony dsc-w150, 0.5 kg, part two")
    ['sony', 'dscw150', '500g', 'part', '2']
    """
    if text.isascii() and text.replace(" ", "").isalpha():
        return _with_numerals(text.split())
    text = text.replace("'", "").replace("’", "")
    if "." in text:
        text = _DOTTED.sub(lambda found: found[0].replace(".", ""), text)
    pattern = _ASCII_WORD if text.isascii() else _WORD
    if not _HAS_DIGIT.search(text):
        return _with_numerals(pattern.findall(text) or text.split())
    words: list[str] = []
    for word in pattern.findall(_QUANTITY.sub(_in_base_unit, text)):
        words += [word] if word.isalpha() else _respelled_number(word)
    return _with_numerals(words)


def _in_base_unit(found: re.Match[str]) -> str:
    amount, (base, size) = read_digits(found[1]), UNITS[re.sub("[. ]", "", found[2])]
    return found[0] if amount is None else f" {number_text(amount * size)}{base} "


def _respelled_number(word: str) -> list[str]:
    if (ordinal := _ORDINAL.fullmatch(word)) and len(ordinal[1]) <= 4 and not word.startswith("00"):
        return [ordinal[1]]
    if both := _WORD_AND_NUMBER.fullmatch(word):
        return [part.lstrip("0") or "0" for part in both.groups() if part]
    if _SHORT_NUMBERS.fullmatch(word):
        return [word.replace("/", "-")]
    return [word.replace("-", "").replace("/", "")]


def _with_numerals(words: list[str]) -> list[str]:
    """A lone I, V or X is a numeral only after a word that counts, since it may be an initial or a pronoun."""
    if NUMERALS.keys().isdisjoint(words) and _SPELLINGS.keys().isdisjoint(words):
        return words
    respelled = []
    for before, word in zip(["", *words], words, strict=False):
        is_numeral = word in NUMERALS and (before in COUNTED or (len(word) > 1 and word not in ("xi", "vi")))
        respelled.append(NUMERALS[word] if is_numeral else _SPELLINGS.get(word, word))
    return respelled
