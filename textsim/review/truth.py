"""Reads the right answers in each form that ``evaluate`` takes, and scores a run against them."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from textsim.constraints.blocking_keys import key_numbers
from textsim.constraints.decisions import Decisions, check_positions
from textsim.deduplication.run import DedupRun
from textsim.errors import InputError, InputTypeError
from textsim.files.answer_rows import decisions_for
from textsim.files.api import read
from textsim.files.decisions import IdIndex
from textsim.files.named_rows import named_rows
from textsim.files.records import Records
from textsim.matching.run import MatchRun
from textsim.planning.inputs import Inputs
from textsim.planning.tables import reusable
from textsim.review.evaluation import Evaluation, score_answers, score_groups, score_pairs
from textsim.runtime.arrays import Positions
from textsim.search.graph import connect
from textsim.tables.cells import cell_text
from textsim.tables.frames import as_list, as_table
from textsim.tables.names import find_column
from textsim.tables.table import Table

Truth: TypeAlias = str | PathLike[str] | Iterable[object]


def evaluate_dedup(run: DedupRun, truth: Truth) -> Evaluation:
    """Over the removals; with decisions, over the answered pairs."""
    known, n_docs = read_truth(run.inputs, truth), len(run.keeper)
    is_crossed = run.fitted.sides.others is not None
    if isinstance(known, Decisions):
        if is_crossed:
            return _score_links(known, run.removals.left, run.removals.right)
        return score_answers(known, run.keeper[known.left] == run.keeper[known.right])
    if is_crossed:
        return score_pairs(run.removals.left, run.removals.right, known[:n_docs], known[n_docs:], one_is_due=True)
    return score_groups(run.keeper, known)


def evaluate_match(run: MatchRun, truth: Truth) -> Evaluation:
    """Over the pairs."""
    known, n_docs = read_truth(run.inputs, truth), len(run.inputs.sides.docs)
    if isinstance(known, Decisions):
        return _score_links(known, run.matches.left, run.matches.right)
    return score_pairs(run.matches.left, run.matches.right, known[:n_docs], known[n_docs:], one_is_due=False)


def _score_links(answers: Decisions, left: Positions, right: Positions) -> Evaluation:
    links = set(zip(left.tolist(), right.tolist(), strict=True))
    return score_answers(
        answers, map(links.__contains__, zip(answers.left.tolist(), answers.right.tolist(), strict=True))
    )


def read_truth(inputs: Inputs, truth: Truth) -> Decisions | Positions:
    """Answers on pairs; or for each row of all collections a number for its thing, which is ``BLANK`` if unknown."""
    truth = reusable(truth)
    if isinstance(truth, str) and (cells := _from_columns(inputs, truth)) is not None:
        return _numbered(cells)
    if isinstance(truth, str | PathLike):
        return _from_file(inputs, Path(truth))
    if isinstance(truth, Decisions) or as_table(truth, "truth") is not None:
        return _from_table(inputs, truth)
    items, sizes = as_list(truth), [len(side) for side in inputs.sides]
    if items is None:
        raise InputTypeError(f"truth must be a group for each row, or decisions, not {type(truth).__name__}.")
    inner = [as_list(item) for item in items]
    if not items or None in inner:
        return _in_order(items, inputs)
    lists = [each or [] for each in inner]
    are_positions = all(isinstance(item, tuple) for item in items) and sizes == [2, 2]  # two pairs, not two lists
    if len(sizes) == 2 and list(map(len, lists)) == sizes and not are_positions:
        return _numbered([*lists[0], *lists[1]])
    return _from_true_pairs(inputs, lists) if set(map(len, lists)) == {2} else _answers(inputs, lists)


def _from_columns(inputs: Inputs, wanted: str) -> list[object] | None:
    """A column that was compared would score the result on its own evidence."""
    cells: list[object] = []
    for table in inputs.tables:
        if table is None or (name := table.reach(wanted)) is None:
            return None
        if name in table.compared:
            raise InputError(
                f'The truth "{name}" was compared, so the score would flatter. Drop it from the rows, and pass its'
                " values to evaluate()."
            )
        cells += table.columns[name]
    return cells


def _from_file(inputs: Inputs, path: Path) -> Decisions | Positions:
    if not path.expanduser().exists():
        raise InputError(f'The truth "{path}" is neither a column of every input nor a file.')
    table = read(path, every_column=True)
    return _answers(inputs, path) if find_column(table.stored, "same") else _from_table(inputs, table)


def _from_table(inputs: Inputs, given: Iterable[object] | Table) -> Decisions | Positions:
    """Decisions; all true pairs, as ``left`` and ``right``; or groups, by id or in the order of the rows."""
    table = None if isinstance(given, Decisions) else as_table(given, "truth")
    if table is None or find_column(table.stored, "same"):
        return _answers(inputs, given)
    left, right, group, id = (find_column(table.stored, name) for name in ("left", "right", "group", "id"))
    sides = named_rows(inputs)
    if left and right:
        ends = [table.stored[left], table.stored[right]]
        if isinstance(table, Records):
            indexes = [IdIndex(side.ids, side.name) for side in (sides[0], sides[-1])]
            ends = [_positions(index, table, ids) for index, ids in zip(indexes, ends, strict=True)]
        return _from_true_pairs(inputs, list(zip(*ends, strict=True)))

    groups = table.stored[group or list(table.stored)[-1]]
    if id is None or len(table.stored) == 1:
        return _in_order(groups, inputs)
    index = IdIndex([id for side in sides for id in side.id_cells or side.ids], "the input")
    group_of = dict(zip(_positions(index, table, table.stored[id]), groups, strict=True))
    return _numbered(list(map(group_of.get, range(len(index.ids)))))


def _positions(index: IdIndex, table: Table, ids: Sequence[object]) -> list[int]:
    return [index.position(cell_text(id), table.where(row)) for row, id in enumerate(ids)]


def _from_true_pairs(inputs: Inputs, pairs: Sequence[Sequence[object]]) -> Positions:
    """Such a list is complete: a row that it leaves out has no partner."""
    answers, sides = _answers(inputs, [(*pair, True) for pair in pairs]), inputs.sides
    first_partner = 0 if sides.others is None else len(sides.docs)
    return connect(np.arange(sum(map(len, sides))), answers.left, answers.right + first_partner)


def _answers(inputs: Inputs, given: Any) -> Decisions:
    answers = decisions_for(inputs, given)
    check_positions(answers, inputs.sides)
    return answers


def _in_order(groups: Sequence[object], inputs: Inputs) -> Positions:
    n_rows, n_old = sum(map(len, inputs.sides)), len(inputs.earlier or ())
    if len(groups) == n_rows - n_old:
        groups = [*groups, *[None] * n_old]
    if len(groups) != n_rows:
        raise InputError(
            f"The truth has {len(groups):,} groups for {n_rows:,} rows. Give one for each row, blank where it is"
            " unknown; for two collections, a pair of such lists."
        )
    return _numbered(groups)


def _numbered(groups: Sequence[object]) -> Positions:
    return key_numbers(groups, str.strip)
