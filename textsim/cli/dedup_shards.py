"""``textsim dedup --scheduler``: the options that a cluster can follow, and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from textsim.api.deduplication import Deduplication
from textsim.cli.dedup_summary import plan_facts
from textsim.cli.rules import RuleOptions
from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen
from textsim.cli.source import Source
from textsim.distributed.cluster import cluster_settings, connect, running_on
from textsim.distributed.shard_job import ShardRule, prepared
from textsim.distributed.shards import ShardedResult
from textsim.errors import InputError
from textsim.files.formats.json_records import records_of
from textsim.settings import Linkage, Settings
from textsim.tables.cells import Columns
from textsim.text.display import count


@dataclass(frozen=True)
class ShardedDedup:
    """The command's options, as far as a cluster can follow them."""

    scheduler: str
    threshold: float | None
    verify: bool | None
    keep: str
    linkage: Linkage | None
    mark: bool
    rules: RuleOptions
    source: Source
    scoring: Scoring
    screen: Screen

    def run(
        self,
        inputs: Sequence[str],
        against: Sequence[str],
        other_column: Sequence[str],
        output: Path | None,
        removed: Path | None,
    ) -> Deduplication:
        """Deduplicate, write what was asked for, and say what happened."""
        screen, scoring = self.screen, self.scoring
        if scoring.model is not None:
            raise InputError("--model runs on one machine. Leave out --model or --scheduler.")
        also_read = [*scoring.files, self.rules.decisions]
        with (
            prepared(inputs, against, self.source.reading, other_column, output, removed, also_read) as job,
            connect(self.scheduler, scoring.jobs) as client,
            running_on(client, None) as cluster,
        ):
            same = self.rules.named_columns(crossed=bool(against))
            probe = job.probe(cluster, self._settings(), same)
            for note in probe.notes:
                screen.say(note)
            scoring.suit(probe, screen)
            rule = ShardRule(self.keep, same, self.rules.decisions or (), self.mark)
            with screen.working("Comparing") as progress, running_on(client, progress) as reporting:
                found = job.compare(reporting, probe.plan, rule, self._settings())
            with screen.working("Writing"):
                job.write(found)
                removals = found.removals if screen.as_json else {}
        written = {"the marked rows" if self.mark else "the kept documents": output, "the removals": removed}
        self._summarize(found, removals, written)
        return found.result

    def _settings(self) -> Settings:
        own = {"threshold": self.threshold, "verify": self.verify, "linkage": self.linkage}
        own |= {"same_numbers": self.rules.same_numbers}
        return cluster_settings(self.scoring.keywords() | own, "dedup")

    def _summarize(self, found: ShardedResult, removals: Columns, written: dict[str, Path | None]) -> None:
        result, shards = found.result, found.shards
        kept, gone, empty = len(result.kept), len(result), len(result.empty)
        if self.screen.as_json:
            counts = {"documents": kept + gone, "kept": kept, "removed": gone, "empty": empty}
            settings = plan_facts(result.plan)
            self.screen.json({**counts, **settings, "shards": len(shards), "removals": iter(records_of(removals))})
        self.screen.say(
            f"{count(kept + gone, 'document')} in {count(len(shards), 'shard')}: {kept:,} kept ({empty:,} empty), "
            f"{gone:,} removed ({gone / max(1, kept + gone):.1%})."
        )
        self.screen.say(str(result.plan))
        if found.applied:
            self.screen.say(f"Applied {found.applied}.")
        for what, path in written.items():
            if path:
                self.screen.say(f"Wrote {what} to {path}.")
        if not (any(written.values()) or self.screen.as_json):
            self.screen.say("Add -o FOLDER to save what is kept, or --removed FILE to list what goes.")
