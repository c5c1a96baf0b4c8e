"""A file of other names for tags."""

import csv
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from textsim.errors import InputError
from textsim.files.formats.delimited import write_delimited
from textsim.files.formats.documents import read_document

ALIAS_FORMATS = ("csv", "tsv", "json")

_OWN_HEADER = re.compile(r"alias([,\t])tag\r?\n")
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")


def read_aliases(path: Path) -> dict[str, str]:
    """Each alias and the tag it stands for: a JSON object, or lines of ``alias,tag``.

    A header line that starts with "alias" or "from" is skipped.
    """
    text = read_document(path)
    if text.lstrip().startswith(("{", "[")):
        try:
            aliases = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}.") from error
        if not isinstance(aliases, dict) or not all(isinstance(tag, str) for tag in aliases.values()):
            raise InputError(f'{path} must map each alias to one tag, as in {{"js": "javascript"}}.')
        return aliases
    aliases, own_header = {}, _OWN_HEADER.match(text)
    for number, line in enumerate(text.splitlines(), 1):
        delimiter = (re.search("[,;\t]", line) or re.search("=", line) or ",")[0]
        if own_header and own_header[1] in line:  # so that a tag may hold one of the other delimiters
            delimiter = own_header[1]
        cells = list(filter(None, map(str.strip, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))))
        if len(cells) not in (0, 2):
            raise InputError(f"{path}, line {number}: expected an alias and its tag, as in js,javascript.")
        if cells and not (number == 1 and cells[0].lower() in ("alias", "from")):
            alias, tag = (_FORMULA_GUARD.sub("", cell) for cell in cells)
            aliases[alias] = tag
    return aliases


def write_aliases(file: BinaryIO, aliases: Mapping[str, str], format: str) -> None:
    """Write a file that ``read_aliases`` reads, in one of ``ALIAS_FORMATS``."""
    if format == "json":
        file.write(json.dumps(aliases, ensure_ascii=False, indent=2).encode("utf-8", "backslashreplace") + b"\n")
    else:
        write_delimited(file, {"alias": list(aliases), "tag": list(aliases.values())}, "\t" if format == "tsv" else ",")
