"""The result of a search for passages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import index
from os import PathLike
from typing import NamedTuple, SupportsIndex

import numpy as np

from textsim.errors import whole_number
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.pages import Pages
from textsim.tables.tabular import Tabular, Values
from textsim.text.cuts import Cuts, cuts_by_document, without_cuts
from textsim.text.display import count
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


@dataclass(frozen=True, eq=False)
class Searched:
    """What a search read, as far as its result needs it."""

    docs: NamedTexts
    min_words: int
    excerpts: Sequence[Excerpt]
    """For each row, a part of the source that holds its span. A stream leaves no more of a source than this."""
    source_labels: Mapping[int, object] | None
    n_others: int | None
    """How many documents the second collection had, if there was one."""


@dataclass(frozen=True, eq=False, repr=False)
class Passages(Tabular):
    """The copied passages, by document and then by place. Length and iteration go over them, each a ``Passage``.

    ``doc`` and ``source`` are positions. ``start``, ``end``, ``source_start`` and ``source_end`` count the characters
    of the texts as they were given. ``coverage`` has one entry for each document: the share of its words that lie in a
    passage. Passages may overlap, but each holds a word that no other does.

    >>> import textsim
    >>> textsim.passages(["plum jam on toast", "Plum jam on rye"], min_words=3)
    <Passages: 1 passage in 1 of 2 documents>
    """

    doc: Positions
    start: Positions
    end: Positions
    source: Positions
    source_start: Positions
    source_end: Positions
    coverage: Floats
    _search: Searched = field(kw_only=True)

    def __post_init__(self) -> None:
        for array in (*self._arrays().values(), self.coverage):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.doc)

    def __iter__(self) -> Iterator[Passage]:
        return map(Passage, *(map(int, array) for array in self._arrays().values()))

    def __getitem__(self, row: SupportsIndex) -> Passage:
        return Passage(*(int(array[index(row)]) for array in self._arrays().values()))

    def __repr__(self) -> str:
        covered, documents = np.count_nonzero(self.coverage), count(len(self.coverage), "document")
        return f"<Passages: {count(len(self), 'passage')} in {covered:,} of {documents}>"

    def most_covered(self, k: int = 10) -> Positions:
        """The documents that have a passage, by falling coverage.

        Args:
            k: How many at most.

        >>> import textsim
        >>> textsim.passages(["plum jam tart", "rye", "plum jam"], ["plum jam"], min_words=2).most_covered().tolist()
        [2, 0]
        """
        covered = np.flatnonzero(self.coverage)
        return covered[np.argsort(-self.coverage[covered], kind="stable")[: whole_number("k", k)]]

    def stripped(self) -> list[str]:
        """The documents with their passages cut out, and every other character as it was.

        >>> import textsim
        >>> textsim.passages(["Buy plum jam."], ["PLUM JAM"], min_words=2).stripped()
        ['Buy .']
        """
        return without_cuts(self._search.docs.texts, cuts_of(self))

    def report(
        self,
        path: str | PathLike[str] | None = None,
        *,
        ids: Iterable[object] | None = None,
        source_ids: Iterable[object] | None = None,
        title: str | None = None,
    ) -> str:
        """An offline web page that shows the documents with their passages marked, and the sources beside them.

        Args:
            path: Where to write the page as well, whole or not at all.
            ids: A name for each document, in place of its index label or its position.
            source_ids: The same for the documents of ``others``.
            title: The page's heading.

        >>> import textsim
        >>> "jam-2" in textsim.passages(["plum jam", "Plum jam!"], min_words=2).report(ids=["jam-1", "jam-2"])
        True
        """
        return Pages.of_passages(self, path, ids=ids, source_ids=source_ids, title=title)

    def _arrays(self) -> dict[str, Positions]:
        return {name: getattr(self, name) for name in Passage._fields}

    def _columns(self, rows: slice) -> Values:
        labels = {}
        if (own := self._search.docs.labels) is not None:
            labels["doc_label"] = [own[doc] for doc in self.doc[rows].tolist()]
        if (theirs := self._search.source_labels) is not None:
            labels["source_label"] = [theirs[source] for source in self.source[rows].tolist()]
        return {**{name: array[rows] for name, array in self._arrays().items()}, **labels}

    def _preview(self, rows: slice) -> Values:
        spans = zip(self.doc[rows], self.start[rows], self.end[rows], strict=True)
        return {**self._columns(rows), "text": [self._search.docs.texts[doc][start:end] for doc, start, end in spans]}


def search_of(result: Passages) -> Searched:
    """The texts and settings that gave a result."""
    return result._search  # noqa: SLF001


def cuts_of(result: Passages) -> Cuts:
    """The passages, as cuts in their documents."""
    return cuts_by_document(result.doc.tolist(), result.start.tolist(), result.end.tolist())
