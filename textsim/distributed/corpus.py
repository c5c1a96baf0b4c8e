"""From Dask collections to weighted rows that stay on the workers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from operator import attrgetter
from sys import getsizeof
from typing import NamedTuple

import numpy as np

from textsim.distributed.census import Keys, take_census
from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.counting import (
    Counted,
    Counter,
    Outline,
    Speller,
    Weigher,
    document_numbers,
    document_sizes,
    last_lone_term,
    read_texts,
)
from textsim.distributed.partitions import is_dask, partitions
from textsim.errors import InputError, InputTypeError
from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work
from textsim.scorers.strings import STRING_METRICS, normaliser
from textsim.scorers.table import checked_name
from textsim.scorers.vectors import check_one_source_of_idf
from textsim.settings import CollectionLike, Settings
from textsim.vectors.collection import warn_that_tokenizer_is_idle
from textsim.vectors.model import TermModel, fit_model
from textsim.vectors.sides import Layout
from textsim.vectors.vectorising import Recipe, check_corpus_size, recipe_for
from textsim.vectors.weights import NO_TERM_LEFT, PRUNED

BUCKET_BYTES = 48 << 20
"""How much of the vocabulary, or of the texts, one task of a census sees."""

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
    partitions: Sequence[Future]
    starts: Positions
    """The first row of each partition, and the end of the last."""
    layout: Layout
    lengths: Positions
    """The length of each of ``docs``, as it came."""
    sizes: Positions
    """The number of values in each row."""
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


class _Weights(NamedTuple):
    """What the client learns of the terms."""

    first_shared: int = 0
    model: TermModel | None = None


def build_corpus(cluster: Cluster, named: Mapping[str, CollectionLike], settings: Settings) -> Corpus:
    """Count, reduce and weight. ``named`` has the call's collections; the second may be None."""
    metric, keyed = _checked_metric(settings), settings.purpose == "dedup"
    sides = {name: list(partitions(docs, name)) for name, docs in named.items() if docs is not None or name == "docs"}
    searched = [partition for side in sides.values() for partition in side]
    if metric in STRING_METRICS:
        speller = Speller(metric, normaliser(metric, settings), keyed)
        parts, weights = _count(cluster, [(speller, *partition) for partition in searched]), _Weights()
    else:
        parts, weights = _count_and_weigh(cluster, searched, metric, settings)

    identities = _identities(cluster, parts) if keyed else None
    sizes = np.concatenate(cluster.gather([cluster.submit(document_sizes, part) for part in parts.rows]))
    lengths = np.concatenate([outline.lengths for outline in parts.outlines[: len(sides["docs"])]])
    layout = Layout(sizes == 0, len(lengths), crossed=len(sides) > 1)
    if settings.on_empty == "raise":
        layout.refuse_empty(list(sides))
    starts = np.cumsum([0, *(len(outline.lengths) for outline in parts.outlines)])
    return Corpus(cluster, metric, parts.rows, starts, layout, lengths, sizes, identities, *weights, settings.work)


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
        fitted = Keys.of(model.terms, np.where(model.columns == PRUNED, -1, model.frequencies))
        parts.terms.append(cluster.submit(replace, fitted))
        weighting, n_documents = replace(weighting, min_df=0, max_df=1.0), model.n_documents
        term_bytes += getsizeof(fitted)

    weigher = Weigher(weighting, n_documents, _FORMULAS[metric], settings.work)
    censuses = take_census(cluster, parts.terms, ceil(term_bytes / BUCKET_BYTES))
    pruning = [cluster.submit(weigher.prunes_all, census) for census in censuses] if model is None else []
    lone_terms = [cluster.submit(last_lone_term, census) for census in censuses] if self_fitted else []
    rows = [cluster.submit(weigher.weigh, *both) for both in zip(parts.rows[: len(searched)], censuses, strict=False)]
    parts = _Partitions(rows, [], parts.texts[: len(searched)], parts.outlines[: len(searched)])
    del censuses
    cluster.gather([cluster.submit(getsizeof, part) for part in rows], "Weighting")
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
    futures = cluster.client.compute([delayed(attrgetter(field))(each) for each in counted for field in fields])
    rows, terms, texts, outlines = (futures[at :: len(fields)] for at in range(len(fields)))
    return _Partitions(rows, terms, texts, cluster.gather(outlines, "Tokenizing"))


def _identities(cluster: Cluster, parts: _Partitions) -> Positions:
    text_bytes = sum(outline.text_bytes for outline in parts.outlines)
    censuses = take_census(cluster, parts.texts, ceil(text_bytes / BUCKET_BYTES))
    numbers = [cluster.submit(document_numbers, *both) for both in zip(parts.rows, censuses, strict=True)]
    parts.texts.clear()
    del censuses
    return np.concatenate(cluster.gather(numbers, "Finding copies"))
