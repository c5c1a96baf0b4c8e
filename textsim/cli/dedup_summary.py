"""What ``textsim dedup`` says about its result."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from textsim.api.deduplication import Deduplication
from textsim.cli.deciding import say_applied
from textsim.cli.doubts import say_doubts
from textsim.cli.look_alikes import say_look_alikes
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.truth import say_score, truth_facts
from textsim.compare.result import each_pair
from textsim.files.formats.json_records import records_of
from textsim.files.table import FileTable
from textsim.planning.plan import Plan
from textsim.review.evaluation import Evaluation
from textsim.review.removals import open_bridges, tally_in
from textsim.tables.cells import Columns, cell_text
from textsim.tables.table import Table
from textsim.text.display import count, excerpt, printable

_COPIES_SHOWN = 3
_WORD = re.compile(r"\w+")


def compared_tables(result: Deduplication) -> tuple[Table, Table]:
    """The input and the table of its keepers, each showing the columns that were compared."""
    tables = [table for table in result.run.inputs.tables if table is not None]
    return tables[0], tables[-1]


def removals_table(result: Deduplication, *, texts: bool) -> Columns:
    """Each removal's id, keeper and score and, if wanted, both texts; whole files give only their start."""
    records, keepers = compared_tables(result)
    gone, kept = result.removed.tolist(), result.duplicate_of.tolist()
    table: dict[str, Sequence[Any]] = {
        "id": [records.ids[row] for row in gone],
        "duplicate_of": [keepers.ids[row] for row in kept],
        "score": result.score.round(6).tolist(),
    }
    for name, side, rows in (("text", records, gone), ("kept_text", keepers, kept)) if texts else ():
        are_files = isinstance(side, FileTable) and side.files
        table[name] = list(map(excerpt, side.shown(rows))) if are_files else side.shown(rows)
    return table


def plan_facts(plan: Plan) -> dict[str, object]:
    """The plan, for ``--json``."""
    own = {"metric": plan.metric, "threshold": plan.threshold, "columns": plan.columns, "linkage": plan.linkage}
    return own | {"plan": asdict(plan)}


def summarize(
    result: Deduplication,
    screen: Screen,
    written: Mapping[str, Path | None],
    score: Evaluation | None,
    *,
    loses_values: bool,
) -> None:
    """The counts, the plan, sample groups if no file was written, and what to try next."""
    records, keepers = compared_tables(result)
    counts = {
        "documents": result.run.n_new,
        "kept": len(result.kept),
        "removed": len(result),
        "empty": len(result.empty),
    }
    counts["answers"] = len(result.run.rule.decisions)
    if screen.as_json:
        removals = list(records_of(removals_table(result, texts=False)))
        facts = {**counts, **plan_facts(result.plan), **truth_facts(score, result), **_earlier_facts(result)}
        screen.json({**facts, "with_extra_values": len(result.with_extra_values), "removals": removals})
    if screen.quiet:
        return

    empty = f" ({counts['empty']:,} empty)" if counts["empty"] else ""
    share = f" ({len(result) / result.run.n_new:.1%})" if len(result) else ""
    against = "" if keepers is records else f" against {keepers.name}"
    fates = f"{counts['kept']:,} kept{empty}, {len(result):,} removed{share}{against}"
    screen.say(f"{count(result.run.n_new, 'document')}: {fates}.")
    screen.say(str(result.plan))
    say_applied(result.run.rule.decisions, screen)
    _say_earlier(result, screen)
    if loses_values and (n_rows := len(result.with_extra_values)):
        screen.say(f"{count(n_rows, 'removed row')} held a value that the keeper lacks; --merge keeps those.")
    for what, path in written.items():
        if path:
            screen.say(f"Wrote {what} to {path}.")
    if len(result) and not any(written.values()) and not screen.as_json:
        groups = len(set(result.duplicate_of.tolist()))
        screen.say(f"{min(SAMPLES, groups)} of {count(groups, 'group')}, the weakest removals first:")
        screen.table(["", "id", "score", "text"], islice(_sample_rows(result, records, keepers), 1, None))
        screen.say("Add -o FILE to save what is kept, or --report FILE.html to see every difference.")
    say_look_alikes(result.run.duplicates.look_alikes, result.plan, screen)
    say_doubts(tally_in(result.run), records, keepers, screen)
    say_score(score, result, screen)


def _earlier_facts(result: Deduplication) -> dict[str, object]:
    if result.run.earlier is None:
        return {}
    ids, bridges = result.run.table.ids, open_bridges(result.run)
    retired = {cell_text(old): new for old, new in result.retired_groups.items()}
    return {"retired_groups": retired, "bridges": [[ids[row], ids[other]] for row, other, _ in each_pair(*bridges)]}


def _say_earlier(result: Deduplication, screen: Screen) -> None:
    """What became of the groups of ``--previous``."""
    run = result.run
    if run.earlier is None:
        return
    joined = int((result.duplicate_of >= run.n_new).sum())
    screen.say(f"{count(joined, 'row')} joined the groups of the {count(len(run.earlier), 'earlier row')}.")
    for old, new in result.retired_groups.items():
        screen.say(f"By an answer, the group {cell_text(old)} gave way to {cell_text(new)}.")
    if not (bridges := open_bridges(run)).size:
        return
    screen.say(f"Like two earlier groups: {count(bridges.size, 'row')}. Only an answer merges those; see --review.")
    for row, other, _ in islice(each_pair(*bridges), _COPIES_SHOWN):
        own, second = (cell_text(run.earlier.groups[at - run.n_new]) for at in (run.keeper[row], other))
        screen.say(f"  {run.table.ids[row]} joined {own}, and is also like {second}.")


def _sample_rows(result: Deduplication, records: Table, keepers: Table) -> Iterator[Sequence[Any]]:
    groups: dict[int, list[int]] = {}
    for at in result.score.argsort(kind="stable").tolist():
        keeper = int(result.duplicate_of[at])
        if keeper in groups or len(groups) < SAMPLES:
            groups.setdefault(keeper, []).append(at)
    for keeper, copies in groups.items():
        [kept_text] = keepers.shown([keeper])
        yield ()
        yield "kept" if keepers is records else "source", keepers.ids[keeper], None, kept_text
        for at in copies[:_COPIES_SHOWN]:
            row = int(result.removed[at])
            yield "removed", records.ids[row], float(result.score[at]), _marked(records.shown([row])[0], kept_text)
        if len(copies) > _COPIES_SHOWN:
            yield "removed", None, None, f"and {len(copies) - _COPIES_SHOWN:,} more"


def _marked(text: str, kept_text: str) -> Any:
    """The start of a text, with the words that its keeper lacks in colour."""
    from rich.text import Text

    known = set(_WORD.findall(kept_text.casefold()))
    marked = Text(printable(excerpt(text)))
    for word in _WORD.finditer(marked.plain):
        if word[0].casefold() not in known:
            marked.stylize("bold yellow", *word.span())
    return marked
