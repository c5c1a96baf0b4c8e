"""The plain tokenizers. ``word_kernels.py`` and ``gram_kernels.py`` hold their compiled twins."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from textsim.text import earlier_rules
from textsim.text.characters import CURRENCY, DIGIT, EMOJI, EMOJI_TRIM, FLAG_HALF, LETTER, MARK, UNSPACED
from textsim.text.folding import jamo_table, split_hangul
from textsim.text.numerals import MINUS
from textsim.text.signs import CODE_ENDING, COMPARISON

Run = tuple[str, bool]
"""A word, or (if the flag is set) a stretch of an unspaced script."""

_CHARACTER = regex.compile(rf".{MARK}*", regex.V1)
# These two change no word. They spare most characters the tests of Unicode classes, which take most of the time.
_COMMON_WORD = r"[a-z]++(?=[ \n,])"
_GAP = r"[ \t\n,]*+"


class Word(NamedTuple):
    """A word as the tokenizer spells it, and its place in a text."""

    text: str
    start: int
    end: int
    unspaced: bool = False
    """Whether it is of a script without dependable spaces, and so is no whole word."""


@cache
def _run_pattern(split_unspaced: bool, rules: int, comparisons: bool) -> regex.Pattern:
    base = LETTER + DIGIT + ("" if split_unspaced else UNSPACED)
    link = rf"(?<={LETTER})'(?={LETTER})|(?<={DIGIT})\.(?={DIGIT})"
    body = rf"[{base}][{base}{MARK}]*+(?:(?:{link})[{base}{MARK}]++)*+"
    if rules == 1:
        word = rf"{body}(?:{earlier_rules.WORD_ENDING})?"
    else:
        word = rf"(?:{MINUS}(?=[0-9]))?{body}(?:{CODE_ENDING})?|{CURRENCY}"
    emoji = rf"{FLAG_HALF}{{1,2}}|{EMOJI}(?:{EMOJI_TRIM}|\u200d{EMOJI})*+"
    whole = "|".join([_COMMON_WORD, f"{LETTER}#", word, emoji, *([COMPARISON] if comparisons else [])])
    return regex.compile(rf"(?:({whole})|({UNSPACED}[{UNSPACED}{MARK}]*+)){_GAP}", regex.V1)


def _pattern_for(text: str, split_unspaced: bool, rules: int) -> regex.Pattern:
    """The pattern for comparisons is slow to compile, so it waits for a text that may hold one."""
    return _run_pattern(split_unspaced, rules, rules > 1 and ("<" in text or ">" in text or "!=" in text))


def find_runs(text: str, split_unspaced: bool, rules: int) -> list[Run]:
    """The words of a prepared text. Unless ``split_unspaced``, every script counts as spaced."""
    return [(word or stretch, not word) for word, stretch in _pattern_for(text, split_unspaced, rules).findall(text)]


def locate_runs(text: str, split_unspaced: bool, rules: int) -> list[Word]:
    """As ``find_runs``, with their places."""
    matches = _pattern_for(text, split_unspaced, rules).finditer(text)
    groups = ((found, 1 if found[1] else 2) for found in matches)
    return [Word(found[group], found.start(), found.end(group), unspaced=group == 2) for found, group in groups]


def locate_characters(stretch: Word) -> list[Word]:
    """The characters of an unspaced stretch, each with its marks."""
    matches = _CHARACTER.finditer(stretch.text)
    return [Word(found[0], stretch.start + found.start(), stretch.start + found.end(), True) for found in matches]


def has_word(text: str) -> bool:
    """Whether a normalised text holds any word. A sign alone is none."""
    return _run_pattern(False, 1, False).search(text) is not None


def with_jamo(runs: list[Run]) -> list[Run]:
    """The runs, with each stretch of Hangul as a word of its letters."""
    spelled = []
    for run, unspaced in runs:
        for part, is_hangul in split_hangul(run) if unspaced else [(run, False)]:
            spelled.append((part.translate(jamo_table()), False) if is_hangul else (part, unspaced))
    return spelled


def _windows(count: int, sizes: range, whole_if_short: bool) -> Iterator[slice]:
    if whole_if_short and 0 < count < sizes.start:
        yield slice(0, count)
    for size in range(sizes.start, min(sizes.stop, count + 1)):
        yield from (slice(start, start + size) for start in range(count - size + 1))


def _characters_and_pairs(stretch: str) -> list[str]:
    characters = _CHARACTER.findall(stretch)
    return [*characters, *(first + second for first, second in pairwise(characters))]


def word_grams(runs: list[Run], sizes: range, shingles: bool) -> list[str]:
    """N-grams of words. An unspaced character counts as a word, and joins the next such one without a space."""
    if sizes == range(1, 2) and not shingles:
        return [token for run, unspaced in runs for token in (_characters_and_pairs(run) if unspaced else (run,))]
    units = [(unit, unspaced) for run, unspaced in runs for unit in (_CHARACTER.findall(run) if unspaced else (run,))]
    pieces = [
        unit if unspaced and after_unspaced else " " + unit
        for (_, after_unspaced), (unit, unspaced) in pairwise([("", False), *units])
    ]
    return ["".join(pieces[window]).lstrip(" ") for window in _windows(len(pieces), sizes, shingles)]


def character_grams(runs: list[Run], sizes: range) -> list[str]:
    """N-grams of each space-padded word; unspaced scripts give characters and pairs."""
    tokens = []
    for run, unspaced in runs:
        padded = f" {run} "
        tokens += _characters_and_pairs(run) if unspaced else [padded[w] for w in _windows(len(padded), sizes, True)]
    return tokens
