"""Gives each character one form, under either set of rules, with or without folding."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import regex

from textsim.text.characters import DROP_INVISIBLE, INVISIBLE, WORD_PART, caseless
from textsim.text.folding import fold_characters
from textsim.text.rewriting import Replacement, Rewrite, Traced, rewritten, traced_through

# What NFKC turns into letters or digits, which would then join the word beside them: 10² is not 102.
_SUPERSCRIPT = r"\p{dt=Super}"
_SUBSCRIPT = r"\p{dt=Sub}"
_ENCLOSED_LETTER = r"[Ⓐ-ⓩ🄰-🅉]"
_SYMBOL = (
    r"[[\p{So}\p{Sc}\p{No}]&&[\p{dt=Compat}\p{dt=Circle}\p{dt=Square}\p{dt=Fraction}\p{dt=Isolated}]"
    rf"--[\p{{Radical}}{_ENCLOSED_LETTER}]]"  # PDFs write ordinary Han characters as radicals
)
_GROUPING_SPACE = r"[\u00a0\u2007\u2009\u202f]"


def _edges_of(run: str) -> str:
    return rf"(?={run})(?<=[^\s\-−{run}])|(?<={run})(?=[^\s{run}])"


_SET_APART = (
    _edges_of(_SUPERSCRIPT),
    _edges_of(_ENCLOSED_LETTER),
    rf"(?={_SYMBOL})(?<=[^\s\-−])|(?<={_SYMBOL})(?=\S)",
    rf"(?={_SUBSCRIPT})(?<=\d)",  # CO₂ stays one word
)
_SOFT_LINE_END = Rewrite(r"\u00ad(?=[ \t]*+[\r\n])", "-", needs="\u00ad")
_BEFORE_NFKC = (
    DROP_INVISIBLE,
    Rewrite(rf"[™℠](?={WORD_PART})", " "),
    Rewrite("[™℠]", ""),
    Rewrite("´", "'", needs="´"),  # NFKC would make it a space and an accent
    Rewrite(rf"{_GROUPING_SPACE}(?<=(?<![\d.,])\d{{1,3}}.)(?=\d{{3}}(?!\d))", ""),
    Rewrite(rf"(?=[^\0-\x7f]|(?<=[^\0-\x7f]))(?:{'|'.join(_SET_APART)})", " "),
)
_LOOK_ALIKES = {
    **dict.fromkeys("−‐‒–", "-"),
    **dict.fromkeys("≤≦⩽", "<="),
    **dict.fromkeys("≥≧⩾", ">="),
    "≠": "!=",
    "٫": ".",
    "٬": ",",
}
_AFTER_NFKC = Rewrite(
    rf"[[\d{''.join(_LOOK_ALIKES)}]--[0-9]]",
    lambda character: _LOOK_ALIKES.get(character) or str(unicodedata.decimal(character, character)),
)

_SAFE_CUT = re.compile(r"([ \n][\0-\x7f]{32,}[ \n]|\n)")
"""A line end, or a long stretch of ASCII between white space. No step looks across either."""
_STABLE = r"\0-\x7f가-힣一-鿿"  # each stays one character, and never joins the one before it
_UNSTABLE_STRETCH = re.compile(rf"[{_STABLE}]?[^{_STABLE}]+")


@cache
def _depends_on_neighbours(rules: int) -> regex.Pattern:
    """Finds the characters that the steps before NFKC act on."""
    more = f"{_SUPERSCRIPT}{_SUBSCRIPT}{_ENCLOSED_LETTER}{_SYMBOL}{_GROUPING_SPACE}´" if rules > 1 else ""
    return regex.compile(rf"[[^{_STABLE}]&&[{INVISIBLE}{more}]]", regex.V1)


@dataclass(frozen=True)
class Normalizer:
    """The step that normalises characters.

    >>> Normalizer(rules=2, fold=True)("Muñoz™ ≥ −٣ m²")
    'munoz >= -3 m 2'
    """

    rules: int
    fold: bool

    def __call__(self, text: str) -> str:
        if text.isascii():
            return text.lower()
        if self.rules > 1:
            text = _SOFT_LINE_END(text)
        pieces = _SAFE_CUT.split(text) if len(text) > 500 else [text]  # most of a long text may still be plain ASCII
        return "".join([piece.lower() if piece.isascii() else self._uncut(piece) for piece in pieces])

    def _uncut(self, text: str) -> str:
        if _depends_on_neighbours(self.rules).search(text):
            text = rewritten(text, self._before_nfkc())
        return self.convert(text)

    def trace(self, traced: Traced) -> Traced:
        if traced.text.isascii():
            return traced._replace(text=traced.text.lower())
        if _depends_on_neighbours(self.rules).search(traced.text):
            line_ends = [_SOFT_LINE_END] if self.rules > 1 else []
            traced = traced_through(traced, [*line_ends, *self._before_nfkc()])
        resized = traced.edited(
            edit for edit in self._conversions(traced.text) if len(edit.new) != edit.end - edit.start
        )
        return resized._replace(text=self.convert(traced.text))

    def alone(self, character: str) -> str | None:
        """The one character that this one always becomes, or None if there is no such thing.

        A text of such characters is normalised one character at a time, unless two combining marks follow each other
        and may need sorting. This is the quick check of Unicode Standard Annex 15.
        """
        forms = unicodedata.normalize("NFKC", character), caseless(character)
        settled = all(regex.fullmatch(r"\p{NFKC_QC=Yes}", form) for form in forms)
        converted = self.convert(character)
        if settled and len(converted) == 1 and not _depends_on_neighbours(self.rules).match(character):
            return converted
        return None

    def _before_nfkc(self) -> tuple[Rewrite, ...]:
        return _BEFORE_NFKC if self.rules > 1 else (DROP_INVISIBLE,)

    def convert(self, text: str) -> str:
        """NFKC and all that follows it, without the steps that set symbols apart."""
        text = caseless(text)
        if self.rules > 1:
            text = _AFTER_NFKC(text)
        return fold_characters(text) if self.fold else text

    def _conversions(self, text: str) -> Iterator[Replacement]:
        """Cut the stretches that may change into the smallest pieces that convert independently."""
        stays_one = _remembered_alone(self)
        for stretch in _UNSTABLE_STRETCH.finditer(text):
            if all(map(stays_one, stretch[0])):
                continue
            start, stop = stretch.span()
            for end in range(start + 1, stop + 1):
                if end == stop or (not _is_mark(text[end]) and _independent(text[start:end], text[end])):
                    yield Replacement(start, end, _converted(self, text[start:end]))
                    start = end


@cache
def _remembered_alone(normalizer: Normalizer) -> Callable[[str], str | None]:
    return lru_cache(maxsize=1 << 16)(normalizer.alone)


@lru_cache(maxsize=1 << 16)
def _converted(normalizer: Normalizer, piece: str) -> str:
    return normalizer.convert(piece)


@lru_cache(maxsize=1 << 16)
def _is_mark(character: str) -> bool:
    return unicodedata.category(unicodedata.normalize("NFKD", character)[0]).startswith("M")


def _independent(piece: str, following: str) -> bool:
    return caseless(piece + following) == caseless(piece) + caseless(following)
