"""How a CSV or TSV file parts and quotes its cells, and how that is found out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from textsim.errors import InputError
from textsim.files.detect.encoding import Text
from textsim.files.detect.header import SAMPLE_ROWS, continued_column, find_header, is_number, names_text
from textsim.files.source.options import Reading
from textsim.tables.cells import cell_text
from textsim.tables.names import plain_name

UNSPLIT = "\uffff"
"""The delimiter of a file with one column: a noncharacter."""
_DELIMITERS = "\t;,|"  # a tie goes to the one that is rarer inside text
_ESCAPE_OR_QUOTE = re.compile(r'\\["\\]|"')

Row = tuple[int, int, list[str]]
"""The first line, the last line and the cells."""
Sample = list[tuple[int, list[str]]]


class QuoteError(InputError):
    """A row's quotation marks do not follow the rules of its dialect."""


@dataclass(frozen=True)
class Dialect:
    """A way to write rows as lines."""

    delimiter: str
    quotes: str = "doubled"
    is_spaced: bool = True
    """Whether spaces after a delimiter are padding."""

    def rows(self, name: str, lines: Iterable[str], *, strict: bool = True) -> Iterator[Row]:
        """Each row that is not blank."""
        csv.field_size_limit(2**31 - 1)
        reader = csv.reader(
            _doubling_quotes(lines) if self.quotes == "backslash" else lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_NONE if self.quotes == "none" else csv.QUOTE_MINIMAL,
            skipinitialspace=self.is_spaced,
            strict=strict,
        )
        start = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield start, reader.line_num, cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise QuoteError(
                f"{name}, line {start:,}: a quotation mark is not closed, or text follows the closing one. "
                'Put the whole cell in quotes and double the ones inside it (""), or see --quotes.'
            ) from error

    def sample(self, text: Text, reading: Reading) -> Sample:
        """The first rows, each with the number of its first line."""
        rows = self.rows(text.name, text.lines(), strict=False)
        return [(start, cells) for start, _, cells in islice(rows, SAMPLE_ROWS + (reading.header_row or 0))]

    def line(self, cells: Iterable[object]) -> str:
        """A row, without its line end."""
        texts = list(map(cell_text, cells))
        if self.quotes == "none":
            return self.delimiter.join(re.sub(f"[\r\n{re.escape(self.delimiter)}]", " ", text) for text in texts)
        if self.quotes == "backslash":
            quoted = ('"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"' for text in texts)
            is_bare = (re.fullmatch(r"[\w.]*", text) for text in texts)
            return self.delimiter.join(bare[0] if bare else text for bare, text in zip(is_bare, quoted, strict=True))
        line = io.StringIO()
        csv.writer(line, delimiter=self.delimiter).writerow(texts)
        return line.getvalue().removesuffix("\r\n")


def _doubling_quotes(lines: Iterable[str]) -> Iterator[str]:
    """Rewrite Spark's escapes, which hold only within quotes. Python's ``escapechar`` would eat every backslash."""
    is_inside = False

    def rewritten(found: re.Match[str]) -> str:
        nonlocal is_inside
        if found[0] == '"':
            is_inside = not is_inside
        elif is_inside:
            return '""' if found[0] == '\\"' else "\\"
        return found[0]

    return (_ESCAPE_OR_QUOTE.sub(rewritten, line) for line in lines)


def find_dialect(text: Text, reading: Reading, usual_delimiter: str) -> Dialect:
    """The dialect of a file whose extension suggests ``usual_delimiter``."""
    delimiter = reading.delimiter or _find_delimiter(text, reading, usual_delimiter)
    dialect = Dialect(delimiter, reading.quotes or "doubled")
    sample = dialect.sample(text, reading)
    if not sample:
        return dialect
    header = find_header(sample, reading) or 0
    top, names = sample[header]
    dialect = replace(dialect, is_spaced=delimiter + " " in _line_at(text, top))
    if reading.quotes:
        return dialect

    is_tabbed = delimiter == "\t" or (delimiter == UNSPLIT and usual_delimiter == "\t")
    width = max(len(cells) for _, cells in sample[header:]) if reading.header_row == 0 else len(names)
    if not _holds(text, b'"' if is_tabbed else b'\\"'):
        return dialect
    if _fits(dialect, text, top, width):
        return replace(dialect, quotes="none") if is_tabbed and _swallows_rows(dialect, text, top, width) else dialect
    escaped = replace(dialect, quotes="backslash")
    if _holds(text, b'\\"') and _fits(escaped, text, top, width):
        return escaped
    return replace(dialect, quotes="none") if is_tabbed else dialect  # many programs write TSV without quoting


def _find_delimiter(text: Text, reading: Reading, usual_delimiter: str) -> str:
    """The delimiter that gives most rows as many cells as the header. ``csv.Sniffer`` is misled by titles."""

    def fit(delimiter: str) -> tuple[float, int]:
        rows = Dialect(delimiter).sample(text, reading)
        header = find_header(rows, reading)
        table = rows[header or 0 :]
        is_continued = continued_column([cells for _, cells in table[1:]]) is not None
        widths = [len(cells) for _, cells in table if cells[0].strip() or not is_continued]
        if not widths or widths[0] == 1:
            return 0.0, 0
        share = widths.count(widths[0]) / len(widths)
        if header and (share < 0.8 or len(widths) == 1):
            return 0.0, 0
        # Marks inside a lone column of text must not pass for a table below a title, or without a header.
        is_in_doubt = len(rows[0][1]) == 1 if header else header is None and delimiter != usual_delimiter
        if is_in_doubt and delimiter != "\t" and not _shows_a_table(table, reading):
            is_prose = delimiter + " " in _line_at(text, table[0][0])
            if is_prose or usual_delimiter == "\t" or (header and _repeats_its_header(table)):
                return 0.0, 0
        return share, widths[0]

    fits = {UNSPLIT: (0.0, 1), **{delimiter: fit(delimiter) for delimiter in _DELIMITERS}}
    return max(fits, key=fits.__getitem__)


def _shows_a_table(table: Sample, reading: Reading) -> bool:
    """Whether the first row has a well-known name, or a name above a column of numbers."""
    (_, names), *body = table
    if names_text(names, reading) or "id" in map(plain_name, names):
        return True
    has_header = reading.header_row != 0
    columns = zip(names, *(cells for _, cells in body), strict=False)
    return any(cells and all(map(is_number, cells)) and is_number(top) != has_header for top, *cells in columns)


def _repeats_its_header(table: Sample) -> bool:
    (_, names), *body = table
    return any(
        name and name == cell for _, cells in body if cells != names for name, cell in zip(names, cells, strict=False)
    )


def _line_at(text: Text, number: int) -> str:
    return next(islice(text.lines(), number - 1, None))


def _holds(text: Text, piece: bytes) -> bool:
    return any(piece in b"".join(block.lines) for block in text.blocks())


def _fits(dialect: Dialect, text: Text, top: int, width: int) -> bool:
    """Whether the whole file can be read so. That is settled first, as a batch cannot be taken back."""
    try:
        rows = dialect.rows(text.name, text.lines())
        return not any(start >= top and overflows(cells, width) for start, _, cells in rows)
    except QuoteError:
        return False


def overflows(cells: Sequence[str], width: int) -> bool:
    """Whether a row has something past the header's last column."""
    return any(map(str.strip, cells[width:]))


def _swallows_rows(dialect: Dialect, text: Text, top: int, width: int) -> bool:
    """Whether the cells of several lines in a TSV file are more likely whole rows between two stray quotes."""
    rows = dialect.rows(text.name, text.lines())
    long_cells = (cell for start, end, cells in rows if end > start for cell in cells)
    if width == 1:
        # Writers that quote, such as Excel, end rows with CRLF and the lines inside a cell with LF.
        has_crlf = _line_at(text, top).endswith("\r\n")
        are_stray = [('"' not in cell and ("\r\n" in cell) == has_crlf) for cell in long_cells]
        return bool(are_stray) and all(are_stray)
    lines = filter(str.strip, islice(text.lines(), top, None))
    return next(long_cells, None) is not None and all(line.count("\t") >= width - 1 for line in lines)
