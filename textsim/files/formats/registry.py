"""The table of formats."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple

from textsim.errors import InputError
from textsim.files.detect.encoding import Text
from textsim.files.formats.base import Reader
from textsim.files.formats.delimited import DelimitedReader, write_delimited
from textsim.files.formats.json_records import open_json, write_json_array, write_json_lines
from textsim.files.formats.lines import PlainReader, write_lines
from textsim.files.formats.nbib import NbibReader
from textsim.files.formats.optional import optional, require
from textsim.files.formats.ris import RisReader, write_ris
from textsim.files.formats.sqlite import SqliteReader
from textsim.files.formats.wos import open_wos
from textsim.files.source.content import Input
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns


class Format(NamedTuple):
    """A format's reader, and its writer of new tables if it has one."""

    open: Callable[[Input, Reading], Reader]
    write: Callable[[BinaryIO, Columns], None] | None = None
    is_text: bool = True
    holds_citations: bool = False

    @property
    def is_copied(self) -> bool:
        """Whether a file can be written back without some of its rows."""
        return self.is_text or self.write is not None


FORMATS = {
    "csv": Format(DelimitedReader, write_delimited),
    "tsv": Format(partial(DelimitedReader, usual_delimiter="\t"), partial(write_delimited, delimiter="\t")),
    "jsonl": Format(partial(open_json, by_line=True), write_json_lines),
    "json": Format(partial(open_json, by_line=False), write_json_array),
    "txt": Format(lambda source, reading: PlainReader(Text(source, reading.encoding)), write_lines),
    "ris": Format(RisReader, write_ris, holds_citations=True),
    "nbib": Format(NbibReader, holds_citations=True),
    "wos": Format(open_wos, holds_citations=True),
    "bib": Format(optional("bibtex", "BibtexReader"), holds_citations=True),
    "vcf": Format(optional("vcard", "VcardReader")),
    "parquet": Format(optional("parquet", "ParquetReader"), optional("parquet", "write_parquet"), is_text=False),
    "xlsx": Format(optional("xlsx", "XlsxReader"), optional("xlsx", "write_xlsx"), is_text=False),
    "xls": Format(optional("xls", "open_xls"), is_text=False),
    "ods": Format(optional("ods", "open_ods"), is_text=False),
    "sqlite": Format(SqliteReader, is_text=False),
    "arrow": Format(optional("arrow", "ArrowReader"), is_text=False),
}


def writer_of(format: str) -> Callable[[BinaryIO, Columns], None]:
    """The writer of new tables in a format, which must have one."""
    if write := FORMATS[format].write:
        require(format)
        return write
    what = "from input of that one format and encoding" if FORMATS[format].is_copied else ""
    known = ", ".join(f".{name}" for name, own in FORMATS.items() if own.write)
    raise InputError(
        f"textsim writes no {format} files{what and ', except ' + what}. End the output's name in {known}."
    )
