"""One row for each group, with the best value of each column: what record linkage calls survivorship."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from textsim.deduplication.compound_values import compound_values
from textsim.deduplication.marks import group_ids, in_time_order
from textsim.deduplication.run import DedupRun
from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Positions
from textsim.tables.cells import Columns, cell_text, is_empty
from textsim.tables.names import require_column, unused_name
from textsim.tables.ordering import NO_RANK, ranks
from textsim.tables.picked import Picked
from textsim.tables.table import Table
from textsim.values.column import NO_VALUE

RuleName: TypeAlias = Literal["commonest", "longest", "first", "last", "max", "min", "all"]
Rule: TypeAlias = RuleName | Callable[[list[Any]], object]
Prefer: TypeAlias = Mapping[str, Rule] | None

SEPARATOR = "; "


class Merged(NamedTuple):
    """Each group's keeper, and the columns in which a merged row is not simply that row."""

    keepers: Positions
    changed: Columns


class Group(NamedTuple):
    """A keeper, and all the rows that it stands for in their order."""

    keeper: int
    rows: list[int]


def merge_groups(run: DedupRun, prefer: Prefer = None, only: Positions | None = None) -> Merged:
    """The merged rows, in the order of their keepers, each with its group's id and size; or ``only`` some keepers'."""
    if run.fitted.sides.others is not None:
        raise InputError("Rows are merged within one table. Give the second as previous, not as against.")
    table = run.table
    rules = read_rules(table, prefer)
    in_order = in_time_order(run)
    in_order = in_order if only is None else in_order[np.isin(run.keeper[in_order], only)]
    keepers = in_order[run.keeper[in_order] == in_order]
    members: dict[int, list[int]] = {keeper: [] for keeper in keepers.tolist()}
    for row, keeper in zip(in_order.tolist(), run.keeper[in_order].tolist(), strict=True):
        members[keeper].append(row)
    groups = list(map(Group._make, members.items()))

    # The verifier has made sure that the keeper's text says all that its copies do.
    is_verified = run.plan.verify and run.plan.kind != "records"
    whole_texts = {name.partition(".")[0] for name in run.plan.text_columns} if is_verified else set()
    changed = _merged_columns(table, groups, rules, whole_texts)
    ids = group_ids(run)
    added: Columns = {"group": [ids[keeper] for keeper in members], "size": list(map(len, members.values()))}
    return Merged(keepers, changed | {unused_name(name, table.stored): cells for name, cells in added.items()})


def read_rules(table: Table, prefer: Prefer) -> dict[str, Rule]:
    """The rules by the real names of their columns."""
    if not isinstance(prefer, Mapping | None):
        raise InputTypeError('prefer must give a rule for each of some columns, as in {"phone": "last"}.')
    for name, rule in (prefer or {}).items():
        if not callable(rule) and rule not in get_args(RuleName):
            raise InputError(
                f'"{rule}" is no rule for the column "{name}". Choose from {", ".join(get_args(RuleName))}.'
            )
    return {require_column(table.name, table.stored, str(name)): rule for name, rule in (prefer or {}).items()}


def _merged_columns(
    table: Table, groups: list[Group], rules: Mapping[str, Rule], from_keeper: set[str]
) -> dict[str, Sequence[object]]:
    several = {at: group for at, group in enumerate(groups) if len(group.rows) > 1}
    in_several = {row for group in several.values() for row in group.rows}
    columns = {name: _Column(cells, in_several, name in from_keeper) for name, cells in table.stored.items()}
    compounds = compound_values(table)
    compounds += [[name] for name in table.stored if not any(name in parts for parts in compounds)]

    changed: dict[str, Sequence[object]] = {}
    keepers = np.array([group.keeper for group in groups], np.int64)
    for names in compounds:
        parts = [(columns[name], rules.get(name)) for name in names]
        sources = np.tile(keepers[:, None], len(names))
        for at, group in several.items():
            sources[at] = _choose_rows(parts, group)
        for name, rows in zip(names, sources.T, strict=True):
            if callable(rule := rules.get(name)) or rule == "all":
                changed[name] = _combined(table.stored[name], groups, rule if callable(rule) else _all_values)
            elif (rows != keepers).any():
                changed[name] = Picked(table.stored[name], rows)
    return changed


@dataclass(frozen=True)
class _Column:
    """Chooses among the cells that the rows of a group have in one column."""

    cells: Sequence[object]
    rows: set[int]
    prefers_keeper: bool

    @cached_property
    def texts(self) -> dict[int, str]:
        """Of the filled cells. The column is read in order, as it may lie in a scratch file."""
        wanted = ((row, cell) for row, cell in enumerate(self.cells) if row in self.rows)
        return {row: cell_text(cell).strip() for row, cell in wanted if not is_empty(cell)}

    @cached_property
    def ranks(self) -> Positions:
        return ranks(self.cells)

    def filled(self, rows: list[int]) -> list[int]:
        """The rows that have a value here, or else those that have a placeholder such as "n/a"."""
        rows = [row for row in rows if row in self.texts]
        return [row for row in rows if self.texts[row].lower() not in NO_VALUE] or rows

    def support(self, rows: list[int]) -> dict[int, int]:
        """For each row that has a value, how many rows give it."""
        counts = Counter(map(self.texts.get, rows))
        return {row: counts[self.texts[row]] for row in self.filled(rows)}

    def choose(self, rule: Rule | None, group: Group) -> int:
        """The row whose cell is taken: in a tie the keeper, and then the first."""
        if not (rows := self.filled(group.rows)):
            return group.keeper
        merit: Callable[[int], object]
        if rule in ("first", "last"):
            return rows[0 if rule == "first" else -1]
        if rule in ("max", "min"):
            sign = 1 if rule == "max" else -1
            merit = lambda row: (self.ranks[row] != NO_RANK, sign * self.ranks[row])  # noqa: E731
        elif rule == "longest":
            merit = lambda row: len(self.texts[row])  # noqa: E731
        else:
            merit = group.keeper.__eq__ if self.prefers_keeper and rule is None else self.support(rows).__getitem__
        return max(rows, key=lambda row: (merit(row), row == group.keeper))


def _choose_rows(parts: list[tuple[_Column, Rule | None]], group: Group) -> list[int]:
    """The parts of one value come from one row, as far as that row has them."""
    if len(parts) == 1:
        return [parts[0][0].choose(parts[0][1], group)]
    supports = [column.support(group.rows) for column, _ in parts]

    def merit(row: int) -> tuple[int, int, bool]:
        own = [support[row] for support in supports if row in support]
        return len(own), sum(own), row == group.keeper

    preferred = (column.choose(rule, group) for column, rule in parts if rule != "all" and isinstance(rule, str))
    lead = next(preferred, max(group.rows, key=merit))
    agreeing = [row for row in group.rows if all(_agree(column, row, lead) for column, _ in parts)]
    chosen = []
    for (column, rule), support in zip(parts, supports, strict=True):
        rows = group.rows if rule or support.keys().isdisjoint(agreeing) else agreeing
        chosen.append(lead if lead in support and not rule else column.choose(rule, Group(group.keeper, rows)))
    return chosen


def _agree(column: _Column, one: int, other: int) -> bool:
    return len({column.texts[row].casefold() for row in (one, other) if row in column.texts}) <= 1


def _combined(cells: Sequence[object], groups: list[Group], combine: Callable[[list[Any]], object]) -> list[object]:
    cells = list(cells)
    filled = ([cells[row] for row in group.rows if not is_empty(cells[row])] for group in groups)
    return [combine(values) if values else None for values in filled]


def _all_values(values: list[Any]) -> object:
    """Each distinct value once: in one list if they are lists, and else in one text."""
    if all(isinstance(value, list) for value in values):
        return list({cell_text(item): item for value in values for item in value}.values())
    return SEPARATOR.join(dict.fromkeys(cell_text(value).strip() for value in values))


def rows_with_extra_values(run: DedupRun) -> Positions:
    """The removed rows that hold a value in a column where their keeper is blank."""
    table, removals = run.inputs.tables[0], run.removals
    if table is None or run.fitted.sides.others is not None or not removals.size:
        return np.empty(0, np.int64)
    lacks = np.zeros(removals.size, bool)
    for name, cells in table.stored.items():
        if run.plan.kind == "records" or name not in run.plan.columns:  # a copy's keeper has its text
            is_blank = np.fromiter(map(is_empty, cells), bool, len(table))
            lacks |= is_blank[removals.right] & ~is_blank[removals.left]
    return removals.left[lacks]
