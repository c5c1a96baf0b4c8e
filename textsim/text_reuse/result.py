"""What a search for passages read and found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.text.cuts import Cuts, cuts_by_document
from textsim.text_reuse.inputs import NamedTexts


class Passage(NamedTuple):
    """``docs[doc][start:end]`` holds the same words as the span ``source_start:source_end`` of its source."""

    doc: int
    start: int
    end: int
    source: int
    source_start: int
    source_end: int


class Excerpt(NamedTuple):
    """The part of a source's text that starts at its character ``start``."""

    text: str
    start: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class PassageRun:
    """The passages, by document and then by place, with the texts and settings that gave them."""

    docs: NamedTexts
    min_words: int
    table: Positions
    """One row for each passage, with the fields of a ``Passage``."""
    word_spans: Positions
    """The same passages as (start, stop, source's start), counted in words through their whole collections."""
    coverage: Floats
    excerpts: Sequence[Excerpt]
    """For each passage, a part of the source that holds its span. A stream leaves no more of a source than this."""
    source_labels: Mapping[int, object] | None
    n_others: int | None
    """How many documents the second collection had, if there was one."""

    def __post_init__(self) -> None:
        self.table.flags.writeable = self.coverage.flags.writeable = False

    def column(self, name: str) -> Positions:
        """One field of every passage."""
        return self.table[:, Passage._fields.index(name)]

    def passage(self, row: int) -> Passage:
        return Passage(*self.table[row].tolist())

    def text(self, row: int) -> str:
        """A passage as its document spells it."""
        passage = self.passage(row)
        return self.docs.texts[passage.doc][passage.start : passage.end]

    def most_covered(self) -> Positions:
        """The documents that have a passage, by falling coverage."""
        covered = np.flatnonzero(self.coverage)
        return covered[np.argsort(-self.coverage[covered], kind="stable")]

    def cuts(self) -> Cuts:
        """The passages, as cuts in their documents."""
        return cuts_by_document(*(self.column(name).tolist() for name in ("doc", "start", "end")))
