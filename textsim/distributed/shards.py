"""Files on a cluster: workers read and write the shards, and this process sees no text."""

import glob
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textsim.api.deduplication import Deduplication
from textsim.distributed.cluster import Cluster
from textsim.errors import InputError
from textsim.files.detect.dataset import partition_values
from textsim.files.detect.format import WHOLE_FILES, named_format
from textsim.files.formats.base import RowEdit
from textsim.files.records import Records, read
from textsim.files.source.folders import natural_order, place_in, relative_names
from textsim.files.source.options import Reading
from textsim.files.writing.outputs import Outputs
from textsim.planning.defaults import make_plan
from textsim.planning.inputs import read_inputs
from textsim.planning.plan import Plan
from textsim.runtime.arrays import Positions
from textsim.settings import Settings
from textsim.tables.cells import Columns
from textsim.tables.names import listed, require_column


@dataclass(frozen=True)
class Shard:
    """One input file, as this process found it. Its methods run on a worker."""

    name: str
    path: Path
    stamp: tuple[int, int]
    reading: Reading

    def records(self) -> Records:
        if not self.path.is_file():
            raise InputError(f"A worker cannot see {self.path}. Keep shards in a folder that all machines share.")
        records = read([self.path], self.reading)
        if _stamp(self.path) != self.stamp:
            raise InputError(f"{self.name} changed during the run. Run again once it is complete.")
        return records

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

    def write(self, removed: Positions, target: Path) -> None:
        records = self.records()
        with Outputs([]) as outputs:
            outputs.claim(target)
            with outputs.file(target) as file:
                records.parts[0].reader.copy_alone(file, RowEdit(removed.tolist()))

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

    def write_kept(self, folder: Path) -> None:
        """Each shard keeps its name, counted from the folder that the shards have in common."""
        paths = [shard.path for shard in self.shards]
        names = relative_names(paths, paths)
        writing = []
        for shard, name, rows in zip(self.shards, names, self._by_shard(self.result.removed), strict=False):
            target = place_in(folder, name)
            writing.append(self.cluster.submit(shard.write, removed=rows, target=target))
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


def find_shards(patterns: Sequence[Path], reading: Reading) -> list[Shard]:
    """The files in the order given, those of one pattern by name."""
    shards: dict[Path, Shard] = {}
    for pattern in patterns:
        matches = [str(pattern)] if pattern.exists() else glob.glob(str(pattern), recursive=True)  # noqa: PTH207
        names = sorted(matches, key=natural_order)
        if not names:
            raise InputError(f"No file matches {pattern}. On a cluster, name shards, as in 'shards/*.parquet'.")
        for name in names:
            path = Path(os.path.normpath(Path(name).absolute()))
            if not path.is_file() or reading.format == WHOLE_FILES or not (reading.format or named_format(path)):
                raise InputError(f"{name} is not a table. On a cluster, name shards, as in 'shards/*.parquet'.")
            if path in shards:
                raise InputError(f"{name} is named twice. Name each shard once.")
            shards[path] = Shard(name, path, _stamp(path), reading)
    partitions = partition_values(relative_names(list(shards), list(shards)))
    return [
        replace(shard, reading=replace(reading, partition=own))
        for shard, own in zip(shards.values(), partitions, strict=True)
    ]


def settle_column(
    cluster: Cluster, shards: list[Shard], settings: Settings, same: Sequence[str]
) -> tuple[list[Shard], Probe]:
    """The shards, all reading the column that the first one with rows does, and what that one found."""
    probe = next(
        filter(None, (cluster.submit(shard.probe, settings=settings, same=same).result() for shard in shards)), None
    )
    if probe is None:
        return shards, Probe(make_plan(settings, "texts"), notes=[])
    if len(probe.plan.columns) > 1:
        raise InputError(
            f"A cluster compares one column, and the shards have {listed(probe.plan.columns)}. Name the text with"
            " --column, and any that must be equal with --same; or run on one machine."
        )
    return [replace(shard, reading=replace(shard.reading, columns=probe.plan.columns)) for shard in shards], probe


def bag_of(shards: list[Shard], read: Callable[[Shard], list[object]]) -> object:
    """What is read of the shards as a Dask bag, with a partition for each."""
    from dask import bag
    from dask.delayed import delayed

    return bag.from_delayed([delayed(partial(read, shard))() for shard in shards])


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)
