"""From Dask collections to weighted rows that stay on the workers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter, itemgetter
from sys import getsizeof
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textsim.distributed.census import KeyCounts, take_census
from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.counting import (
    Counted,
    Counter,
    Outline,
    Speller,
    Weigher,
    document_sizes,
    last_lone_term,
    read_texts,
)
from textsim.distributed.partitions import is_dask, partitions
from textsim.errors import InputError, InputTypeError
from textsim.metrics.sets import SetFormula
from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work
from textsim.scorers.prefiltered import shingler_of
from textsim.scorers.strings import STRING_METRICS, normaliser
from textsim.scorers.table import checked_name
from textsim.scorers.vectors import check_one_source_of_idf
from textsim.settings import CollectionLike, Settings
from textsim.vectors.collection import warn_that_tokenizer_is_idle
from textsim.vectors.model import TermModel, fit_model
from textsim.vectors.sides import Layout
from textsim.vectors.vectorising import Recipe, check_corpus_size, recipe_for
from textsim.vectors.weights import NO_TERM_LEFT, PRUNED

if TYPE_CHECKING:
    from textsim.distributed.repeats import Prefiltered

_FORMULAS = {name: formula_of(metric) for name, metric in METRICS.items()}
OFFERED = (
    *(name for name, formula in _FORMULAS.items() if not (formula.geometric or formula.fitted_columns_only)),
    *STRING_METRICS,
)


@dataclass(frozen=True, eq=False)
class Corpus:
    """The rows of ``docs``, followed by those of a second collection. The client holds only the arrays here."""

    cluster: Cluster
    metric: str
    floor: float
    """The lowest score that may be searched for."""
    partitions: Sequence[Future]
    starts: Positions
    """The first row of each partition, and the end of the last."""
    layout: Layout
    lengths: Positions
    """The length of each of ``docs``, as it came."""
    sizes: Positions
    """The number of values in each row; 0 if it has been filtered out."""
    groups: Positions
    """Rows are a pair only if they have the same number here, and it is not negative."""
    identities: Positions | None
    """For a dedup: numbers that only identical documents share."""
    first_shared: int
    """No term with a lower number is in two documents."""
    model: TermModel | None
    task_work: Work

    @property
    def symmetric(self) -> bool:
        """Whether a pair scores the same both ways round."""
        return self.metric not in METRICS or METRICS[self.metric].symmetric


@dataclass
class _Partitions:
    """The fields of each partition's ``Counted``. A list is emptied once it has served, or Dask could not free it."""

    rows: list[Future]
    terms: list[Future]
    texts: list[Future]
    outlines: list[Outline]
    sizes: list[Positions] = field(default_factory=list)
    """The number of values in each document's row."""


class _Weights(NamedTuple):
    """What the client learns of the terms."""

    first_shared: int = 0
    model: TermModel | None = None


def build_corpus(cluster: Cluster, named: Mapping[str, CollectionLike], settings: Settings, floor: float) -> Corpus:
    """Count, reduce and weight. ``named`` has the call's collections; the second may be None."""
    metric, keyed = _checked_metric(settings), settings.purpose == "dedup"
    sides = {name: list(partitions(docs, name)) for name, docs in named.items() if docs is not None or name == "docs"}
    prefiltered = _prefiltered(cluster, list(sides.values()), metric, settings, floor)
    searched = prefiltered.partitions if prefiltered else [partition for side in sides.values() for partition in side]
    if metric in STRING_METRICS:
        speller = Speller(metric, normaliser(metric, settings), keyed)
        parts, weights = _count(cluster, [(speller, name, partition) for name, partition in searched]), _Weights()
        parts.sizes = _sizes(cluster, parts.rows)
    else:
        parts, weights = _count_and_weigh(cluster, searched, metric, settings)

    sizes = np.concatenate(parts.sizes)
    # Documents that were filtered out are all blank by now, yet no copies of each other.
    identities = np.where(sizes > 0, _identities(cluster, parts), ~np.arange(len(sizes))) if keyed else None
    starts = np.cumsum([0, *(len(outline.lengths) for outline in parts.outlines)])
    lengths = prefiltered.lengths if prefiltered else np.concatenate([outline.lengths for outline in parts.outlines])
    layout = Layout(
        prefiltered.empty if prefiltered else sizes == 0, int(starts[len(sides["docs"])]), crossed=len(sides) > 1
    )
    if settings.on_empty == "raise":
        layout.refuse_empty(list(sides))
    return Corpus(
        cluster, metric, floor, parts.rows, starts, layout, lengths[layout.docs], sizes, np.zeros_like(sizes),
        identities, *weights, settings.work,
    )  # fmt: skip


def _prefiltered(
    cluster: Cluster, sides: list[list[tuple[str, object]]], metric: str, settings: Settings, floor: float
) -> "Prefiltered | None":
    """Prefilter by repeated shingles, if the call compares plain sets of them."""
    formula = _FORMULAS.get(metric)
    if not isinstance(formula, SetFormula) or settings.corpus is not None or settings.vectorizer is not None:
        return None
    shingler = shingler_of(_recipe(metric, settings, cluster.work).tokenizer)
    if shingler is None:
        return None

    from textsim.distributed.repeats import blank_unrepeated
    from textsim.search.prefilter import OverlapBounds

    return blank_unrepeated(cluster, sides, shingler, OverlapBounds.of(floor, formula.ratio), settings.work)


def _checked_metric(settings: Settings) -> str:
    name = checked_name(settings)
    if name not in OFFERED:
        raise InputError(f"{name} runs on one machine only. Choose from: {', '.join(OFFERED)}.")
    return name


def _count_and_weigh(
    cluster: Cluster, searched: list[tuple[str, object]], metric: str, settings: Settings
) -> tuple[_Partitions, _Weights]:
    recipe = _recipe(metric, settings, cluster.work)
    model, weighting = recipe.model, recipe.weighting
    corpus = [] if model is not None or settings.corpus is None else list(partitions(settings.corpus, "corpus"))
    self_fitted = model is None and not corpus
    counter = Counter(recipe.tokenizer, settings.work, fits=self_fitted, keyed=settings.purpose == "dedup")
    corpus_counter = replace(counter, fits=True, keyed=False)
    parts = _count(cluster, [(counter, *each) for each in searched] + [(corpus_counter, *each) for each in corpus])
    if settings.given().keys() & {"tokenizer", "vectorizer"} and any(each.has_ready_tokens for each in parts.outlines):
        warn_that_tokenizer_is_idle(recipe.tokenizer)

    fitted_on = parts.outlines[len(searched) :] if corpus else parts.outlines
    n_documents = sum(len(outline.lengths) for outline in fitted_on)
    term_bytes = sum(outline.term_bytes for outline in parts.outlines)
    if corpus:
        check_corpus_size(n_documents)
    if model is not None:
        # The fitted terms join the census as one more partition, whose pruned ones have a frequency below any limit.
        fitted = KeyCounts.of(model.terms, np.where(model.columns == PRUNED, -1, model.frequencies))
        parts.terms.append(cluster.submit(replace, fitted))
        weighting, n_documents = replace(weighting, min_df=0, max_df=1.0), model.n_documents
        term_bytes += getsizeof(fitted)

    weigher = Weigher(weighting, n_documents, _FORMULAS[metric], settings.work)
    censuses = take_census(cluster, parts.terms, term_bytes)
    pruning = [cluster.submit(weigher.prunes_all, census) for census in censuses] if model is None else []
    lone_terms = [cluster.submit(last_lone_term, census) for census in censuses] if self_fitted else []
    rows = [cluster.submit(weigher.weigh, *both) for both in zip(parts.rows[: len(searched)], censuses, strict=False)]
    parts = _Partitions(rows, [], parts.texts[: len(searched)], parts.outlines[: len(searched)])
    del censuses
    parts.sizes = _sizes(cluster, rows)
    if {pruned for seen, pruned in cluster.gather(pruning) if seen} == {True}:
        raise InputError(NO_TERM_LEFT)
    return parts, _Weights(max(cluster.gather(lone_terms), default=-1) + 1, model)


def _recipe(metric: str, settings: Settings, work: Work) -> Recipe:
    """The call's recipe, with a model if its vocabulary is on the client already."""
    recipe = recipe_for(settings)
    if recipe is None:
        raise InputTypeError("On a cluster, vectorizer must be a textsim.Vectorizer. Use others on one machine.")
    check_one_source_of_idf(METRICS[metric], settings)
    if recipe.model is None and settings.corpus is not None and not is_dask(settings.corpus):
        corpus = read_texts(settings.corpus, "corpus")
        check_corpus_size(len(corpus))
        model, _ = fit_model(corpus, recipe.tokenizer, recipe.weighting, work)
        return replace(recipe, model=model)
    if recipe.model is None and recipe.weighting.max_features is not None:
        raise InputError("max_features needs the whole vocabulary in one place. Use min_df, or a fitted vectorizer.")
    return recipe


def _count(cluster: Cluster, tasks: list[tuple[Callable[..., Counted], str, object]]) -> _Partitions:
    """Run each counter on its partition, which errors call by that name."""
    from dask.delayed import delayed

    counted = [delayed(partial(counter, name=name))(partition) for counter, name, partition in tasks]
    fields = Counted._fields
    futures = cluster.client.compute([delayed(attrgetter(name))(each) for each in counted for name in fields])
    rows, terms, texts, outlines = (futures[at :: len(fields)] for at in range(len(fields)))
    return _Partitions(rows, terms, texts, cluster.gather(outlines, "Tokenizing"))


def _sizes(cluster: Cluster, partitions: list[Future]) -> list[Positions]:
    return cluster.gather([cluster.submit_first(document_sizes, rows) for rows in partitions], "Weighting")


def _identities(cluster: Cluster, parts: _Partitions) -> Positions:
    """For each document, a number that only identical documents share."""
    censuses = take_census(cluster, parts.texts, sum(outline.text_bytes for outline in parts.outlines))
    numbering = [cluster.submit(itemgetter(0), census) for census in censuses]
    parts.texts.clear()
    del censuses
    numbers = cluster.gather(numbering, "Finding copies")
    return np.concatenate([each[outline.row_of] for each, outline in zip(numbers, parts.outlines, strict=True)])
