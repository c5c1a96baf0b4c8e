"""Files on a cluster: workers read and write the shards, and this process sees no text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textsim.api.deduplication import Deduplication
from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.shard_files import ShardFile, find_files, not_a_table
from textsim.errors import InputError
from textsim.files.api import PathName
from textsim.files.detect.dataset import partition_values
from textsim.files.detect.format import WHOLE_FILES, named_format
from textsim.files.formats.base import RowEdit
from textsim.files.records import Records, join_parts, read
from textsim.files.source.folders import place_in, relative_names
from textsim.files.source.options import Reading
from textsim.files.writing.outputs import Outputs
from textsim.planning.defaults import make_plan
from textsim.planning.inputs import read_inputs
from textsim.planning.plan import Plan
from textsim.runtime.arrays import Positions
from textsim.settings import Settings
from textsim.tables.cells import Columns
from textsim.tables.names import require_column


@dataclass(frozen=True)
class Shard:
    """One input file, as this process found it. Its methods run on a worker."""

    file: ShardFile
    reading: Reading

    @property
    def name(self) -> str:
        return self.file.name

    def records(self) -> Records:
        with self.file.local() as path:
            return read([path], self.reading)

    def documents(self, tags: bool) -> list[Any]:
        return list(self.records().documents(tags=tags)[0])

    def cells(self, column: str) -> list[object]:
        records = self.records()
        if not len(records):
            return []
        return list(records.columns[records.reach(column) or require_column(self.name, records.columns, column)])

    def probe(self, settings: Settings, same: Sequence[str]) -> "Probe | None":
        records = self.records()
        return Probe(read_inputs({"docs": records}, settings, same=same).plan, records.notes) if len(records) else None

    def write(self, edit: RowEdit, *, target: Path) -> None:
        with self.file.local() as path, Outputs([]) as outputs:
            outputs.claim(target)
            with outputs.file(target) as file:
                read([path], self.reading).parts[0].reader.copy_alone(file, edit)

    def ids(self, rows: Positions) -> list[Any]:
        ids = self.records().ids
        return [ids[row] for row in rows.tolist()]


class Probe(NamedTuple):
    """What the first shard with rows settles for all of them."""

    plan: Plan
    notes: list[str]

    @property
    def holds_tags(self) -> bool:
        return self.plan.kind == "tags"


@dataclass(frozen=True)
class ShardedResult:
    """A dedup of shards, whose rows can still be written or named while the cluster runs."""

    cluster: Cluster
    shards: list[Shard]
    others: list[Shard]
    result: Deduplication
    starts: Positions
    """The first row of each shard, then of each of the others."""
    marks: list[Future] | None = None
    """For each shard, the edit that adds its marks, if those are wanted in place of its kept rows."""
    applied: str = ""
    """The user's answers, counted by kind."""

    def write_kept(self, folder: Path) -> None:
        """Each shard keeps its name, counted from the folder that the shards have in common."""
        paths = [shard.file.path for shard in self.shards]
        edits: Sequence[object] = self.marks or [RowEdit(rows.tolist()) for rows in self._by_shard(self.result.removed)]
        writing = [
            self.cluster.submit(shard.write, edit, target=place_in(folder, name))
            for shard, name, edit in zip(self.shards, relative_names(paths, paths), edits, strict=False)
        ]
        self.cluster.gather(writing)
        for leftover in list(folder.rglob(".textsim-*.part")):  # from a worker that was killed while writing
            leftover.unlink(missing_ok=True)

    @cached_property
    def removals(self) -> Columns:
        """Each removal's id, keeper and score. An id need only be unique in its shard, so both files are named too."""
        result, cluster = self.result, self.cluster
        keepers = result.duplicate_of + (self.starts[len(self.shards)] if self.others else 0)
        named = np.union1d(result.removed, keepers)
        by_shard = zip([*self.shards, *self.others], self._by_shard(named), strict=True)
        asked = [(shard, rows) for shard, rows in by_shard if len(rows)]
        answers = cluster.gather([cluster.submit(shard.ids, rows=rows) for shard, rows in asked])
        ids = [id for answer in answers for id in answer]
        files = [shard.name for shard, rows in asked for _ in rows]
        gone, kept = np.searchsorted(named, result.removed).tolist(), np.searchsorted(named, keepers).tolist()
        return {
            "id": [ids[at] for at in gone],
            "duplicate_of": [ids[at] for at in kept],
            "score": result.score.round(6).tolist(),
            "file": [files[at] for at in gone],
            "kept_file": [files[at] for at in kept],
        }

    def _by_shard(self, rows: Positions) -> list[Positions]:
        """Ascending rows, each counted within its shard."""
        cuts = pairwise(np.searchsorted(rows, self.starts))
        return [rows[first:last] - start for (first, last), start in zip(cuts, self.starts, strict=False)]


def find_shards(patterns: Sequence[PathName], reading: Reading) -> list[Shard]:
    """The files in the order given, those of one pattern by name."""
    files: dict[Path, ShardFile] = {}
    for file in chain.from_iterable(map(find_files, patterns)):
        if reading.format == WHOLE_FILES or not (reading.format or named_format(file.path)):
            raise not_a_table(file.name)
        if files.setdefault(file.path, file) is not file:
            raise InputError(f"{file.name} is named twice. Name each shard once.")
    partitions = partition_values(relative_names(list(files), list(files)))
    return [Shard(file, replace(reading, partition=own)) for file, own in zip(files.values(), partitions, strict=True)]


def as_one_table(shards: Sequence[Shard]) -> Records:
    """All the rows, on one worker. Without an id column they go by ``file:line``, as on one machine."""
    parts = [shard.records().parts[0] for shard in shards]
    records = join_parts([shard.file.path for shard in shards], parts, shards[0].reading)
    if records.id_column is None and len(parts) > 1:
        named = zip(shards, parts, strict=True)
        records.labels = [f"{shard.name}:{place}" for shard, part in named for place in part.rows.places]
    return records


def probe_shards(cluster: Cluster, shards: list[Shard], settings: Settings, same: Sequence[str]) -> Probe:
    """What the first shard with rows finds."""
    probes = (cluster.submit(shard.probe, settings=settings, same=same).result() for shard in shards)
    return next(filter(None, probes), Probe(make_plan(settings, "texts"), notes=[]))


def reading_only(shards: list[Shard], columns: Sequence[str]) -> list[Shard]:
    """The shards, all comparing the same columns, if any are named."""
    return [
        replace(shard, reading=replace(shard.reading, columns=columns or shard.reading.columns)) for shard in shards
    ]


def bag_of(shards: list[Shard], read: Callable[[Shard], list[object]]) -> object:
    """What is read of the shards as a Dask bag, with a partition for each."""
    from dask import bag
    from dask.delayed import delayed

    return bag.from_delayed([delayed(partial(read, shard))() for shard in shards])
