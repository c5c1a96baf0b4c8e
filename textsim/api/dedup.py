"""Removes near-duplicates, naming each one's keeper and score."""

from numpy.typing import ArrayLike

from textsim.api.deduplication import Deduplication, Rule
from textsim.compare.pairs import USUAL_THRESHOLD
from textsim.constraints.blocking_keys import Same, read_keys
from textsim.constraints.decisions import DecisionsLike, as_decisions
from textsim.deduplication.pipeline import deduplicate
from textsim.deduplication.priority import Keep, keep_name, keep_turns, lengths_of
from textsim.runtime.work import Progress
from textsim.scorers.fitting import fit_scorer
from textsim.scorers.inputs import ColumnNames, read_inputs
from textsim.scorers.table import SCORERS, threshold_for
from textsim.search.floors import check_threshold
from textsim.settings import (
    USUAL_METRIC,
    CollectionLike,
    Encoder,
    Linkage,
    MetricChoice,
    ModelChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    check_choice,
    takes_settings,
)


@takes_settings
def dedup(
    docs: CollectionLike,
    *,
    threshold: float = USUAL_THRESHOLD,
    metric: MetricChoice = USUAL_METRIC,
    keep: Keep = "first",
    against: CollectionLike = None,
    linkage: Linkage | None = None,
    same: Same = (),
    same_numbers: bool = False,
    decisions: DecisionsLike = (),
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    model: ModelChoice | None = None,
    blend: float | None = None,
    ignore_boilerplate: bool = False,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Deduplication:
    """Remove each document that meets ``threshold`` against one that is kept.

    Args:
        docs: The documents, or a table: a pandas or Polars frame, an Arrow table or a list of dicts. Under a plain
            metric, each of its columns must meet the threshold.
        threshold: The lowest similarity that makes a copy, above 0 and at most 1.
        keep: Which document of a group stays: "first", "last", "longest", or the highest in an array of numbers or
            dates. A missing date ranks last.
        against: A collection that stays whole. If given, ``docs`` is compared with it alone.
        linkage: How pairs become groups. "keeper" removes a document only for one that stays, "average" joins two
            groups while their mean score meets the threshold, and "connected" follows chains. The default is "keeper",
            or "average" under the metric "auto". With ``against`` they are all alike.
        same: The columns that must be equal after normalising, where a blank agrees with all. A mapping gives their
            names in the second table. For texts, a key for each; for two collections, a pair of such sequences.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that hold whatever the scores and ``same`` say: ``(left, right, same)`` with positions, or a
            table of those columns. ``right`` counts in the second collection, if there is one.
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, model, blend,
        ignore_boilerplate, on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> result = dedup(["Plum jam recipe", "Engine oil", "plum jam recipe!"])
    >>> result.kept.tolist(), list(result)
    ([0, 1], [Pair(left=2, right=0, score=1.0)])
    >>> jams = [{"name": "Plum jam", "size": "200 g"}, {"name": "plum jam", "size": "1 kg"}]
    >>> dedup(jams, metric="cosine").labels.tolist(), dedup(jams, metric="cosine", columns="name").labels.tolist()
    ([0, 1], [0, 0])
    """
    settings = Settings.among(locals(), "dedup")
    check_threshold(threshold)
    if linkage is not None:
        check_choice("linkage", linkage, Linkage)
    answers = as_decisions(decisions)
    inputs = read_inputs({"docs": docs, "against": against}, settings, columns, other_columns)
    inputs, keys, key_names = read_keys(inputs, same, same_numbers, columns_are_chosen=columns is not None)
    turns = keep_turns(keep, lengths_of(inputs.sides.docs))
    fitted = fit_scorer(inputs.sides, inputs.settings)
    linkage = linkage or SCORERS[fitted.metric].linkage
    rule = Rule(threshold_for(fitted.metric, threshold), keep_name(keep), turns, linkage, keys, answers, key_names)
    return deduplicate(fitted, rule)
