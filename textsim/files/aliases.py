"""A file of other names for tags."""

import csv
import json
import re
from pathlib import Path

from textsim.errors import InputError
from textsim.files.documents import read_document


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
    aliases = {}
    for number, line in enumerate(text.splitlines(), 1):
        delimiter = (re.search("[,;\t]", line) or re.search("=", line) or ",")[0]
        cells = list(filter(None, map(str.strip, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))))
        if len(cells) not in (0, 2):
            raise InputError(f"{path}, line {number}: expected an alias and its tag, as in js,javascript.")
        if cells and not (number == 1 and cells[0].lower() in ("alias", "from")):
            aliases[cells[0]] = cells[1]
    return aliases
