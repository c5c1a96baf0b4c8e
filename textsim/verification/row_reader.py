"""Reads rows under a run's settings. It holds no texts, so it can be sent to where they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textsim.runtime.arrays import Array, Mask, Positions
from textsim.text.display import excerpt
from textsim.text.tokenizer import Tokenizer
from textsim.verification.cleaning import cleaned
from textsim.verification.dress import undressed
from textsim.verification.rows import Cells
from textsim.verification.screen import may_be_copies
from textsim.verification.verifier import Difference, Verifier, as_compared
from textsim.verification.word_counts import WordCounts


@dataclass(frozen=True, eq=False)
class RowReader:
    """A row is a copy if each of its cells is. The methods that take ``cells`` are ``PairReader``s."""

    tokenizer: Tokenizer | None = None
    names: Sequence[str] = ("",)
    is_text: Sequence[bool] = (True,)
    """For each column, whether it is running text. Any other is a label."""
    paraphrases: bool = False
    """Whether other wording is allowed, so that only numbers, signs and negation count."""
    counts: WordCounts | None = None

    def bodies(self, texts: list[str]) -> list[str]:
        """Texts as they are compared, without what stands around them."""
        return [undressed(cleaned(as_compared(text, self.tokenizer))) for text in texts]

    def may_be_copies(self, cells: Cells, left: Positions, right: Positions) -> Mask:
        """A quick look, which turns down most pairs that are no copies."""
        passes = np.ones(len(left), bool)
        for column in cells:
            passes[passes] = may_be_copies(self.bodies(column), left[passes], right[passes])
        return passes

    def are_copies(self, cells: Cells, left: Positions, right: Positions) -> Mask:
        """Whether each left row is a copy of its right one."""
        return np.array([found is None for found in self.differences(cells, left, right)], bool)

    def differences(self, cells: Cells, left: Positions, right: Positions) -> Array:
        """For each pair, the ``Difference`` that keeps its left row, or None."""
        verifier = Verifier(self.counts or WordCounts(), self.tokenizer, self.paraphrases)
        pairs = zip(left.tolist(), right.tolist(), strict=True)
        return np.fromiter((self._difference(verifier, cells, row, keeper) for row, keeper in pairs), object, len(left))

    def _difference(self, verifier: Verifier, cells: Cells, row: int, keeper: int) -> Difference | None:
        for name, is_text, column in zip(self.names, self.is_text, cells, strict=True):
            ours, theirs = column[row], column[keeper]
            if found := verifier(ours, theirs) if is_text else _between_labels(ours, theirs, verifier):
                return found._replace(column=name, reason=f"{name}: {found.reason}") if name else found
        return None


def _between_labels(ours: str, theirs: str, verifier: Verifier) -> Difference | None:
    """A single word, such as a class or a path, may differ only in case."""
    if ours.strip().casefold() == theirs.strip().casefold():
        return None
    if len(ours.split()) > 1 and len(theirs.split()) > 1:
        return verifier(ours, theirs)
    shown = [excerpt(cell, 60) or "a blank" for cell in (ours, theirs)]
    return Difference("word", "{}, where the keeper has {}".format(*shown))
