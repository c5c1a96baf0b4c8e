"""The partitions of a Dask collection, or of an ordinary one."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.counting import read_texts
from textsim.errors import InputTypeError
from textsim.planning.defaults import kind_of
from textsim.planning.plan import Kind
from textsim.runtime.arrays import Positions
from textsim.runtime.work import even_slices, weighed_slices
from textsim.settings import Settings
from textsim.tuning import tuning
from textsim.vectors.collection import Document

PARTITION_ROWS = 50_000
"""For a collection that came from the client's own memory."""

# How Python and NumPy print a list, tuple or set that starts with a string or a number.
_PRINTED_TOKENS = re.compile(r"""[\[({] *(['"].*['"]|-?\d[-+\d\s.,e]*)?,? *[\])}]|set\(\)""", re.DOTALL)


def is_dask(docs: object) -> bool:
    """Whether a collection lies on the cluster."""
    return hasattr(type(docs), "to_delayed")


def partitions(docs: Any, name: str) -> Iterator[tuple[str, Any]]:
    """What errors call each partition, and the delayed partition. There is always one."""
    from dask.delayed import delayed

    if not is_dask(docs):
        docs = read_texts(docs, name)
        for rows in even_slices(len(docs), PARTITION_ROWS) or [slice(0)]:
            yield name, delayed(partial(list, docs[rows]))()
        return
    if getattr(docs, "ndim", 1) != 1:
        raise InputTypeError(f"{name} must be a Dask bag or series of texts. Pass one column, as in df['text'].")
    is_series = hasattr(docs, "dropna")
    for number, partition in enumerate(list(docs.to_delayed()) or [delayed(list)()]):
        place = f"{name}.partitions[{number}]"
        yield place, delayed(partial(_without_printed_tokens, name=name))(partition) if is_series else partition


class Lot(NamedTuple):
    """The ascending rows of some pairs, and those pairs as places among them."""

    rows: Positions
    left: Positions
    right: Positions


def lots_of_pairs(cluster: Cluster, sizes: Positions, left: Positions, right: Positions) -> list[Lot]:
    """Cut pairs of rows of these sizes into a task's worth each, and so that every thread has some."""
    offsets = np.concatenate([[0], np.cumsum(sizes[left] + sizes[right] + 1)])
    size = np.clip(offsets[-1] / cluster.capacity[0], tuning.step_size / 2, tuning.block_values / 2)
    lots = []
    for step in weighed_slices(offsets, size):
        rows, places = np.unique(np.concatenate([left[step], right[step]]), return_inverse=True)
        lots.append(Lot(rows, *np.split(places, 2)))
    return lots


def bring_together(
    cluster: Cluster,
    parts: Sequence[Future],
    starts: Positions,
    blocks: list[Positions],
    take: Callable[..., object],
    join: Callable[..., object],
) -> list[Future]:
    """Each block of ascending rows as one value on a worker. A partition is read once, however many blocks it feeds.

    ``take(partition, pieces=, start=)`` gives a list of pieces, and ``join(*pieces)`` a block.
    """
    by_block = [np.split(rows, np.searchsorted(rows, starts[1:-1])) for rows in blocks]
    pieces: list[list[Future]] = [[] for _ in blocks]
    for lots, partition, start in zip(zip(*by_block, strict=True), parts, starts, strict=False):
        if fed := [block for block, rows in enumerate(lots) if len(rows)]:
            taken = cluster.submit(take, partition, pieces=[lots[block] for block in fed], start=start)
            for block, piece in zip(fed, cluster.split(taken, len(fed)), strict=True):
                pieces[block].append(piece)
    return [cluster.submit(join, *some) for some in pieces]


def kind_on_cluster(cluster: Cluster, docs: object, settings: Settings) -> Kind:
    """What the documents are, by the first partition that has any."""
    from dask.delayed import delayed

    for name, partition in partitions(docs, "docs"):
        if first := cluster.client.compute(delayed(partial(_first_document, name=name))(partition)).result():
            return kind_of(first, settings)
    return kind_of([], settings)


def _first_document(partition: object, *, name: str) -> list[Document]:
    """The start of the first document that is not empty, if there is one."""
    return [doc[:1] for doc in islice(filter(None, read_texts(partition, name)), 1)]


def _without_printed_tokens(series: Any, *, name: str) -> Any:
    """Dask turns every object in a series into its string, and a list of tokens would be split again as a text."""
    cells = series.dropna()
    if len(cells) and all(isinstance(cell, str) and _PRINTED_TOKENS.fullmatch(cell) for cell in cells):
        raise InputTypeError(
            f"{name} holds lists that Dask has turned into strings, such as {next(iter(cells))!r:.40}. Pass a Dask bag,"
            " or build the series under dask.config.set({'dataframe.convert-string': False})."
        )
    return series
