"""The page for sharing. It holds its rows, marks and candidates, and keeps its answers in the browser."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, groupby, islice

import numpy as np

from textsim.deduplication.run import DedupRun
from textsim.files.decisions import HEADER
from textsim.files.formats.delimited import FORMULA
from textsim.files.named_rows import NamedRows
from textsim.matching.run import MatchRun
from textsim.report.data import Item, Json, Lists, items, lists_of, merged_data, result_data, rows_data, views_data
from textsim.report.page import Page
from textsim.report.writing import OFFLINE_CHARACTERS
from textsim.review.assessment import Assessment
from textsim.text.display import count
from textsim.tuning import tuning

QUESTIONS = 50
MARKED_PAIRS = 300
MARKED_BYTES = 1_500_000
"""Each list has marks and evidence for its first pairs, up to this many and this size."""
ROWS_WITH_CANDIDATES = 3000


def offline_html(page: Page[DedupRun] | Page[MatchRun]) -> str:
    """One file that needs nothing else.

    >>> import textsim
    >>> "<title>Jams" in offline_html(Page.of_call(textsim.dedup(["plum jam", "Plum jam!"]).run, {}, "Jams"))
    True
    """
    assessment, rows = page.session.assessment, page.session.rows
    answers = list(page.session.decisions)
    lists = lists_of(assessment, assessment.questions(QUESTIONS), assessment.doubts, assessment.survey.near)
    answered = [(left, right) for left, right, _ in reversed(answers) if right is not None]
    marked = [*([item[:2] for item in each[:MARKED_PAIRS]] for each in lists), answered[:MARKED_PAIRS]]
    listed = [item[:2] for item in chain(*lists)]
    candidates = _candidates(assessment, chain(*marked, listed if len(rows) == 2 else ()))

    needed = [*(answer[:2] for answer in answers), *chain(*marked)]
    held = _held_rows(rows, needed, [*listed, *(item[:2] for item in candidates)])
    sides, are_shortened = rows_data(rows, [sorted(some) for some in held], OFFLINE_CHARACTERS)
    for side, own, some in zip(sides, rows, held, strict=True):
        side["fingerprints"] = {row: str(own.fingerprints[row]) for row in some}

    of_held = partial(_among, held)
    data: Json = {
        "sides": sides,
        "held": _what_is_held(sum(map(len, held)), sum(map(len, rows)), are_shortened),
        "result": result_data(assessment, Lists(*map(of_held, lists)), assessment.survey, held[0]),
        "views": dict(chain(*(views_data(assessment, pairs, MARKED_BYTES).items() for pairs in marked))),
        "candidates": {row: list(own) for row, own in groupby(of_held(candidates), key=lambda item: item[0])},
        "merged": merged_data(
            assessment.run, rows[0], np.intersect1d(assessment.pairs.right, list(held[0])), page.prefer
        ),
        "header": HEADER,
        "formula": FORMULA.pattern,
    }
    return page.html(data)


def _among(held: Sequence[set[int]], some: list[Item]) -> list[Item]:
    return [item for item in some if item[0] in held[0] and item[1] in held[-1]]


def _candidates(assessment: Assessment, pairs: Iterable[tuple[int, int]]) -> list[Item]:
    """The best few partners of the left rows of the first pairs."""
    rows = islice(dict.fromkeys(left for left, _ in pairs), ROWS_WITH_CANDIDATES)
    return items(assessment.candidates(np.array(sorted(rows), np.int64)))


def _held_rows(
    rows: Sequence[NamedRows], needed: Sequence[tuple[int, int | None]], wanted: Sequence[tuple[int, int]]
) -> list[set[int]]:
    """The rows of each input that fit: those of the needed pairs, then of the wanted ones, then the rest in order."""
    held: list[set[int]] = [set() for _ in rows]
    most = 10 * tuning.report_rows // max(10, *(len(side.columns) for side in rows))
    for at, (left, right) in enumerate([*needed, *wanted]):
        if at >= len(needed) and max(map(len, held)) >= most:
            break
        held[0].add(left)
        held[-1].update(() if right is None else [right])
    for some, side in zip(held, rows, strict=True):
        some.update(list(islice((row for row in range(len(side)) if row not in some), max(0, most - len(some)))))
    return held


def _what_is_held(held: int, size: int, are_shortened: bool) -> str:
    if held < size:
        return f"This page holds {held:,} of {count(size, 'row')}, and lists and searches those. --serve shows all."
    return "This page holds only the start and end of the longest texts. --serve searches more." * are_shortened
