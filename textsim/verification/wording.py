"""A text as the units that are aligned: words, numbers, signs, and the characters of scripts without spaces."""

import re
from functools import cache, cached_property
from itertools import accumulate

import regex

from textsim.text.characters import HANGUL, LETTER, MARK, UNSPACED
from textsim.text.display import excerpt

_NUMBER = r"\d+(?:[.,]\d+)*"
_ASCII_UNIT = re.compile(rf"([A-Za-z]+(?:'[A-Za-z]+)*|[가-힣]+|{_NUMBER}|\S)")
_BEYOND_ASCII_AND_HANGUL = re.compile(r"[^\0-\x7f가-힣]")
_WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff가-힣]")
_NO_LETTERS = re.compile(r"[\W_]+")
_INNER_APOSTROPHE = re.compile(r"'(?<=\S')")
CODE = re.compile(
    r"[;{}]\s*$(?<![a-z]{2};)|\w\(\)|\) ?[{;]|[=!]=|&&|\|\||\w(?:->|::)\w|\w\] ?=|\):$"
    r"|^ *(?:from [\w.]+ import |import [\w.]+$|def \w+\(|class \w+[(:]|#include\b|__\w+__ =)",
    re.MULTILINE,
)
WIDE_LETTER = 2.5
"""A Korean, Chinese or Japanese character says about as much as this many Latin letters."""


@cache
def _any_unit() -> regex.Pattern:
    word = rf"{LETTER}[{LETTER}{MARK}]*+"
    return regex.compile(rf"({HANGUL}++|{word}(?:'{word})*+|{_NUMBER}|{UNSPACED}{MARK}*+|\S)", regex.V1)


def size_of(text: str) -> float:
    """How much a text says, in Latin letters and digits."""
    letters = _NO_LETTERS.sub("", text)
    return len(letters) if letters.isascii() else len(letters) + (WIDE_LETTER - 1) * len(_WIDE.findall(letters))


def is_sign(unit: str) -> bool:
    """Whether a unit is neither a word nor a number."""
    return not unit[0].isalnum()


class Wording:
    """The units of a cleaned text. ``keys`` has them as they are compared: without case or inner apostrophes.

    >>> Wording("Don't pay $1,200.").keys
    ['dont', 'pay', '$', '1,200', '.']
    """

    def __init__(self, text: str) -> None:
        self.text = text
        is_plain = text.isascii() or not _BEYOND_ASCII_AND_HANGUL.search(text)
        self._parts: list[str] = (_ASCII_UNIT if is_plain else _any_unit()).split(text)
        self.units = self._parts[1::2]
        keys = " ".join(self.units).casefold()
        if not is_plain:
            keys = keys.replace("i\u0307", "i")
        self.keys = (_INNER_APOSTROPHE.sub("", keys) if "'" in keys else keys).split()

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, self._parts)))

    def start(self, unit: int) -> int:
        """Where a unit starts in the text. One past the last unit starts at the text's end."""
        return self._offsets[2 * unit]

    def written(self, first: int, stop: int) -> str:
        """Some units with the spaces between them. The range may reach past either end."""
        return "".join(self._parts[2 * max(first, 0) + 1 : 2 * max(stop, 0)])

    def shown(self, first: int, stop: int) -> str:
        """Some units for people to read, with those that touch them, as the B of B12 does."""
        for _ in range(2 if first < stop else 0):
            first -= first > 0 and not self._parts[2 * first]
            stop += stop < len(self) and not self._parts[2 * stop] and self.units[stop] not in ".,;:"
        return excerpt(self.written(first, stop), 60)

    @cached_property
    def n_words(self) -> int:
        return sum(map(str.isalpha, self.keys))

    @cached_property
    def is_code(self) -> bool:
        """Whether it looks like a program, in which every sign and letter counts."""
        return len(CODE.findall(self.text)) > len(self.text) // 300
