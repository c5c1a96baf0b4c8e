"""Which format a file is in."""

import codecs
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

_SYNONYMS = {
    "ndjson": "jsonl", "tab": "tsv", "text": "txt", "pq": "parquet", "medline": "nbib", "ciw": "wos", "bibtex": "bib",
    "vcard": "vcf", "db": "sqlite", "sqlite3": "sqlite", "feather": "arrow", "arrows": "arrow", "ipc": "arrow",
}  # fmt: skip
_SEVERAL_LINES = (
    "Its records span several lines, and removing lines would damage it. Convert it to RIS, CSV or JSON Lines, "
    "or pass --format files to compare whole files, or --format txt to compare lines all the same."
)
_FROM_ENDNOTE = 'In EndNote, choose File > Export, as text in the output style "RefMan (RIS) Export".'
_FROM_MAILBOX = "Export the messages from your mail program as CSV, or as a folder of .txt or .html files."
_ADVICE = {
    "xlsb xlsm numbers": "Save it as .xlsx or .csv.",
    "doc odt rtf": "Save it as .docx or .txt.",
    "hwp": "In Hangul, choose File > Save As, and save it as .hwpx.",
    "zip tar tgz bz2 xz 7z": "Unpack it first.",
    "enw enl enlx": _FROM_ENDNOTE,
    "mbox mbx eml msg pst ost": _FROM_MAILBOX,
    "xml rss atom rdf opml tei tmx xlf xliff svg kml gpx yaml yml toml ini srt vtt ass ics ldif warc po pot conll "
    "conllu fasta fa fastq fq sdf ttl ipynb geojson": _SEVERAL_LINES,
}
_UNSUPPORTED = {name: advice for names, advice in _ADVICE.items() for name in names.split()}
_ENDNOTE_XML = re.compile(rb"<xml>\s*<records>")
_SIGNATURES = {
    "parquet": rb"PAR1",
    "ods": rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis.opendocument.spreadsheet",
    "xlsx": rb"PK\x03\x04",
    "xls": rb"\xd0\xcf\x11\xe0|\x09[\0\x02\x04\x08].\0",
    "sqlite": rb"SQLite format 3\0",
    "arrow": rb"ARROW1\0|\xff{4}.{3}\0",
}
# Databases export these under the name .txt.
_STARTS = {
    "nbib": r"PMID- *\d",
    "wos": r"FN .+\nVR \d|PT [A-Z]\n[A-Z]{2} |PT(\t[A-Z][A-Z0-9]){3,}(\t|$)",
    "bib": r"(Scopus\n.*\n)?(%.*\n)*@[A-Za-z]+ ?\{[^\s,]*( *=|,\s*\w+ *=)",
    "vcf": r"(?i:BEGIN:VCARD)",
}
_REFUSED_STARTS = {
    "EndNote": (r"%0 \w.*\n%\w ", _FROM_ENDNOTE),
    "mailboxes": (r"From \S+ .*\d\d:\d\d.*\n[\w-]+: ", _FROM_MAILBOX),
    "XML": (r"<\?xml ", _SEVERAL_LINES),
    "iCalendar": (r"BEGIN:VCALENDAR", _SEVERAL_LINES),
    "subtitles": (r"WEBVTT|\d+\n[\d:,.]+ --> ", _SEVERAL_LINES),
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
    if extension(path) == "xml" and _ENDNOTE_XML.search(Input(path, room=0).start()):
        raise InputError(f"{path}: textsim does not read EndNote XML. {_FROM_ENDNOTE}")
    if advice := _UNSUPPORTED.get(extension(path)):
        raise InputError(f"{path}: textsim does not read .{extension(path)} files. {advice}")
    return None


def found_format(source: Input, reading: Reading) -> str:
    """The format that the extension names, or else that the start of the content shows."""
    named, content = named_format(source.path), source.start()
    signed = next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if signed and named in (None, "csv", "tsv", "xls"):
        return signed
    if named == "xls":  # banks and web shops give this name to text
        if content.lstrip(codecs.BOM_UTF8).lstrip().startswith(b"<"):
            raise InputError(f"{source.name} is a web page or XML. Open it in a spreadsheet, and save it as .xlsx.")
        return "tsv"
    if named not in (None, "txt"):
        return named
    # Excel saves its "Unicode text" tables as .txt, and a pipe has no extension.
    lines = [line.rstrip("\r\n") for line in islice(filter(str.strip, Text(source, reading.encoding).lines()), 8)]
    first, start = next(iter(lines), ""), "\n".join(lines).lstrip()
    cells = [cell.strip('"') for cell in re.split("[\t,;]" if named is None else "\t", first)]
    if named is None and _JSON_START.match(start):
        is_by_line = start.startswith("{") and first.rstrip().endswith("}") and (len(lines) > 1 or "[" not in first)
        return "jsonl" if is_by_line else "json"
    if len(cells) > 1 and names_text(cells, reading):
        return "tsv" if "\t" in first else "csv"
    if _RIS_START.search(start):
        return "ris"
    if started := next((name for name, pattern in _STARTS.items() if re.match(pattern, start, re.MULTILINE)), None):
        return started
    if source.path != STDIN and (named or not extension(source.path)):
        for kind, (pattern, advice) in _REFUSED_STARTS.items():
            if re.match(pattern, start):
                raise InputError(f"{source.name}: textsim does not read {kind}. {advice}")
    names_a_column = bool(set(map(plain_name, reading.columns)) - {"text"})
    if (reading.delimiter or reading.header_row is not None or names_a_column) and not reading.second:
        return "tsv" if "\t" in first else "csv"
    return "txt"
