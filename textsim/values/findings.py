"""What a comparison of two cells can find, and how each finding is said."""

from enum import IntEnum, auto
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textsim.runtime.arrays import Mask


class Relation(IntEnum):
    """How two cells stand to each other. After ``BLANK``, from the most against a match to the most for one."""

    BLANK = 0
    CONFLICT = 1
    """A deciding word, number or sign differs, however alike the rest is."""
    DIFFERENT = 2
    NEAR = 3
    SLIP = 4
    """One slip of typing would turn one into the other. Both may still be meant."""
    PARTIAL = 5
    """One has all the words of the other, and more."""
    COMPATIBLE = 6
    SAME = 7


class Finding(IntEnum):
    """The reason for a relation."""

    BLANK = 0
    OPPOSITE_SIGN = auto()
    OTHER_AMOUNT = auto()
    OTHER_NUMBER = auto()
    OTHER_VARIANT = auto()
    ADDED_VARIANT = auto()
    OTHER_EXTENSION = auto()
    DIFFERENT = auto()
    OTHER_WORD = auto()
    NEAR = auto()
    OTHER_FORM = auto()
    TYPO = auto()
    SWAPPED_DAY = auto()
    MORE_WORDS = auto()
    LESS_PRECISE = auto()
    SHORTENED = auto()
    NICKNAME = auto()
    ACRONYM = auto()
    REORDERED = auto()
    OTHER_SCRIPT = auto()
    SAME = auto()


MEANINGS = {
    Finding.BLANK: (Relation.BLANK, "one is blank"),
    Finding.OPPOSITE_SIGN: (Relation.CONFLICT, "the same amount with the opposite sign"),
    Finding.OTHER_AMOUNT: (Relation.CONFLICT, "another size or amount"),
    Finding.OTHER_NUMBER: (Relation.CONFLICT, "a number in them differs"),
    Finding.OTHER_VARIANT: (Relation.CONFLICT, "a deciding word differs"),
    Finding.ADDED_VARIANT: (Relation.CONFLICT, "only one has a deciding word or number"),
    Finding.OTHER_EXTENSION: (Relation.CONFLICT, "another extension of one number"),
    Finding.DIFFERENT: (Relation.DIFFERENT, "another {noun}"),
    Finding.OTHER_WORD: (Relation.DIFFERENT, "partly alike, but each has a word that the other lacks"),
    Finding.NEAR: (Relation.NEAR, "close, but not the same {noun}"),
    Finding.OTHER_FORM: (Relation.NEAR, "the same name with another legal form"),
    Finding.TYPO: (Relation.SLIP, "a slip of typing apart"),
    Finding.SWAPPED_DAY: (Relation.SLIP, "the day and the month are swapped"),
    Finding.MORE_WORDS: (Relation.PARTIAL, "one has words that the other leaves out"),
    Finding.LESS_PRECISE: (Relation.COMPATIBLE, "one gives the {noun} less fully"),
    Finding.SHORTENED: (Relation.COMPATIBLE, "one has initials or short forms of the other's words"),
    Finding.NICKNAME: (Relation.COMPATIBLE, "one has a nickname for the other's name"),
    Finding.ACRONYM: (Relation.COMPATIBLE, "one is the acronym of the other"),
    Finding.REORDERED: (Relation.COMPATIBLE, "the same words in another order"),
    Finding.OTHER_SCRIPT: (Relation.SAME, "the same {noun}, in another script"),
    Finding.SAME: (Relation.SAME, "the same {noun}, written another way"),
}
_RELATIONS = np.array([MEANINGS[finding][0] for finding in Finding], np.uint8)


class Comparison(NamedTuple):
    """Aligned arrays with an entry for each pair of cells."""

    findings: NDArray[np.uint8]
    closeness: NDArray[np.float32]
    """From 0 to 1: by distance for numbers, dates and places, and otherwise by letters or words."""
    shared_code: NDArray[np.float32]
    """The rarity, up to 1, of a model code that both hold; -1 if each has its own; otherwise 0."""

    @classmethod
    def of(cls, rules: dict[Finding, Mask], closeness: ArrayLike, shared_code: ArrayLike = 0) -> Self:
        """Each pair gets the first finding whose mask holds for it, or else ``DIFFERENT``."""
        findings = np.select(list(rules.values()), list(rules), Finding.DIFFERENT).astype(np.uint8)
        return cls(findings, *(np.full(len(findings), each, np.float32) for each in (closeness, shared_code)))

    @property
    def relations(self) -> NDArray[np.uint8]:
        """The ``Relation`` of each pair."""
        return _RELATIONS[self.findings]

    def fill(self, places: Mask | slice, part: "Comparison") -> None:
        """Write the comparison of some of the pairs into its places."""
        self.findings[places], self.closeness[places], self.shared_code[places] = part
