"""Pairs written by the workers that find them, so that there may be any number."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from textsim.distributed.cluster import cluster_settings, running_on
from textsim.distributed.corpus import build_corpus
from textsim.distributed.counting import NumberedRows
from textsim.distributed.join import Join
from textsim.distributed.tiles import TileSearch, prefiltered
from textsim.errors import InputError
from textsim.runtime.atomic import Drafts, remove_folder
from textsim.runtime.work import Progress
from textsim.search.floors import check_threshold
from textsim.search.found import NOTHING, Found, joined
from textsim.settings import (
    CollectionLike,
    Encoder,
    MetricChoice,
    OnEmpty,
    TokenizerChoice,
    Transformer,
    takes_settings,
)

if TYPE_CHECKING:
    from distributed import Client

PAIRS_A_GROUP = 1 << 20


@takes_settings
def pairs_to_parquet(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    path: str | os.PathLike[str],
    client: "Client",
    threshold: float = 0.8,
    metric: MetricChoice = "cosine",
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> int:
    """Write the result of ``pairs``, with no limit and in no order, to a new Parquet folder; return its length.

    The columns are ``left``, ``right`` and ``score``. The folder appears only when it is complete.

    Args:
        docs: A Dask bag or series of texts or tokens, or an ordinary collection.
        others: The documents to pair ``docs`` with. If left out, ``docs`` is paired with itself.
        path: A new or empty folder, which client and workers must see at the same place.
        client: A blocking ``distributed.Client``.
        threshold: The lowest similarity that counts, above 0 and at most 1.
        n_jobs: The number of threads in each task; 1 if left out.
        metric, corpus, tokenizer, vectorizer, on_empty, progress, p, variances, covariance: Shared settings.

    >>> import tempfile
    >>> from distributed import Client
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     with tempfile.TemporaryDirectory() as folder:
    ...         pairs_to_parquet(["harbor cafe"] * 50, path=Path(folder, "pairs"), client=client)
    1225
    """
    settings = cluster_settings(locals(), "search")
    floor = check_threshold(threshold)
    with Drafts() as drafts, running_on(client, progress) as cluster:
        folder = drafts.start(Path(path), folder=True)
        attempts = folder / "attempts"
        attempts.mkdir()
        rows = prefiltered(build_corpus(cluster, {"docs": docs, "others": others}, settings, floor))
        layout = rows.layout
        sides = layout.left_rows, layout.right_rows if layout.crossed else None
        written = TileSearch(rows, floor).run(_write_tile, *sides, folder=attempts, offset=layout.others.start)
        # A tile may run twice if its worker is lost. Only the attempt that reported back is taken.
        files = [(name, count) for name, count in written if count] or [_write(attempts, [], 0)]
        for number, (name, _) in enumerate(files):
            (attempts / name).replace(folder / f"part-{number:05}.parquet")
        remove_folder(attempts)
    return sum(count for _, count in files)


def _write_tile(*blocks: NumberedRows, join: Join, folder: Path, offset: int) -> tuple[str, int]:
    if not folder.is_dir():
        raise InputError(f"A worker cannot see {folder.parents[1]}. Write to a folder that all machines share.")
    return _write(folder, join.batches(*blocks), offset)


def _write(folder: Path, batches: Iterable[Found], offset: int) -> tuple[str, int]:
    """Stream pairs into a new file; return its name and their number."""
    import pyarrow.parquet

    def table(found: Found) -> Any:
        return pyarrow.table(found._replace(right=found.right - offset)._asdict())

    name, held, count, flushed = secrets.token_hex(8), [], 0, 0
    with pyarrow.parquet.ParquetWriter(folder / name, table(NOTHING).schema) as writer:
        for found in batches:
            held.append(found)
            count += found.size
            if count - flushed >= PAIRS_A_GROUP:
                writer.write_table(table(joined(held)))
                held, flushed = [], count
        writer.write_table(table(joined(held)))
    return name, count
