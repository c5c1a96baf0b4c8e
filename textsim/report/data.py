"""What the page of a dedup or a match is told about the rows and the result, as values that JSON can hold."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from textsim.deduplication.merge import Prefer, merge_groups
from textsim.deduplication.run import DedupRun
from textsim.files.fingerprints import shown_text
from textsim.files.named_rows import NamedRows
from textsim.matching.run import MatchRun
from textsim.report.folding import opened
from textsim.report.pairs import Viewer
from textsim.report.writing import Shortener, share
from textsim.review.assessment import AnyRun, Assessment, Question
from textsim.review.threshold_analysis import Survey
from textsim.runtime.arrays import Floats, Positions
from textsim.search.floors import ALLOWANCE
from textsim.search.found import Found
from textsim.tables.picked import Picked
from textsim.text.display import count, excerpt

BINS = 10
MERGED_CHARACTERS = 300

Json: TypeAlias = dict[str, object]
Item: TypeAlias = tuple[int, int, float | None, str]
"""A pair in a list: its rows, its score, and any reason to look at it."""


class Lists(NamedTuple):
    """The pairs behind the page's tabs."""

    questions: list[Item]
    paired: list[Item]
    alike: list[Item]
    near: list[Item]


def lists_of(
    assessment: Assessment, questions: Sequence[Question], doubts: Mapping[tuple[int, int], str], near: Found
) -> Lists:
    """The parts that are slow to find are passed in, so that a live page can have the rest first."""
    place = {pair: at for at, pair in enumerate(doubts)}
    paired = sorted(items(assessment.pairs, doubts), key=lambda item: place.get(item[:2], len(place)))
    asked = [(left, right, _rounded(score), reason) for (left, right, score), reason in questions]
    return Lists(asked, paired, items(assessment.look_alikes), items(near))


def items(pairs: Found, reasons: Mapping[tuple[int, int], str] | None = None) -> list[Item]:
    rows = zip(pairs.left.tolist(), pairs.right.tolist(), pairs.score.tolist(), strict=True)
    return [(left, right, _rounded(score), (reasons or {}).get((left, right), "")) for left, right, score in rows]


def _rounded(score: float) -> float | None:
    return None if score != score else round(score + 1e-12, 7)


def result_data(
    assessment: Assessment, lists: Lists, survey: Survey | None, held: Container[int] | None = None
) -> Json:
    """Everything that new answers can change, for a page that has all the rows or those that are ``held``."""
    run = assessment.run
    empty = np.setdiff1d(
        np.flatnonzero(run.fitted.scorer.layout.empty[: len(run.fitted.sides.docs)]), assessment.pairs.left
    )
    return {
        "counts": _counts(assessment, sum(bool(reason) for *_, reason in lists.paired)),
        "lists": lists._asdict(),
        "answers": list(run.rule.decisions),
        "empty": [row for row in empty.tolist() if held is None or row in held],
        "histogram": histogram(assessment.pairs.score, run.plan.threshold or 0),
        **survey_data(run, survey),
    }


def merged_data(run: AnyRun, rows: NamedRows, keepers: Positions, prefer: Prefer) -> dict[int, list[str]]:
    """For some keepers, the cells of the row that their group merges into. Rows of one column need no merging."""
    names = list(_shown_columns(rows))
    if isinstance(run, MatchRun) or run.fitted.sides.others is not None or len(names) < 2:
        return {}
    merged = merge_groups(run, prefer, keepers)
    columns = [merged.changed.get(name) or Picked(_shown_columns(rows)[name], merged.keepers) for name in names]
    cells = ([excerpt(shown_text(cell), MERGED_CHARACTERS) for cell in row] for row in zip(*columns, strict=True))
    return dict(zip(merged.keepers.tolist(), cells, strict=True))


def survey_data(run: AnyRun, survey: Survey | None) -> Json:
    """What other thresholds would do, if that is known yet."""
    if survey is None:
        return {"outcomes": [], "sample": ""}
    layout = run.fitted.scorer.layout
    alone = np.count_nonzero(~layout.empty[run.kept if isinstance(run, DedupRun) else run.unmatched])
    sample = f"A random {survey.searched:,} of {count(int(alone), 'row')} were searched." * bool(
        survey.searched < alone
    )
    return {"outcomes": survey.outcomes, "sample": sample}


def _counts(assessment: Assessment, doubts: int) -> list[tuple[str, int, str]]:
    """Each figure's label, its value, and the class that colours it."""
    run, pairs = assessment.run, assessment.pairs
    size, paired = len(run.fitted.sides.docs), len(np.unique(pairs.left))
    if isinstance(run, DedupRun):
        own = [("kept", size - paired, "good"), (f"removed, {share(paired, size)}", paired, "bad")]
        own.append(("groups", len(np.unique(pairs.right)), ""))
    else:
        own = [(f"matched, {share(paired, size)}", paired, "good"), ("unmatched", size - paired, "bad")]
    doubted = [("doubts", doubts, "")] if doubts else []
    return [("rows", size, ""), *own, *doubted, ("answers applied", len(run.rule.decisions), "")]


class Bin(NamedTuple):
    """The number of pairs that score from ``low`` to just under ``high``; the last bin includes 1."""

    low: float
    high: float
    pairs: int


def histogram(scores: Floats, threshold: float) -> list[Bin]:
    """Bins of a round width, from the threshold to 1. A decision or a chain may join a pair that scores less."""
    scores = np.nan_to_num(scores).clip(0)
    lowest = threshold if (scores >= threshold - 2 * ALLOWANCE).all() else float(scores.min())
    width = next(width for width in (0.001, 0.005, 0.01, 0.025, 0.05, 0.1) if 1 - lowest <= BINS * width + 1e-9)
    count = max(1, int(np.ceil((1 - lowest) / width - 1e-6)))
    edges = (1 - width * np.arange(count, -1, -1)).round(6).tolist()
    counts = np.bincount(np.searchsorted(edges[1:-1], scores + ALLOWANCE, "right"), minlength=count)
    return list(map(Bin, edges, edges[1:], counts.tolist()))


def views_data(assessment: Assessment, pairs: Iterable[Sequence[int]], room: float = np.inf) -> dict[str, Json]:
    """Some pairs with their differences marked and their evidence, until they take about ``room`` bytes."""
    fitted = assessment.run.fitted
    views: dict[str, Json] = {}
    viewer, others_start = Viewer(fitted), fitted.scorer.layout.others.start
    for left, right in pairs:
        if room < 0:
            break
        view = viewer.view(left, right, fitted.score(np.array([left]), np.array([others_start + right])).item())
        lines = [
            {
                "column": line.column,
                "left": line.comparison.document,
                "right": line.comparison.keeper,
                "listed": line.comparison.listed,
                "weight": line.weight,
                "lean": line.lean,
                "note": line.note,
            }
            for line in view.lines
        ]
        reason = assessment.reason_apart(left, right)
        views[f"{left},{right}"] = {
            "score": _rounded(view.score),
            "reason": reason,
            "remark": view.remark,
            "lines": lines,
        }
        parts = chain.from_iterable(line.comparison.document + line.comparison.keeper for line in view.lines)
        room -= sum(len(piece.text) + 12 for piece in opened(list(parts))) + 120 * len(lines)
    return views


class HeldRows(NamedTuple):
    """The rows of each input that a page holds, and whether any text had to be shortened."""

    sides: list[Json]
    are_shortened: bool


def rows_data(rows: Sequence[NamedRows], held: Sequence[Sequence[int]], room: int) -> HeldRows:
    """The ids and cells of the ``held`` rows of each input, in about ``room`` characters."""
    columns = [_shown_columns(side) for side in rows]
    lengths = [
        len(shown_text(cells[row]))
        for own, some in zip(columns, held, strict=True)
        for cells in own.values()
        for row in some
    ]
    shorten = Shortener.to_fit(lengths, room)
    sides: list[Json] = [
        {
            "columns": list(own),
            "compared": [at for at, name in enumerate(own) if name in side.compared],
            "rows": {
                row: [side.ids[row], *(shorten(shown_text(cells[row])) for cells in own.values())] for row in some
            },
        }
        for side, own, some in zip(rows, columns, held, strict=True)
    ]
    return HeldRows(sides, max(lengths, default=0) > shorten.longest)


def _shown_columns(side: NamedRows) -> dict[str, Sequence[object]]:
    """Every column but the one that the rows are named by."""
    is_named_by_column = side.table is not None and side.id_cells == side.ids
    id_column = side.table.id_column if side.table is not None and is_named_by_column else None
    return {name: cells for name, cells in side.columns.items() if name != id_column} | dict(side.compared)
