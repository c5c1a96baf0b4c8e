"""The result of a search for passages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import index
from os import PathLike
from typing import SupportsIndex

import numpy as np

from textsim.errors import whole_number
from textsim.report.passages import render_passages
from textsim.report.writing import write_page
from textsim.runtime.arrays import Floats, Positions
from textsim.tables.tabular import Tabular, Values
from textsim.text.cuts import without_cuts
from textsim.text.display import count
from textsim.text_reuse.common import CommonPassage, common_passages
from textsim.text_reuse.result import Passage, PassageRun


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
    _run: PassageRun

    def __len__(self) -> int:
        return len(self.doc)

    def __iter__(self) -> Iterator[Passage]:
        return map(self._run.passage, range(len(self)))

    def __getitem__(self, row: SupportsIndex) -> Passage:
        return self._run.passage(index(row))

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
        return self._run.most_covered()[: whole_number("k", k)]

    def most_common(self, k: int = 10) -> list[CommonPassage]:
        """The passages that most documents hold, each with its ``text`` and the positions of those ``docs``.

        Args:
            k: How many at most.

        >>> import textsim
        >>> mails = ["Hi. Sent from my phone", "No. Sent from my phone", "Bye", "Yes. Sent from my phone"]
        >>> textsim.passages(mails, min_words=4).most_common()
        [CommonPassage(text='Sent from my phone', docs=[0, 1, 3])]
        """
        return common_passages(self._run, whole_number("k", k))

    def stripped(self) -> list[str]:
        """The documents with their passages cut out, and every other character as it was.

        >>> import textsim
        >>> textsim.passages(["Buy plum jam."], ["PLUM JAM"], min_words=2).stripped()
        ['Buy .']
        """
        return without_cuts(self._run.docs.texts, self._run.cuts())

    def report(
        self,
        path: str | PathLike[str] | None = None,
        *,
        ids: Iterable[object] | None = None,
        source_ids: Iterable[object] | None = None,
        title: str | None = None,
    ) -> str:
        """An offline web page that ranks the passages, and shows each document with its sources beside it.

        Args:
            path: Where to write the page as well, whole or not at all.
            ids: A name for each document, in place of its index label or its position.
            source_ids: The same for the documents of ``others``.
            title: The page's heading.

        >>> import textsim
        >>> "jam-2" in textsim.passages(["plum jam", "Plum jam!"], min_words=2).report(ids=["jam-1", "jam-2"])
        True
        """
        return write_page(path, lambda: render_passages(self._run, ids=ids, source_ids=source_ids, title=title))

    def _columns(self, rows: slice) -> Values:
        labels = {}
        if (own := self._run.docs.labels) is not None:
            labels["doc_label"] = [own[doc] for doc in self.doc[rows].tolist()]
        if (theirs := self._run.source_labels) is not None:
            labels["source_label"] = [theirs[source] for source in self.source[rows].tolist()]
        return {**{name: self._run.column(name)[rows] for name in Passage._fields}, **labels}

    def _preview(self, rows: slice) -> Values:
        return {**self._columns(rows), "text": list(map(self._run.text, range(len(self))[rows]))}


def as_passages(run: PassageRun) -> Passages:
    """The public form of what a search found."""
    doc, start, end, source, source_start, source_end = run.table.T
    return Passages(doc, start, end, source, source_start, source_end, run.coverage, run)
