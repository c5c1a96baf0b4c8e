"""Scores normalised texts by the edits between them, with RapidFuzz."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textsim.errors import InputError
from textsim.metrics.explanation import Explanation
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work, even_slices
from textsim.scorers.edits import find_edits
from textsim.scorers.scorer import Scorer
from textsim.search.blocks import BlockSearch
from textsim.search.found import Found, Search
from textsim.settings import Settings
from textsim.text.splitting import has_word
from textsim.text.tokenizer import Tokenizer
from textsim.text.words import normalized_text
from textsim.tuning import tuning
from textsim.vectors.sides import Layout, Sides

STEPS_A_TILE = 5e7
LEFT_ROWS_A_TILE = 256
"""Few enough for a tile's rows to have much the same length, and so the same partners."""
SLACK = 1e-6
"""Keeps the rounding of a bound from losing a pair that the metric itself accepts."""


class StringMetric(NamedTuple):
    """One of RapidFuzz's measures, and what a search may assume of it."""

    name: str
    module: str
    """Its name in ``rapidfuzz.distance``."""
    most_edits: np.ufunc | None
    """From two lengths, the count of edits that scores 0; None if the measure is not a count."""
    least_length_ratio: Callable[[float], float]
    """From a score, how long the shorter text must be, as a share of the longer."""
    characters_a_step: int = 64

    def function(self, name: str) -> Any:
        """RapidFuzz's ``distance`` or ``similarity``."""
        return getattr(getattr(import_module("rapidfuzz.distance"), self.module), name)


def _as_the_score(score: float) -> float:
    """Each character that the longer text has over the shorter is an edit."""
    return score


def _indel_ratio(score: float) -> float:
    """At best all of the shorter text is kept, which scores 2·shorter / (shorter + longer)."""
    return score / (2 - score)


def _jaro_winkler_ratio(score: float) -> float:
    """Jaro is at most (2 + ratio) / 3, and a common prefix makes up at most 0.4 of what it lacks."""
    return 5 * score - 4


_TABLE = (
    StringMetric("levenshtein", "Levenshtein", np.maximum, _as_the_score),
    StringMetric("damerau_levenshtein", "DamerauLevenshtein", np.maximum, _as_the_score, characters_a_step=1),
    StringMetric("indel", "Indel", np.add, _indel_ratio),
    StringMetric("jaro_winkler", "JaroWinkler", None, _jaro_winkler_ratio),
)
STRING_METRICS = {metric.name: metric for metric in _TABLE}


class StringScorer(Scorer):
    """The similarity is 1 less the count of edits, as a share of the most that texts of those lengths can need."""

    def __init__(self, metric: StringMetric, texts: list[str], layout: Layout, work: Work) -> None:
        self.metric, self.layout, self.work = metric, layout, work
        self.texts: NDArray[np.object_] = np.array(texts, object)
        self.lengths: Positions = np.fromiter(map(len, texts), np.int64, len(texts))

    @property
    def measures_empty(self) -> bool:
        return self.metric.most_edits is not None

    @cached_property
    def tile_size(self) -> int:
        mean_square = float(np.square(self.lengths, dtype=float).sum()) / max(1, len(self.lengths))
        return int(
            np.clip(sqrt(STEPS_A_TILE / (10 + mean_square / self.metric.characters_a_step)), 1, tuning.tile_rows)
        )

    def score(self, left: Positions, right: Positions) -> Floats:
        def score_part(part: slice) -> Floats:
            return self._similarities(self._measure("cpdist", left[part], right[part]), left[part], right[part])

        return np.concatenate([[], *self.work.map(score_part, even_slices(len(left), self.tile_size**2))])

    def grid(self, left: Positions, right: Positions) -> Floats:
        return self._similarities(self._measure("cdist", left, right), left[:, None], right)

    def distances(self, left: Positions, right: Positions) -> Floats:
        measured = self._measure("cdist", left, right).astype(np.float64)
        return 1 - measured if self.metric.most_edits is None else measured

    def reaching(self, left: Positions, right: Positions, floor: float) -> Found:
        """The pairs of a grid that score ``floor`` or more. Told the floor, RapidFuzz gives up on the others early."""
        if self.metric.most_edits is None:
            measured = self._measure("cdist", left, right, cutoff=max(0, floor - SLACK))
            is_candidate = measured >= floor
        else:
            most_edits = self.metric.most_edits(self.lengths[left].max(), self.lengths[right].max())
            cutoff = int((1 - floor) * most_edits + SLACK)
            measured = self._measure("cdist", left, right, cutoff)
            is_candidate = measured <= cutoff
        cells = np.flatnonzero(is_candidate)
        rows, columns = np.divmod(cells, len(right))
        left, right = left[rows], right[columns]
        return Found(left, right, self._similarities(measured.take(cells), left, right)).at_least(floor)

    def search(self, floor: float) -> Search:
        return LengthSearch(self, floor)

    def explain(self, left: int, right: int) -> Explanation:
        rows = np.array([left]), np.array([right])
        edits = find_edits(self.texts[left], self.texts[right], self.metric.module)
        return Explanation(self.metric.name, float(self.score(*rows)[0]), self.distances(*rows).item(), edits=edits)

    def _measure(self, call: str, left: Positions, right: Positions, cutoff: float | None = None) -> NDArray[Any]:
        """Counts of edits, or else similarities, from ``cdist`` for a grid or ``cpdist`` for aligned rows."""
        name, dtype = ("similarity", np.float64) if self.metric.most_edits is None else ("distance", np.int32)
        measure = getattr(import_module("rapidfuzz.process"), call)
        texts = self.texts[left].tolist(), self.texts[right].tolist()
        return np.asarray(measure(*texts, scorer=self.metric.function(name), score_cutoff=cutoff, dtype=dtype))

    def _similarities(self, measured: NDArray[Any], left: Positions, right: Positions) -> Floats:
        if self.metric.most_edits is None:
            return measured
        most_edits = self.metric.most_edits(self.lengths[left], self.lengths[right])
        return np.asarray(1 - measured / np.maximum(most_edits, 1))


@dataclass(frozen=True, eq=False)
class LengthSearch(BlockSearch[StringScorer]):
    """The length filter: texts go in order of length, and each meets only those whose length allows the floor."""

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        within, lengths = right is None, self.rows.lengths
        left = left[np.argsort(lengths[left], kind="stable")]
        right = left if right is None else right[np.argsort(lengths[right], kind="stable")]

        def search_tile(tile: tuple[slice, slice]) -> Found:
            found = self.rows.reaching(left[tile[0]], right[tile[1]], self.floor)
            if not within:
                return found.without_self()
            # Rows of one length are in ascending order, so this takes each pair from the row that comes first.
            left_lengths, right_lengths = lengths[found.left], lengths[found.right]
            in_order = np.where(left_lengths == right_lengths, found.left < found.right, left_lengths < right_lengths)
            return found.where(in_order).upward()

        return self.rows.work.map(search_tile, list(self._tiles(lengths[left], lengths[right], within)), "Searching")

    def _tiles(self, left_lengths: Positions, right_lengths: Positions, within: bool) -> Iterator[tuple[slice, slice]]:
        ratio = max(self.rows.metric.least_length_ratio(self.floor) - SLACK, SLACK)
        height = min(self.rows.tile_size, LEFT_ROWS_A_TILE)
        width = self.rows.tile_size**2 // height
        for part in even_slices(len(left_lengths), height):
            shortest, longest = left_lengths[part.start] * ratio, left_lengths[part.stop - 1] / ratio
            first = part.start if within else int(np.searchsorted(right_lengths, shortest))
            end = int(np.searchsorted(right_lengths, longest, "right"))
            for start in range(first, end, width):
                yield part, slice(start, min(start + width, end))

    def _tile(self, left: Positions, right: Positions, floors: Floats) -> Found:
        found = self.rows.reaching(left, right, float(floors.min()))
        return found.where(found.score >= floors[np.searchsorted(left, found.left)])


def fit_strings(metric: StringMetric, sides: Sides, settings: Settings) -> StringScorer:
    """Normalise the texts. One without a word is empty, as under every other metric."""
    texts = list(map(normaliser(metric.name, settings), sides.texts(metric.name)))
    empty = np.array([not text for text in texts], bool)
    return StringScorer(metric, texts, sides.layout(empty), settings.work)


def normaliser(metric: str, settings: Settings) -> Callable[[str], str]:
    """What turns a text into the string that is compared; an empty document becomes the empty string."""
    tokenizer = settings.tokenizer
    if tokenizer is None:
        return partial(_normalised, Tokenizer())
    if isinstance(tokenizer, Tokenizer) and _only_prepares(tokenizer):
        return partial(_normalised, tokenizer)
    raise InputError(
        f"{metric} compares whole texts, not tokens. Leave out the tokenizer, or set only its fold and ignore."
    )


def _only_prepares(tokenizer: Tokenizer) -> bool:
    """Whether a tokenizer is there for what it does before it splits, so that no setting of it would be lost."""
    preparing = Tokenizer(tokenizer.kind, fold=tokenizer.fold, ignore=tokenizer.ignore, rules=tokenizer.rules)
    return tokenizer == preparing and (tokenizer.kind == "auto" or tokenizer.fold or bool(tokenizer.ignore))


def _normalised(tokenizer: Tokenizer, text: str) -> str:
    text = normalized_text(text, tokenizer)
    return text if has_word(text) else ""
