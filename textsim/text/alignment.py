"""Where two texts differ, word by word and to their ends. RapidFuzz aligns the words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from textsim.text.characters import DIGIT, LETTER, MARK, UNSPACED, normalize
from textsim.text.cuts import Span
from textsim.tuning import tuning

ANCHOR_UNITS = 8
ANCHORS_TRIED = 32

MINUS = r"(?:(?<!\S)[-−](?=\d))"
_WORDLIKE = rf"[{LETTER}{DIGIT}{MARK}]"
_LINK = r"['’]|(?<=\d)[.,:](?=\d)"
_UNIT_KINDS = (
    r"[a-z]{1,50}+(?![\w'’])|[가-힣.,]",  # the commonest, which the slow classes below would also match
    rf"{UNSPACED}{MARK}{{0,8}}",
    rf"{MINUS}?{_WORDLIKE}{{1,200}}(?:(?:{_LINK}){_WORDLIKE}{{1,50}}){{0,8}}",
    r"\S",
)
_UNIT = regex.compile(rf"(?=\S)(?:{'|'.join(_UNIT_KINDS)})", regex.V1)
_ONLY_IN_A, _ONLY_IN_B, _FIRST_SHARED, _CODE_POINTS = "\0", "\1", 2, 0x110000

_key = lru_cache(maxsize=1 << 16)(normalize)


class Change(NamedTuple):
    """The characters of each text that the other lacks at this place. One span may be empty."""

    a: Span
    b: Span


class AlignedUnits(NamedTuple):
    """A text's words, numbers, signs, and single characters of the scripts without dependable spaces."""

    keys: list[str]
    """Case, width and invisible characters make no difference to these."""
    spans: list[Span]

    def span(self, first: int, stop: int) -> Span:
        """The characters of some units; for none, the place after the unit before."""
        if first < stop:
            return self.spans[first][0], self.spans[stop - 1][1]
        place = self.spans[first - 1][1] if first else 0
        return place, place


def units_of(text: str) -> AlignedUnits:
    """Split a text for aligning."""
    found = [(key, unit.span()) for unit in _UNIT.finditer(text) if (key := _key(unit[0]))]
    return AlignedUnits([key for key, _ in found], [span for _, span in found])


def find_changes(a: str, b: str) -> list[Change]:
    """The changes in order.

    >>> find_changes("Take 5 mg daily", "take 50 mg  daily")
    [Change(a=(5, 6), b=(5, 7))]
    """
    if a == b:
        return []
    left, right = units_of(a), units_of(b)
    return [Change(left.span(*in_a), right.span(*in_b)) for in_a, in_b in unit_changes(left.keys, right.keys)]


def unit_changes(a: list[str], b: list[str]) -> Iterator[Change]:
    """The stretches of two lists that lie between what they have in common, counted in items."""
    a_at = b_at = 0
    for a_start, b_start, size in _common_runs(*_as_characters(a, b), 0, 0):
        if (a_start, b_start) != (a_at, b_at):
            yield Change((a_at, a_start), (b_at, b_start))
        a_at, b_at = a_start + size, b_start + size
    if (a_at, b_at) != (len(a), len(b)):
        yield Change((a_at, len(a)), (b_at, len(b)))


def _as_characters(a: list[str], b: list[str]) -> tuple[str, str]:
    """One character for each unit. RapidFuzz would compare the units themselves by their hashes, which can collide."""
    in_b = set(b)
    shared = (unit for unit in dict.fromkeys(a) if unit in in_b)
    codes = dict(zip(shared, map(chr, range(_FIRST_SHARED, _CODE_POINTS)), strict=False))
    return "".join([codes.get(unit, _ONLY_IN_A) for unit in a]), "".join([codes.get(unit, _ONLY_IN_B) for unit in b])


def _common_runs(a: str, b: str, a_offset: int, b_offset: int) -> Iterator[tuple[int, int, int]]:
    """Where each common run starts in the whole texts, and its length."""
    from rapidfuzz.distance import Indel, Postfix, Prefix

    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    if start:
        yield a_offset, b_offset, start
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    a_offset, b_offset = a_offset + start, b_offset + start
    if len(a) * len(b) <= tuning.alignment_cells:
        blocks = Indel.editops(a, b).as_matching_blocks()
        yield from ((a_offset + block.a, b_offset + block.b, block.size) for block in blocks if block.size)
    elif anchor := _anchor(a, b):
        a_cut, b_cut = anchor
        yield from _common_runs(a[:a_cut], b[:b_cut], a_offset, b_offset)
        yield from _common_runs(a[a_cut:], b[b_cut:], a_offset + a_cut, b_offset + b_cut)
    if end:
        yield a_offset + len(a), b_offset + len(b), end


def _anchor(a: str, b: str) -> tuple[int, int] | None:
    """The start of a passage that both have: near the middle of ``a``, and as near the same part of ``b`` as can be."""
    places = (len(a) * step // (ANCHORS_TRIED + 1) for step in range(1, ANCHORS_TRIED + 1))
    for place in sorted(places, key=lambda place: abs(2 * place - len(a))):
        passage, expected = a[place : place + ANCHOR_UNITS], place * len(b) // len(a)
        found = [at for at in (b.find(passage, expected), b.rfind(passage, 0, expected + len(passage))) if at >= 0]
        if found and place:
            return place, min(found, key=lambda at: abs(at - expected))
    return None
