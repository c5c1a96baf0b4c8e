"""Rows that hold the very same text, which a score cannot tell from rows with the same terms in another order."""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered, numbered_rows, spread
from textsim.search.keyed import Keys
from textsim.text.characters import normalize
from textsim.vectors.collection import Collection, Vectors
from textsim.vectors.sides import Sides

_WORD = re.compile(r"\w+")


def identical_rows(sides: Sides, spell: Callable[[str], str] = str) -> Positions:
    """A number for each row, shared by the rows whose cells are equal once ``spell`` has rewritten their texts."""
    columns = zip(*(side.columns.values() for side in sides), strict=False)
    numbers = [numbered(cell for docs in column for cell in _cells(docs, spell)) for column in columns]
    return numbers[0] if len(numbers) == 1 else numbered_rows(np.column_stack(numbers))


def _cells(docs: Collection, spell: Callable[[str], str]) -> Iterator[Hashable]:
    if not isinstance(docs, Vectors):
        return (spell(doc) if isinstance(doc, str) else tuple(doc or ()) for doc in docs)
    if not sparse.issparse(docs.matrix):
        return (row.tobytes() for row in docs.matrix)
    matrix = docs.matrix
    spans = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
    return ((matrix.indices[span].tobytes(), matrix.data[span].tobytes()) for span in spans)


class Twins:
    """Breaks ties between partners: an identical text comes first, then one with the same words in the same order."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides

    @cached_property
    def _spellings(self) -> tuple[Positions, Positions]:
        return identical_rows(self.sides), identical_rows(self.sides, _words)

    def likeness(self, left: Positions, right: Positions) -> Positions:
        """For each pair: 2 if its rows are identical, 1 if they differ in case, spacing or punctuation, else 0."""
        exact, loose = self._spellings
        return np.select([exact[left] == exact[right], loose[left] == loose[right]], [2, 1], 0)

    def pairs(self, left: Positions, right: Positions, k: int, keys: Keys | None) -> tuple[Positions, Positions]:
        """Each left row with its first ``k`` twins of either kind, and of those with its keys. Pairs may repeat."""
        lefts, rights = [], []
        keyed = [] if keys is None else [numbered_rows(np.column_stack([each, keys])) for each in self._spellings]
        for spelling in [*self._spellings, *keyed]:
            by_spelling = right[np.argsort(spelling[right], kind="stable")]
            starts = np.searchsorted(spelling[by_spelling], spelling[left])
            ends = np.searchsorted(spelling[by_spelling], spelling[left], "right")
            asking, places = spread(starts, np.minimum(ends - starts, k))
            lefts.append(left[asking])
            rights.append(by_spelling[places])
        return np.concatenate(lefts), np.concatenate(rights)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(normalize(text)))
