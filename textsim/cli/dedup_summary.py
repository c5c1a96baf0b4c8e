"""What ``textsim dedup`` says about its result."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from rich.cells import cell_len

from textsim.api.deduplication import Deduplication, run_of, tally_of
from textsim.cli.doubts import say_doubts
from textsim.cli.scoring import Scoring
from textsim.cli.screen import SAMPLES, Screen
from textsim.files.formats.json_records import records_of
from textsim.files.records import Records
from textsim.metrics.table import METRICS
from textsim.tables.cells import Columns
from textsim.text.display import count, excerpt, printable

_COPIES_SHOWN = 3
_SHORT_RECORD = 200
_WORD = re.compile(r"\w+")


def removals_table(result: Deduplication, records: Records, keepers: Records, *, texts: bool) -> Columns:
    """Each removal's id, keeper and score and, if wanted, both texts; whole files give only their start."""
    gone, kept = result.removed.tolist(), result.duplicate_of.tolist()
    table: dict[str, Sequence[Any]] = {
        "id": [records.ids[row] for row in gone],
        "duplicate_of": [keepers.ids[row] for row in kept],
        "score": result.score.round(6).tolist(),
    }
    for name, side, rows in (("text", records, gone), ("kept_text", keepers, kept)) if texts else ():
        table[name] = list(map(excerpt, side.shown(rows))) if side.files else side.shown(rows)
    return table


def summarize(
    result: Deduplication,
    records: Records,
    keepers: Records,
    scoring: Scoring,
    screen: Screen,
    written: Mapping[str, Path | None],
) -> None:
    """The counts, sample groups if no file was written, and what to try next."""
    fitted, rule = run_of(result, "be summed up")
    counts = {"documents": len(records), "kept": len(result.kept), "removed": len(result), "empty": len(result.empty)}
    if screen.as_json:
        removals = list(records_of(removals_table(result, records, keepers, texts=False)))
        settings = {"metric": fitted.metric, "threshold": rule.threshold, "columns": records.compared}
        screen.json({**counts, **settings, "linkage": rule.linkage, "removals": removals})
    if screen.quiet:
        return

    empty = f" ({counts['empty']:,} empty)" if counts["empty"] else ""
    share = f" ({len(result) / len(records):.1%})" if len(result) else ""
    against = "" if keepers is records else f" against {keepers.name}"
    linkage = "" if rule.linkage == "keeper" or against else f", by {rule.linkage} linkage"
    screen.say(
        f"{count(len(records), 'document')}: {counts['kept']:,} kept{empty}, {len(result):,} removed{share} "
        f"at {fitted.metric} {rule.threshold:g} or more{against}{linkage}."
    )
    for what, path in written.items():
        if path:
            screen.say(f"Wrote {what} to {path}.")
    if len(result) and not any(written.values()) and not screen.as_json:
        groups = len(set(result.duplicate_of.tolist()))
        screen.say(f"{min(SAMPLES, groups)} of {count(groups, 'group')}, the weakest removals first:")
        screen.table(["", "id", "score", "text"], islice(_sample_rows(result, records, keepers), 1, None))
        screen.say("Add -o FILE to save what is kept, or --report FILE.html to see every difference.")
    say_doubts(tally_of(result), records, keepers, screen)
    if scoring.tokenizer is None and fitted.metric in METRICS and _has_short_records(records):
        screen.say("These records are short: --tokenizer chars also finds copies with typos and other spellings.")


def _sample_rows(result: Deduplication, records: Records, keepers: Records) -> Iterator[Sequence[Any]]:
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


def _has_short_records(records: Records) -> bool:
    """Whether ``chars`` is likely to find more. It splits Korean, Chinese and Japanese as the default does."""
    sample = [text[:1000] for text in records.shown(range(0, len(records), len(records) // 200 + 1)) if text]
    joined = "".join(sample)
    is_spaced_prose = sum(map(str.isalpha, joined)) > len(joined) / 2 and cell_len(joined) < 1.1 * len(joined)
    return is_spaced_prose and median(map(len, sample)) <= _SHORT_RECORD
