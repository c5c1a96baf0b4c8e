"""Scores a large collection of texts as ``VectorScorer`` does, without ever holding all its vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy import sparse

from textsim.metrics.explanation import Explanation
from textsim.metrics.formula import Formula, Proxy, Statistics
from textsim.metrics.sets import SetFormula
from textsim.metrics.space import Space
from textsim.metrics.table import Metric, formula_of
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.memory import free_memory
from textsim.runtime.work import Work, weighed_slices
from textsim.scorers.scorer import Scorer
from textsim.scorers.vectors import VectorScorer, fit_vectors
from textsim.search.found import Search
from textsim.search.grouped import GroupSearch, NarrowedSearch
from textsim.search.keyed import Keys
from textsim.settings import Settings
from textsim.tables.spooled import SpooledCells, types_in
from textsim.text.tokenizer import Splitter, Tokenizer
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse, Vectors
from textsim.vectors.counting import has_kernel
from textsim.vectors.sides import Layout, Sides
from textsim.vectors.texts import Texts
from textsim.vectors.vectorising import Vocabulary, recipe_for

if TYPE_CHECKING:
    from textsim.scorers.stored_rows import StoredRows

PREFILTERED_PURPOSES = ("dedup", "search")
HASH_FROM_CHARACTERS = 8_000_000
COUNT_FROM_CHARACTERS = 64_000_000
"""Below these, the ordinary engines are as quick, and their memory is no concern."""


class PrefilteredScorer(Scorer):
    """Loads the rows that it is asked about, and scores them by the ordinary ``Space``."""

    def __init__(self, metric: Metric, formula: Formula, rows: "StoredRows", sides: Sides, work: Work) -> None:
        self.metric, self.formula, self.rows, self.work = metric, formula, rows, work
        self.sizes, self.layout = rows.sizes, sides.layout(rows.sizes == 0)
        self._groups: dict[tuple[float, bool], Positions] = {}

    @property
    def symmetric(self) -> bool:
        return self.metric.symmetric

    @property
    def measures_empty(self) -> bool:
        return self.formula.geometric

    @property
    def vocabulary(self) -> Vocabulary:
        return self.rows.vocabulary

    def score(self, left: Positions, right: Positions) -> Floats:
        def score_some(pairs: slice) -> Floats:
            rows, places = _distinct(left[pairs], right[pairs])
            return self.load(rows, Work()).score(*places)

        offsets = np.concatenate([[0], np.cumsum(self.sizes[left] + self.sizes[right] + 1)])
        return np.concatenate([[], *self.work.map(score_some, weighed_slices(offsets, tuning.step_size))])

    def grid(self, left: Positions, right: Positions) -> Floats:
        rows, places = _distinct(left, right)
        return self.load(rows, self.work).grid(*places)

    def distances(self, left: Positions, right: Positions) -> Floats:
        rows, places = _distinct(left, right)
        return self.load(rows, self.work).distances(*places)

    def explain(self, left: int, right: int) -> Explanation:
        both = np.array([left, right])
        matrix, names = self.rows.load_with_terms(both, self.work)
        return VectorScorer(self._space(both, matrix, self.work), names).explain(0, 1)

    def search(self, floor: float) -> Search:
        return GroupSearch(self, floor)

    def keyed_search(self, floor: float, keys: Keys) -> Search:
        # Rows of one key are scored with each other, and each score loads its rows, so leave out all that can be.
        return NarrowedSearch(GroupSearch(self, floor), super().keyed_search(floor, keys))

    def groups(self, floor: float, crossed: bool, n_pairs: int) -> Positions:
        """As ``Stored`` describes it."""
        from textsim.search.prefilter import ALONE, OverlapBounds, find_groups

        if (floor, crossed) not in self._groups:
            proxy = cast(Proxy, proxy_of(self.formula))
            bounds = OverlapBounds.of(float(proxy.floor(floor)), proxy.ratio)
            if not self.rows.is_worth_prefiltering(bounds, n_pairs):
                return np.where(self.layout.empty, ALONE, 0)
            prefixes, n_docs = (
                self.rows.prefixes(self.formula, bounds, crossed),
                self.layout.n_docs if crossed else None,
            )
            self._groups[floor, crossed] = find_groups(prefixes, bounds, len(self.layout), n_docs, self.work)
        return self._groups[floor, crossed]

    def load(self, rows: Positions, work: Work) -> Space:
        """Some ascending rows, numbered from 0."""
        return self._space(rows, self.rows.load(rows, work), work)

    def room(self) -> int:
        """How many terms may be loaded and searched at once."""
        return free_memory() // 2 // self.rows.bytes_a_term

    def _space(self, rows: Positions, matrix: Sparse, work: Work) -> Space:
        layout = Layout(self.layout.empty[rows], len(rows), crossed=False)
        return Space.of(self.metric, self.formula, matrix, layout, work, unit=True)


def _distinct(left: Positions, right: Positions) -> tuple[Positions, tuple[Positions, Positions]]:
    """The rows that either side has, and each side's places among them."""
    rows = np.union1d(left, right)
    return rows, (np.searchsorted(rows, left), np.searchsorted(rows, right))


def fit_prefiltered(metric: Metric, sides: Sides, settings: Settings) -> Scorer:
    """A ``PrefilteredScorer`` for a large search of plain texts, and otherwise the ordinary one."""
    return _prefiltered(metric, sides, settings) or fit_vectors(metric, sides.in_memory(metric.name), settings)


def _prefiltered(metric: Metric, sides: Sides, settings: Settings) -> PrefilteredScorer | None:
    formula, columns = formula_of(metric), [side.documents for side in sides]
    is_plain = settings.corpus is None and settings.vectorizer is None and not formula.fitted_columns_only
    is_blended = settings.model is not None  # a blend scores whole tiles, which would load each row again and again
    if settings.purpose not in PREFILTERED_PURPOSES or not is_plain or is_blended:
        return None
    if any(isinstance(docs, Vectors) or types_in(docs) - {str} for docs in columns):
        return None

    texts, recipe = Texts(*cast(list[Sequence[str]], columns)), recipe_for(settings)
    assert recipe is not None  # only a vectorizer has none
    shingler = shingler_of(recipe.tokenizer) if isinstance(formula, SetFormula) else None
    is_small = texts.lengths.sum() <= (COUNT_FROM_CHARACTERS if shingler is None else HASH_FROM_CHARACTERS)
    if is_small and not tuning.prefilter_always:
        return None
    formula = formula.fit(Statistics(1, settings.given().get(formula.keyword or "")))
    if proxy_of(formula) is None:
        return None

    from textsim.scorers.stored_rows import CountedRows, HashedRows

    on_disk, work = any(isinstance(docs, SpooledCells) for docs in columns), settings.work
    if shingler is None:
        return PrefilteredScorer(metric, formula, CountedRows(texts, recipe, on_disk, work), sides, work)
    return PrefilteredScorer(metric, formula, HashedRows(texts, recipe, shingler, on_disk, work), sides, work)


def shingler_of(tokenizer: Splitter) -> Tokenizer | None:
    """The tokenizer, if its tokens are runs of words, of which most occur once."""
    if isinstance(tokenizer, Tokenizer) and has_kernel(tokenizer) and tokenizer.kind != "chars":
        return tokenizer if tokenizer.ngram[1] > 1 else None
    return None


def proxy_of(formula: Formula) -> Proxy | None:
    """The kind of proxy that a formula has for rows of length 1."""
    return formula.proxy(sparse.csr_array(np.ones((1, 1))))
