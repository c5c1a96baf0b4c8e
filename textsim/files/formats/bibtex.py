"""BibTeX and BibLaTeX, through bibtexparser. pylatexenc turns their markup into plain text."""

import logging
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import BinaryIO, NamedTuple, Self

import regex
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text

from textsim.errors import InputError
from textsim.files.detect.encoding import Text
from textsim.files.formats.base import Batch, Reader, RowEdit
from textsim.files.formats.blocks import as_columns
from textsim.files.formats.citations import WORK_COLUMNS, citation, take
from textsim.files.formats.lines import on_one_line
from textsim.files.source.content import Input, parsing
from textsim.files.source.limits import check_growth
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns, cell_text, is_blank
from textsim.tables.names import listed

_FIELDS = {
    "title": ("title",),
    "authors": ("author",),
    "year": ("year",),
    "journal": ("journal", "journaltitle", "booktitle"),
    "number": ("number", "issue"),
    "start_page": ("pages",),
}
_KINDS = {
    "article": "JOUR",
    "book": "BOOK",
    "inbook": "CHAP",
    "incollection": "CHAP",
    "inproceedings": "CPAPER",
    "mastersthesis": "THES",
    "phdthesis": "THES",
    "techreport": "RPRT",
}
_VERBATIM = ("url", "doi", "file", "eprint", "crossref")
_PIECE = regex.compile(r'(?<braced>\{(?:\\.|[^{}]|(?&braced))*+\})|"(?:\\.|(?&braced)|[^"])*+"|[^\s#]+', regex.DOTALL)
"""One of the texts, numbers and abbreviations that ``#`` joins into a value."""
_SPELLED_OUT = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
_PLAIN_TEXT = LatexNodes2Text()


class _Placed(NamedTuple):
    start: int
    stop: int
    line: int
    cells: Mapping[str, object]


class BibtexReader(Reader):
    """Entries, each named by its key. Abbreviations and comments stay in a copy."""

    changes_cells = False
    text_column, compared = "title", WORK_COLUMNS

    def __init__(self, source: Input, reading: Reading) -> None:
        self.name = source.name
        self._text = Text(source, reading.encoding)
        self._whole = self._text.whole()
        self._abbreviations: dict[str, str] = {}
        self._expanded_size = 0
        for library in ("bibtexparser", "pylatexenc"):
            logging.getLogger(library).setLevel(logging.CRITICAL)  # they report each flaw that they work around
        with parsing(self.name, "BibTeX"):
            self._entries = list(self._read())
        if not self._entries and self._whole.strip() and "@" not in self._whole:
            raise InputError(f"{self.name} has no BibTeX entry, which starts as in @article{{key,. See --format.")

    def _read(self) -> Iterator[_Placed]:
        # What follows a percent sign at the start of a line is commented out. Blanks keep all else in its place.
        live = re.sub(r"(?m)^[ \t]*%(?=[%@\s}]|\w+\s*=|[^{}\n]*$).*", lambda found: " " * len(found[0]), self._whole)
        stop = 0
        for block in parse_string(live, parse_stack=[]).blocks:
            raw, line = block.raw or "", (block.start_line or 0) + 1
            start = live.index(raw, stop)
            stop = start + len(raw)
            # Two entries with one key count as failed, and are the likeliest duplicates of all.
            parsed = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
            if parsed is None:
                raise InputError(f"{self.name}, line {line:,}: the entry lacks a brace, a quotation mark or a comma.")
            if isinstance(parsed, String):
                self._abbreviations[parsed.key.lower()] = self._expanded(parsed.value)
            elif isinstance(parsed, Entry):
                yield _Placed(start, stop, line, self._citation(parsed))

    def _expanded(self, value: str) -> str:
        pieces = [found[0] for found in _PIECE.finditer(value)]
        texts = [piece[1:-1] if piece[0] in '{"' else self._abbreviations.get(piece.lower(), piece) for piece in pieces]
        self._expanded_size += sum(map(len, texts))
        check_growth(self.name, self._expanded_size, len(self._whole))
        return "".join(texts)

    def _citation(self, entry: Entry) -> dict[str, object]:
        fields: dict[str, object] = {}
        for field in entry.fields:
            name, value = field.key.lower(), self._expanded(field.value)
            if name in ("author", "editor"):
                fields.setdefault(name, list(map(_plain, split_multiple_persons_names(value))) or None)
            else:
                fields.setdefault(
                    name, (re.sub(r"\\(?=[_%&#])|[{}]", "", value) if name in _VERBATIM else _plain(value)) or None
                )
        common = {name: take(fields, *own) for name, own in _FIELDS.items()}
        return citation(_KINDS.get(entry.entry_type.lower(), "GEN"), {**fields, **common, "id": entry.key})

    @property
    def notes(self) -> list[str]:
        return self._text.notes

    @property
    def layout(self) -> Hashable:
        return self._text.file_codec

    def batches(self) -> Iterator[Batch]:
        yield Batch(
            as_columns(self.name, [entry.cells for entry in self._entries]), [entry.line for entry in self._entries]
        )

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        _check_cross_references([(reader.whole().columns, edit) for reader, edit in edits])
        copies = [reader.edited(edit) for reader, edit in edits]
        joined = self._text.line_end.decode().join(copies)
        file.write(self._text.mark + joined.encode(self._text.file_codec, "backslashreplace"))

    def edited(self, edit: RowEdit) -> str:
        """The text of the copy."""
        pieces, done, removed = [], 0, set(edit.removed)
        for row, (start, stop, _, _) in enumerate(self._entries):
            pieces.append(self._whole[done:start])
            if row not in removed:
                pieces.append(self._extended(self._whole[start:stop], edit.added_at(row)))
            done = stop
        return "".join([*pieces, self._whole[done:]])

    def _extended(self, entry: str, added: Mapping[str, object]) -> str:
        """New fields go right after the key, where no comment or last comma is in the way."""
        line_end = self._text.line_end.decode()
        fields = "".join(
            f"{line_end}  {re.sub(r'[^-_0-9A-Za-z]', '_', name)} = {{{_marked_up(on_one_line(cell))}}},"
            for name, cell in added.items()
            if not is_blank(cell)
        )
        key, comma, rest = entry.partition(",") if "," in entry else (entry[:-1], ",", entry[-1])
        return key + comma + fields + rest if fields else entry


def _plain(latex: str) -> str:
    r"""Exports often leave percent signs and ampersands bare, which LaTeX would not print.

    >>> _plain(r"M{\"u}ller & {DNA}: 5% \emph{in vivo}")
    'Müller & DNA: 5% in vivo'
    """
    if "\\" in latex:
        latex = _PLAIN_TEXT.latex_to_text(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", latex))
    else:
        latex = re.sub("[{}]", "", latex)
    return " ".join(latex.split())


def _marked_up(text: str) -> str:
    """BibTeX counts even the braces that follow a backslash."""
    return re.sub(r"[{}\\]", lambda found: _SPELLED_OUT[found[0]], text)


def _check_cross_references(edits: Sequence[tuple[Columns, RowEdit]]) -> None:
    """An entry takes the fields that it lacks from the one that its ``crossref`` names."""
    kept, removed, parents = set(), set(), set()
    for columns, edit in edits:
        keys = [cell_text(key).lower() for key in columns.get("id", ())]
        removed |= {keys[row] for row in edit.removed}
        for row in edit.kept(len(keys)):
            kept.add(keys[row])
            parents.add(cell_text(columns["crossref"][row]).lower() if "crossref" in columns else "")
    if lost := sorted(parents & (removed - kept - {""})):
        raise InputError(f"Cannot remove {listed(lost)}, which other entries name as their crossref. Use --mark.")
