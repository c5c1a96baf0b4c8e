"""Dedup from shards to shards: the steps that ``dedup_shards`` and ``textsim dedup --scheduler`` both take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, starmap
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from textsim.api.dedup import run_dedup
from textsim.api.deduplication import Deduplication, without_rows
from textsim.constraints.decisions import DecisionsLike
from textsim.deduplication.priority import Keep
from textsim.distributed.cluster import Cluster, cluster_settings, running_on
from textsim.distributed.gathered import run_gathered
from textsim.distributed.keys import Agreement
from textsim.distributed.partitioned import can_stay_spread, dedup_partitions
from textsim.distributed.shards import (
    Probe,
    Shard,
    ShardedResult,
    as_one_table,
    bag_of,
    find_shards,
    probe_shards,
    reading_only,
)
from textsim.errors import InputError
from textsim.files.api import PathName, as_paths
from textsim.files.detect.format import named_format
from textsim.files.formats.base import RowEdit
from textsim.files.source.options import FormatName, Quotes, Reading
from textsim.files.writing.outputs import Outputs
from textsim.planning.plan import Plan
from textsim.planning.tables import ColumnNames, reusable
from textsim.runtime.arrays import Positions
from textsim.runtime.work import Progress
from textsim.settings import (
    CollectionLike,
    Encoder,
    Linkage,
    MetricChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.tables.frames import read_names
from textsim.text.display import count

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
    mark: bool = False,
    linkage: Linkage | None = None,
    same: str | Iterable[str] = (),
    same_numbers: bool = False,
    decisions: DecisionsLike | PathName = (),
    column: ColumnNames = None,
    other_column: ColumnNames = None,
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
        shards: A file, a pattern such as ``"shards/*.parquet"``, an address that fsspec reads, or a list of those.
            A pattern's files go in order of name.
        client: A blocking ``distributed.Client``.
        output: A new or empty folder, which gets each shard's kept rows under the shard's name.
        removed: A table to write, with each removal's ``id``, ``duplicate_of``, ``score``, ``file`` and ``kept_file``.
        against: Shards that stay whole. If given, ``shards`` is compared with them alone.
        threshold: The lowest similarity that makes a copy, above 0 and at most 1; 0.8 for a named metric.
        keep: Which document of a group stays: "first", "last", "longest", or the highest in an array of priorities.
        mark: Write every row, with the columns ``group``, ``kept`` and ``score``.
        linkage: How pairs become groups: "keeper", "average" or "connected".
        same: The columns that must be equal, or blank. A mapping gives their names in ``against``.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that always hold: ``(left, right, same)`` with positions, or the path of a decisions file.
        column: The column or dotted path to compare, or a list. By default the plan says which.
        other_column: The same for ``against``, if its names differ.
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
    columns, other_columns = ([] if name is None else read_names(name, "column") for name in (column, other_column))
    reading = Reading(
        columns, id, format, encoding=encoding, delimiter=delimiter, quotes=quotes, header_row=header_row, sheet=sheet
    )
    inputs, others = _patterns(shards), [] if against is None else _patterns(against)
    folder, table = (None if path is None else Path(path).expanduser() for path in (output, removed))
    with (
        prepared(inputs, others, reading, other_columns, folder, table) as job,
        running_on(client, progress) as cluster,
    ):
        plan = job.probe(cluster, settings, same).plan
        found = job.compare(cluster, plan, ShardRule(keep, same, reusable(decisions), mark), settings)
        job.write(found)
    return found.result


class ShardRule(NamedTuple):
    """What holds for the rows whatever they score, and whether they are to be marked."""

    keep: Keep
    same: str | Iterable[str]
    decisions: Any
    mark: bool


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

    def probe(self, cluster: Cluster, settings: Settings, same: str | Iterable[str]) -> Probe:
        """The plan for the first shard with rows, and the notes on both collections."""
        names, other_names = _names_of_keys(same)
        ours = probe_shards(cluster, self.shards, settings, names)
        theirs = probe_shards(cluster, self.others, settings, other_names)
        return Probe(replace(ours.plan, other_columns=theirs.plan.columns), ours.notes + theirs.notes)

    def compare(self, cluster: Cluster, plan: Plan, rule: ShardRule, settings: Settings) -> ShardedResult:
        """Deduplicate the shards, or check them against the others if there are any."""
        if rule.mark or len(plan.other_columns) > 1 or not can_stay_spread(plan, rule.keep, rule.decisions):
            return self._compare_gathered(cluster, rule, settings)
        shards, others = reading_only(self.shards, plan.columns), reading_only(self.others, plan.other_columns)
        documents = partial(Shard.documents, tags=plan.kind == "tags")
        named = {"docs": bag_of(shards, documents), "against": bag_of(others, documents) if others else None}
        agreement = Agreement(self._keys(rule.same), plan.same_numbers)
        result, starts = dedup_partitions(cluster, named, plan, rule.keep, agreement, settings)
        return ShardedResult(cluster, shards, others, result, starts)

    def _keys(self, same: str | Iterable[str]) -> list[list[object]]:
        columns = []
        for both in zip(*_names_of_keys(same), strict=True):
            sides = zip((self.shards, self.others), both, strict=True)
            columns.append([bag_of(shards, partial(Shard.cells, column=name)) for shards, name in sides if shards])
        return columns

    def _compare_gathered(self, cluster: Cluster, rule: ShardRule, settings: Settings) -> ShardedResult:
        if isinstance(rule.decisions, str | PathLike):  # a worker has another working folder
            rule = rule._replace(decisions=Path(rule.decisions).expanduser().absolute())
        found = run_gathered(cluster, _dedup_gathered, settings, self.shards, self.others, rule)
        result, starts, applied = cluster.submit(attrgetter("result", "starts", "applied"), found).result()
        marks = cluster.split(cluster.submit(attrgetter("marks"), found), len(self.shards)) if rule.mark else None
        return ShardedResult(cluster, self.shards, self.others, result, starts, marks, applied)

    def write(self, found: ShardedResult) -> None:
        """Write the outputs that were asked for."""
        if self.folder:
            with self.outputs.folder(self.folder) as folder:
                found.write_kept(folder)
        if self.table:
            self.outputs.table(self.table, found.removals)


class _Gathered(NamedTuple):
    result: Deduplication
    starts: Positions
    marks: list[RowEdit]
    applied: str


def _dedup_gathered(settings: Settings, shards: list[Shard], others: list[Shard], rule: ShardRule) -> _Gathered:
    tables = [as_one_table(each) for each in (shards, others) if each]
    against = tables[1] if others else None
    result = run_dedup(tables[0], against, settings, keep=rule.keep, same=rule.same, decisions=rule.decisions)
    starts = np.cumsum([0, *(part.size for table in tables for part in table.parts)])
    marks = RowEdit(added=result.marks() if rule.mark else {})
    decisions = result.run.rule.decisions
    applied = f"{count(len(decisions), 'answer')}: {decisions}" if len(decisions) else ""
    return _Gathered(without_rows(result), starts, list(starmap(marks.within, pairwise(starts.tolist()))), applied)


def _patterns(given: PathName | Sequence[PathName]) -> list[PathName]:
    """An address stays a string, since a ``Path`` would lose one of its slashes."""
    patterns = [given] if isinstance(given, str | PathLike) or not isinstance(given, Iterable) else list(given)
    as_paths(patterns)  # which refuses anything else
    return patterns


def _names_of_keys(same: str | Iterable[str]) -> tuple[list[str], list[str]]:
    names = read_names(same, "same")
    return names, read_names(list(same.values()), "same") if isinstance(same, Mapping) else names


@contextmanager
def prepared(
    inputs: Sequence[PathName],
    against: Sequence[PathName],
    reading: Reading,
    other_columns: Sequence[str],
    folder: Path | None,
    table: Path | None,
    also_read: Sequence[Path | None] = (),
) -> Iterator[ShardJob]:
    """Find the shards and claim the outputs, before a cluster is needed. The outputs appear when the block ends."""
    if folder and named_format(folder):
        raise InputError(f"On a cluster, the output names a folder that gets one file for each shard, not {folder}.")
    reading = replace(reading, every_column=True)
    shards = find_shards(inputs, reading)
    others = find_shards(against, replace(reading, columns=other_columns or reading.columns, second=True))
    with Outputs([*(shard.file.path for shard in [*shards, *others]), *also_read]) as outputs:
        outputs.claim(folder, folder=True)
        outputs.claim_table(table)
        yield ShardJob(shards, others, outputs, folder, table)
