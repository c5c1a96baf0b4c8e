"""The words of a column, and how two of them may stand for each other."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from textsim.runtime.arrays import Mask, Positions
from textsim.text.folding import jamo_table
from textsim.values.deciding_words import NO_GROUP, Role, role_and_group
from textsim.values.kind import Strings, edits, lengths, pairwise, strings
from textsim.values.scripts import sound_of

SHORTEST_WITH_A_TYPO, SHORTEST_WITH_TWO = 4, 8
"""The letters of the longer word."""


_VOWEL_BITS = sum(1 << ord(vowel) % 32 for vowel in "aeiou")


class Link(IntEnum):
    """How one word stands for another. A higher link is a surer one."""

    NONE = 0
    TYPO = 1
    NICKNAME = 2
    SHORTENED = 3
    SAME_SOUND = 4


@cache
def given_names() -> dict[str, set[str]]:
    """English given names, each with its nicknames and the names that it is short for."""
    from nicknames import name_triplets

    related: dict[str, set[str]] = {}
    for name, _, nickname in name_triplets():
        related.setdefault(name, set()).add(nickname)
        related.setdefault(nickname, set()).add(name)
    return related


class Vocabulary:
    """Aligned arrays with an entry for each word."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = strings(words)
        self.letters = strings([word if word.isascii() else word.translate(jamo_table()) for word in words])
        self.lengths = lengths(self.letters)
        self.initials = np.fromiter((ord(word[0]) for word in words), np.int64, len(words))
        self.roles, self.groups = np.array(list(map(role_and_group, words)), np.int64).reshape(-1, 2).T
        self.letter_bits = _letter_bits(self.letters, self.lengths)
        self.is_latin = np.fromiter(map(str.isascii, words), bool, len(words))
        self.is_given_name = np.fromiter(map(given_names().__contains__, words), bool, len(words))

    def has(self, role: Role) -> Mask:
        """Which words have a role."""
        return np.asarray(self.roles & role > 0)

    def links(self, a: Positions, b: Positions) -> NDArray[np.uint8]:
        """The ``Link`` of word ``a[i]`` with word ``b[i]``. No number stands for another, nor does a deciding word."""
        few_letters_differ = np.bitwise_count(self.letter_bits[a] ^ self.letter_bits[b]) <= 3
        few_letters_differ &= np.abs(self.lengths[a] - self.lengths[b]) <= 2
        are_names = self.is_given_name[a] & self.is_given_name[b]
        at = np.flatnonzero(few_letters_differ | are_names | (self.initials[a] == self.initials[b]))
        are_words = (self.roles[a[at]] | self.roles[b[at]]) & (Role.NUMBER | Role.OPTIONAL) == 0
        at = at[are_words & ((self.groups[a[at]] != self.groups[b[at]]) | (self.groups[a[at]] == NO_GROUP))]
        shorter_first = np.where(self.lengths[a[at]] <= self.lengths[b[at]], [a[at], b[at]], [b[at], a[at]])
        pairs, pair_of = np.unique(shorter_first[0] * len(self.words) + shorter_first[1], return_inverse=True)
        links = np.zeros(len(a), np.uint8)
        links[at] = self._links(*np.divmod(pairs, len(self.words)))[pair_of]
        return links

    def _links(self, short: Positions, long: Positions) -> Positions:
        counts, closeness = edits(self.letters[short], self.letters[long])
        are_latin = self.is_latin[short] & self.is_latin[long]
        are_names = self.is_given_name[short] & self.is_given_name[long]
        allowed = (self.lengths[long] >= SHORTEST_WITH_A_TYPO) * 1 + (
            self.lengths[long] >= SHORTEST_WITH_TWO
        ) * are_latin
        may_sound_alike = are_latin & (closeness >= 0.5) & (self.lengths[short] >= 3)
        rules = {
            Link.SAME_SOUND: self._test(may_sound_alike, lambda x, y: sound_of(x) == sound_of(y), short, long),
            Link.NICKNAME: self._test(are_names, lambda x, y: y in given_names()[x], short, long),
            Link.SHORTENED: self._shortens(short, long) & ((counts > 1) | (self.lengths[short] <= 2)) & ~are_names,
            Link.TYPO: (counts <= allowed) & ~(are_names & (self.initials[short] != self.initials[long])),
        }
        return np.select(list(rules.values()), list(rules), Link.NONE)

    def _shortens(self, short: Positions, long: Positions) -> Mask:
        """A word's start, as Ariz for Arizona, or its first letter and some consonants, as Mfg for manufacturing."""
        may = (self.initials[short] == self.initials[long]) & self.is_latin[short]
        is_start = self._test(may, str.startswith, long, short)
        may &= ~is_start & (self.letter_bits[short] & _VOWEL_BITS & ~(1 << self.initials[short] % 32) == 0)
        shared = cpdist(self.words[short[may]].tolist(), self.words[long[may]].tolist(), scorer=LCSseq.similarity)
        may[may] = shared == self.lengths[short[may]]
        return np.asarray(is_start | may)

    def _test(self, where: Mask, test: Callable[[str, str], bool], a: Positions, b: Positions) -> Mask:
        result = np.zeros(len(where), bool)
        result[where] = pairwise(test, self.words[a[where]], self.words[b[where]])
        return result


def _letter_bits(words: Strings, sizes: Positions) -> Positions:
    """A bit for each letter of each word, which rules out most pairs before their edits are counted."""
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    return np.asarray(np.bitwise_or.reduceat(1 << letters % 32, np.cumsum(sizes) - sizes))
