"""A dedup's result as columns beside its input, with an id for each group that lasts from run to run."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import count

import numpy as np

from textsim.deduplication.run import DedupRun
from textsim.errors import InputError, InputTypeError
from textsim.planning.bookkeeping import mark_columns, own_id_column
from textsim.planning.earlier import FORMER_GROUP, EarlierRun
from textsim.runtime.arrays import Positions
from textsim.tables.cells import Columns, cell_text, is_blank
from textsim.tables.names import unused_name
from textsim.tables.picked import Picked
from textsim.vectors.sides import Side

Ids = Iterable[object] | None

_BETWEEN_IDS = "; "


def marks(run: DedupRun, ids: Ids = None, against_ids: Ids = None) -> dict[str, list[object]]:
    """Each row's group, whether it is kept, and its score if it is not; for the rows of an earlier run too."""
    removals, sides = run.removals, run.fitted.sides
    scores = zip(removals.left.tolist(), removals.score.round(6).tolist(), strict=True)
    score_of = {row: None if score != score else score for row, score in scores}  # an earlier one may be missing
    rows, names = range(len(sides.docs)), group_ids(run, ids)
    if sides.others is None:
        groups = [names[keeper] for keeper in run.keeper.tolist()]
    else:  # the two collections may share ids, so a kept row's own would seem to name a group of the other
        names = _groups_of_others(run, against_ids)
        groups = [names[keeper] if row in score_of else None for row, keeper in enumerate(run.keeper.tolist())]
    return {"group": groups, "kept": [row not in score_of for row in rows], "score": list(map(score_of.get, rows))}


def marks_in_time_order(run: DedupRun) -> tuple[Positions, Columns]:
    """All rows with their marks, the old ones first. ``former_group`` is there once a group has given way."""
    rows, columns = in_time_order(run), marks(run)
    if run.earlier is not None:
        former = [None] * run.n_new + _former_groups(run.earlier, columns["group"][run.n_new :])
        columns |= {FORMER_GROUP: former} if any(former) else {}
    return rows, {unused_name(name, run.table.stored): Picked(cells, rows) for name, cells in columns.items()}


def in_time_order(run: DedupRun) -> Positions:
    """The rows of an earlier run, and then the new ones."""
    return np.roll(np.arange(len(run.fitted.sides.docs)), -run.n_new)


def retired_groups(run: DedupRun) -> dict[object, object]:
    """Each id of an earlier run that has given way, and the id that took its place."""
    if run.earlier is None:
        return {}
    groups, now = run.earlier.groups, run.keeper[run.n_new :] - run.n_new
    moved = np.flatnonzero(run.earlier.keeper[now] != run.earlier.keeper).tolist()
    return {groups[row]: groups[now[row]] for row in moved}


def group_ids(run: DedupRun, ids: Ids = None) -> Sequence[object]:
    """For each row, the id of the group that it would be the keeper of."""
    if run.earlier is None:
        return read_ids("ids", ids, run.fitted.sides.docs)
    id_column = own_id_column(run.table)
    id_cells = run.table.stored[id_column] if id_column else [None] * len(run.table)
    own = id_cells[: run.n_new] if ids is None else _listed("ids", ids, run.n_new)
    is_keeper = (run.keeper == np.arange(len(run.keeper))).tolist()
    return [*_unused_ids(own, is_keeper, run.earlier, id_cells[run.n_new :]), *run.earlier.groups]


def read_ids(name: str, ids: Ids, side: Side) -> Sequence[object]:
    """What to call each row: the ids given by the parameter ``name``, or else its label, or else its position."""
    if ids is None:
        return range(len(side)) if side.labels is None else side.labels
    return _listed(name, ids, len(side))


def _listed(name: str, ids: Iterable[object], size: int) -> list[object]:
    if isinstance(ids, str | bytes | Mapping | Set) or not isinstance(ids, Iterable):
        raise InputTypeError(f"{name} must be a list with an id for each document, not {type(ids).__name__}.")
    names = list(ids)
    if len(names) != size:
        raise InputError(f"{name} has {len(names):,} ids for {size:,} documents. Give one for each, in their order.")
    return names


def _groups_of_others(run: DedupRun, against_ids: Ids) -> Sequence[object]:
    """A marked table may hold removed rows, whose own ids name no group."""
    ids, table = read_ids("against_ids", against_ids, run.fitted.sides.partners), run.inputs.tables[-1]
    if table is None or not (names := mark_columns(table)):
        return ids
    return [id if is_blank(group) else group for id, group in zip(ids, table.stored[names[-3]], strict=True)]


def _unused_ids(
    own_ids: Sequence[object], is_keeper: Sequence[bool], earlier: EarlierRun, old_ids: Sequence[object]
) -> list[object]:
    """A new keeper's own id if no group or old row ever had it, and else the next number above all that are in use."""
    former = (id for ids in earlier.former_groups for id in cell_text(ids).split(_BETWEEN_IDS))
    used = set(map(_as_a_spreadsheet_saves, (*earlier.groups, *former, *old_ids, None)))
    numbers = (int(id) for id in (*used, *map(_as_a_spreadsheet_saves, own_ids)) if id.isdecimal() and len(id) < 16)
    fresh = count(1 + max(len(earlier), *numbers, 0))
    are_numbers = all(isinstance(group, int) for group in earlier.groups)

    ids: list[object] = []
    for id, is_needed in zip(own_ids, is_keeper, strict=False):
        if is_needed and (_as_a_spreadsheet_saves(id) in used or (are_numbers and not isinstance(id, int))):
            id = next(fresh)
        used.add(_as_a_spreadsheet_saves(id))
        ids.append(id if are_numbers else cell_text(id))
    return ids


def _as_a_spreadsheet_saves(id: object) -> str:
    text = cell_text(id).strip()
    return text.lstrip("0") or "0" if text.isdecimal() else text


def _former_groups(earlier: EarlierRun, groups: Sequence[object]) -> list[object]:
    former: list[object] = []
    for before, then, now in zip(earlier.former_groups, earlier.groups, groups, strict=True):
        ids = [cell_text(before), "" if cell_text(then).strip() == cell_text(now).strip() else cell_text(then)]
        former.append(_BETWEEN_IDS.join(filter(None, ids)) or None)
    return former
