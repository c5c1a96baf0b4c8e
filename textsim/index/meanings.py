"""Searches of an index with a sentence model. Its vectors are not in the file, so an open index holds them."""

from dataclasses import dataclass, replace
from os import PathLike
from sqlite3 import Connection

from textsim.index import tables
from textsim.index.searches import BatchComparison, Request, StoredCounts, StoredTexts
from textsim.index.snapshot import Snapshot
from textsim.scorers.blend import blended
from textsim.settings import Settings
from textsim.vectors.collection import Document
from textsim.vectors.meanings import SentenceModel


@dataclass(frozen=True, eq=False)
class HeldModel:
    """A value of ``model=``, and the model that remembers the stored documents' vectors."""

    named: object
    model: SentenceModel

    def is_for(self, named: object) -> bool:
        """Whether ``model=named`` means this model."""
        return named is self.named or (isinstance(named, str | PathLike) and named == self.named)


@dataclass(frozen=True)
class StoredMeanings:
    """A comparison by wording, with the documents that the model must read: the batch's, and the stored ones."""

    wording: StoredCounts | StoredTexts
    batch: list[Document]
    stored: list[Document]
    settings: Settings

    def for_queries(self, floor: float, k: int | None) -> BatchComparison:
        """All the stored rows, since one that shares no word with a query may still be its best."""
        return self._blended(self.wording.for_all_queries(), remembered=self.stored)

    def for_dedup(self) -> BatchComparison:
        return self._blended(self.wording.for_dedup(), remembered=[*self.stored, *self.batch])

    def _blended(self, compared: BatchComparison, remembered: list[Document]) -> BatchComparison:
        scorer = blended(compared.scorer, [*self.batch, *self.stored], self.settings)
        SentenceModel.of(self.settings.model).keep_only(remembered)
        return replace(compared, scorer=scorer)


def read_comparison(sql: Connection, batch: Request, stored: Snapshot) -> StoredCounts | StoredTexts | StoredMeanings:
    """Take from the database all that a batch's comparison needs, with or without a model."""
    if batch.settings.model is None:
        return batch.read_stored(sql, stored)
    without_model = replace(batch, settings=replace(batch.settings, model=None, blend=None))
    docs = tables.read_documents(sql, stored.numbers)
    return StoredMeanings(without_model.read_stored(sql, stored), batch.docs, docs, batch.settings)
