"""Which format a file is in."""

import re
from itertools import islice
from pathlib import Path
from typing import get_args

from textsim.errors import InputError
from textsim.files.detect.encoding import Text
from textsim.files.detect.header import names_text
from textsim.files.source.content import STDIN, Input, extension
from textsim.files.source.options import FormatName, Reading
from textsim.tables.names import plain_name

WHOLE_FILES = "files"
"""The name of the input format in which each file is one document."""
DOCUMENT_EXTENSIONS = ("txt", "text", "md", "markdown", "rst", "html", "htm", "xhtml", "pdf", "docx", "hwpx")

_SYNONYMS = {"ndjson": "jsonl", "tab": "tsv", "text": "txt", "pq": "parquet"}
_SEVERAL_LINES = (
    "Its records span several lines, and removing lines would damage it. Convert it to RIS, CSV or JSON Lines, "
    "or pass --format files to compare whole files, or --format txt to compare lines all the same."
)
_ADVICE = {
    "xls xlsb xlsm ods numbers": "Save it as .xlsx or .csv.",
    "doc odt rtf": "Save it as .docx or .txt.",
    "hwp": "Save it as .hwpx.",
    "zip tar tgz bz2 xz 7z": "Unpack it first.",
    "bib bibtex nbib medline enw ciw xml rss atom rdf opml tei tmx xlf xliff svg kml gpx yaml yml toml ini srt vtt ass "
    "vcf vcard ics ldif eml mbox warc po pot conll conllu fasta fa fastq fq sdf ttl ipynb geojson": _SEVERAL_LINES,
}
_UNSUPPORTED = {name: advice for names, advice in _ADVICE.items() for name in names.split()}
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
# Databases export these under the name .txt.
_SEVERAL_LINE_STARTS = {
    "MEDLINE": r"PMID- *\d",
    "Web of Science": r"FN .+\nVR \d",
    "EndNote": r"%0 \w.*\n%\w ",
    "BibTeX": r"(%.*\n)*@[A-Za-z]+ ?\{[^\s,]*,",
    "XML": r"<\?xml ",
    "vCard or iCalendar": r"BEGIN:V(CARD|CALENDAR)",
    "subtitles": r"WEBVTT|\d+\n[\d:,.]+ --> ",
}
_RIS_START = re.compile(r"^TY  - .*\n[A-Z][A-Z0-9]  -", re.MULTILINE)
_JSON_START = re.compile(r'\{\s*"|\[\s*[{"\]]')


def named_format(path: Path) -> str | None:
    """The format that a path's extension names."""
    name = _SYNONYMS.get(extension(path), extension(path))
    return name if name in get_args(FormatName) and name != WHOLE_FILES else None


def stated_format(path: Path, reading: Reading) -> str | None:
    """The format that the user asked for, if that holds for this file. Without one, an unsupported type is refused."""
    if reading.format and not (reading.second and named_format(path)):
        return reading.format
    if advice := _UNSUPPORTED.get(extension(path)):
        raise InputError(f"{path}: textsim does not read .{extension(path)} files. {advice}")
    return None


def found_format(source: Input, reading: Reading) -> str:
    """The format that the extension names, or else that the start of the content shows."""
    named, signed = named_format(source.path), _SIGNATURES.get(source.start()[:4])
    if signed and named in (None, "csv", "tsv"):
        return signed
    if named not in (None, "txt"):
        return named
    # Excel saves its "Unicode text" tables as .txt, and a pipe has no extension.
    lines = [line.rstrip("\r\n") for line in islice(filter(str.strip, Text(source, reading.encoding).lines()), 8)]
    first, start = next(iter(lines), ""), "\n".join(lines).lstrip()
    if _RIS_START.search(start):
        return "ris"
    if source.path != STDIN and (named or not extension(source.path)):
        for kind, pattern in _SEVERAL_LINE_STARTS.items():
            if re.match(pattern, start):
                raise InputError(f"{source.name}: textsim does not read {kind}. {_SEVERAL_LINES}")
    if named is None and _JSON_START.match(start):
        is_by_line = start.startswith("{") and first.rstrip().endswith("}") and (len(lines) > 1 or "[" not in first)
        return "jsonl" if is_by_line else "json"
    cells = [cell.strip('"') for cell in re.split("[\t,;]" if named is None else "\t", first)]
    names_a_column = bool(set(map(plain_name, reading.columns)) - {"text"})
    asks_for_table = reading.delimiter or reading.header_row is not None or names_a_column
    if (asks_for_table and not reading.second) or (len(cells) > 1 and names_text(cells, reading)):
        return "tsv" if "\t" in first else "csv"
    return "txt"
