"""Everything that a dedup's report says, apart from how it looks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from textsim.errors import InputError
from textsim.jobs.deduplication import Deduplication, Rule, run_of
from textsim.jobs.survey import Survey, survey
from textsim.metrics.table import METRICS
from textsim.report.comparison import Comparison, clipped, compare
from textsim.report.writing import read_ids
from textsim.runtime.arrays import Floats
from textsim.scorers.fitting import Fitted
from textsim.search.floors import ALLOWANCE
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.collection import Vectors

MAX_GROUPS = 200
MAX_REMOVALS = 600
"""Shared out among the groups shown."""
MAX_COPIES = 25
MAX_NEAR = 30
MAX_EMPTY = 200
MAX_BYTES = 2_000_000
"""About how much the marked texts of one section may add to the page."""
BINS = 20


class Match(NamedTuple):
    """A document beside its keeper, column by column."""

    id: str
    keeper_id: str
    score: float
    columns: list[Comparison]

    @property
    def numbers_differ(self) -> bool:
        return any(column.numbers_differ for column in self.columns)


class Group(NamedTuple):
    """The weakest of a keeper's ``size`` removals."""

    matches: list[Match]
    size: int


class Bin(NamedTuple):
    """The number of removals that score from ``low`` to just under ``high``; the last bin includes 1."""

    low: float
    high: float
    removals: int


@dataclass(frozen=True)
class Report:
    """The content of the page. Its lists are cut to size, and its counts are not."""

    documents: int
    kept: int
    removed: int
    n_empty: int
    n_groups: int
    threshold: float
    metric: str
    against: bool
    settings: dict[str, str]
    histogram: list[Bin]
    survey: Survey
    groups: list[Group]
    near: list[Match]
    empty: list[tuple[str, str]]


def gather(result: Deduplication, ids: Iterable[Any] | None = None, against_ids: Iterable[Any] | None = None) -> Report:
    """Work out a report's content. Without ids, documents go by their labels, or else their positions."""
    fitted, rule = run_of(result, "make a report")
    docs, against = fitted.sides.docs, fitted.sides.others
    if against is None and against_ids is not None:
        raise InputError("against_ids names the documents of against=, which this dedup did not have. Leave it out.")
    names = read_ids("ids", ids, len(docs), docs.labels)
    keeper_names = names if against is None else read_ids("against_ids", against_ids, len(against), against.labels)
    matcher, surveyed = _Matcher(fitted, names, keeper_names), survey(result)
    empty = result.empty[:MAX_EMPTY].tolist()
    return Report(
        documents=len(names),
        kept=len(result.kept),
        removed=len(result),
        n_empty=len(result.empty),
        n_groups=len(np.unique(result.duplicate_of)),
        threshold=float(rule.threshold),
        metric=fitted.metric,
        against=against is not None,
        settings=_settings(fitted, rule),
        histogram=histogram(result.score, float(rule.threshold)),
        survey=surveyed,
        groups=list(_groups(result, matcher.fresh())),
        near=matcher.fresh().matches(*(part[:MAX_NEAR] for part in surveyed.near)),
        empty=[(clipped(names[row], 200), clipped(docs.shown(row).strip(), 40)) for row in empty],
    )


def histogram(scores: Floats, threshold: float) -> list[Bin]:
    """Bins of a round width, from the threshold to 1."""
    width = next(width for width in (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05) if 1 - threshold <= BINS * width + 1e-9)
    count = max(1, int(np.ceil((1 - threshold) / width - 1e-6)))
    edges = (1 - width * np.arange(count, -1, -1)).round(6).tolist()
    counts = np.bincount(np.searchsorted(edges[1:-1], scores + ALLOWANCE, "right"), minlength=count)
    return list(map(Bin, edges, edges[1:], counts.tolist()))


@dataclass
class _Matcher:
    """Compares documents until a section of the page is full."""

    fitted: Fitted
    ids: Sequence[Any]
    keeper_ids: Sequence[Any]
    size: int = 0

    def fresh(self) -> "_Matcher":
        return _Matcher(self.fitted, self.ids, self.keeper_ids)

    def matches(self, *rows_keepers_scores: Any) -> list[Match]:
        matches = []
        sides = [(column.docs.documents, column.partners.documents) for column in self.fitted.sides.by_column()]
        for row, keeper, score in zip(*(part.tolist() for part in rows_keepers_scores), strict=True):
            if self.size > MAX_BYTES:
                break
            contained = self.fitted.metric == "containment"
            columns = [compare(docs, row, keepers, keeper, contained=contained) for docs, keepers in sides]
            pieces = (piece for column in columns for piece in column.document + column.keeper)
            self.size += sum(len(piece.text.encode(errors="replace")) + 12 for piece in pieces)
            matches.append(Match(clipped(self.ids[row], 200), clipped(self.keeper_ids[keeper], 200), score, columns))
        return matches


def _groups(result: Deduplication, matcher: _Matcher) -> Iterator[Group]:
    """The groups in the order of their weakest removals."""
    order = np.argsort(result.score, kind="stable")
    keepers = result.duplicate_of[order]
    firsts = np.sort(np.unique(keepers, return_index=True)[1])[:MAX_GROUPS]
    members = [order[keepers == keeper] for keeper in keepers[firsts]]
    sizes = np.array([len(group) for group in members])
    copies = next(most for most in range(MAX_COPIES, 0, -1) if np.minimum(sizes, most).sum() <= MAX_REMOVALS)
    for group in members:
        shown = group[:copies]
        if matches := matcher.matches(result.removed[shown], result.duplicate_of[shown], result.score[shown]):
            yield Group(matches, len(group))


def _settings(fitted: Fitted, rule: Rule) -> dict[str, str]:
    docs, against = fitted.sides.docs, fitted.sides.others
    settings = {"metric": fitted.metric, "threshold": f"{float(rule.threshold):g}"}
    if against is None:
        settings["keep"] = rule.keep
    else:
        settings["against"] = f"{len(against):,} documents"
    if len(docs.columns) > 1:
        settings["columns"] = f"{len(docs.columns)}, scored by the lowest"
    if isinstance(first := docs.documents, Vectors):
        settings["vectors"] = f"{first.matrix.shape[1]:,} dimensions"
    elif fitted.settings.vectorizer is None and fitted.metric in METRICS:
        settings["tokenizer"] = "auto" if any(doc and isinstance(doc, str) for doc in first) else "none"
    return settings | {name: _described(value) for name, value in fitted.settings.given().items()}


def _described(value: Any) -> str:
    """An option in a few words. A user's object gives only its name, since its repr may hold a key or a corpus."""
    if isinstance(value, Tokenizer):
        return value.kind if value == Tokenizer(value.kind) else clipped(repr(value), 120)
    if isinstance(value, str | Real):
        return clipped(value, 120)
    if hasattr(value, "shape"):
        return " × ".join(f"{size:,}" for size in value.shape) + " values"
    if isinstance(value, Sequence):
        return f"{len(value):,} given"
    return str(getattr(value, "__name__", type(value).__name__))
