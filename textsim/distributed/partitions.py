"""The partitions of a Dask collection, or of an ordinary one."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from textsim.distributed.counting import read_texts
from textsim.errors import InputTypeError
from textsim.runtime.work import even_slices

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


def _without_printed_tokens(series: Any, *, name: str) -> Any:
    """Dask turns every object in a series into its string, and a list of tokens would be split again as a text."""
    cells = series.dropna()
    if len(cells) and all(isinstance(cell, str) and _PRINTED_TOKENS.fullmatch(cell) for cell in cells):
        raise InputTypeError(
            f"{name} holds lists that Dask has turned into strings, such as {next(iter(cells))!r:.40}. Pass a Dask bag,"
            " or build the series under dask.config.set({'dataframe.convert-string': False})."
        )
    return series
