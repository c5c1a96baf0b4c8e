"""The public index."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import compress, pairwise
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

import numpy as np

from textsim.compare.snippets import Snippet, snippet
from textsim.constraints.cannot_link import Constraints
from textsim.deduplication.pipeline import Rows, find_duplicates
from textsim.deduplication.priority import turns_through
from textsim.deduplication.verify import RowVerifier
from textsim.errors import InputError, InputTypeError, whole_number
from textsim.index import tables
from textsim.index.adding import read_batch, store, stored_blanks
from textsim.index.arguments import as_id, named, read_ids, without_vectors
from textsim.index.copies import StoredSurvey
from textsim.index.counter import TermCounter
from textsim.index.database import APPLICATION_ID, Database
from textsim.index.meanings import HeldModel, read_comparison
from textsim.index.ranking import Ranking, stored_terms_only
from textsim.index.recounting import recount_if_stale
from textsim.index.results import Hit, Hits, Id, Intake, Rejection
from textsim.index.searches import Request
from textsim.index.snapshot import Snapshot
from textsim.planning.defaults import kind_of, make_plan
from textsim.runtime.work import Progress, Work
from textsim.scorers.table import SCORERS, checked_name, ranking_floor
from textsim.search.found import Found, joined
from textsim.search.maxscore import DocumentWeights
from textsim.settings import (
    CollectionLike,
    DocumentLike,
    MetricChoice,
    ModelChoice,
    Settings,
    TokenizerChoice,
    takes_settings,
)
from textsim.text.tokenizer import Splitter, Tokenizer, agrees_with_stored, as_tokenizer, settings_of
from textsim.vectors.collection import Document, read_collection, read_document
from textsim.vectors.meanings import SentenceModel
from textsim.verification.row_reader import RowReader

CHECKED_ON_OPENING = 8 << 20
"""Files up to this many bytes are checked whole. Larger ones are checked as they are read, so opening stays quick."""


class Index:
    """Documents by id, to add to, remove from and search: in memory, or in one SQLite file that is made if need be.

    Each call happens whole or not at all, and is on disk when it returns. Threads may share one ``Index``; each
    process opens its own.

    Args:
        path: The file; None for an index in memory.
        tokenizer: What splits the documents of a new index; ``auto`` if left out. A stored one keeps its own,
            rules included.

    >>> with Index() as index:
    ...     index.add(["plum jam", "engine oil"], ids=["jam", "oil"])
    ...     index.query("Plum jam!")
    ['jam', 'oil']
    [Hit(id='jam', score=1.0)]
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, tokenizer: TokenizerChoice | None = None) -> None:
        if not (path is None or isinstance(path, str | os.PathLike)):
            raise InputTypeError(f"path must name a file, not be a {type(path).__name__}. Pass documents to add().")
        self._tokenizer = as_tokenizer("auto" if tokenizer is None else tokenizer)
        settings = None if path is None else settings_of(self._tokenizer)
        self._snapshot = Snapshot.empty()
        self._survey: StoredSurvey | None = None  # made on first use, as its word counts take 32 MB
        self._held_model: HeldModel | None = None
        self._ranking: Ranking | None = None
        self._database = Database(None if path is None else Path(path))
        try:
            self._open(settings, insist=tokenizer is not None)
            recount_if_stale(self._database, self._tokenizer)
        except BaseException:
            self.close()
            raise
        self._counter = TermCounter(self._tokenizer)

    @property
    def tokenizer(self) -> Splitter:
        """What splits this index's documents and queries."""
        return as_tokenizer(self._tokenizer)

    @takes_settings
    def add(
        self,
        docs: CollectionLike,
        ids: Iterable[Id] | None = None,
        replace: bool = False,
        *,
        n_jobs: int | None = None,
        progress: Progress | bool | None = None,
    ) -> list[Id]:
        """Store documents, and return their ids.

        Args:
            docs: Texts, or lists or sets of tokens.
            ids: A string or an integer for each; if left out, integers that this index has never held.
            replace: Let the last document given an id take the others' place. Otherwise a repeated id is an error.
            n_jobs, progress: Shared settings.

        >>> Index().add(["plum jam", "engine oil"])
        [0, 1]
        """
        docs, given = read_batch(docs, ids)
        counts = self._counter.count(docs, Work.of(n_jobs, progress))
        last = sorted({id: at for at, id in enumerate(given)}.values()) if replace and given else range(len(docs))
        with self._database.transaction(write=True) as sql:
            if replace and given:
                numbers = np.unique(tables.document_numbers(sql, given))
                tables.delete(sql, numbers[numbers != tables.ABSENT])
            added = store(sql, docs, given, counts, last)
        return given or added

    @takes_settings
    def add_new(
        self,
        docs: CollectionLike,
        ids: Iterable[Id] | None = None,
        threshold: float | None = None,
        metric: MetricChoice | None = None,
        *,
        verify: bool | None = None,
        model: ModelChoice | None = None,
        blend: float | None = None,
        p: float | None = None,
        n_jobs: int | None = None,
        progress: Progress | bool | None = None,
    ) -> Intake:
        """Add each document unless ``dedup`` would call it a copy of a stored one, or of one just added.

        Args:
            docs: Texts, or lists or sets of tokens.
            ids: A string or an integer for each; if left out, integers that this index has never held.
            threshold: The lowest similarity that makes a copy; 0.8 for a named metric.
            metric, verify, model, blend, p, n_jobs, progress: Shared settings.

        >>> Index().add_new(["plum jam", "engine oil", "Plum jam!"], ids=["a", "b", "c"]).rejected
        [Rejection(position=2, id='c', duplicate_of='a', score=1.0)]
        """
        settings = Settings.among(locals(), "dedup")
        docs, given = read_batch(docs, ids)
        plan = make_plan(settings, kind_of(docs, dataclasses.replace(settings, tokenizer=self._tokenizer)))
        batch = self._batch(docs, dataclasses.replace(settings, metric=settings.metric or plan.metric))
        with self._database.transaction(write=True) as sql:
            stored = self._current(sql)
            scorer = read_comparison(sql, batch, stored).for_dedup().scorer
            turns = turns_through(np.arange(len(docs)), len(scorer.layout))
            verifier = self._verifier(sql, stored, batch) if plan.verify else None
            rows = Rows(scorer, turns, Constraints.of_keys(None, len(turns)), verifier, within_too=True)
            removals = find_duplicates(plan, rows).removals
            if given:
                removals = joined([removals, stored_blanks(sql, stored, given, scorer.layout)])
                removals = removals.where(np.argsort(removals.left))
            kept = np.setdiff1d(np.arange(len(docs)), removals.left).tolist()
            added = store(sql, docs, given, batch.counts, kept)
        new_ids = dict(zip(kept, added, strict=True))

        def rejection(at: int, row: int, score: float) -> Rejection:
            copied = new_ids[row] if row < len(docs) else stored.ids[row - len(docs)]
            return Rejection(at, given[at] if given else None, copied, score)

        return Intake(added, list(map(rejection, *(part.tolist() for part in removals))), plan)

    def remove(self, ids: Iterable[Id]) -> None:
        """Remove the documents with these ids. If one is not stored, none is removed.

        Args:
            ids: The ids.

        >>> index = Index()
        >>> index.remove(index.add(["plum jam"]))
        >>> len(index)
        0
        """
        ids = read_ids(ids)
        with self._database.transaction(write=True) as sql:
            numbers = tables.document_numbers(sql, ids)
            if unknown := list(compress(ids, numbers == tables.ABSENT)):
                raise InputError(f"These ids are not stored: {named(unknown)}. Leave them out. Nothing was removed.")
            tables.delete(sql, np.unique(numbers))

    @takes_settings
    def query(
        self,
        doc: DocumentLike,
        k: int | None = 5,
        threshold: float | None = None,
        metric: MetricChoice = "cosine",
        *,
        model: ModelChoice | None = None,
        blend: float | None = None,
        p: float | None = None,
        k1: float | None = None,
        b: float | None = None,
        n_jobs: int | None = None,
        progress: Progress | bool | None = None,
    ) -> Hits:
        """The ``k`` stored documents most like ``doc``, best first.

        A score is ``similarity(doc, stored, metric, corpus=all_stored)``, or with ``metric="bm25"`` what ``nearest``
        gives. Ties come in order of adding.

        Args:
            doc: A text, or a list or set of tokens.
            k: How many hits at most; None for all that meet ``threshold``.
            threshold: The lowest similarity that counts; any above 0 if left out.
            metric, model, blend, p, k1, b, n_jobs, progress: Shared settings.

        >>> index = Index(tokenizer="tags")
        >>> index.add(["python, images", "rust"], ids=[7, 8])
        [7, 8]
        >>> index.query("Python", metric="jaccard")
        [Hit(id=7, score=0.5)]
        """
        settings = Settings.among(locals(), "rank")
        return self._search(without_vectors(read_document(doc, "doc")), k, threshold, settings)[0]

    @takes_settings
    def query_many(
        self,
        docs: CollectionLike,
        k: int | None = 5,
        threshold: float | None = None,
        metric: MetricChoice = "cosine",
        *,
        model: ModelChoice | None = None,
        blend: float | None = None,
        p: float | None = None,
        k1: float | None = None,
        b: float | None = None,
        n_jobs: int | None = None,
        progress: Progress | bool | None = None,
    ) -> list[Hits]:
        """What ``query`` gives for each document, all from one state of the index.

        Args:
            docs: The queries.
            k: How many hits at most; None for all that meet ``threshold``.
            threshold: The lowest similarity that counts; any above 0 if left out.
            metric, model, blend, p, k1, b, n_jobs, progress: Shared settings.

        >>> Index().query_many(["plum jam", "engine oil"])
        [[], []]
        """
        settings = Settings.among(locals(), "rank")
        return self._search(without_vectors(read_collection(docs)), k, threshold, settings)

    def snippet(self, id: Id, query: DocumentLike, *, width: int = 160) -> Snippet:
        """The stretch of a stored document that has the most of a query's words, with those words marked.

        Args:
            id: The id of a hit.
            query: What was searched for.
            width: The most characters to take from the document.

        >>> index = Index()
        >>> print(index.snippet(*index.add(["Plum jam!"]), "jam"))
        Plum **jam**!
        """
        if (doc := self.get(id)) is None:
            raise InputError(f"The id {id!r} is not stored.")
        return snippet(doc, query, tokenizer=self._tokenizer, width=width)

    def get(self, id: Id) -> Any:
        """The text or tokens stored under an id, or None if there is no such id.

        Args:
            id: The id.

        >>> index = Index()
        >>> index.get(*index.add(["Plum jam!"]))
        'Plum jam!'
        """
        key = as_id(id)
        with self._database.transaction() as sql:
            doc = None if key is None else tables.read_document(sql, key)
        return set(doc) if isinstance(doc, list) and int in map(type, doc) else doc  # a list of numbers is a vector

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make the calls in a ``with`` block happen together, or not at all if it raises. Other writers wait.

        >>> index = Index()
        >>> with index.transaction():
        ...     index.remove(index.add(["plum jam"]))
        """
        with self._database.transaction(write=True):
            try:
                yield
            finally:
                self._snapshot, self._survey = Snapshot.empty(), None  # they may hold changes that are undone

    def check(self) -> None:
        """Read the whole index, and raise if any of it is damaged.

        >>> Index().check()
        """
        with self._database.transaction() as sql:
            tables.check(sql)

    def close(self) -> None:
        """Let go of the file and the memory. Nothing is left to save."""
        self._database.close()
        self._snapshot, self._held_model, self._ranking = Snapshot.empty(), None, None
        self._survey = None

    def __len__(self) -> int:
        with self._database.transaction() as sql:
            return tables.read_state(sql).size

    def __contains__(self, id: Any) -> bool:
        return self.get(id) is not None

    def __iter__(self) -> Iterator[Id]:
        """The ids, in order of adding."""
        with self._database.transaction() as sql:
            return iter(tables.all_ids(sql))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Index: {self._database.path or 'in memory'}>"

    def _open(self, settings: dict[str, Any] | None, insist: bool) -> None:
        with self._database.transaction() as sql:
            blank = not tables.pragma(sql, "schema_version")
        self._database.configure()
        with self._database.transaction(write=blank) as sql:
            if not tables.pragma(sql, "schema_version"):  # asked again: another process may have come first
                tables.create(sql, settings)
                return
            if tables.pragma(sql, "application_id") != APPLICATION_ID:
                raise self._database.foreign()
            if tables.pragma(sql, "page_count") * tables.pragma(sql, "page_size") <= CHECKED_ON_OPENING:
                tables.check(sql)
            stored = tables.read_tokenizer(sql)
        wanted, self._tokenizer = self._tokenizer, stored
        if insist and not agrees_with_stored(wanted, stored):
            raise InputError(
                f"{self._database.name} was built with {self._tokenizer!r}, not {wanted!r}."
                " Leave out the tokenizer to use the stored one, or build a new index."
            )

    def _batch(self, docs: list[Document], settings: Settings) -> Request:
        checked_name(settings)  # before anything is counted or locked
        if settings.model is not None:
            settings = dataclasses.replace(settings, model=self._remembering(settings.model))
        return Request(docs, self._counter.count(docs, settings.work), settings)

    def _verifier(self, sql: Connection, stored: Snapshot, batch: Request) -> RowVerifier:
        tokenizer = self._tokenizer if isinstance(self._tokenizer, Tokenizer) else None
        reader = RowReader(tokenizer, paraphrases=batch.settings.model is not None)
        self._survey = (self._survey or StoredSurvey()).refreshed(sql, stored, reader)
        return self._survey.verifier(sql, stored, batch.docs, reader)

    def _remembering(self, named: ModelChoice) -> SentenceModel:
        held = self._held_model
        if held is None or not held.is_for(named):
            held = self._held_model = HeldModel(named, SentenceModel.of(named))
        return held.model

    def _search(self, docs: list[Document], k: int | None, threshold: float | None, settings: Settings) -> list[Hits]:
        floor = ranking_floor(settings.metric, threshold)
        k = None if k is None else whole_number("k", k)
        if weighting := SCORERS[checked_name(settings)].weighting:
            stored, found = self._rank(docs, weighting(settings), floor, k, settings.work)
        else:
            stored, found = self._compare(self._batch(docs, settings), floor, k)
        hits = list(map(Hit, [stored.ids[row] for row in found.right.tolist()], found.score.tolist()))
        starts = found.left.searchsorted(np.arange(len(docs) + 1)).tolist()
        return [Hits(hits[start:stop]) for start, stop in pairwise(starts)]

    def _compare(self, batch: Request, floor: float, k: int | None) -> tuple[Snapshot, Found]:
        with self._database.transaction() as sql:
            stored = self._current(sql)
            comparison = read_comparison(sql, batch, stored)
        return stored, comparison.for_queries(floor, k).search(floor, k)

    def _rank(
        self, docs: list[Document], formula: DocumentWeights, floor: float, k: int | None, work: Work
    ) -> tuple[Snapshot, Found]:
        counted, terms = self._counter.count_block(docs, work)
        with self._database.transaction() as sql:
            stored = self._current(sql)
            queries = stored_terms_only(sql, stored, counted, terms)
        ranking = self._ranking = Ranking.of(stored, formula, work, last=self._ranking)
        return stored, ranking.search(queries, floor, k, work)

    def _current(self, sql: Connection) -> Snapshot:
        """Call it before a transaction changes anything, or a rollback would leave the snapshot wrong."""
        self._snapshot = self._snapshot.refreshed(sql)
        return self._snapshot
