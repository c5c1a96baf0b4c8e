"""Reads all of a command's input as one table."""

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from pathlib import Path

from textsim.errors import InputError
from textsim.files.columns import NoTextColumnError, obvious_column
from textsim.files.detect.format import named_format
from textsim.files.formats.base import Part, RowEdit
from textsim.files.opening import open_readers
from textsim.files.source.options import Reading
from textsim.files.spooling import spooled_rows
from textsim.files.table import FileTable
from textsim.files.writing.kept import claim_kept, write_kept
from textsim.files.writing.outputs import Outputs, formula_guard
from textsim.runtime.scratch import Scratch
from textsim.tables.cells import ABSENT, Columns, Unknown, is_blank
from textsim.tables.names import find_column, have_other_headers, listed, require_column, unused_name
from textsim.tables.nested import at_path, paths_in
from textsim.tables.spooled import end_to_end, types_in
from textsim.tables.table import all_but_the_id, are_ids, as_ids


@dataclass(kw_only=True, eq=False, repr=False)
class Records(FileTable):
    """A table that ``textsim.read`` gave: the rows of some files, end to end."""

    def write(
        self,
        path: str | os.PathLike[str],
        *,
        without: Iterable[int] = (),
        added: Columns | None = None,
        guard_formulas: bool = True,
    ) -> None:
        """Write the rows as ``textsim dedup -o`` does: whole or not at all, and never over the input.

        Args:
            path: With the input's extension, rows come out as they came in. Another extension converts them.
            without: The positions of the rows to leave out, such as a result's ``removed``.
            added: More columns by name, each with a cell for every row.
            guard_formulas: Whether converted CSV and TSV get an apostrophe before text that a spreadsheet would run.

        >>> import tempfile, textsim
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = Path(folder, "goods.csv").write_text("id;text\\n1;plum jam\\n2;Plum jam!\\n")
        ...     textsim.read(Path(folder, "goods.csv")).write(Path(folder, "clean.csv"), without=[1])
        ...     Path(folder, "clean.csv").read_text()
        'id;text\\n1;plum jam\\n'
        """
        removed = sorted(set(map(operator.index, without)))
        if removed and not 0 <= removed[0] <= removed[-1] < len(self):
            raise InputError(f"without must hold positions from 0 to {len(self) - 1}, as a result's removed does.")
        columns = {name: list(cells) for name, cells in (added or {}).items()}
        with formula_guard(guard_formulas), Outputs(self.paths) as outputs:
            format = claim_kept(outputs, Path(path), self.paths, self.reading, marks=bool(columns))
            write_kept(outputs, Path(path), format, self, RowEdit(removed, columns))

    def separate_sources(self) -> Mapping[str, "Records"]:
        """Files with other headers, unless they all have the columns that the user named."""
        is_named_in_all = self.is_chosen and all(_has_columns(part, self.compared) for part in self.parts)
        if not _are_sources(self) or is_named_in_all:
            return {}
        sources: dict[str, Records] = {}
        for part in (part for part in self.parts if part.size):
            named = [name for name in self.compared if self.is_chosen and _has_columns(part, [name])]
            own_id = self.reading.id if self.reading.id and _has_columns(part, [self.reading.id]) else None
            reading = replace(self.reading, columns=named, id=own_id, every_column=True)
            source = join_parts([Path(part.reader.name)], [part], reading)
            aside = {own: why for name, why in self.set_aside.items() if (own := find_column(source.stored, name))}
            sources[unused_name(source.name, sources)] = replace(source, set_aside=aside)
        return sources


def _are_sources(records: Records) -> bool:
    """The formats of citations and of contacts name their columns themselves."""
    headers = [part.rows.columns for part in records.parts if part.size]
    has_own_names = records.holds_citations or {part.format for part in records.parts} == {"vcf"}
    return len(headers) > 1 and not has_own_names and have_other_headers(headers)


def _has_columns(part: Part, paths: Iterable[str]) -> bool:
    return all(find_column(part.rows.columns, path) or at_path(part.rows.columns, path) for path in paths)


def read(paths: Sequence[Path], reading: Reading) -> Records:
    """Read files, folders or standard input (``-``)."""
    return join_parts(paths, read_parts(paths, reading), reading)


def read_parts(paths: Sequence[Path], reading: Reading) -> list[Part]:
    """All the rows of each file: in memory, or if there are many, in one scratch file."""
    scratch = cache(Scratch)
    return [
        Part(format, reader, spooled_rows(reader, scratch()) if reader.is_large() else reader.whole())
        for format, reader in open_readers(paths, reading)
    ]


def join_parts(paths: Sequence[Path], parts: Sequence[Part], reading: Reading) -> Records:
    """Whole files or batches as one table, with its ids and the columns to compare settled."""
    columns = _joined_columns(parts)
    name = parts[0].reader.name if len(parts) == 1 else f"{len(parts):,} files"
    records = Records(
        name=str(paths[0]) if len(paths) == 1 and paths[0].is_dir() else name,
        size=sum(part.size for part in parts),
        describing=parts[0].reader.compared,
        index_columns=parts[0].reader.index_columns,
        paths=paths,
        reading=reading,
        parts=parts,
        stored=columns,
        notes=[note for part in parts for note in part.reader.notes],
    )
    if not reading.format:
        unnamed = (
            part.reader.name for part in parts if part.format == "txt" and not named_format(Path(part.reader.name))
        )
        records.notes += [f"Read {name} as one document a line; see --format." for name in unnamed]
    records.id_column = _choose_id(records, reading)
    records.labels = _ids(records)
    if reading.every_column and not reading.second and len(paths) > 1 and _are_sources(records):
        named = records.flatten(map(records.require, reading.columns))  # each source is checked when it is aligned
        return replace(records, compared=named or list(records.stored), is_chosen=bool(named))
    records.compared = _choose_columns(records, reading)
    _require_values(records)
    if records.format in ("csv", "tsv", "xlsx"):
        _note_rows_without_text(records)
    return records


def _joined_columns(parts: Sequence[Part]) -> Columns:
    """Every part's columns; names that differ in letter case alone are one column."""
    if len(parts) == 1:
        return parts[0].rows.columns
    names: list[str] = []
    for part in parts:
        names += [name for name in part.rows.columns if find_column(names, name) is None]

    def cells(part: Part, name: str) -> Iterable[object]:
        own = find_column(part.rows.columns, name)
        return repeat(ABSENT, part.size) if own is None else part.rows.columns[own]

    return {name: end_to_end([cells(part, name) for part in parts]) for name in names}


def _choose_id(records: Records, reading: Reading) -> str | None:
    if records.files:
        return "path"
    if reading.id is not None and len(records) and (not reading.second or records.reach(reading.id)):
        return records.require(reading.id)
    if (name := find_column(records.columns, "id")) is not None and not are_ids(records.columns[name]):
        if not _are_sources(records):
            records.notes.append(f"{records.name} has blank or repeated ids, so rows go by {records.unit}; see --id.")
        return None
    own = records.parts[0].reader.id_column
    return name or (own if own and own in records.columns and are_ids(records.columns[own]) else None)


def _ids(records: Records) -> Sequence[object]:
    if records.id_column is not None:
        return as_ids(records.columns[records.id_column])
    if len(records.parts) == 1:
        return records.parts[0].rows.places
    return [f"{reader.name}:{place}" for _, reader, rows in records.parts for place in rows.places]


def _choose_columns(records: Records, reading: Reading) -> list[str]:
    wanted = reading.columns
    if records.files and (reading.second or not wanted):
        records.is_chosen = True
        return ["text"]
    if reading.second and len(records.stored) == 1 and not all(map(records.reach, wanted)):
        wanted = ()
    records.is_chosen = bool(wanted)
    if not wanted and reading.every_column:
        return records.flatten(all_but_the_id(records.stored, records.id_column)) or ["text"]
    if not records.stored:
        return list(wanted) or ["text"]
    if not wanted and len(records):
        own = records.parts[0].reader.text_column
        wanted = [own if own and own in records.stored else obvious_column(records.name, records.stored)]
        if _are_sources(records) and not all(_has_columns(part, wanted) for part in records.parts if part.size):
            raise NoTextColumnError(f"{records.name} have different columns. Choose with --column.")
        if len(records.stored) > 1 and wanted != ["text"]:
            records.notes.append(f'The text of {records.name} is in the column "{wanted[0]}"; see --column.')
    names = [_in_every_file(records, name) for name in wanted]
    names = records.flatten(names) if reading.every_column else [_text_in(records, name) for name in names]
    return list(dict.fromkeys(names)) or ["text"]


def _in_every_file(records: Records, wanted: str) -> str:
    for _, reader, rows in records.parts if len(records.parts) > 1 else ():
        if rows.columns and find_column(records.stored, wanted) is not None:
            require_column(reader.name, rows.columns, wanted)
    return records.require(wanted)


def _text_in(records: Records, name: str) -> str:
    """A column of nested records stands for the text inside them."""
    if paths_in(name, records.columns[name]):
        inner = obvious_column(f'"{name}" of {records.name}', {name: records.columns[name]})
        records.notes.append(f'Comparing "{inner}" of {records.name}; see --column.')
        return records.require(inner)
    return name


def _require_values(records: Records) -> None:
    """Refuse placeholders, and a record with none of the compared fields: it is more likely misnamed than empty."""
    columns = [records.columns.get(name) or [ABSENT] * len(records) for name in records.compared]
    for cells in columns:
        if Unknown in types_in(cells):
            raise InputError(next(cell.reason for cell in cells if isinstance(cell, Unknown)))
    for row, cells in enumerate(zip(*columns, strict=True)) if columns and type(ABSENT) in types_in(columns[0]) else ():
        if all(cell is ABSENT for cell in cells):
            raise InputError(
                f"{records.where(row)}: the record has no field {listed(records.compared)}. "
                "Add it (null is an empty document), or choose another with --column."
            )


def _note_rows_without_text(records: Records) -> None:
    """In a spreadsheet, these are often totals or units, not records."""
    blank: Sequence[int] = range(len(records))
    for name in records.compared if blank else ():
        cells = records.columns[name]
        blank = [row for row in blank if is_blank(cells[row])]
    if blank:
        records.notes.append(f"Rows without text are empty documents: {len(blank):,}, from {records.where(blank[0])}.")
