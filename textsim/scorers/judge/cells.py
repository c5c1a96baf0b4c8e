"""Reads the columns of one field as values and as words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered
from textsim.text.folding import split_hangul
from textsim.text.rewriting import rewritten
from textsim.text.splitting import find_runs
from textsim.text.tokenizer import Tokenizer, preparation_of
from textsim.values import ColumnValues, read_column
from textsim.values.column import NO_VALUE

CellWords = tuple[str, ...]

_BLANK_SIGNS = " \t\r\n-\u2013\u2014_.?/\\'\""


class FieldCells(NamedTuple):
    """The distinct cells of a field, in sorted order, so that no sample or tie depends on the order of the rows."""

    values: ColumnValues
    words: list[CellWords]
    identities: Positions
    """The same number for cells that differ only in case, accents or punctuation that means nothing."""
    of_rows: Positions
    """For each row of the tables, its cell."""


@dataclass(frozen=True)
class CellReader:
    """In a list of names there are no placeholders: a band may be called None."""

    tokenizer: Tokenizer
    has_placeholders: bool

    def read(self, columns: Sequence[Sequence[str]]) -> FieldCells:
        """Read a field's column in each table."""
        cells = sorted(set(chain.from_iterable(columns)))
        place_of = {cell: place for place, cell in enumerate(cells)}
        of_rows = np.fromiter(map(place_of.__getitem__, chain.from_iterable(columns)), np.int64)
        texts = list(map(self._text, cells))
        values = read_column(texts, np.bincount(of_rows, minlength=len(cells)))
        words = list(map(self._words, texts, values.spellings))
        return FieldCells(values, words, self._identities(texts, words), of_rows)

    def _text(self, cell: str) -> str:
        if self.has_placeholders and cell.strip().lower() in NO_VALUE:
            return ""
        return self._folded(cell) if self.tokenizer.ignore else cell

    def _words(self, text: str, spelling: str) -> CellWords:
        if not spelling and self.has_placeholders:  # a tick or a row of stars is a value too
            return tuple(text.strip(_BLANK_SIGNS).split())
        words = spelling.split()
        return tuple(words if spelling.isascii() else chain.from_iterable(map(self._pieces, words)))

    def _pieces(self, word: str) -> list[str]:
        """Korean has spaces, if loose ones. In a script without any, each two neighbouring characters are a word."""
        pieces: list[str] = []
        for run, unspaced in find_runs(word, True, self.tokenizer.rules):
            for part, is_whole in split_hangul(run) if unspaced else [(run, True)]:
                pieces += [part] if is_whole or len(part) == 1 else map("".join, pairwise(part))
        return pieces or [word]

    def _identities(self, texts: list[str], words: list[CellWords]) -> Positions:
        """A spelling leaves out such things as Mr and Mrs, so cells that share one must have the same letters too."""
        by_words = numbered(words)
        is_shared = (np.bincount(by_words)[by_words] > 1).tolist()
        letters = (
            tuple(find_runs(self._folded(text), True, self.tokenizer.rules)) if shares and spelled else ()
            for text, shares, spelled in zip(texts, is_shared, words, strict=True)
        )
        return numbered(zip(by_words.tolist(), letters, strict=True))

    def _folded(self, text: str) -> str:
        return rewritten(text, preparation_of(self.tokenizer).steps)
