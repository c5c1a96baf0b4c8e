"""From Dask collections to weighted rows that stay on the workers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from operator import attrgetter
from sys import getsizeof
from typing import Any

import numpy as np

from textsim.distributed.census import Keys, take_census
from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.counting import (
    Weigher,
    count_partition,
    document_numbers,
    document_sizes,
    last_lone_term,
    read_texts,
)
from textsim.errors import InputError, InputTypeError
from textsim.metrics.space import Options, check_options, empty_error
from textsim.metrics.table import METRICS, Metric, find_metric
from textsim.results import Positions
from textsim.runtime.work import Work, even_slices
from textsim.text.tokenizer import Splitter, as_tokenizer
from textsim.vectors.embedding import Recipe
from textsim.vectors.model import PRUNED, TermModel, Weighting, fit_model

BUCKET_BYTES = 48 << 20
"""How much of the vocabulary, or of the texts, one task of a census sees."""
PARTITION_ROWS = 50_000
"""For a collection that came from the client's own memory."""

_NO_CORPUS = "corpus holds no documents. Pass some, or leave it out."


@dataclass(frozen=True, eq=False)
class Corpus:
    """The rows of ``docs``, followed by those of a second collection. The client holds only the arrays here."""

    cluster: Cluster
    metric: Metric
    partitions: Sequence[Future]
    starts: Positions
    """The first row of each partition, and the end of the last."""
    n_docs: int
    crossed: bool
    lengths: Positions
    sizes: Positions
    identities: Positions
    """If they were asked for: numbers that only identical documents share."""
    first_shared: int
    """No term with a lower number is in two documents."""
    model: TermModel | None
    task_work: Work

    def present(self) -> tuple[Positions, Positions | None]:
        """The rows that are not empty, of the first collection and of the second."""
        rows = np.flatnonzero(self.sizes)
        left, right = np.split(rows, [np.searchsorted(rows, self.n_docs)])
        return left, right if self.crossed else None

    @property
    def others_start(self) -> int:
        """The first row of the collection that ``docs`` is compared with."""
        return self.n_docs if self.crossed else 0


def build_corpus(
    cluster: Cluster, named: Mapping[str, Any], metric: str, options: Options, recipe: Recipe, identify: bool = False
) -> Corpus:
    """Count, reduce and weight. ``named`` has the call's collections; the second may be None."""
    entry = _check_metric(metric, options)
    work = Work.of(1 if options.get("n_jobs") is None else options["n_jobs"])
    tokenizer, weighting, model = _settings(options, recipe, cluster.work)
    named = {name: docs for name, docs in named.items() if docs is not None or name == "docs"}
    corpus = options.get("corpus") if model is None else None
    self_fitted = model is None and corpus is None

    def count(name: str, docs: Any, fits: bool, keyed: bool) -> list[Any]:
        from dask.delayed import delayed

        counter = partial(count_partition, tokenizer=tokenizer, fits=fits, keyed=keyed, work=work)
        return [delayed(partial(counter, name=place))(part) for place, part in _partitions(docs, name)]

    sides = [count(name, docs, self_fitted, identify) for name, docs in named.items()]
    searched = sum(map(len, sides))
    tasks = [task for side in [*sides, [] if corpus is None else count("corpus", corpus, True, False)] for task in side]
    rows, terms, texts, outlines = _count(cluster, tasks)
    starts = np.cumsum([0, *(len(outline.lengths) for outline in outlines)])
    n_documents = int(starts[-1] - (0 if corpus is None else starts[searched]))
    if corpus is not None and not n_documents:
        raise InputError(_NO_CORPUS)

    term_bytes = sum(outline.term_bytes for outline in outlines)
    if model is not None:
        # The fitted terms join the census as one more partition, whose pruned ones have a frequency below any limit.
        fitted = Keys.of(model.terms, np.where(model.columns == PRUNED, -1, model.frequencies))
        terms.append(cluster.submit(replace, fitted))
        weighting, n_documents = replace(weighting, min_df=0, max_df=1.0), model.n_documents
        term_bytes += getsizeof(fitted)
    weigher = Weigher(weighting, n_documents, entry._formula, work)
    terms = take_census(cluster, terms, ceil(term_bytes / BUCKET_BYTES))
    pruning = [cluster.submit(weigher.prunes_all, census) for census in (terms if model is None else ())]
    lone = [cluster.submit(last_lone_term, census) for census in (terms if self_fitted else ())]
    rows = [cluster.submit(weigher.weigh, *both) for both in zip(rows[:searched], terms, strict=False)]
    del terms  # each step's input is freed as the step ends, unless the client still names it
    identities = []
    if identify:
        texts = take_census(cluster, texts[:searched], ceil(sum(each.text_bytes for each in outlines) / BUCKET_BYTES))
        identities = [cluster.submit(document_numbers, *both) for both in zip(rows, texts, strict=True)]
    del texts
    sizes = np.concatenate(cluster.gather([cluster.submit(document_sizes, part) for part in rows], "Weighting"))
    if {pruned for seen, pruned in cluster.gather(pruning) if seen} == {True}:
        raise InputError("min_df and max_df leave no term. Lower min_df or raise max_df.")

    n_docs = int(starts[len(sides[0])])
    if options.get("on_empty") == "raise" and not sizes.all():
        raise empty_error(dict(zip(named, np.split(sizes, [n_docs]), strict=False)), sizes == 0, lone_pair=False)
    lengths = np.concatenate([outline.lengths for outline in outlines[: len(sides[0])]])
    same = np.concatenate([np.empty(0, np.int64), *cluster.gather(identities, "Finding copies")])
    first_shared, starts = max(cluster.gather(lone), default=-1) + 1, starts[: searched + 1]
    return Corpus(cluster, entry, rows, starts, n_docs, len(named) > 1, lengths, sizes, same, first_shared, model, work)


def _count(cluster: Cluster, tasks: list[Any]) -> list[list[Any]]:
    """Run the counting tasks; return each field of ``Counted`` as a list of futures, but the outlines themselves."""
    from dask.delayed import delayed

    fields = [delayed(attrgetter(field))(task) for task in tasks for field in ("rows", "terms", "texts", "outline")]
    futures = cluster.client.compute(fields)
    return [futures[0::4], futures[1::4], futures[2::4], cluster.gather(futures[3::4], "Tokenizing")]


def _check_metric(metric: str, options: Options) -> Metric:
    entry = find_metric(metric)
    local = {name for name, each in METRICS.items() if each._formula.geometric or each._formula.fitted_columns_only}
    if entry.name in local:
        offered = ", ".join(name for name in METRICS if name not in local)
        raise InputError(f"{entry.name} compares every pair, so it runs on one machine only. Choose from: {offered}.")
    check_options(entry, options)
    return entry


def _settings(options: Options, recipe: Recipe, work: Work) -> tuple[Splitter, Weighting, TermModel | None]:
    """The tokenizer, the weighting, and the model if its vocabulary is on the client already."""
    vectorizer, corpus, given = options.get("vectorizer"), options.get("corpus"), options.get("tokenizer")
    if vectorizer is None:
        tokenizer, weighting = as_tokenizer(recipe.tokenizer if given is None else given), recipe.weighting
    elif hasattr(vectorizer, "_model"):
        return vectorizer._model.tokenizer, vectorizer._model.weighting, vectorizer._model
    elif hasattr(vectorizer, "_settings"):
        tokenizer, weighting = vectorizer._settings()
    else:
        raise InputTypeError(
            "On a cluster, vectorizer must be a textsim.Vectorizer. Use other encoders on one machine."
        )
    if corpus is not None and not _is_dask(corpus):
        if not (corpus := read_texts(corpus, "corpus")):
            raise InputError(_NO_CORPUS)
        return tokenizer, weighting, fit_model(corpus, tokenizer, weighting, work)[0]
    if weighting.max_features is not None:
        raise InputError(
            "max_features needs the whole vocabulary in one place. Use min_df, or fit the vectorizer first."
        )
    return tokenizer, weighting, None


def _is_dask(docs: Any) -> bool:
    return hasattr(type(docs), "to_delayed")


def _partitions(docs: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each partition, and what errors call it. There is always one."""
    from dask.delayed import delayed

    if not _is_dask(docs):
        docs = read_texts(docs, name)
        for rows in even_slices(len(docs), PARTITION_ROWS) or [slice(0)]:
            yield name, delayed(partial(list, docs[rows]))()
    elif getattr(docs, "ndim", 1) != 1:
        raise InputTypeError(f"{name} must be a Dask bag or series of texts. Pass one column, as in df['text'].")
    else:
        for number, partition in enumerate(list(docs.to_delayed()) or [delayed(list)()]):
            yield f"{name}.partitions[{number}]", partition
