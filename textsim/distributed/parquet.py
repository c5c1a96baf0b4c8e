"""Pairs written by the workers that find them, so that there may be any number."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

from textsim.distributed.cluster import running_on
from textsim.distributed.corpus import build_corpus
from textsim.distributed.counting import Rows
from textsim.distributed.join import Join
from textsim.distributed.tiles import TileSearch
from textsim.errors import InputError
from textsim.metrics.space import Options
from textsim.search.api import check_threshold
from textsim.search.found import NOTHING, Found, joined
from textsim.vectors.embedding import Recipe

PAIRS_A_GROUP = 1 << 20


def pairs_to_parquet(
    docs: Any,
    others: Any = None,
    *,
    path: str | os.PathLike[str],
    client: Any,
    threshold: float = 0.8,
    metric: str = "cosine",
    **options: Unpack[Options],
) -> int:
    """Write the result of ``pairs``, with no limit and in no order, to a new Parquet folder; return its length.

    The columns are ``left``, ``right`` and ``score``. Client and workers must see ``path`` at the same place. The
    folder appears only when it is complete.

    >>> import tempfile
    >>> from distributed import Client
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     with tempfile.TemporaryDirectory() as folder:
    ...         pairs_to_parquet(["harbor cafe"] * 50, path=Path(folder, "pairs"), client=client)
    1225
    """
    floor, target = check_threshold(threshold), Path(path).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{path} already exists. Name a new or empty folder for the pairs.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it first.")
    draft = target.with_name(f".textsim-{secrets.token_hex(6)}.part")
    attempts, whole = draft / "attempts", draft / "whole"
    with running_on(client, options.get("progress")) as cluster:
        try:
            attempts.mkdir(parents=True)
            whole.mkdir()
            corpus = build_corpus(cluster, {"docs": docs, "others": others}, metric, options, Recipe())
            search, offset = TileSearch(corpus, floor), corpus.others_start
            written = search.run(_write_tile, *corpus.present(), folder=attempts, offset=offset)
            # A tile may run twice if its worker is lost. Only the attempt that reported back is taken.
            files = [file for file in written if file[1]] or [_write(attempts, [], 0)]
            for number, (name, _) in enumerate(files):
                (attempts / name).replace(whole / f"part-{number:05}.parquet")
            if target.exists():
                target.rmdir()
            whole.replace(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return sum(count for _, count in files)


def _write_tile(*blocks: Rows, join: Join, folder: Path, offset: int) -> tuple[str, int]:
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
