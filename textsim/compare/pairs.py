"""The searches: every pair above a threshold, and each document's nearest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from numpy.typing import ArrayLike

from textsim.compare.result import Pair, PairedResult, Run, SomeRun, each_pair
from textsim.errors import LimitError, whole_number
from textsim.planning.inputs import read_inputs
from textsim.planning.plan import Plan
from textsim.planning.tables import ColumnNames
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.memory import require_memory
from textsim.runtime.work import Progress
from textsim.scorers.fitting import fit_scorer
from textsim.scorers.scorer import Searchable
from textsim.scorers.table import ranking_floor
from textsim.search.floors import check_threshold
from textsim.search.found import Found, at_most, in_order
from textsim.settings import (
    CollectionLike,
    Encoder,
    MetricChoice,
    ModelChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.tables.tabular import Values
from textsim.tuning import tuning
from textsim.vectors.model import TermModel
from textsim.vectors.sides import Layout


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(PairedResult[SomeRun]):
    """Scored pairs of documents, as the aligned arrays ``left``, ``right`` and ``score``.

    >>> list(pairs(["plum jam", "pear tart", "Plum jam!"]))
    [Pair(left=0, right=2, score=1.0)]
    """

    left: Positions
    right: Positions
    score: Floats

    def __len__(self) -> int:
        return len(self.left)

    def __iter__(self) -> Iterator[Pair]:
        return each_pair(self.left, self.right, self.score)

    def __repr__(self) -> str:
        return f"<Pairs: {len(self):,}>"

    def _named_positions(self) -> dict[str, Positions]:
        return {"left": self.left, "right": self.right}

    def _columns(self, rows: slice) -> Values:
        return self._with_labels({"left": self.left, "right": self.right, "score": self.score}, rows)


class TooManyPairsError(LimitError):
    """A result is past ``max_pairs``."""


@takes_settings
def pairs(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    threshold: float | None = None,
    metric: MetricChoice | None = None,
    max_pairs: int = 50_000_000,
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
) -> Pairs[Run]:
    """Every pair with a similarity of ``threshold`` or more, ordered by ``left``, then ``right``.

    Args:
        docs: The documents, or a table whose ``columns`` are joined.
        others: The documents to pair ``docs`` with. If left out, ``docs`` is paired with itself.
        threshold: The lowest similarity that counts, above 0 and at most 1. It is 0.8 if left out, or 0.5 under "auto".
        max_pairs: Past this many pairs the call refuses; it never drops any.
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, model, blend,
        ignore_boilerplate, on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> list(pairs([["a", "b", "c"], ["b", "c", "d"], ["x"]], metric="jaccard", threshold=0.5))
    [Pair(left=0, right=1, score=0.5)]
    """
    settings = Settings.among(locals(), "search")
    max_pairs = whole_number("max_pairs", max_pairs, least=0)
    inputs = read_inputs({"docs": docs, "others": others}, settings, columns, other_columns)
    fitted = fit_scorer(inputs.sides, inputs.settings)
    found = find_pairs(fitted.scorer, check_threshold(inputs.plan.threshold), max_pairs)
    return as_pairs(Run(inputs.plan, fitted), found)


@takes_settings
def iter_pairs(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    threshold: float | None = None,
    metric: MetricChoice | None = None,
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
) -> Iterator[Pairs[Run]]:
    """The result of ``pairs``, in the same order and with no limit, as blocks of a few million pairs at most.

    Args:
        docs: The documents, or a table whose ``columns`` are joined.
        others: The documents to pair ``docs`` with. If left out, ``docs`` is paired with itself.
        threshold: The lowest similarity that counts, above 0 and at most 1. It is 0.8 if left out, or 0.5 under "auto".
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, model, blend,
        ignore_boilerplate, on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> sum(len(block) for block in iter_pairs(["harbor cafe"] * 50, threshold=1.0))
    1225
    """
    settings = Settings.among(locals(), "search")
    inputs = read_inputs({"docs": docs, "others": others}, settings, columns, other_columns)
    fitted = fit_scorer(inputs.sides, inputs.settings)
    blocks = _blocks(fitted.scorer, check_threshold(inputs.plan.threshold))
    return (as_pairs(Run(inputs.plan, fitted), found) for found in blocks if found.size)


@takes_settings
def nearest(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    k: int = 5,
    threshold: float | None = None,
    metric: MetricChoice | None = None,
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    model: ModelChoice | None = None,
    blend: float | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
    k1: float | None = None,
    b: float | None = None,
) -> Pairs[Run]:
    """For each document its ``k`` most similar ones, best first.

    With ``metric="bm25"``, ``docs`` are queries, and only ``others`` give the statistics. Scores may then pass 1.

    Args:
        docs: The documents, or a table whose ``columns`` are joined.
        others: The documents to choose from; the rest of ``docs`` if left out.
        k: How many for each document, at most.
        threshold: The lowest similarity that counts; any above 0 if left out.
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance, k1, b: Shared settings.

    >>> nearest(["plum jam"], ["engine oil", "plum tart", "plum jam recipe"], k=3).right.tolist()
    [2, 1]
    """
    settings = Settings.among(locals(), "rank")
    k = whole_number("k", k)
    inputs = read_inputs({"docs": docs, "others": others}, settings, columns, other_columns)
    fitted = fit_scorer(inputs.sides, inputs.settings)
    found = find_nearest(fitted.scorer, ranking_floor(fitted.metric, threshold), k)
    return as_pairs(Run(inputs.plan, fitted), found)


def find_pairs(rows: Searchable, floor: float, max_pairs: int) -> Found:
    """Every pair that reaches the floor, in order, wherever the rows lie."""
    layout = rows.layout
    right = layout.right_rows if layout.crossed else None
    found = at_most(rows.search(floor).pairs(layout.left_rows, right), max_pairs)
    if found is None:
        raise TooManyPairsError(
            f"More than {max_pairs:,} pairs meet the threshold. Stream them with iter_pairs, group them with dedup,"
            " or raise threshold or max_pairs."
        )
    return in_order(found)


def find_nearest(rows: Searchable, floor: float, k: int) -> Found:
    """Each left row's ``k`` best partners that reach the floor."""
    left, right = rows.layout.left_rows, rows.layout.right_rows
    k = max(1, min(k, len(right)))
    require_memory(48 * len(left) * k, f"A result of {len(left):,} x {k:,} neighbours", "Lower k, or use iter_pairs.")
    return rows.search(floor).nearest(left, right, k)


def as_pairs(run: Run, found: Found) -> Pairs[Run]:
    """Rows of a scorer as positions in their collections."""
    return Pairs(found.left, found.right - run.fitted.scorer.layout.others.start, found.score, plan=run.plan, _run=run)


def pairs_from_afar(plan: Plan, found: Found, layout: Layout, model: TermModel | None) -> Pairs[Run]:
    """As ``as_pairs``, for rows that this process never held."""
    return Pairs(found.left, found.right - layout.others.start, found.score, plan=plan, _model=model)


def _blocks(rows: Searchable, floor: float) -> Iterator[Found]:
    """Take as many left rows at a time as keep a block within its size."""
    search, left, right = rows.search(floor), rows.layout.left_rows, rows.layout.right_rows
    size = len(left)
    while len(left):
        batch, rest = left[:size], left[size:]
        if rows.symmetric and not rows.layout.crossed:
            batches: Iterator[Found] = chain(search.pairs(batch), search.pairs(batch, rest))
        else:
            batches = search.pairs(batch, right)
        found = at_most(batches, 2 * tuning.pairs_held if size > 1 else len(right))
        if found is None:
            size = max(1, size // 4)
            continue
        yield in_order(found)
        left = rest
        if found.size < 2 * tuning.pairs_held // 3:
            size *= 2
