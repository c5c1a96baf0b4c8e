"""What searches and jobs return: frozen arrays of 0-based positions, and their scores."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textsim.errors import MissingExtraError

Positions = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def data_frame(columns: Mapping[str, Any]) -> Any:
    """A pandas data frame of the given columns."""
    try:
        import pandas
    except ImportError as error:
        raise MissingExtraError("to_pandas() needs pandas. Run: pip install pandas") from error
    return pandas.DataFrame(columns)


@dataclass(frozen=True, eq=False, repr=False)
class _Result:
    """Read-only arrays, and the weights that they were scored with."""

    _model: Any = field(default=None, kw_only=True)
    """The fitted ``TermModel``, or the user's own vectorizer."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @cached_property
    def vectorizer(self) -> Any:
        """The fitted vectorizer with which ``similarity`` and ``explain`` give these scores; None for vectors."""
        return self._model.to_vectorizer() if hasattr(self._model, "to_vectorizer") else self._model


class Pair(NamedTuple):
    """Two positions and their similarity."""

    left: int
    right: int
    score: float


def _each_pair(left: Positions, right: Positions, score: Floats) -> Iterator[Pair]:
    return map(Pair, map(int, left), map(int, right), map(float, score))


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(_Result):
    """Scored pairs of documents, as the aligned arrays ``left``, ``right`` and ``score``.

    >>> import textsim
    >>> list(textsim.pairs(["plum jam", "pear tart", "Plum jam!"]))
    [Pair(left=0, right=2, score=1.0)]
    """

    left: Positions
    right: Positions
    score: Floats

    def __len__(self) -> int:
        return len(self.left)

    def __iter__(self) -> Iterator[Pair]:
        return _each_pair(self.left, self.right, self.score)

    def __repr__(self) -> str:
        return f"<Pairs: {len(self):,}>"

    def to_pandas(self) -> Any:
        """A data frame with one row for each pair."""
        return data_frame({"left": self.left, "right": self.right, "score": self.score})


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Pairs):
    """Each left document's partner, its ``margin`` over the best other one, and the ``unmatched`` positions.

    >>> import textsim
    >>> textsim.match(["plum jam", "diesel"], ["pear tart", "plum jams"])
    <Matches: 1 matched, 1 unmatched>
    """

    margin: Floats
    unmatched: Positions

    def __repr__(self) -> str:
        return f"<Matches: {len(self):,} matched, {len(self.unmatched):,} unmatched>"

    def to_pandas(self) -> Any:
        """A data frame with one row for each match."""
        return super().to_pandas().assign(margin=self.margin)


@dataclass(frozen=True, repr=False)
class DedupRequest:
    """What a dedup was asked to do, kept so that its report can show texts and try other thresholds."""

    columns: Sequence[Any]
    """One collection for each compared column: a list of documents, or a matrix."""
    against: Sequence[Any] | None
    threshold: float
    metric: str
    keep: Any
    options: Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Deduplication(_Result):
    """Which documents stay, which go, and why.

    ``kept`` and ``removed`` are ascending positions. ``duplicate_of`` and ``score`` are aligned with ``removed``.
    ``empty`` lists the empty documents, which are kept. Length and iteration go over the removals, each a
    ``Pair(removed, duplicate_of, score)``.

    >>> import textsim
    >>> textsim.dedup(["plum jam", "", "Plum jam!"])
    <Deduplication: 2 kept, 1 removed, 1 empty>
    """

    kept: Positions
    removed: Positions
    duplicate_of: Positions
    score: Floats
    empty: Positions
    _request: DedupRequest | None = field(default=None, kw_only=True)

    def __len__(self) -> int:
        return len(self.removed)

    def __iter__(self) -> Iterator[Pair]:
        return _each_pair(self.removed, self.duplicate_of, self.score)

    def __repr__(self) -> str:
        return f"<Deduplication: {len(self.kept):,} kept, {len(self):,} removed, {len(self.empty):,} empty>"

    @cached_property
    def groups(self) -> list[Positions]:
        """One array for each keeper with copies: the keeper (counted in ``against``, if given), then its copies."""
        order = np.argsort(self.duplicate_of, kind="stable")
        keepers, starts = np.unique(self.duplicate_of[order], return_index=True)
        members = np.insert(self.removed[order], starts, keepers)
        members.flags.writeable = False
        return np.split(members, starts + np.arange(len(starts)))[1:]

    def to_pandas(self) -> Any:
        """A data frame with one row for each removal."""
        return data_frame({"removed": self.removed, "duplicate_of": self.duplicate_of, "score": self.score})

    def report(
        self,
        path: str | PathLike[str] | None = None,
        *,
        ids: Iterable[Any] | None = None,
        against_ids: Iterable[Any] | None = None,
        title: str | None = None,
    ) -> str:
        """An offline web page on what went and why, also written to ``path`` if one is given.

        ``ids`` and ``against_ids`` name the documents, in place of their positions.

        >>> import textsim
        >>> "jam-2" in textsim.dedup(["plum jam", "Plum jam!"]).report(ids=["jam-1", "jam-2"])
        True
        """
        from textsim.report.page import write_report

        return write_report(self, path, ids=ids, against_ids=against_ids, title=title)


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(_Result):
    """Each document's cluster in ``labels`` (-1 if empty) and its ``similarity`` to that cluster's centre.

    ``terms`` has the terms that most set each cluster apart. Length and iteration go over the labels.

    >>> import textsim
    >>> textsim.cluster(["plum jam", "plum jam tart", "engine oil", "diesel engine oil"], 2)
    <Clustering: 4 documents in 2 clusters, silhouette 0.74>
    """

    labels: Positions
    similarity: Floats
    silhouette: float
    terms: tuple[tuple[str, ...], ...]

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.terms)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.labels)

    def __repr__(self) -> str:
        return f"<Clustering: {len(self):,} documents in {self.k} clusters, silhouette {self.silhouette:.2f}>"

    def to_pandas(self) -> Any:
        """A data frame with one row for each document."""
        return data_frame({"label": self.labels, "similarity": self.similarity})
