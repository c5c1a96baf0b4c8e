"""A decisions file that changes while the user answers. Its other lines and columns stay, whoever wrote them."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from textsim.constraints.decisions import Answer, Decisions, Verdict, subject_of
from textsim.errors import InputError
from textsim.files.answer_rows import RowFinder
from textsim.files.decisions import HEADER, SavedDecisions, line_for, lines_of, read_table
from textsim.files.fingerprints import hashed_text
from textsim.files.named_rows import NamedRows
from textsim.files.source.content import STDIN, extension
from textsim.files.writing.outputs import Outputs
from textsim.runtime.atomic import real_path, writing
from textsim.tables.cells import ABSENT
from textsim.tables.names import find_column

PLAIN_FORMATS = ("csv", "tsv", "jsonl")
LOCK_SECONDS = 30
_CHANGED_BY_BROWSERS = re.compile(r'[%:*?"<>|\\~]|^\.|\s\s+')
"""A download would not keep such a name, so the page's command would not find it."""

Change: TypeAlias = tuple[int, int | None, Verdict | None]
"""An answer; or its rows and None, which takes it back."""
_Record: TypeAlias = dict[str, object]


def default_path(inputs: Sequence[Path]) -> Path:
    """The decisions file of some inputs, in the working folder. A hash tells apart what the names alone do not.

    >>> default_path([Path("log.2024.csv")]).name, default_path([Path("ours.csv"), Path("theirs.xlsx")]).name
    ('log.2024-decisions.csv', 'ours-theirs.xlsx-decisions.csv')
    """
    paths = [path.resolve() for path in inputs]
    names = [path.name.removesuffix(".csv") for path in paths[:2]]
    if len(paths) > 2 or any(path.parent != Path.cwd() or path.is_dir() for path in paths):
        places = (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path for path in paths)
        names.append(hashed_text("\0".join(place.as_posix() for place in places))[:6])
    return Path("-".join([*(_CHANGED_BY_BROWSERS.sub("_", name[:40]) for name in names), "decisions.csv"]))


def default_path_of(rows: Sequence[NamedRows]) -> Path:
    """The same for any rows. Those that come from no file are known by what they hold, in whatever order."""
    if all(side.paths and STDIN not in side.paths for side in rows):
        return default_path([path for side in rows for path in side.paths])
    content = "\0".join("".join(sorted(each.standard or each.exact for each in side.fingerprints)) for side in rows)
    return Path(f"{hashed_text(content)[:8]}-decisions.csv")


def check_log(path: Path, inputs: Iterable[Path], outputs: Iterable[Path] = ()) -> None:
    """Refuse a file that has another use or no folder, or that would lose its formatting if written again."""
    if extension(path) not in PLAIN_FORMATS:
        raise InputError(f"Answers cannot be added to {path}. Save the decisions as a .csv file, and name that.")
    if any(path.resolve().is_relative_to(source.resolve()) for source in inputs):
        raise InputError(f"{path} would be part of the input, which is never changed. Name another with --decisions.")
    if any(path.resolve().is_relative_to(target) for target in outputs):
        raise InputError(f"{path} is, or is inside, another output of this run. Give each its own name.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")


class AnswerLog:
    """For each change it locks the file, reads it, and replaces it whole, so that two writers lose nothing."""

    def __init__(self, path: Path, rows: Sequence[NamedRows]) -> None:
        self.path, self.rows, self._finder = path, rows, RowFinder(rows)

    def read(self) -> Decisions:
        """The answers that the file holds now, once it is sure that more can be added."""
        check_log(self.path, [source for side in self.rows for source in side.paths])
        return SavedDecisions.of([answer for answer, _ in self._entries()[1] if answer], self.path)

    def change(self, changes: Sequence[Change], check: Callable[[Decisions], None]) -> Decisions:
        """Make some changes, unless ``check`` refuses the outcome, and return all the file's answers."""
        from filelock import FileLock  # here, since it is slow to import

        target = real_path(self.path)
        with writing(self.path), FileLock(target.with_name(f".{target.name}.lock"), timeout=LOCK_SECONDS):
            names, entries = self._entries()
            latest = {self._subject(change): change for change in changes}
            replaced = {self._subject(old): record for old, record in entries if old and self._subject(old) in latest}
            entries = [(old, record) for old, record in entries if not (old and self._subject(old) in latest)]
            for subject, (left, right, same) in latest.items():
                if same is not None:
                    entries.append(((left, right, same), replaced.get(subject, {})))
            decisions = SavedDecisions.of([answer for answer, _ in entries if answer], self.path)
            check(decisions)
            self._write(names, entries)
        return decisions

    def _subject(self, change: Change) -> tuple[int, int | None]:
        return subject_of(*change[:2], crossed=len(self.rows) == 2)

    def _entries(self) -> tuple[list[str], list[tuple[Answer | None, _Record]]]:
        """The names of the file's columns, and each of its lines with its answer, if it has one."""
        if not self.path.exists() or not len(table := read_table(self.path)):
            return [], []
        lines = list(lines_of(table))
        answers = iter(self._finder.answers(list(filter(None, lines))))
        records = (dict(zip(table.stored, cells, strict=True)) for cells in zip(*table.stored.values(), strict=True))
        return list(table.stored), list(zip((next(answers) if line else None for line in lines), records, strict=True))

    def _write(self, names: list[str], entries: list[tuple[Answer | None, _Record]]) -> None:
        """Every answer gets the ids and fingerprints that its rows have now."""
        own_names = [find_column(names, name) or name for name in HEADER]
        records = [
            record | dict(zip(own_names, line_for(answer, self.rows).cells(), strict=True)) if answer else record
            for answer, record in entries
        ]
        table = {name: [record.get(name, ABSENT) for record in records] for name in [*names, *own_names]}
        with Outputs([]) as outputs:
            outputs.claim_table(self.path)
            outputs.table(self.path, table)
