"""The numbers that a text holds."""

import re
from functools import cache

import regex

from textsim.text.normalizing import Normalizer
from textsim.text.numerals import COMPLETING, MINUS, PLAIN_NUMERALS
from textsim.text.rewriting import rewritten

_NORMALIZE = Normalizer(rules=2, fold=False)
_DIGITS = re.compile("[0-9]+")
_SIGN_OR_SEPARATOR = re.compile(r"[-.,'][0-9]|-\W")  # a quick look for all that makes a number more than its digits


def numbers_in(text: str) -> list[str]:
    """The numbers of a text in order, spelled as rules 2 spell them. Those inside a word or code count too.

    A date, version or address gives each of its parts, whether dots or hyphens separate them.

    >>> numbers_in("2학기: −1.234,50 € for .5 l of B12, due 2025.03.04")
    ['2', '-1234.50', '0.5', '12', '2025', '03', '04']
    """
    text = _NORMALIZE(text)
    digits = _DIGITS.findall(text)
    if not digits or not _SIGN_OR_SEPARATOR.search(text):
        return digits
    numerals = _number_pattern().findall(rewritten(text, (PLAIN_NUMERALS, *COMPLETING)))
    return [number for numeral in numerals for number in (numeral.split(".") if numeral.count(".") > 1 else [numeral])]


@cache
def _number_pattern() -> regex.Pattern:
    return regex.compile(rf"(?:{MINUS})?[0-9]++(?:\.[0-9]++)*+", regex.V1)
