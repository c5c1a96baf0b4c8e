"""What every call starts from: checked options, prepared rows, and the rule for empty documents."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from typing import Any, Literal, TypedDict

import numpy as np

from textsim.errors import EmptyDocumentError, InputError, InputTypeError
from textsim.metrics.direction import Cosine
from textsim.metrics.formula import Formula, NeedsCorpusError, Statistics
from textsim.metrics.pairing import Pairing
from textsim.metrics.sets import SetFormula
from textsim.metrics.table import METRICS, Metric, find_metric
from textsim.results import Floats, Mask, Positions
from textsim.runtime.work import Progress, Work
from textsim.text.tokenizer import Splitter
from textsim.vectors.collection import Collection, Matrix, Vectors, read_collection
from textsim.vectors.embedding import Embedding, Recipe, embed
from textsim.vectors.model import TermModel
from textsim.vectors.rows import row_sizes, take_rows, values_of

COMPILE_FROM_COST = 4e7
"""Below about this many arithmetic steps, NumPy and SciPy are done before Numba has loaded."""
MAX_TILE_SIZE = 1024

Rows = slice | Positions


class Options(TypedDict, total=False):
    """The keywords that every scoring call takes."""

    corpus: Any
    tokenizer: str | Splitter | None
    vectorizer: Any
    on_empty: Literal["zero", "nan", "raise"]
    n_jobs: int | None
    progress: Progress | bool | None
    p: float | None
    variances: Any
    covariance: Any


@dataclass(frozen=True, eq=False)
class Space:
    """The prepared rows of ``docs``, followed by those of ``others`` if the call has them."""

    metric: Metric
    formula: Formula
    matrix: Matrix
    empty: Mask
    n_docs: int
    crossed: bool
    work: Work
    empty_score: float = 0.0
    model: Any = None
    """What made the rows of text: a ``TermModel``, or the user's own vectorizer."""

    @property
    def docs(self) -> slice:
        """The rows of the first collection."""
        return slice(0, self.n_docs)

    @property
    def others(self) -> slice:
        """The rows that the first collection is compared with."""
        return slice(self.n_docs, len(self.empty)) if self.crossed else self.docs

    def present(self, rows: slice) -> Positions:
        """Those of the rows that are not empty."""
        return np.asarray(rows.start + np.flatnonzero(~self.empty[rows]))

    @cached_property
    def pair_cost(self) -> float:
        """Roughly how many arithmetic steps one cell of a grid takes."""
        row_size = values_of(self.matrix).size / max(1, len(self.empty))
        return 1 + row_size / (32 if self.formula.by_products else 1)

    @property
    def large(self) -> bool:
        """Whether comparing all pairs is worth compiled code."""
        return bool(self.n_docs * (self.others.stop - self.others.start) * self.pair_cost >= COMPILE_FROM_COST)

    @property
    def tile_size(self) -> int:
        """The side of a grid that takes a small part of a second."""
        return int(np.clip(sqrt(2e7 / self.pair_cost), 16, MAX_TILE_SIZE))

    def score(self, left: Rows, right: Rows, grid: bool, distance: bool = False) -> Floats:
        """Similarities or distances of some rows, under the rule for empty documents."""
        rows = Pairing(take_rows(self.matrix, left), take_rows(self.matrix, right), grid, self.large)
        with np.errstate(over="ignore", invalid="ignore"):  # shortcuts that overflow are redone
            values = self.formula.distance(rows) if distance else self.formula.similarity(rows)
        if not (distance and self.formula.geometric and self.empty_score == 0):
            values[self.empty[left]] = values[..., self.empty[right]] = self.empty_score + distance
        return values


def read_collections(docs: Any, others: Any = None, others_name: str = "others") -> dict[str, Collection]:
    """A call's one or two collections, by the names that its errors use."""
    named = {"docs": docs} | ({} if others is None else {others_name: others})
    return {name: read_collection(collection, name) for name, collection in named.items()}


def check_options(metric: Metric, options: Options) -> None:
    """Refuse options that are unknown, or that would be ignored."""
    owners = {entry._formula.keyword: name for name, entry in METRICS.items()}
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise InputTypeError(f"Unknown option {name!r}. The shared ones are: {', '.join(Options.__annotations__)}.")
        if value is not None and owners.get(name, metric.name) != metric.name:
            raise InputError(f"{name}= belongs to the metric {owners[name]!r}, not {metric.name!r}.")
    if options.get("on_empty", "zero") not in ("zero", "nan", "raise"):
        raise InputError(f"on_empty must be 'zero', 'nan' or 'raise', not {options['on_empty']!r}.")
    if options.get("tokenizer") is not None and options.get("vectorizer") is not None:
        raise InputError("A vectorizer has its own tokenizer. Pass tokenizer= or vectorizer=, not both.")
    fitted = hasattr(options.get("vectorizer"), "_model")
    if fitted and options.get("corpus") is not None and not metric._formula.needs_sample:
        raise InputError("A fitted vectorizer has its own IDF. Pass corpus= or a fitted vectorizer=, not both.")


def build_space(
    collections: Mapping[str, Collection], metric: str, options: Options, defaults: Recipe | None = None
) -> Space:
    """Read the options, and prepare the rows. ``defaults`` says how this call treats text unless told otherwise."""
    return embed_space(collections, metric, options, defaults)[0]


def embed_space(
    collections: Mapping[str, Collection], metric: str, options: Options, defaults: Recipe | None = None
) -> tuple[Space, Embedding]:
    """As ``build_space``, with the rows as they were before the metric prepared them."""
    entry, recipe = find_metric(metric), defaults or Recipe()
    formula = entry._formula
    check_options(entry, options)
    _check_vectors(collections, entry, options)
    work = Work.of(options.get("n_jobs"), options.get("progress"))
    if (tokenizer := options.get("tokenizer")) is not None:
        recipe = replace(recipe, tokenizer=tokenizer)
    recipe = replace(recipe, vectorizer=options.get("vectorizer"), fitted_columns_only=formula.fitted_columns_only)
    embedding = embed(collections, options.get("corpus"), recipe, work)

    formula, model = _fit(entry, embedding, options, lone_pair=recipe.skip_idf)
    unit_already = type(formula) is Cosine and model is not None and model.weighting.norm == "l2"
    matrix = embedding.matrix if unit_already else formula.prepare(embedding.matrix, work)
    empty = embedding.missing if formula.geometric else row_sizes(matrix) == 0
    if options.get("on_empty") == "raise" and empty.any():
        raise empty_error(collections, empty, lone_pair=recipe.skip_idf)
    n_docs = len(next(iter(collections.values())))
    model = embedding.encoder if model is None else model
    empty_score = np.nan if options.get("on_empty") == "nan" else 0.0
    return Space(entry, formula, matrix, empty, n_docs, len(collections) > 1, work, empty_score, model), embedding


def _check_vectors(collections: Mapping[str, Collection], metric: Metric, options: Options) -> None:
    for name, docs in collections.items():
        if not isinstance(docs, Vectors):
            continue
        if docs.id_list and isinstance(metric._formula, SetFormula):
            raise InputError(
                f"{docs.id_list} is a list of numbers other than 0 and 1, which {metric.name} cannot read as a set."
                " Pass ids as set(...), or a vector as a NumPy array."
            )
        if options.get("tokenizer") is not None or options.get("vectorizer") is not None:
            raise InputError(f"{name} holds vectors already. Leave out tokenizer= and vectorizer=, or pass text.")


def _fit(metric: Metric, embedding: Embedding, options: Options, lone_pair: bool) -> tuple[Formula, TermModel | None]:
    """The formula with its parameters, and the model with all that it needs to give the same scores again."""
    formula, model, sample = metric._formula, embedding.model, embedding.corpus
    if lone_pair and formula.fitted_columns_only and not embedding.prefitted:
        raise NeedsCorpusError(f"{metric.name} on text depends on a whole vocabulary. Pass corpus=.")
    if formula.needs_sample and sample is None:
        if model is not None and model.deviations is not None:
            sample = model.sample
        elif not lone_pair:
            # A blank text is a zero row of the TF-IDF matrix; a missing vector is no observation.
            sample = embedding.matrix if model is not None else embedding.matrix[~embedding.missing]
    given = dict(options).get(formula.keyword or "")
    fitted = formula.fit(Statistics(embedding.matrix.shape[1], given, sample, model))
    if formula.needs_sample and model is not None and sample is not None and sample.shape[0] == model.n_documents:
        model = model.with_statistics(sample, keep_rows=True)
    return fitted, model


def empty_error(collections: Mapping[str, Sized], empty: Mask, lone_pair: bool) -> EmptyDocumentError:
    """The refusal of ``on_empty="raise"``, naming the first few places."""
    parts = np.split(empty, np.cumsum([len(docs) for docs in collections.values()])[:-1])
    places = [
        name if lone_pair else f"{name}[{position}]"
        for name, part in zip(collections, parts, strict=True)
        for position in np.flatnonzero(part)[:10]
    ]
    more = f" and {empty.sum() - len(places):,} more" if empty.sum() > len(places) else ""
    return EmptyDocumentError(f"Empty documents: {', '.join(places)}{more}. Remove them, or pass on_empty='zero'.")
