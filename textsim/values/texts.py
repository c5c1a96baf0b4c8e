"""Names and titles of any sort, compared word by word. People, firms and addresses refine how a cell is split."""

import re
from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Mask, Positions
from textsim.values.alignment import Alignment, WordSets
from textsim.values.deciding_words import FIRST_AMOUNT_GROUP, FORM_GROUP, NUMBER_GROUP, OPTIONAL, Role
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import Kind, edits, lengths, strings
from textsim.values.legal_forms import cut_form, cut_unspaced_form
from textsim.values.model_codes import ModelCodes
from textsim.values.scripts import latin_names, plain_letters
from textsim.values.vocabulary import Link
from textsim.values.words import COUNTED, split_words

FEW_WORDS = 3
"""A number or a word such as "live" decides only among so few unshared words. A seller's noise holds many."""
LONGEST_TYPED = 60
"""Up to this many letters, a slip is also looked for across the spaces."""

_VARIANT_GROUPS = (1 << FIRST_AMOUNT_GROUP) - 1
_AMOUNT_GROUPS = (1 << FORM_GROUP) - 1 - _VARIANT_GROUPS
_ARTICLES = {"the", "and", "of", "for", "de"}
_DIRECTED = {"to", "from", "into", "than", "before", "after"}
_BETWEEN_CHARACTERS = re.compile("(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")
_NOT_LATIN = re.compile("[\u0370-\u1cff\u3040-\ud7ff]")
_BETWEEN_WORDS = re.compile("(?<![0-9]) | (?![0-9])")
_WITH_A_YEAR = re.compile(r"([^(]*\w[^(]*) \(((?:19|20)[0-9]{2})\)")
_SEQUEL = re.compile(rf"(?: (?:{'|'.join(COUNTED)}))? (?:[2-9]|1[0-9])$")


class Texts(Kind):
    """One deciding word or number outweighs all the words that two names share."""

    name = "text"
    noun = "value"
    are_firms = False

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return True

    def split(self, text: str) -> list[str]:
        """The words of a cell in plain letters."""
        if text.endswith(")") and (dated := _WITH_A_YEAR.fullmatch(text)):
            return [*self.split(dated[1]), OPTIONAL + dated[2]]
        text, unspaced_form = cut_unspaced_form(text)
        words, form = cut_form(split_words(text), self.are_firms)
        if len(words) > 1 and words[-1] == "the":
            words = ["the", *words[:-1]]
        return [*words, OPTIONAL + (form or unspaced_form)] if form or unspaced_form else words

    def __init__(self, cells: Sequence[str]) -> None:
        words = [tuple(self.split(plain_letters(cell))) for cell in cells]  # the garbage collector skips such tuples
        spellings = list(map(_spelling, words))
        for latin, original in latin_names(spellings).items():
            words[latin], spellings[latin] = words[original], spellings[original]
        self.spellings = strings(spellings)
        self.words = WordSets(words)
        self.unspaced = strings(list(map(_unspaced, spellings)))
        self.lengths = lengths(self.unspaced)
        self.acronyms = strings(list(map(_acronym, spellings)))
        self.codes = ModelCodes(self.words, self.unspaced)
        self.is_latin = np.array([cell.isascii() or not _NOT_LATIN.search(cell) for cell in cells], bool)
        self.is_directed = np.array([not _DIRECTED.isdisjoint(each) for each in words], bool)
        self.sequel_words = np.fromiter(map(_count_sequel_words, spellings), np.int64, len(spellings))

    def compare(self, a: Positions, b: Positions) -> Comparison:
        aligned = self.words.align(a, b)
        n_paired = aligned.n_shared + aligned.n_linked
        fewer, more = np.sort([aligned.a.size, aligned.b.size], axis=0)
        clashes = aligned.a.groups & aligned.b.groups
        are_equal = self.unspaced[a] == self.unspaced[b]
        are_reordered = (more == 0) & (aligned.n_linked == 0) & ~are_equal
        has_kin, all_paired = (n_paired > 0) & ~are_equal, (more == 0) & (n_paired > 0)
        scripts_differ = self.is_latin[a] != self.is_latin[b]
        only_sounds_differ = all_paired & (aligned.links == 1 << Link.SAME_SOUND)
        rules = {
            Finding.OTHER_AMOUNT: has_kin & (clashes & _AMOUNT_GROUPS > 0),
            Finding.OTHER_NUMBER: (n_paired > 0) & (more <= FEW_WORDS) & self._numbers_clash(aligned),
            Finding.OTHER_VARIANT: ((n_paired > 0) & (clashes & _VARIANT_GROUPS > 0))
            | (are_reordered & self.is_directed[a]),
            Finding.ADDED_VARIANT: has_kin & (more <= FEW_WORDS) & self._one_is_a_variant(a, b, aligned),
            Finding.OTHER_FORM: (are_equal | all_paired) & (clashes >> FORM_GROUP & 1 > 0),
            Finding.OTHER_SCRIPT: (are_equal | only_sounds_differ) & scripts_differ,
            Finding.SAME: are_equal,
            Finding.REORDERED: are_reordered,
            Finding.TYPO: (all_paired & (aligned.uses(Link.TYPO) | only_sounds_differ))
            | self._are_one_slip_apart(a, b, aligned),
            Finding.NICKNAME: all_paired & aligned.uses(Link.NICKNAME),
            Finding.SHORTENED: all_paired,
            Finding.ACRONYM: (self.acronyms[a] == self.unspaced[b]) | (self.acronyms[b] == self.unspaced[a]),
            Finding.MORE_WORDS: has_kin & (fewer == 0),
            Finding.OTHER_WORD: has_kin
            & ((aligned.n_shared > 0) | aligned.uses(Link.TYPO) | aligned.uses(Link.SAME_SOUND)),
        }
        paired = aligned.n_shared + 0.8 * aligned.n_linked
        closeness = np.where(are_equal, 1, 2 * paired / np.maximum(self.words.sizes[a] + self.words.sizes[b], 1))
        return Comparison.of(rules, closeness, self.codes.shared(a, b))

    def _numbers_clash(self, aligned: Alignment) -> Mask:
        """Each has a number of its own, or the two differ in nothing but a code."""
        only_codes = (aligned.a.roles & aligned.b.roles & Role.CODE > 0) & (aligned.a.size + aligned.b.size == 2)
        return np.asarray(((aligned.a.groups & aligned.b.groups) >> NUMBER_GROUP & 1 > 0) | only_codes)

    def _one_is_a_variant(self, a: Positions, b: Positions, aligned: Alignment) -> Mask:
        """One is the other with "non" or "live", or with a sequel's number."""
        result = np.zeros(len(a), bool)
        for cell, own, other in ((a, aligned.a, aligned.b), (b, aligned.b, aligned.a)):
            is_sequel = (own.groups >> NUMBER_GROUP & 1 > 0) & (own.size <= self.sequel_words[cell])
            result |= (other.size == 0) & (is_sequel | (own.roles & Role.MARKS_VARIANT > 0))
        return result

    def _are_one_slip_apart(self, a: Positions, b: Positions, aligned: Alignment) -> Mask:
        """Finds what words hide: a slip beside a lost space, or a digit for a letter."""
        shorter, longer = np.sort([self.lengths[a], self.lengths[b]], axis=0)
        may = (longer - shorter <= 1) & (shorter >= 6) & (longer <= LONGEST_TYPED) & self.is_latin[a]
        has_number = [side.roles & Role.NUMBER > 0 for side in (aligned.a, aligned.b)]
        may &= ~(has_number[0] & has_number[1])
        may &= (aligned.a.size != aligned.b.size) | (has_number[0] != has_number[1])
        may &= (aligned.a.size > 0) & (aligned.b.size > 0)
        may[may] = edits(self.unspaced[a[may]], self.unspaced[b[may]])[0] == 1
        return np.asarray(may)


def _spelling(words: Sequence[str]) -> str:
    text = " ".join(words).partition(" " + OPTIONAL)[0].removeprefix("the ")
    return text if text.isascii() else _BETWEEN_CHARACTERS.sub("", text)


def _unspaced(spelling: str) -> str:
    """Two numbers keep the space between them."""
    joined = spelling.replace(" and ", " ").replace(" ", "")
    return joined if joined.isalpha() else _BETWEEN_WORDS.sub("", spelling.replace(" and ", " "))


def _count_sequel_words(spelling: str) -> int:
    """How many words at its end number a sequel: one for "2", and two for "part 2"."""
    found = _SEQUEL.search(spelling) if spelling[-1:].isdigit() else None
    return found[0].count(" ") if found else 0


def _acronym(spelling: str) -> str:
    if not 2 <= spelling.count(" ") <= 9:
        return ""
    return "".join([word[0] for word in spelling.split() if word not in _ARTICLES])
