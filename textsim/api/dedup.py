"""Removes near-duplicates, naming each one's keeper and score."""

from numpy.typing import ArrayLike

from textsim.api.deduplication import Deduplication, result_of
from textsim.constraints.blocking_keys import read_keys
from textsim.constraints.decisions import DecisionsLike
from textsim.deduplication.previous import with_groups_as_keys
from textsim.deduplication.priority import Keep, keep_column, keep_name, turns_in
from textsim.deduplication.run import DedupRule, deduplicate
from textsim.errors import InputError
from textsim.files.answer_rows import decisions_for
from textsim.files.api import PathName
from textsim.planning.inputs import read_inputs
from textsim.planning.sources import as_one_table
from textsim.planning.tables import ColumnNames, Same, reusable
from textsim.runtime.work import Progress
from textsim.scorers.fitting import fit_scorer
from textsim.settings import (
    CollectionLike,
    Encoder,
    Linkage,
    MetricChoice,
    ModelChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.tables.frames import as_table


@takes_settings
def dedup(
    docs: CollectionLike,
    *,
    threshold: float | None = None,
    metric: MetricChoice | None = None,
    verify: bool | None = None,
    keep: Keep = "first",
    against: CollectionLike = None,
    previous: CollectionLike = None,
    linkage: Linkage | None = None,
    same: Same = (),
    same_numbers: bool = False,
    decisions: DecisionsLike | PathName = (),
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
    """Remove the duplicates: the copies among texts, or the rows of a table that describe one thing.

    With no options it chooses the rule that suits the input, and the result's ``plan`` says which. A named ``metric``
    removes each document that meets ``threshold`` against one that is kept.

    Args:
        docs: The documents, or a table: a frame of pandas, Polars, Arrow or DuckDB, a list of dicts, or what
            ``read`` gives. Under a plain metric, each of its columns must meet the threshold. Several tables, in a
            list or by name in a dict, are cleaned as one, with their columns aligned by header or by content.
        threshold: The lowest similarity that makes a copy, above 0 and at most 1. It is 0.8 for a named metric,
            and 0.5 under "auto".
        keep: Which document of a group stays: "first", "last", "longest", "newest" for files, or the highest in an
            array of numbers or dates. "max:COLUMN" and "min:COLUMN" go by a column, which is then not compared unless
            ``columns`` names it. A missing value ranks last.
        against: A collection that stays whole. If given, ``docs`` is compared with it alone.
        previous: An earlier result's rows with their marks, as ``marked`` gives them. They keep their groups, which
            ``docs`` may join. Positions count on from the end of ``docs`` into these rows.
        linkage: How pairs become groups. "keeper" removes a document only for one that stays, "average" joins two
            groups while their mean score meets the threshold, and "connected" follows chains. The default is "keeper",
            or "average" under the metric "auto". With ``against`` they are all alike.
        same: The columns that must be equal after normalising, where a blank agrees with all. A mapping gives their
            names in the second table. For texts, a key for each; for two collections, a pair of such sequences.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that hold whatever the scores and ``same`` say: the path of a decisions file, or
            ``(left, right, same)`` with positions, or a table of those columns. ``right`` counts in the second
            collection, if there is one. ``(row, None, "keep")`` keeps a row.
        metric, verify, columns, other_columns,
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
    return run_dedup(
        docs, against, settings, keep=keep, previous=previous, same=same, decisions=decisions, columns=columns,
        other_columns=other_columns,
    )  # fmt: skip


def run_dedup(
    docs: CollectionLike,
    against: CollectionLike,
    settings: Settings,
    *,
    keep: Keep,
    same: Same,
    decisions: DecisionsLike | PathName,
    previous: CollectionLike = None,
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
) -> Deduplication:
    """``dedup`` once its settings are checked: plan, fit the scorer, and find the duplicates."""
    same = reusable(same)
    docs = _rows_to_clean(docs, previous, against, keep)
    inputs = read_inputs({"docs": docs, "against": against}, settings, columns, other_columns, same)
    keys = with_groups_as_keys(read_keys(inputs, same), inputs.sides.earlier_groups)
    rule = DedupRule(keep_name(keep), turns_in(inputs, keep), keys, decisions_for(inputs, decisions))
    fitted = fit_scorer(inputs.sides, inputs.settings)
    return result_of(deduplicate(inputs, fitted, rule))


def _rows_to_clean(
    docs: CollectionLike, previous: CollectionLike, against: CollectionLike, keep: Keep
) -> CollectionLike:
    if previous is not None and against is not None:
        raise InputError("previous and against are two ways to give the older rows. Choose one.")
    docs = as_one_table(reusable(docs), reusable(previous))
    if (column := keep_column(keep)) is not None and (table := as_table(docs, "docs")) is not None:
        return table.setting_aside(column, "chooses the keeper")
    return docs
