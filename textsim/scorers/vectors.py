"""Scores rows of numbers by a formula of ``METRICS``. Text becomes such rows by TF-IDF, or by the user's encoder."""

from dataclasses import replace

import numpy as np

from textsim.errors import InputError
from textsim.metrics.direction import Pearson
from textsim.metrics.explanation import Contribution, Explanation
from textsim.metrics.formula import Formula, NeedsCorpusError, Statistics
from textsim.metrics.sets import SetFormula
from textsim.metrics.space import Space
from textsim.metrics.table import Metric, formula_of
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.scorer import Scorer
from textsim.search.engines import open_search
from textsim.search.found import Search
from textsim.settings import Settings
from textsim.vectors.collection import Matrix, Vectors, is_sparse
from textsim.vectors.rows import dense, without_unused_columns
from textsim.vectors.sides import Sides
from textsim.vectors.vectorising import Vectorised, Vocabulary, recipe_for, vectorise


class VectorScorer(Scorer):
    """A space, and what its columns stand for.

    ``uncentred`` has the rows as they came, for Pearson: centring hides which columns a row uses.
    """

    def __init__(self, space: Space, names: Vocabulary | None = None, uncentred: Matrix | None = None) -> None:
        self.space, self.layout, self.work = space, space.layout, space.work
        self.names, self.uncentred = names or Vocabulary(), uncentred

    @property
    def symmetric(self) -> bool:
        return self.space.symmetric

    @property
    def tile_size(self) -> int:
        return self.space.tile_size

    @property
    def measures_empty(self) -> bool:
        return self.space.formula.geometric

    @property
    def vocabulary(self) -> Vocabulary:
        return self.names

    def score(self, left: Positions, right: Positions) -> Floats:
        return self.space.score(left, right)

    def grid(self, left: Positions, right: Positions) -> Floats:
        return self.space.grid(left, right)

    def distances(self, left: Positions, right: Positions) -> Floats:
        return self.space.distances(left, right)

    def search(self, floor: float) -> Search:
        return open_search(self.space, floor)

    def explain(self, left: int, right: int) -> Explanation:
        both, formula = np.array([left, right]), self.space.formula
        score, distance = float(self.score(both[:1], both[1:])[0]), float(self.distances(both[:1], both[1:])[0, 0])
        columns, (a, b) = self._values(both)
        in_a, in_b = (a != 0, b != 0) if self.uncentred is None else dense(self.uncentred[both]) != 0
        in_both = in_a & in_b
        with np.errstate(over="ignore", invalid="ignore"):  # an infinite distance has no shares
            shares = formula.shares(a, b)

        rest = 0.0
        if formula.geometric:
            a = b = shares = _scaled_to(shares, np.nan_to_num(distance))
        elif shares[in_both].sum() > 0 and not isinstance(formula, Pearson):
            shares = _scaled_to(shares, score)
        elif not self.layout.empty[both].any():
            rest = float(score - shares[in_both].sum())
        return Explanation(
            self.space.metric.name,
            score,
            distance,
            shared=self._ranked(columns, shares, in_both),
            only_a=self._ranked(columns, a, in_a & ~in_b),
            only_b=self._ranked(columns, b, in_b & ~in_a),
            rest=rest if abs(rest) > 1e-14 else 0.0,
        )

    def _values(self, both: Positions) -> tuple[Positions, Floats]:
        """The columns that matter to a pair, and its two rows in them."""
        rows = self.space.matrix[both]
        if not is_sparse(rows) or self.space.formula.fitted_columns_only:
            return np.arange(rows.shape[1]), dense(rows)
        rows, columns = without_unused_columns(rows)
        return columns, dense(rows)

    def _ranked(self, columns: Positions, weights: Floats, chosen: Mask) -> tuple[Contribution, ...]:
        parts = map(Contribution, map(self.names.name, columns[chosen].tolist()), weights[chosen].tolist())
        return tuple(sorted(parts, key=lambda part: (-abs(part.weight), str(part.term))))


def _scaled_to(shares: Floats, total: float) -> Floats:
    return np.asarray(shares / (shares.sum() or 1) * total)


def fit_vectors(metric: Metric, sides: Sides, settings: Settings) -> VectorScorer:
    """Vectorise the rows, and prepare them for the metric."""
    return scorer_of(metric, vectorise_for(metric, sides, settings), sides, settings)


def vectorise_for(metric: Metric, sides: Sides, settings: Settings) -> Vectorised:
    """The rows of weights, before the metric has prepared them."""
    _check_vectors(metric, sides, settings)
    check_one_source_of_idf(metric, settings)
    collections = {side.name: side.documents for side in sides}
    return vectorise(collections, settings, formula_of(metric).fitted_columns_only)


def scorer_of(metric: Metric, rows: Vectorised, sides: Sides, settings: Settings) -> VectorScorer:
    """Fit the metric's formula to rows of weights."""
    formula, names = _fit_formula(metric, rows, settings)
    unit = names.model is not None and names.model.weighting.norm == "l2"
    space = Space.of(metric, formula, rows.matrix, sides.layout(rows.missing), settings.work, unit=unit)
    return VectorScorer(space, names, rows.matrix if isinstance(formula, Pearson) else None)


def check_one_source_of_idf(metric: Metric, settings: Settings) -> None:
    """Refuse a corpus that a fitted vectorizer would ignore."""
    if settings.corpus is None or formula_of(metric).needs_sample:
        return
    recipe = recipe_for(settings)
    if recipe is not None and recipe.model is not None:
        raise InputError("A fitted vectorizer has its own IDF. Pass corpus= or a fitted vectorizer=, not both.")


def _check_vectors(metric: Metric, sides: Sides, settings: Settings) -> None:
    for side in sides:
        if not isinstance(docs := side.documents, Vectors):
            continue
        if docs.id_list and isinstance(formula_of(metric), SetFormula):
            raise InputError(
                f"{docs.id_list} is a list of numbers other than 0 and 1, which {metric.name} cannot read as a set."
                " Pass ids as set(...), or a vector as a NumPy array."
            )
        if settings.tokenizer is not None or settings.vectorizer is not None:
            raise InputError(f"{side.name} holds vectors already. Leave out tokenizer= and vectorizer=, or pass text.")


def _fit_formula(metric: Metric, rows: Vectorised, settings: Settings) -> tuple[Formula, Vocabulary]:
    """The formula with its parameters, and a vocabulary with all that it needs to give the same scores again."""
    formula, model, sample = formula_of(metric), rows.vocabulary.model, rows.corpus
    lone_pair = settings.purpose == "pair"
    if lone_pair and formula.fitted_columns_only and not rows.prefitted:
        raise NeedsCorpusError(f"{metric.name} on text depends on a whole vocabulary. Pass corpus=.")
    if formula.needs_sample and sample is None:
        if model is not None and model.deviations is not None:
            sample = model.sample
        elif not lone_pair:
            # A blank text is a zero row of the TF-IDF matrix; a missing vector is no observation.
            sample = rows.matrix if model is not None else rows.matrix[~rows.missing]
    fitted = formula.fit(Statistics(rows.width, settings.given().get(formula.keyword or ""), sample, model))
    if formula.needs_sample and model is not None and sample is not None and sample.shape[0] == model.n_documents:
        return fitted, replace(rows.vocabulary, source=model.with_statistics(sample, keep_rows=True))
    return fitted, rows.vocabulary
