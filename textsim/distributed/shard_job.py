"""Dedup from shards to shards: the steps that ``dedup_shards`` and ``textsim dedup --scheduler`` both take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from textsim.api.deduplication import Deduplication
from textsim.deduplication.priority import Keep
from textsim.distributed.api import dedup_partitions
from textsim.distributed.cluster import Cluster, cluster_settings, running_on
from textsim.distributed.keys import Agreement
from textsim.distributed.shards import Probe, Shard, ShardedResult, bag_of, find_shards, settle_column
from textsim.errors import InputError
from textsim.files.api import PathName, as_paths
from textsim.files.detect.format import named_format
from textsim.files.source.options import FormatName, Quotes, Reading
from textsim.files.writing.outputs import Outputs
from textsim.planning.plan import Plan
from textsim.runtime.work import Progress
from textsim.settings import (
    CollectionLike,
    Encoder,
    MetricChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.tables.frames import read_names

if TYPE_CHECKING:
    from distributed import Client


@takes_settings
def dedup_shards(
    shards: PathName | Sequence[PathName],
    *,
    client: "Client",
    output: PathName | None = None,
    removed: PathName | None = None,
    against: PathName | Sequence[PathName] | None = None,
    threshold: float | None = None,
    metric: MetricChoice | None = None,
    verify: bool | None = None,
    keep: Keep = "first",
    same: str | Iterable[str] = (),
    same_numbers: bool = False,
    column: str | None = None,
    other_column: str | None = None,
    id: str | None = None,
    format: FormatName | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    quotes: Quotes | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Deduplication:
    """``dedup`` of files that the workers read and write. Positions count through the shards in order.

    Client and workers must see every path at the same place. The outputs appear only when all are complete.

    Args:
        shards: A file or a pattern such as ``"shards/*.parquet"``, or a list. A pattern's files go in order of name.
        client: A blocking ``distributed.Client``.
        output: A new or empty folder, which gets each shard's kept rows under the shard's name.
        removed: A table to write, with each removal's ``id``, ``duplicate_of``, ``score``, ``file`` and ``kept_file``.
        against: Shards that stay whole. If given, ``shards`` is compared with them alone.
        threshold: The lowest similarity that makes a copy, above 0 and at most 1; 0.8 for a named metric.
        keep: Which document of a group stays: "first", "last", "longest", or the highest in an array of priorities.
        same: The columns that must be equal, or blank. A mapping gives their names in ``against``.
        same_numbers: Require the same numbers in the same order.
        column: The column or dotted path to compare. By default the first shard's plan says which.
        other_column: Its name in ``against``, if that differs.
        id: The column that names rows. By default one named ``id``, or else each row's place in its shard.
        format: Overrules the extension.
        encoding: Of text files, as in ``"cp949"``.
        delimiter: Of CSV files: one character, or ``"tab"``.
        quotes: How CSV files write a quotation mark inside a cell.
        header_row: The number of the line or row with the column names, from 1; 0 if there is none.
        sheet: The sheet of each workbook.
        n_jobs: The number of threads in each task; 1 if left out.
        metric, verify, corpus, tokenizer, vectorizer, on_empty, progress, p, variances, covariance: Shared settings.

    >>> import tempfile
    >>> from distributed import Client
    >>> with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
    ...     with tempfile.TemporaryDirectory() as folder:
    ...         _ = Path(folder, "a.txt").write_text("plum jam\\n")
    ...         _ = Path(folder, "b.txt").write_text("Plum jam!\\npear tart\\n")
    ...         result = dedup_shards(Path(folder, "*.txt"), output=Path(folder, "clean"), client=client)
    ...         result.removed.tolist(), Path(folder, "clean", "b.txt").read_text()
    ([1], 'pear tart\\n')
    """
    settings = cluster_settings(locals(), "dedup")
    columns, other_columns = ([] if name is None else [name] for name in (column, other_column))
    reading = Reading(
        columns, id, format, encoding=encoding, delimiter=delimiter, quotes=quotes, header_row=header_row, sheet=sheet
    )
    inputs, others = as_paths(shards), [] if against is None else as_paths(against)
    folder, table = (None if path is None else Path(path).expanduser() for path in (output, removed))
    with (
        prepared(inputs, others, reading, other_columns, folder, table) as job,
        running_on(client, progress) as cluster,
    ):
        plan = job.settle_columns(cluster, settings, same).plan
        found = job.compare(cluster, plan, keep, job.agreement(same, same_numbers), settings)
        job.write(found)
    return found.result


@dataclass
class ShardJob:
    """The shards of one run, and its claimed outputs."""

    shards: list[Shard]
    others: list[Shard]
    outputs: Outputs
    folder: Path | None
    """For the kept rows."""
    table: Path | None
    """For the removals."""

    def settle_columns(self, cluster: Cluster, settings: Settings, same: str | Iterable[str]) -> Probe:
        """Have all shards of a collection read the same column. Returns what was found, with the notes on both."""
        names, other_names = _names_of_keys(same)
        self.shards, probe = settle_column(cluster, self.shards, settings, names)
        self.others, other_probe = settle_column(cluster, self.others, settings, other_names)
        return probe._replace(notes=probe.notes + other_probe.notes)

    def agreement(self, same: str | Iterable[str], same_numbers: bool) -> Agreement:
        """What must be equal, from the names of columns."""
        names, other_names = _names_of_keys(same)
        columns = []
        for both in zip(names, other_names, strict=True):
            sides = zip((self.shards, self.others), both, strict=True)
            columns.append([bag_of(shards, partial(Shard.cells, column=name)) for shards, name in sides if shards])
        return Agreement(columns, same_numbers)

    def compare(
        self, cluster: Cluster, plan: Plan, keep: Keep, agreement: Agreement, settings: Settings
    ) -> ShardedResult:
        """Deduplicate the shards, or check them against the others if there are any."""
        documents = partial(Shard.documents, tags=plan.kind == "tags")
        docs, against = bag_of(self.shards, documents), bag_of(self.others, documents) if self.others else None
        result, starts = dedup_partitions(cluster, {"docs": docs, "against": against}, plan, keep, agreement, settings)
        return ShardedResult(cluster, self.shards, self.others, result, starts)

    def write(self, found: ShardedResult) -> None:
        """Write the outputs that were asked for."""
        if self.folder:
            with self.outputs.folder(self.folder) as folder:
                found.write_kept(folder)
        if self.table:
            self.outputs.table(self.table, found.removals)


def _names_of_keys(same: str | Iterable[str]) -> tuple[list[str], list[str]]:
    names = read_names(same, "same")
    return names, read_names(list(same.values()), "same") if isinstance(same, Mapping) else names


@contextmanager
def prepared(
    inputs: Sequence[Path],
    against: Sequence[Path],
    reading: Reading,
    other_columns: Sequence[str],
    folder: Path | None,
    table: Path | None,
    also_read: Sequence[Path | None] = (),
) -> Iterator[ShardJob]:
    """Find the shards and claim the outputs, before a cluster is needed. The outputs appear when the block ends."""
    if max(len(reading.columns), len(other_columns)) > 1:
        raise InputError("A cluster compares one column. Name one, or run on one machine.")
    if folder and named_format(folder):
        raise InputError(f"On a cluster, the output names a folder that gets one file for each shard, not {folder}.")
    reading = replace(reading, every_column=True)
    shards = find_shards(inputs, reading)
    others = find_shards(against, replace(reading, columns=other_columns or reading.columns, second=True))
    with Outputs([*(shard.path for shard in [*shards, *others]), *also_read]) as outputs:
        outputs.claim(folder, folder=True)
        outputs.claim_table(table)
        yield ShardJob(shards, others, outputs, folder, table)
