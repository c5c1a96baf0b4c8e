"""The scores of all pairs, and of aligned pairs."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from textsim.errors import InputError
from textsim.planning.inputs import read_inputs
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.memory import require_memory
from textsim.runtime.work import Progress, even_slices
from textsim.scorers.fitting import Fitted, fit_scorer
from textsim.scorers.scorer import Scorer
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

MAX_TILE_SIZE = 512

Grid = Callable[[Positions, Positions], Floats]


@takes_settings
def similarity_matrix(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    metric: MetricChoice = "cosine",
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
) -> Floats:
    """The similarity of every pair, as a NumPy array.

    Args:
        docs: The documents of the rows.
        others: The documents of the columns; ``docs`` if left out.
        metric, corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> similarity_matrix(["plum jam", "plum tart", ""], metric="dice").tolist()
    [[1.0, 0.5, 0.0], [0.5, 1.0, 0.0], [0.0, 0.0, 0.0]]
    """
    fitted = _fit_for_matrix(docs, others, Settings.among(locals(), "scores"))
    return whole_grid(fitted.grid, fitted.scorer, *_rows_and_columns(fitted))


@takes_settings
def distance_matrix(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    metric: MetricChoice = "cosine",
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
) -> Floats:
    """The distance of every pair. It goes straight into scikit-learn's ``metric="precomputed"``.

    Args:
        docs: The documents of the rows.
        others: The documents of the columns; ``docs`` if left out.
        metric, corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> distance_matrix([[0, 0], [3, 4]], metric="manhattan").tolist()
    [[0.0, 7.0], [7.0, 0.0]]
    """
    fitted = _fit_for_matrix(docs, others, Settings.among(locals(), "scores"))
    distances = whole_grid(fitted.distances, fitted.scorer, *_rows_and_columns(fitted))
    if others is None and on_empty != "nan":
        np.fill_diagonal(distances, 0)  # for empty documents too, as scikit-learn requires
    return distances


@takes_settings
def paired_similarity(
    docs: CollectionLike,
    others: CollectionLike,
    *,
    metric: MetricChoice = "cosine",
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
) -> Floats:
    """The similarity of ``docs[i]`` with ``others[i]``, with IDF from both collections.

    Args:
        docs: The first document of each pair.
        others: The second of each.
        metric, corpus, tokenizer, vectorizer, model, blend,
        on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> paired_similarity(["plum jam", "pear"], ["plum tart", "Pear"], metric="dice").tolist()
    [0.5, 1.0]
    """
    inputs = read_inputs({"docs": docs, "others": others}, Settings.among(locals(), "scores"), needs_both=True)
    n_docs, n_others = map(len, inputs.sides)
    if n_docs != n_others:
        raise InputError(f"docs has {n_docs:,} documents and others {n_others:,}. Pair them one to one.")
    return fit_scorer(inputs.sides, inputs.settings).score(np.arange(n_docs), n_docs + np.arange(n_docs))


def whole_grid(grid: Grid, scorer: Scorer, left: Positions, right: Positions | None = None) -> Floats:
    """A grid of any size, tile by tile. Without ``right``, it is ``left`` against itself."""
    mirrored = right is None and scorer.symmetric
    columns = left if right is None else right
    values = np.empty((len(left), len(columns)))

    def fill(tile: tuple[slice, slice]) -> None:
        down, across = tile
        block = grid(left[down], columns[across])
        if mirrored and down == across:
            block = np.where(np.tri(len(block), dtype=bool), block.T, block)
        values[down, across] = block
        if mirrored and down != across:
            values[across, down] = block.T

    downs, acrosses = (even_slices(size, min(scorer.tile_size, MAX_TILE_SIZE)) for size in values.shape)
    tiles = [(down, across) for down in downs for across in acrosses if across.start >= down.start or not mirrored]
    scorer.work.run(fill, tiles, "Scoring")
    return values


def _fit_for_matrix(docs: CollectionLike, others: CollectionLike, settings: Settings) -> Fitted:
    inputs = read_inputs({"docs": docs, "others": others}, settings)
    height, width = len(inputs.sides.docs), len(inputs.sides.partners)
    require_memory(8 * height * width, f"A {height:,} x {width:,} matrix", "Use pairs or nearest, which keep the best.")
    return fit_scorer(inputs.sides, inputs.settings)


def _rows_and_columns(fitted: Fitted) -> tuple[Positions, Positions | None]:
    layout = fitted.scorer.layout
    rows = np.arange(len(layout))
    return rows[layout.docs], rows[layout.others] if layout.crossed else None
