"""``textsim dedup --scheduler``: the options that a cluster can follow, and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen
from textsim.cli.source import Source
from textsim.distributed.cluster import cluster_settings, connect, running_on
from textsim.distributed.shards import Shard, dedup_shards, find_shards, settle_column
from textsim.errors import InputError
from textsim.files.formats import named_format
from textsim.files.json_records import records_of
from textsim.files.output import Outputs
from textsim.jobs.deduplication import Deduplication
from textsim.jobs.turns import KeepRule
from textsim.tables.cells import Columns
from textsim.text.display import count


@dataclass(frozen=True)
class ShardedDedup:
    """The command's options, as far as a cluster can follow them."""

    scheduler: str
    threshold: float
    keep: KeepRule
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
        if self.scoring.model is not None:
            raise InputError("--model runs on one machine. Leave out --model or --scheduler.")
        if max(len(reading.columns), len(other_column)) > 1:
            raise InputError("--scheduler compares one column. Name one, or leave out --scheduler.")
        if output and named_format(output):
            raise InputError(f"With --scheduler, -o names a folder that gets one file for each shard, not {output}.")
        shards = find_shards(inputs, reading)
        others = find_shards(against, replace(reading, columns=other_column or reading.columns, second=True))
        with Outputs([*(shard.path for shard in [*shards, *others]), *self.scoring.files]) as outputs:
            outputs.claim(output, folder=True)
            outputs.claim_table(removed)
            with connect(self.scheduler, self.scoring.jobs) as client, running_on(client, None) as cluster:
                shards, probe = settle_column(cluster, shards)
                others, other_probe = settle_column(cluster, others)
                for note in probe.notes + other_probe.notes:
                    screen.say(note)
                self.scoring.suit(probe, screen)
                settings = cluster_settings(self.scoring.keywords(), "dedup")
                with screen.working("Comparing") as progress, running_on(client, progress) as reporting:
                    found = dedup_shards(reporting, shards, others, self.threshold, self.keep, settings)
                with screen.working("Writing"):
                    if output:
                        with outputs.folder(output) as folder:
                            found.write_kept(folder)
                    removals = found.removals() if removed or screen.as_json else {}
            if removed:
                outputs.table(removed, removals)
        self._summarize(found.result, shards, removals, {"the kept documents": output, "the removals": removed})
        return found.result

    def _summarize(
        self, result: Deduplication, shards: list[Shard], removals: Columns, written: dict[str, Path | None]
    ) -> None:
        kept, gone, empty, metric = len(result.kept), len(result), len(result.empty), self.scoring.metric_name
        if self.screen.as_json:
            counts = {"documents": kept + gone, "kept": kept, "removed": gone, "empty": empty}
            settings = {"metric": metric, "threshold": self.threshold, "columns": list(shards[0].reading.columns)}
            self.screen.json({**counts, **settings, "shards": len(shards), "removals": iter(records_of(removals))})
        self.screen.say(
            f"{count(kept + gone, 'document')} in {count(len(shards), 'shard')}: {kept:,} kept ({empty:,} empty), "
            f"{gone:,} removed ({gone / max(1, kept + gone):.1%}) at {metric} {self.threshold:g} or more."
        )
        for what, path in written.items():
            if path:
                self.screen.say(f"Wrote {what} to {path}.")
        if not (any(written.values()) or self.screen.as_json):
            self.screen.say("Add -o FOLDER to save what is kept, or --removed FILE to list what goes.")
