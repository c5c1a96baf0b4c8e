"""The table of formats."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple

from textsim.files.detect.encoding import Text
from textsim.files.formats.base import Reader
from textsim.files.formats.delimited import DelimitedReader, write_delimited
from textsim.files.formats.json_records import open_json, write_json_array, write_json_lines
from textsim.files.formats.lines import PlainReader, write_lines
from textsim.files.formats.optional import optional
from textsim.files.formats.ris import RisReader, write_ris
from textsim.files.source.content import Input
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns


class Format(NamedTuple):
    """A format's reader, and its writer of new tables."""

    open: Callable[[Input, Reading], Reader]
    write: Callable[[BinaryIO, Columns], None]
    is_text: bool = True


FORMATS = {
    "csv": Format(DelimitedReader, write_delimited),
    "tsv": Format(partial(DelimitedReader, usual_delimiter="\t"), partial(write_delimited, delimiter="\t")),
    "jsonl": Format(partial(open_json, by_line=True), write_json_lines),
    "json": Format(partial(open_json, by_line=False), write_json_array),
    "txt": Format(lambda source, reading: PlainReader(Text(source, reading.encoding)), write_lines),
    "ris": Format(lambda source, reading: RisReader(Text(source, reading.encoding)), write_ris),
    "parquet": Format(optional("parquet", "ParquetReader"), optional("parquet", "write_parquet"), is_text=False),
    "xlsx": Format(optional("xlsx", "SheetReader"), optional("xlsx", "write_xlsx"), is_text=False),
}
