"""Pairs off the words of two names, for many pairs of names at once, and tells what is left of each."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Mask, Positions
from textsim.values.deciding_words import NO_GROUP, Role
from textsim.values.vocabulary import Link, Vocabulary

MOST_WORD_PAIRS = 36
"""Two names with more pairs of unshared words than this differ by more than their spelling."""


class Leftovers(NamedTuple):
    """For each pair of names, what one of them has that nothing in the other stands for."""

    size: Positions
    roles: Positions
    """The ``Role`` of any such word."""
    groups: Positions
    """A bit for the group of each such word."""


class Alignment(NamedTuple):
    """Aligned arrays with an entry for each pair of names. Optional words are not counted."""

    n_shared: Positions
    n_linked: Positions
    links: Positions
    """A bit for each ``Link`` that pairs two of their words."""
    a: Leftovers
    b: Leftovers

    def uses(self, link: Link) -> Mask:
        """Which pairs of names have two words with this link."""
        return np.asarray(self.links >> link & 1 > 0)


class WordSets:
    """The words of each cell of a column."""

    def __init__(self, cells: Iterable[Sequence[str]]) -> None:
        column_of: dict[str, int] = defaultdict(count().__next__)
        columns, ends = array("i"), array("i", [0])
        for words in cells:
            columns.extend(map(column_of.__getitem__, dict.fromkeys(words)))
            ends.append(len(columns))
        parts = np.ones(len(columns), np.int8), np.array(columns), np.array(ends)
        self.matrix = sparse.csr_array(parts, shape=(len(ends) - 1, max(len(column_of), 1)))
        self.matrix.sort_indices()
        self.vocabulary = Vocabulary(list(column_of) or ["~"])
        self.is_needed = ~self.vocabulary.has(Role.OPTIONAL)
        self.sizes = self.matrix @ self.is_needed.astype(np.int64)

    def align(self, a: Positions, b: Positions) -> Alignment:
        """Equal words pair off first, and then the others, surest link first. A word has one partner."""
        difference = self.matrix[a] - self.matrix[b]
        pair, word = np.repeat(np.arange(len(a)), np.diff(difference.indptr)), difference.indices.astype(np.int64)
        is_of_a = difference.data > 0
        is_open = self.is_needed[word]
        n_shared = self.sizes[a] - np.bincount(pair[is_of_a & is_open], minlength=len(a))

        x, y = _word_pairs(pair, np.flatnonzero(is_of_a & is_open), np.flatnonzero(~is_of_a & is_open), len(a))
        link_of = self.vocabulary.links(word[x], word[y])
        is_left, n_linked, links = np.ones(len(word), bool), *np.zeros((2, len(a)), np.int64)
        for link in sorted(Link, reverse=True)[:-1]:
            ours, theirs = x[link_of == link], y[link_of == link]
            while (are_free := is_left[ours] & is_left[theirs]).any():
                ours, theirs = ours[are_free], theirs[are_free]
                taken = np.unique(pair[ours], return_index=True)[1]
                is_left[ours[taken]] = is_left[theirs[taken]] = False
                n_linked[pair[ours[taken]]] += 1
                links[pair[ours[taken]]] |= 1 << link
        sides = (self._leftovers(pair[side], word[side], len(a)) for side in (is_left & is_of_a, is_left & ~is_of_a))
        return Alignment(n_shared, n_linked, links, *sides)

    def _leftovers(self, pair: Positions, word: Positions, n_pairs: int) -> Leftovers:
        roles, groups = np.zeros((2, n_pairs), np.int64)
        telling = (self.vocabulary.roles[word] > 0) | (self.vocabulary.groups[word] != NO_GROUP)
        np.bitwise_or.at(roles, pair[telling], self.vocabulary.roles[word[telling]])
        np.bitwise_or.at(groups, pair[telling], 1 << self.vocabulary.groups[word[telling]])
        return Leftovers(np.bincount(pair[self.is_needed[word]], minlength=n_pairs), roles, groups & ~(1 << NO_GROUP))


def _word_pairs(pair: Positions, ours: Positions, theirs: Positions, n_pairs: int) -> tuple[Positions, Positions]:
    """Each entry of ``ours`` with each entry of ``theirs`` that belongs to the same pair of names."""
    n_ours, n_theirs = (np.bincount(pair[side], minlength=n_pairs) for side in (ours, theirs))
    repeats = np.where(n_ours * n_theirs <= MOST_WORD_PAIRS, n_theirs, 0)[pair[ours]]
    first_partner = (np.cumsum(n_theirs) - n_theirs)[pair[ours]]
    steps = np.arange(repeats.sum()) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    return np.repeat(ours, repeats), theirs[np.repeat(first_partner, repeats) + steps]
