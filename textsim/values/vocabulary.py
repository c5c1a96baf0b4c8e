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
from textsim.values.kind import edits, lengths, pairwise, strings
from textsim.values.scripts import sound_of

SHORTEST_WITH_A_TYPO, SHORTEST_WITH_TWO = 4, 8
"""The letters of the longer word."""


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
        self.is_latin = np.fromiter(map(str.isascii, words), bool, len(words))
        self.is_given_name = np.fromiter(map(given_names().__contains__, words), bool, len(words))

    def has(self, role: Role) -> Mask:
        """Which words have a role."""
        return np.asarray(self.roles & role > 0)

    def links(self, a: Positions, b: Positions) -> NDArray[np.uint8]:
        """The ``Link`` of word ``a[i]`` with word ``b[i]``. No number stands for another, nor does a deciding word."""
        pairs, pair_of = np.unique(a * len(self.words) + b, return_inverse=True)
        a, b = np.divmod(pairs, max(len(self.words), 1))
        are_words = (self.roles[a] | self.roles[b]) & (Role.NUMBER | Role.OPTIONAL) == 0
        may_link = are_words & ((self.groups[a] != self.groups[b]) | (self.groups[a] == NO_GROUP))
        a, b = a[may_link], b[may_link]
        links = np.zeros(len(pairs), np.uint8)
        links[may_link] = self._links(np.where(self.lengths[a] <= self.lengths[b], [a, b], [b, a]))
        return links[pair_of]

    def _links(self, pairs: Positions) -> Positions:
        short, long = pairs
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
        may &= ~is_start & self._test(may, lambda x, _: not set(x[1:]) & set("aeiou"), short, long)
        shared = cpdist(self.words[short[may]].tolist(), self.words[long[may]].tolist(), scorer=LCSseq.similarity)
        may[may] = shared == self.lengths[short[may]]
        return is_start | may

    def _test(self, where: Mask, test: Callable[[str, str], bool], a: Positions, b: Positions) -> Mask:
        result = np.zeros(len(where), bool)
        result[where] = pairwise(test, self.words[a[where]], self.words[b[where]])
        return result
