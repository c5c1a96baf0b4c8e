"""The gravest thing that would be lost if one text stood in for another."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from rapidfuzz.distance import Indel

from textsim.text.alignment import Change, changed_stretches
from textsim.text.characters import normalize
from textsim.text.cuts import Span
from textsim.text.display import excerpt
from textsim.text.negation import negated_by_prefix, negations_in
from textsim.text.quantities import Quantity, changed_name, is_stamp, quantities_in, role_of
from textsim.text.quotes import DropQuotes

DifferenceKind = Literal[
    "amount", "negation", "reply", "passage", "number", "date", "bare number", "extra", "incidental"
]
"""The gravest first. A bare number may be a serial one, and an extra number stands on one side only."""
_RANKS = {kind: rank for rank, kind in enumerate(get_args(DifferenceKind))}

# Sizes are in letters and digits. A Korean, Chinese or Japanese character counts as two.
SMALL_EDIT = 16
"""A change of this size alters a sentence. In a larger one, a "not" may belong to the rewording."""
LONGEST_UNIT = 4
LEAST_PASSAGE = 36
LEAST_REPLY = 10
PROBE = 12
"""A passage is looked for in the keeper in pieces of this size, so that it is found if it only moved."""
MOST_PROBES = 24
PASSAGES_TRIED = 8
LEAST_PASSAGE_WORDS = 5
"""Fewer words of that length are a path or an address."""
LONGEST_NOTICE = 200
SHORT_TEXT = 80
"""In a name or a title, even a number that only one side has can set two things apart."""

_NOT_A_LETTER = re.compile(r"[\W_]+")
_ASCII_NON_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff가-힣]")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff가-힣]")
_DIGIT = re.compile(r"\d")
_WORD_END = re.compile(r"[A-Za-z가-힣]{0,8}")
_SIGN_OF_QUOTING = re.compile(r"\n[ \t]*+(?:\w{0,4}>|[|:#] |[-_]{2}|From:|보낸)|(?:wrote|writes|작성):")
_COPYRIGHT = re.compile(r"©|copyright|all rights reserved|무단 ?전재")
_BARE_NUMBER = re.compile(r"[0-9]{2,}")
_REMARKS = {"date": " (a date)", "incidental": " (a time stamp or counter)"}


class Difference(NamedTuple):
    """One way in which a text departs from its keeper."""

    kind: DifferenceKind
    reason: str
    change: Change
    """Where it lies in each text."""
    in_digits: bool = False
    """Whether it lies in the value of a number."""

    @property
    def rank(self) -> int:
        """0 for the gravest kind."""
        return _RANKS[self.kind]


def gravest_difference(text: str, keeper: str, column: str = "") -> Difference | None:
    """Read the whole of a text and of its keeper, which may be cells of a ``column``.

    >>> gravest_difference("Views: 31\\nTake 50 mg daily.", "Views: 7\\ntake 5 mg daily").reason
    'a number changed: 50 mg, where the keeper has 5 mg'
    >>> gravest_difference("Take 5 mg daily.", "Daily, take 5mg") is None
    True
    """
    if text == keeper:
        return None
    found = []
    for difference in _Pair(text, keeper, column).differences():
        if difference.rank == 0:
            return difference
        found.append(difference)
    return min(found, key=lambda difference: difference.rank, default=None)


def numbers_differ(text: str, keeper: str) -> bool:
    """Whether any number was replaced, added or dropped. One that moved with its sentence has not changed.

    >>> numbers_differ("from 9 until 5", "from 5 until 9"), numbers_differ("pay 1,200", "pay 1200")
    (True, False)
    """
    return text != keeper and any(_Pair(text, keeper, "").unequal_numbers())


class _Stretch(NamedTuple):
    """The two sides of a change: normalised, and as their letters alone."""

    change: Change
    ours: str
    theirs: str
    our_letters: str
    their_letters: str

    @property
    def edits(self) -> int:
        """The letters added and dropped, counted until the change is no longer small."""
        return Indel.distance(self.our_letters, self.their_letters, score_cutoff=SMALL_EDIT)


class _Numbers(NamedTuple):
    """The numbers on each side of a change."""

    ours: list[Quantity]
    theirs: list[Quantity]
    stretch: _Stretch


class _Pair:
    def __init__(self, text: str, keeper: str, column: str) -> None:
        self.text, self.keeper, self.column = text, keeper, column
        self.is_short = max(len(text), len(keeper)) <= SHORT_TEXT
        self.stretches = list(map(self._stretch, changed_stretches(text, keeper)))

    def _stretch(self, change: Change) -> _Stretch:
        ours, theirs = normalize(self.text[slice(*change.a)]), normalize(self.keeper[slice(*change.b)])
        return _Stretch(change, ours, theirs, _letters(ours), _letters(theirs))

    def differences(self) -> Iterator[Difference]:
        for numbers in self.unequal_numbers():
            yield from self._replaced(numbers) if numbers.ours and numbers.theirs else self._one_sided(numbers)
        for stretch in self.stretches:
            if 0 < stretch.edits <= SMALL_EDIT:
                yield from self._reworded(stretch)
        yield from self._own_passage()

    def unequal_numbers(self) -> Iterator[_Numbers]:
        places = list(filter(None, map(self._numbers, self.stretches)))
        our_values = {quantity.value for place in places for quantity in place.ours}
        their_values = {quantity.value for place in places for quantity in place.theirs}
        for ours, theirs, stretch in places:
            in_place = len(ours) == len(theirs) and stretch.edits <= SMALL_EDIT
            if len(ours) != len(theirs) and _parts(ours) == _parts(theirs):  # 2025-03-04, and 2025년 3월 4일
                continue
            if not in_place:  # a number that moved with its sentence has not changed
                ours = [quantity for quantity in ours if quantity.value not in their_values]
                theirs = [quantity for quantity in theirs if quantity.value not in our_values]
            if len(ours) != len(theirs) or not all(map(Quantity.equals, ours, theirs)):
                yield _Numbers(ours, theirs, stretch)

    def _numbers(self, stretch: _Stretch) -> _Numbers | None:
        ours, theirs = stretch.change
        if not _DIGIT.search(stretch.ours + stretch.theirs):
            if not (0 < len(stretch.ours) <= LONGEST_UNIT and 0 < len(stretch.theirs) <= LONGEST_UNIT):
                return None
            ours, theirs = _with_neighbours(self.text, ours), _with_neighbours(self.keeper, theirs)
        return _Numbers(list(quantities_in(self.text, *ours)), list(quantities_in(self.keeper, *theirs)), stretch)

    def _replaced(self, numbers: _Numbers) -> Iterator[Difference]:
        for our, their in zip(numbers.ours, numbers.theirs, strict=False):
            if our.equals(their):
                continue
            role = role_of(our, self.text, self.column)
            if role == "date":  # 2000 may be a year, but not if it replaces 1000
                role = role_of(their, self.keeper, self.column)
            ours, theirs = _in_its_word(our, self.text), _in_its_word(their, self.keeper)
            is_bare = role == "number" and _BARE_NUMBER.fullmatch(ours) and _BARE_NUMBER.fullmatch(theirs)
            reason = f"a number changed{_REMARKS.get(role, '')}: {ours}, where the keeper has {theirs}"
            yield Difference(
                "bare number" if is_bare else role, reason, numbers.stretch.change, our.value != their.value
            )

    def _one_sided(self, numbers: _Numbers) -> Iterator[Difference]:
        """An amount that would be lost; or the number that is all that sets two names apart."""
        first, *others = numbers.ours or numbers.theirs
        stands_alone = self.is_short and not others and numbers.stretch.edits <= len(first.written) + 2
        names_it = stands_alone and first.written.isdigit() and not first.written.startswith("0")
        for quantity in numbers.ours:
            if names_it or (quantity.is_measured and quantity.value not in self._keeper_values):
                reason = f"a number that the keeper lacks: {_in_its_word(quantity, self.text)}"
                yield Difference("extra", reason, numbers.stretch.change, in_digits=True)
        if names_it and numbers.theirs:
            reason = f"a number that only the keeper has: {_in_its_word(first, self.keeper)}"
            yield Difference("extra", reason, numbers.stretch.change, in_digits=True)

    @cached_property
    def _keeper_values(self) -> set[tuple[str, ...]]:
        return {quantity.value for quantity in quantities_in(self.keeper, 0, len(self.keeper))}

    def _reworded(self, stretch: _Stretch) -> Iterator[Difference]:
        if added := self._negation(stretch.ours, stretch.theirs, self.keeper):
            yield Difference("negation", f"a negation added: {added}", stretch.change)
        elif dropped := self._negation(stretch.theirs, stretch.ours, self.text):
            yield Difference("negation", f"a negation that only the keeper has: {dropped}", stretch.change)
        elif named := changed_name(stretch.ours, stretch.theirs):
            role, our, their = named
            kind = "incidental" if role == "date" and is_stamp(self.text, stretch.change.a[0]) else role
            yield Difference(kind, f"a {role} changed: {our}, where the keeper has {their}", stretch.change)

    def _negation(self, words: str, other_words: str, other_text: str) -> str | None:
        """The changed words, if they have a negation over the other side's, and not just by their spacing."""
        negations = negations_in(words)
        if not negations or len(negations) <= len(negations_in(other_words)):
            return _short(words) if negated_by_prefix(words, other_words) else None
        ours, theirs = "".join(words.split()), "".join(other_words.split())
        for negation in negations:
            at = ours.find(negation)
            phrase = ours[max(0, at - 1) : at + len(negation) + 1]
            is_repeated = self.is_short and not phrase.isascii() and len(phrase) > 2 and phrase in other_text
            if ours.count(negation) > theirs.count(negation) and not is_repeated:  # 재미없다 재미없다
                return _short(words[max(0, words.find(negation) - 30) :])
        return None

    def _own_passage(self) -> Iterator[Difference]:
        stretches = [each for each in self.stretches if len(each.our_letters) >= LEAST_REPLY and each.edits > 2]
        stretches.sort(key=lambda each: -len(each.our_letters))
        may_quote = stretches and _SIGN_OF_QUOTING.search("\n" + self.text)
        if may_quote and (own := self._reply(stretches[:PASSAGES_TRIED])):
            yield Difference(
                "reply", f"a passage of its own, beside what it quotes: {_short(own)}", stretches[0].change
            )
        for stretch in stretches[:PASSAGES_TRIED]:
            if len(stretch.our_letters) < LEAST_PASSAGE:
                return
            is_prose = len(stretch.ours.split()) >= LEAST_PASSAGE_WORDS or _UNSPACED.search(stretch.ours)
            if is_prose and self._new_letters(stretch.our_letters) >= LEAST_PASSAGE:
                is_notice = len(stretch.our_letters) <= LONGEST_NOTICE and _COPYRIGHT.search(stretch.ours)
                reason = f"a passage of its own that the keeper lacks: {_short(self.text[slice(*stretch.change.a)])}"
                yield Difference("incidental" if is_notice else "passage", reason, stretch.change)

    def _reply(self, stretches: list[_Stretch]) -> str:
        """The text's own lines, if it mostly quotes and these are new."""
        if all(self._new_letters(stretch.our_letters) < LEAST_REPLY for stretch in stretches):
            return ""
        own = DropQuotes()(self.text)
        if len(own) > len(self.text) * 0.7:
            return ""
        letters = _letters(normalize(own))
        return own if self._new_letters(letters) >= max(LEAST_REPLY, len(letters) / 2) else ""

    def _new_letters(self, letters: str) -> float:
        """About how many of these letters are in wording that the keeper has nowhere. A repetition counts once."""
        starts = range(0, max(1, len(letters) - PROBE + 1), max(PROBE // 2, len(letters) // MOST_PROBES))
        probes, keeper = {letters[start : start + PROBE] for start in starts}, self._keeper_letters
        return len(letters) * len([probe for probe in probes if probe not in keeper]) / len(starts)

    @cached_property
    def _keeper_letters(self) -> str:
        return _letters(normalize(self.keeper))


def _letters(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_NON_LETTERS).decode()
    return _WIDE.sub(lambda character: character[0] * 2, _NOT_A_LETTER.sub("", text))


def _with_neighbours(text: str, span: Span) -> Span:
    """From the word before to the word after: a changed unit or sign may stand apart from its number."""
    start, end = span
    return max(start - 20, text.rfind(" ", 0, max(0, start - 1)) + 1), end + 1


def _parts(quantities: list[Quantity]) -> list[str]:
    return [part for quantity in quantities for part in quantity.value]


def _in_its_word(quantity: Quantity, text: str) -> str:
    """A number with the letters that touch it, as in B12 or 2학기."""
    end = quantity.start + len(quantity.written)
    before = _WORD_END.findall(text[max(0, quantity.start - 8) : quantity.start][::-1])[0][::-1]
    return _short(before + quantity.written + _WORD_END.findall(text[end : end + 8])[0])


def _short(text: str) -> str:
    return excerpt(text, 60)
