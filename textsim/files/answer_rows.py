"""Finds the rows that saved answers were given on, or refuses. An answer never goes to other rows."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from textsim.compare.matrices import paired_similarity, similarity_matrix
from textsim.constraints.decisions import Answer, Decisions, DecisionsLike, as_decisions, check_positions
from textsim.errors import InputError
from textsim.files.api import PathName
from textsim.files.decisions import IdIndex, Line, Mention, SavedDecisions, line_for, lines_of, loosened, read_table
from textsim.files.named_rows import NamedRows, named_rows
from textsim.planning.inputs import Inputs
from textsim.text.display import count, excerpt

ALIKE, UNLIKE = 0.5, 0.15
"""Between these cosines, two rows have something in common only if few other rows score as well."""
BACKGROUND_ROWS = 200
CHARACTERS_READ = 2000


def decisions_for(inputs: Inputs, given: DecisionsLike | PathName) -> Decisions:
    """What ``decisions=`` says about the rows of a call."""
    rows = named_rows(inputs)
    if isinstance(given, str | PathLike):
        path = Path(given).expanduser()
        answers = RowFinder(rows).answers(list(filter(None, lines_of(read_table(path)))))
    elif isinstance(given, SavedDecisions):
        check_positions(given, inputs.sides)
        path, answers = given.path, RowFinder(rows).answers(list(given.lines.values()), placed=list(given.lines))
        answers += [answer for answer in given if answer not in given.lines]
    else:
        return as_decisions(given)
    return SavedDecisions.of(answers, path)


class RowFinder:
    """Places lines among the rows of one input, or of two."""

    def __init__(self, rows: Sequence[NamedRows]) -> None:
        self.rows, self.sides = rows, (rows[0], rows[-1])
        self._indexes = {side: IdIndex(side.id_cells or side.ids, side.name) for side in rows}

    def answers(self, lines: Sequence[Line], placed: Sequence[Answer] | None = None) -> list[Answer]:
        """The answer of each line. ``placed`` says where the caller's own ids have put them."""
        found = [self._rows_of(line, None if placed is None else placed[at]) for at, line in enumerate(lines)]
        self._refuse_lost(lines, found)
        positions = [[row for row in rows if row is not None] for rows in found]
        self._refuse_edited_ids(lines, positions)
        self._refuse_doubtful_ids(lines, positions, by_callers_ids=placed is not None)
        return list(map(Line.answer, lines, positions))

    def _rows_of(self, line: Line, placed: Answer | None) -> list[int | None]:
        rows: list[int | None] = []
        for side, mention, by_id in zip(
            self.sides, line.mentions, placed[:2] if placed else (None, None), strict=False
        ):
            if mention.fingerprint is not None:
                rows.append(_by_fingerprint(side, mention))
            else:
                rows.append(self._indexes[side].position(mention.id, line.where) if by_id is None else by_id)
        return rows

    def _refuse_lost(self, lines: Sequence[Line], found: list[list[int | None]]) -> None:
        lost = [(line, rows.index(None)) for line, rows in zip(lines, found, strict=True) if None in rows]
        if not lost:
            return
        line, side = lost[0]
        others = f" So it is with {count(len(lost) - 1, 'more answer')}, from {lost[1][0].where}." if lost[1:] else ""
        advice = "Delete the answer, or blank its fingerprints to apply it to the rows that have its ids now."
        if len(lost) == len(lines) > 1:
            advice = "If these are the answers for another input, name this one's own file."
        raise InputError(
            f'{line.where}: the row "{line.mentions[side].id}" that this answer was given on is gone from'
            f" {self.sides[side].name}, or has changed.{others} {advice}"
        )

    def _refuse_edited_ids(self, lines: Sequence[Line], positions: list[list[int]]) -> None:
        """Where most ids agree with their fingerprints, one that names another row was typed over."""
        agreeing, others = 0, []
        for line, rows in zip(lines, positions, strict=True):
            for side, mention, row in zip(self.sides, line.mentions, rows, strict=False):
                if mention.fingerprint is None or side.id_cells is None:
                    continue
                if row in self._indexes[side].rows(mention.id):
                    agreeing += 1
                else:
                    others.append((line.where, mention.id, side.id_cells[row]))
        for where, id, own_id in others[:1] if len(others) <= agreeing else ():
            raise InputError(
                f'{where}: the id is "{id}", but the fingerprint is that of "{own_id}". Correct the id, or blank the'
                " fingerprint."
            )

    def _refuse_doubtful_ids(self, lines: Sequence[Line], positions: list[list[int]], *, by_callers_ids: bool) -> None:
        """A line without fingerprints is in doubt if it goes by line numbers, or by an id that only nearly fits."""
        joins = []
        for line, rows in zip(lines, positions, strict=True):
            named = zip(self.sides, line.mentions, rows, strict=False)
            for side, mention, row in (each for each in named if each[1].fingerprint is None):
                is_own_id = mention.id == side.ids[row]
                if by_callers_ids and not is_own_id:
                    continue
                if side.have_lost_ids:
                    raise self._stop(line, rows, f"{side.name} has blank or repeated ids, so its rows go by number")
                if line.same is True and (side.go_by_place or not is_own_id) and not side.are_vectors:
                    joins.append((line, rows))
        for at in np.flatnonzero(self._have_nothing_in_common([rows for _, rows in joins]))[:1] if joins else ():
            line, rows = joins[int(at)]
            raise self._stop(line, rows, "it would join rows that have nothing in common")

    def _have_nothing_in_common(self, pairs: list[list[int]]) -> list[bool]:
        left, right = self.sides
        sample = np.unique(np.linspace(0, len(right) - 1, BACKGROUND_ROWS).astype(int)).tolist()
        ours, theirs, background = (
            [side.text(row)[:CHARACTERS_READ] for row in rows]
            for side, rows in zip((left, right, right), (*zip(*pairs, strict=True), sample), strict=True)
        )
        corpus = [*background, *ours, *theirs]
        scores = paired_similarity(ours, theirs, tokenizer="chars", corpus=corpus)
        rivals = (similarity_matrix(ours, background, tokenizer="chars", corpus=corpus) > scores[:, None]).sum(axis=1)
        is_chance = (scores < UNLIKE) | ((scores < ALIKE) & (rivals > 2 + len(sample) // 20))
        return [bool(chance) and one != other for chance, one, other in zip(is_chance, ours, theirs, strict=True)]

    def _stop(self, line: Line, rows: list[int], reason: str) -> InputError:
        shown = [
            f'{side.ids[row]} "{excerpt(side.text(row), 80)}"' for side, row in zip(self.sides, rows, strict=False)
        ]
        fingerprints = line_for(line.answer(rows), self.rows).cells()[-2:]
        return InputError(
            f"{line.where}: this answer has no fingerprints, and {reason}. It now names {' and '.join(shown)}."
            " If you meant other rows, delete it or restore the input. If you meant these, add the columns"
            f" left_fingerprint and right_fingerprint, with {' and '.join(filter(None, fingerprints))}."
        )


def _by_fingerprint(side: NamedRows, mention: Mention) -> int | None:
    """The row that is equal in every column or, if it still has its id, in the compared ones."""
    wanted = mention.fingerprint
    assert wanted is not None

    def has_the_id(row: int) -> bool:
        return loosened(mention.id) in (loosened(ids[row]) for ids in (side.ids, side.id_cells) if ids)

    if equals := side.rows_with("exact", wanted) or side.rows_with("standard", wanted):
        by_label = [] if side.go_by_place else list(filter(has_the_id, equals))
        by_count = [row for row in equals if side.fingerprints[row].occurrence == wanted.occurrence]
        return next(iter(by_label if len(by_label) == 1 else by_count), None)
    may_have_moved = side.go_by_place and side.id_cells is None
    return next((row for row in side.rows_with("compared", wanted) if may_have_moved or has_the_id(row)), None)
