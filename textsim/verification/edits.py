"""What one edit between two texts amounts to."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from textsim.verification.negation import negated_by_prefix, negations_in
from textsim.verification.numbers import in_digits, is_number, values_in
from textsim.verification.punctuation import telling_signs
from textsim.verification.spelling import is_respelling, is_typo
from textsim.verification.word_counts import WordCounts
from textsim.verification.wording import Wording, size_of

Verdict = Literal["format", "typo", "number", "negation", "sign", "word", "passage"]
"""The first two are noise."""

LEAST_PASSAGE = 30
"""In letters. In an edit of this size a number or a "not" belongs to the rewording."""
FEWEST_FOR_TYPOS, FEWEST_FOR_GRAMMAR = 3, 10
"""In words. Among fewer, any letter or any article may be what sets two names apart."""

_SLIPS_OF_GRAMMAR = frozenset({"a", "an", "the", "is", "are", "that", "it"})
_CHANGED_BY_AN_ARTICLE = frozenset({"few", "little"})
_KOREAN_PARTICLE = re.compile(r"[은는이가을를의]$")
_REFERENCE = re.compile(r"\[(?:\d{1,3}|citation(?: needed)?|edit|sic|ref)\]", re.IGNORECASE)
_CONTRACTIONS = {"cannot": "cant", "willnot": "wont", "not": "nt", "&": "and", "percent": "%"}
_CONTRACTION = re.compile("|".join(_CONTRACTIONS))
_UNITS_WORDS = """
    mg g kg ml l mm cm m km kb mb gb tb oz lb lbs usd eur won million billion percent
"""
_UNITS = frozenset(_UNITS_WORDS.split())
_LAUGHTER = re.compile(r"([\u1100-\u11ff])\1+")
_IN_AN_IDENTIFIER = re.compile(r"(?:[\d_/@]|\w\.)\0|\0(?:[\d_/@(]|\.[a-z])")
_MISREAD_DIGIT = re.compile(r"[a-z][015][a-z]")


class Part:
    """One text's side of an edit: the units from ``first`` to before ``stop``."""

    def __init__(self, wording: Wording, first: int, stop: int) -> None:
        self.wording, self.first, self.stop = wording, first, stop
        self.keys = wording.keys[first:stop]
        self.words = [key for key in self.keys if key[0].isalnum()]
        self.letters = "".join(self.words)

    def written(self, margin: int = 0) -> str:
        return self.wording.written(self.first - margin, self.stop + margin)

    @property
    def shown(self) -> str:
        return self.wording.shown(self.first, self.stop)

    @cached_property
    def has_digits(self) -> bool:
        return any(word[0].isdigit() for word in self.words)

    def signs(self, strict: bool) -> list[str]:
        """The signs that say something."""
        places = [at for at, key in enumerate(self.keys, self.first) if not key[0].isalnum()]
        return telling_signs(self.wording, places, strict)

    def word_places(self) -> Iterator[int]:
        return (at for at, key in enumerate(self.keys, self.first) if key[0].isalnum())

    def with_unit(self) -> "Part":
        """With the number that a unit follows, or the unit that follows a number."""
        following = self.wording.keys[self.stop : self.stop + 1]
        has_unit = self.has_digits and any(word in _UNITS for word in following)
        return Part(self.wording, self.first - self.follows_a_number(), self.stop + has_unit)

    def follows_a_number(self) -> bool:
        return self.first > 0 and self.wording.keys[self.first - 1][0].isdigit()


class Edit(NamedTuple):
    """What the text has at one place, and what its keeper has there."""

    ours: Part
    theirs: Part

    @property
    def is_in_code(self) -> bool:
        return self.ours.wording.is_code and self.theirs.wording.is_code

    def verdict(self, counts: WordCounts) -> Verdict:
        ours, theirs = self
        words = self._verdict_on_words(counts)
        if words not in ("format", "typo") or len(ours.keys) + len(theirs.keys) == len(ours.words) + len(theirs.words):
            return words
        if ours.signs(strict := self.is_in_code) != theirs.signs(strict) and not self._is_spelled_out():
            return "sign"
        return words

    def _verdict_on_words(self, counts: WordCounts) -> Verdict:
        ours, theirs = self
        if ours.has_digits or theirs.has_digits:
            if self._has_equal_numbers():
                return "format"
            if _MISREAD_DIGIT.search(ours.letters + " " + theirs.letters) and self._is_one_letter_off():
                return "typo"
        elif ours.letters == theirs.letters:
            return "format"
        if max(len(ours.letters), len(theirs.letters)) >= LEAST_PASSAGE / 3 and self._is_passage():
            return "passage"
        if self._is_spelled_out() or self._is_reference():
            return "format"
        if ours.has_digits or theirs.has_digits:
            return "number"
        if self._changes_a_negation():
            return "negation"
        if all(any(map(is_number, part.words)) for part in self):
            return "number"
        if not self.is_in_code and (verdict := self._slip(counts)):
            return verdict
        is_unit = ours.follows_a_number() and all(0 < len(part.letters) <= 4 for part in self)
        return "number" if is_unit else "word"

    def _is_passage(self) -> bool:
        ours, theirs = self
        is_long = max(size_of(ours.letters), size_of(theirs.letters)) >= LEAST_PASSAGE
        return is_long and Indel.normalized_similarity(ours.letters, theirs.letters, score_cutoff=0.75) == 0

    def _has_equal_numbers(self) -> bool:
        """Whether the sides are the same but for how a number is written."""
        ours, theirs = self
        if list(map(in_digits, ours.words)) == list(map(in_digits, theirs.words)):
            return True
        our_words, their_words = ("".join(word for word in part.words if not word[0].isdigit()) for part in self)
        return our_words == their_words and values_in(ours.written(2)) == values_in(theirs.written(2))

    def _is_one_letter_off(self) -> bool:
        ours, theirs = self
        is_long = len(ours.letters) == len(theirs.letters) >= 5
        return is_long and ours.has_digits != theirs.has_digits and Indel.distance(ours.letters, theirs.letters) == 2

    def _is_spelled_out(self) -> bool:
        """Whether one side is the other's contraction, sign or abbreviation."""
        short, long = sorted(("".join(part.keys) for part in self), key=len)
        if not short:
            return False
        if len(short) > 3 and short.endswith(".") and long.startswith(short[:-1].removesuffix("s")):
            part = min(self, key=lambda part: len(part.letters))
            return len(part.words) == 1 and long.isalpha() and part.stop < len(part.wording) and not part.has_digits
        return _contracted(short) == _contracted(long)

    def _is_reference(self) -> bool:
        """Whether one side only adds the mark of a footnote."""
        shorter, longer = sorted(self, key=lambda part: len(part.words))
        if shorter.words or "[" not in longer.wording.keys[max(0, longer.first - 1) : longer.stop] or self.is_in_code:
            return False
        written, start = longer.written(), longer.wording.start(longer.first)
        is_index = written.startswith("[") and longer.has_digits and longer.wording.text[start - 1 : start].isalnum()
        return not is_index and size_of(_REFERENCE.sub("", written)) == 0 and self._has_words(FEWEST_FOR_GRAMMAR)

    def _changes_a_negation(self) -> bool:
        ours, theirs = (part.written().casefold() for part in self)
        if not (ours + theirs).isascii():  # a negation there may span several units
            ours, theirs = (part.written(1).casefold() for part in self)
        if len(negations_in(ours)) != len(negations_in(theirs)):
            return True
        return bool(negated_by_prefix(ours, theirs) or negated_by_prefix(theirs, ours))

    def _has_words(self, fewest: int) -> bool:
        return all(part.wording.n_words >= fewest for part in self)

    def _slip(self, counts: WordCounts) -> Literal["format", "typo"] | None:
        """Slips of grammar or of the keyboard, if that is all there is."""
        ours, theirs = self
        if _LAUGHTER.sub(r"\1", ours.letters) == _LAUGHTER.sub(r"\1", theirs.letters):
            return "format"
        if not self._has_words(FEWEST_FOR_TYPOS):
            return None
        places = [list(part.word_places()) for part in self]
        if len(places[0]) != len(places[1]) and self._has_words(FEWEST_FOR_GRAMMAR):
            spare = [at for at in places[len(places[0]) < len(places[1])] if self._is_spare(at)]
            longer = len(places[0]) < len(places[1])
            places[longer] = [at for at in places[longer] if at not in spare]
        if len(places[0]) != len(places[1]):
            return "typo" if self._is_respaced_typo(counts) else None
        verdicts = {self._slip_in_word(our, their, counts) for our, their in zip(*places, strict=True)}
        return None if None in verdicts else "typo" if "typo" in verdicts else "format"

    def _is_spare(self, at: int) -> bool:
        """Whether the longer side's word at this place could be left out: an article, or a word typed twice."""
        wording = max(self, key=lambda part: len(part.words)).wording
        word, before, after = wording.keys[at], wording.keys[at - 1 : at], wording.keys[at + 1 : at + 2]
        if word in _SLIPS_OF_GRAMMAR:
            is_label = wording.units[at] == "A" and at > 0
            return not is_label and _CHANGED_BY_AN_ARTICLE.isdisjoint(after)
        return len(word) > 1 and [word] in (before, after)

    def _is_respaced_typo(self, counts: WordCounts) -> bool:
        """A typo in a word that one side also splits, as a line end does."""
        whole, split = sorted(self, key=lambda part: len(part.words))
        if len(whole.words) != 1 or len(split.words) != 2 or min(map(len, split.words)) < 2:
            return False
        return whole.letters not in split.words and is_typo(whole.letters, split.letters, counts)

    def _slip_in_word(self, our: int, their: int, counts: WordCounts) -> Literal["format", "typo"] | None:
        ours, theirs = self.ours.wording, self.theirs.wording
        a, b = ours.keys[our], theirs.keys[their]
        if a == b or is_respelling(a, b):
            return "format"
        if _is_identifier(ours, our) or _is_identifier(theirs, their):
            return None
        is_name = _is_name(ours, our) and _is_name(theirs, their)
        if not is_name and self._has_words(FEWEST_FOR_GRAMMAR) and _is_inflection(a, b):
            return "format"
        return "typo" if is_typo(a, b, counts, is_name=is_name) else None


def _contracted(text: str) -> str:
    return _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], text)


def _is_inflection(a: str, b: str) -> bool:
    shorter, longer = sorted((a, b), key=len)
    if {a, b} in ({"a", "an"}, {"is", "are"}, {"was", "were"}, {"has", "have"}, {"do", "does"}):
        return True
    if len(shorter) >= 4 and longer == f"{shorter}s":
        return not shorter.endswith(("s", "http"))
    return len(shorter) >= 2 and shorter == _KOREAN_PARTICLE.sub("", longer)


def _is_name(wording: Wording, at: int) -> bool:
    return wording.units[at].istitle() and at > 0 and wording.keys[at - 1] not in ".!?"


def _is_identifier(wording: Wording, at: int) -> bool:
    """Whether a word is an acronym, or part of a code, a path or an address."""
    word, start = wording.units[at], wording.start(at)
    if not word.isascii():
        return False
    around = wording.text[max(0, start - 2) : start] + "\0" + wording.text[start + len(word) : start + len(word) + 2]
    return bool(_IN_AN_IDENTIFIER.search(around)) or (word.isupper() and len(word) < 7 and not wording.text.isupper())
