"""The score of one pair, of aligned pairs, and of all pairs."""

from typing import Any, Unpack

import numpy as np

from textsim.errors import InputError
from textsim.metrics.space import Options, Space, build_space, embed_space, read_collections
from textsim.results import Floats, Positions
from textsim.runtime.memory import require_memory
from textsim.runtime.work import even_slices, weighed_slices
from textsim.vectors.collection import read_collection, read_document
from textsim.vectors.embedding import Embedding, Recipe
from textsim.vectors.rows import BLOCK_VALUES, stored_sizes


def similarity(a: Any, b: Any, metric: str = "cosine", **options: Unpack[Options]) -> float:
    """How alike two documents are; 1.0 for equal ones. IDF applies only with ``corpus=`` or a fitted ``vectorizer=``.

    >>> similarity("vitamin A 5 mg", "vitamin D 9 mg")
    0.5
    >>> similarity({11, 12, 13}, {13, 14, 15}, "jaccard")
    0.2
    """
    space, _ = pair_space(a, b, metric, options)
    return float(space.score(space.docs, space.others, grid=False)[0])


def distance(a: Any, b: Any, metric: str = "cosine", **options: Unpack[Options]) -> float:
    """How far apart two documents are; 0.0 for equal ones.

    >>> distance([0, 0], [3, 4], "euclidean")
    5.0
    """
    space, _ = pair_space(a, b, metric, options)
    return float(space.score(space.docs, space.others, grid=False, distance=True)[0])


def similarity_matrix(docs: Any, others: Any = None, *, metric: str = "cosine", **options: Unpack[Options]) -> Floats:
    """The similarity of each of ``docs`` (rows) with each of ``others``, or else of ``docs`` (columns).

    >>> similarity_matrix(["plum jam", "plum tart", ""], metric="dice").tolist()
    [[1.0, 0.5, 0.0], [0.5, 1.0, 0.0], [0.0, 0.0, 0.0]]
    """
    return _matrix(docs, others, metric, options, distance=False)


def distance_matrix(docs: Any, others: Any = None, *, metric: str = "cosine", **options: Unpack[Options]) -> Floats:
    """As ``similarity_matrix``, with distances. It goes straight into scikit-learn's ``metric="precomputed"``.

    >>> distance_matrix([[0, 0], [3, 4]], metric="manhattan").tolist()
    [[0.0, 7.0], [7.0, 0.0]]
    """
    return _matrix(docs, others, metric, options, distance=True)


def paired_similarity(docs: Any, others: Any, *, metric: str = "cosine", **options: Unpack[Options]) -> Floats:
    """The similarity of ``docs[i]`` with ``others[i]``, with IDF from both collections.

    >>> paired_similarity(["plum jam", "pear"], ["plum tart", "Pear"], metric="dice").tolist()
    [0.5, 1.0]
    """
    docs, others = read_collection(docs, "docs"), read_collection(others, "others")
    if len(docs) != len(others):
        raise InputError(f"docs has {len(docs):,} documents and others {len(others):,}. Pair them one to one.")
    space = build_space({"docs": docs, "others": others}, metric, options)
    return score_pairs(space, np.arange(len(docs)), len(docs) + np.arange(len(docs)))


def pair_space(a: Any, b: Any, metric: str, options: Options) -> tuple[Space, Embedding]:
    """The space of a lone pair. Two documents' own IDF would only punish what they share, so it is skipped."""
    return embed_space({"a": read_document(a, "a"), "b": read_document(b, "b")}, metric, options, Recipe(skip_idf=True))


def score_pairs(space: Space, left: Positions, right: Positions) -> Floats:
    """The similarity of any number of listed pairs of rows."""
    sizes = stored_sizes(space.matrix)
    parts = weighed_slices(np.r_[0, np.cumsum(sizes[left] + sizes[right] + 1)], 4 * BLOCK_VALUES)
    return np.concatenate([[], *space.work.map(lambda part: space.score(left[part], right[part], grid=False), parts)])


def score_grid(space: Space, distance: bool) -> Floats:
    """All of ``docs`` against all of ``others``, tile by tile."""
    offset = space.others.start
    values = np.empty((space.n_docs, space.others.stop - offset))
    mirrored = space.metric.symmetric and not space.crossed

    def fill(tile: tuple[slice, slice]) -> None:
        left, right = tile
        block = space.score(left, slice(offset + right.start, offset + right.stop), grid=True, distance=distance)
        if mirrored and left == right:
            block = np.where(np.tri(len(block), dtype=bool), block.T, block)
        values[left, right] = block
        if mirrored and left != right:
            values[right, left] = block.T

    lefts, rights = (even_slices(size, min(space.tile_size, 512)) for size in values.shape)
    tiles = [(left, right) for left in lefts for right in rights if right.start >= left.start or not mirrored]
    space.work.run(fill, tiles, "Scoring")
    if distance and not space.crossed and space.empty_score == 0:
        np.fill_diagonal(values, 0)
    return values


def _matrix(docs: Any, others: Any, metric: str, options: Options, distance: bool) -> Floats:
    collections = read_collections(docs, others)
    height, width = len(collections["docs"]), len(collections.get("others", collections["docs"]))
    require_memory(8 * height * width, f"A {height:,} x {width:,} matrix", "Use pairs or nearest, which keep the best.")
    return score_grid(build_space(collections, metric, options), distance)
