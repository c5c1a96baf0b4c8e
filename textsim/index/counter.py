"""Counts the terms of an open index's batches, each in the way that is quickest for its size."""

from collections.abc import Sequence

from textsim.runtime.work import Work
from textsim.text.tokenizer import Splitter
from textsim.tuning import tuning
from textsim.vectors.collection import Document, Term, warn_of_ready_tokens
from textsim.vectors.counting import COMPILE_FROM_CHARACTERS, Counts, count_plain, count_terms
from textsim.vectors.rows import CountedBlock


class TermCounter:
    """An index lives through many calls, so loading the kernels pays once all its batches together are large."""

    def __init__(self, tokenizer: Splitter) -> None:
        self.tokenizer = tokenizer
        self._characters_counted = 0

    def count(self, docs: list[Document], work: Work) -> Counts:
        """The counts of a batch."""
        warn_of_ready_tokens(docs, self.tokenizer)
        characters = sum(map(len, docs))
        self._characters_counted += characters
        loading_pays = self._characters_counted >= tuning.compile_delay * COMPILE_FROM_CHARACTERS
        return count_terms(docs, self.tokenizer, work, compiled=loading_pays and characters > tuning.few_characters)

    def count_block(self, docs: list[Document], work: Work) -> tuple[CountedBlock, Sequence[Term]]:
        """The same as bare arrays, which spares a short query the making of a matrix."""
        if sum(map(len, docs)) > tuning.few_characters:
            matrix, terms = self.count(docs, work)
            return (matrix.indptr[1:] - matrix.indptr[:-1], matrix.indices, matrix.data), terms
        warn_of_ready_tokens(docs, self.tokenizer)
        columns: dict[Term, int] = {}
        return count_plain(docs, self.tokenizer, columns), list(columns)
