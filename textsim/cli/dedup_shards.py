"""``textsim dedup --scheduler``: workers read, compare and write the shards, and this process sees no text."""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen
from textsim.cli.source import Source
from textsim.distributed.api import dedup_partitions
from textsim.distributed.cluster import Cluster, connect, running_on
from textsim.errors import InputError
from textsim.files.formats import WHOLE_FILES, named_format
from textsim.files.json_records import records_of
from textsim.files.kept import write_without
from textsim.files.output import Outputs
from textsim.files.part import Reading
from textsim.files.records import Records, read
from textsim.metrics.space import Options
from textsim.results import Deduplication, Positions
from textsim.tables.cells import Columns
from textsim.text.display import count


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
        return self.records().documents(tags=tags)[0]

    def probe(self) -> "Probe | None":
        records = self.records()
        return Probe(records.compared, records.holds_tags, records.notes) if len(records) else None

    def write(self, removed: Positions, target: Path) -> None:
        records = self.records()
        with Outputs([]) as outputs:
            outputs.claim(target)
            with outputs.file(target) as file:
                write_without(records, file, records.format, removed.tolist())

    def ids(self, rows: Positions) -> list[Any]:
        ids = self.records().ids
        return [ids[row] for row in rows.tolist()]


class Probe(NamedTuple):
    """What the first shard with rows settles for all of them."""

    compared: Sequence[str]
    holds_tags: bool
    notes: list[str]


@dataclass(frozen=True)
class ShardedDedup:
    """The command's options, as far as a cluster can follow them."""

    scheduler: str
    threshold: float
    keep: str
    source: Source
    scoring: Scoring
    screen: Screen

    def run(
        self,
        inputs: Sequence[Path],
        against: Sequence[Path],
        other_column: Sequence[str],
        output: Path | None,
        removed: Path | None,
    ) -> Deduplication:
        """Deduplicate, write what was asked for, and say what happened."""
        reading, screen = self.source.reading, self.screen
        if max(len(reading.columns), len(other_column)) > 1:
            raise InputError("--scheduler compares one column. Name one, or leave out --scheduler.")
        if output and named_format(output):
            raise InputError(f"With --scheduler, -o names a folder that gets one file for each shard, not {output}.")
        shards = _find_shards(inputs, reading)
        others = _find_shards(against, replace(reading, columns=other_column or reading.columns, second=True))
        with Outputs([*(shard.path for shard in [*shards, *others]), *self.scoring.files]) as outputs:
            outputs.claim(output, folder=True)
            outputs.claim_table(removed)
            with connect(self.scheduler, self.scoring.jobs) as client, running_on(client, None) as cluster:
                shards = self._settled(cluster, shards, suit=True)
                others = self._settled(cluster, others, suit=False)
                with screen.working("Comparing") as progress:
                    options: dict[str, Any] = self.scoring.keywords() | {"progress": progress}
                    metric = options.pop("metric")
                    bags = self._bag(shards), self._bag(others) if others else None
                    result, starts = dedup_partitions(
                        *bags, client, self.threshold, metric, self.keep, cast(Options, options)
                    )
                with screen.working("Writing"):
                    if output:
                        with outputs.folder(output) as folder:
                            _write_kept(cluster, shards, starts, result.removed, folder)
                    wanted = removed or screen.as_json
                    removals = _removals(cluster, shards, others, starts, result) if wanted else {}
            if removed:
                outputs.table(removed, removals)
        self._summarize(result, shards, removals, {"the kept documents": output, "the removals": removed})
        return result

    def _settled(self, cluster: Cluster, shards: list[Shard], suit: bool) -> list[Shard]:
        """The shards, all reading the same column."""
        probe = next(filter(None, (cluster.submit(shard.probe).result() for shard in shards)), None)
        if probe is None:
            return shards
        for note in probe.notes:
            self.screen.say(note)
        if suit:
            self.scoring.suit(cast(Records, probe), self.screen)
        return [replace(shard, reading=replace(shard.reading, columns=probe.compared)) for shard in shards]

    def _bag(self, shards: list[Shard]) -> Any:
        from dask import bag
        from dask.delayed import delayed

        return bag.from_delayed([delayed(partial(shard.documents, self.scoring.tags))() for shard in shards])

    def _summarize(
        self, result: Deduplication, shards: list[Shard], removals: Columns, written: dict[str, Path | None]
    ) -> None:
        kept, gone, empty, metric = len(result.kept), len(result), len(result.empty), self.scoring.metric_name
        if self.screen.as_json:
            counts = {"documents": kept + gone, "kept": kept, "removed": gone, "empty": empty}
            settings = {"metric": metric, "threshold": self.threshold, "columns": list(shards[0].reading.columns)}
            self.screen.json({**counts, **settings, "shards": len(shards), "removals": list(records_of(removals))})
        self.screen.say(
            f"{count(kept + gone, 'document')} in {count(len(shards), 'shard')}: {kept:,} kept ({empty:,} empty), "
            f"{gone:,} removed ({gone / max(1, kept + gone):.1%}) at {metric} {self.threshold:g} or more."
        )
        for what, path in written.items():
            if path:
                self.screen.say(f"Wrote {what} to {path}.")
        if not (any(written.values()) or self.screen.as_json):
            self.screen.say("Add -o FOLDER to save what is kept, or --removed FILE to list what goes.")


def _find_shards(patterns: Sequence[Path], reading: Reading) -> list[Shard]:
    """The files in the order given, those of one pattern by name."""
    shards: dict[Path, Shard] = {}
    for pattern in patterns:
        names = [str(pattern)] if pattern.exists() else sorted(glob.glob(str(pattern), recursive=True))  # noqa: PTH207
        if not names:
            raise InputError(f"No file matches {pattern}. With --scheduler, name shards, as in 'shards/*.parquet'.")
        for name in names:
            path = Path(os.path.normpath(Path(name).absolute()))
            if not path.is_file() or reading.format == WHOLE_FILES or not (reading.format or named_format(path)):
                raise InputError(f"{name} is not a table. With --scheduler, name shards, as in 'shards/*.parquet'.")
            if path in shards:
                raise InputError(f"{name} is named twice. Name each shard once.")
            shards[path] = Shard(name, path, _stamp(path), reading)
    return list(shards.values())


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)


def _by_shard(rows: Positions, starts: Positions) -> list[Positions]:
    """Ascending rows, each counted within its shard."""
    cuts = pairwise(np.searchsorted(rows, starts))
    return [rows[first:last] - start for (first, last), start in zip(cuts, starts, strict=False)]


def _write_kept(cluster: Cluster, shards: list[Shard], starts: Positions, removed: Positions, folder: Path) -> None:
    """Each shard keeps its name, counted from the folder that the shards have in common."""
    root = os.path.commonpath([shard.path.parent for shard in shards])
    writing = []
    for shard, rows in zip(shards, _by_shard(removed, starts), strict=False):
        target = folder / shard.path.relative_to(root)
        target.parent.mkdir(parents=True, exist_ok=True)
        writing.append(cluster.submit(shard.write, removed=rows, target=target))
    cluster.gather(writing)
    for leftover in list(folder.rglob(".textsim-*.part")):  # from a worker that was killed while writing
        leftover.unlink(missing_ok=True)


def _removals(
    cluster: Cluster, shards: list[Shard], others: list[Shard], starts: Positions, result: Deduplication
) -> Columns:
    """Each removal's id, keeper and score. An id need only be unique in its shard, so both files are named too."""
    keepers = result.duplicate_of + (starts[len(shards)] if others else 0)
    named = np.union1d(result.removed, keepers)
    asked = [both for both in zip([*shards, *others], _by_shard(named, starts), strict=True) if len(both[1])]
    ids = [
        id for part in cluster.gather([cluster.submit(shard.ids, rows=rows) for shard, rows in asked]) for id in part
    ]
    files = [shard.name for shard, rows in asked for _ in rows]
    gone, kept = np.searchsorted(named, result.removed).tolist(), np.searchsorted(named, keepers).tolist()
    return {
        "id": [ids[at] for at in gone],
        "duplicate_of": [ids[at] for at in kept],
        "score": result.score.round(6).tolist(),
        "file": [files[at] for at in gone],
        "kept_file": [files[at] for at in kept],
    }
