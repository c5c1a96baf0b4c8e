"""The plain tokenizers. ``kernels.py`` holds their compiled twins."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import regex

from textsim.errors import import_extra
from textsim.text.characters import DIGIT, EMOJI, EMOJI_TRIM, FLAG_HALF, LETTER, MARK, UNSPACED

Run = tuple[str, bool]
"""A word, or (if the flag is set) a stretch of an unspaced script."""

_CHARACTER = regex.compile(rf".{MARK}*", regex.V1)
_TAG_END = regex.compile(r"[,;|、\r\n\v\f\x85\u2028\u2029]")
_TAG_GAP = regex.compile(r"[\s_\-‐]+")
_CONTENT_MORPHEMES = ("NNG", "NNP", "NR", "NP", "VV", "VA", "XR", "MAG", "SL", "SH", "SN", "W_")


@cache
def _run_pattern(split_unspaced: bool) -> Any:
    base = LETTER + DIGIT + ("" if split_unspaced else UNSPACED)
    link = rf"(?<={LETTER})'(?={LETTER})|(?<={DIGIT})\.(?={DIGIT})"
    word = rf"{LETTER}#|[{base}][{base}{MARK}]*+(?:(?:{link})[{base}{MARK}]++)*+(?:(?<={LETTER})\+\+)?"
    emoji = rf"{FLAG_HALF}{{1,2}}|{EMOJI}(?:{EMOJI_TRIM}|\u200d{EMOJI})*+"
    return regex.compile(rf"({word}|{emoji})|({UNSPACED}[{UNSPACED}{MARK}]*+)", regex.V1)


def find_runs(text: str, split_unspaced: bool) -> list[Run]:
    """The words of a normalised text. Unless ``split_unspaced``, every script counts as spaced."""
    return [(word or stretch, not word) for word, stretch in _run_pattern(split_unspaced).findall(text)]


def has_word(text: str) -> bool:
    """Whether a normalised text holds any word."""
    return _run_pattern(False).search(text) is not None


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


def split_tags(text: str) -> list[str]:
    """The pieces of a delimited list of tags."""
    return list(_TAG_END.split(text))


def clean_tag(tag: str) -> str:
    """One spelling for a normalised tag. Dashes at its ends stay, so ``c--`` is not ``c``."""
    tag = tag.strip().removeprefix("#").strip()
    core = tag.strip("-_")
    spaced = _TAG_GAP.sub(" ", core).strip()
    return tag.replace(core, spaced, 1) if spaced else ""


@cache
def _kiwi() -> Any:
    return import_extra("kiwipiepy", "korean").Kiwi()


def content_morphemes(text: str) -> list[Run]:
    """Korean nouns, verb and adjective stems and adverbs, with numbers and foreign words."""
    text = text.encode(errors="replace").decode()  # Kiwi refuses lone surrogates
    return [(token.form, False) for token in _kiwi().tokenize(text) if token.tag.startswith(_CONTENT_MORPHEMES)]
