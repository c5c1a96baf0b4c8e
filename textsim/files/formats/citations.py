"""The columns that citations have whatever their source, so that exports of several databases make one table."""

import re
from collections.abc import Callable, Container, Iterable, Mapping

from textsim.tables.cells import cell_text

WORK_COLUMNS = ("title", "authors", "year", "journal", "volume", "number", "start_page", "end_page", "doi", "abstract")
"""Those that describe the work. Any other field, such as a date of entry, describes one database's record of it."""

_YEAR = re.compile(r"\d{4}")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_PAGES = re.compile(r"(\w*?(\d+))\s*[-–—]+\s*(\w+)")


def tagged_fields(
    lines: Iterable[str], parse_line: Callable[[str], tuple[str | None, str]], item_a_line: Container[str]
) -> dict[str, list[str]]:
    """The values under each tag. A line without a tag continues a value, or under some tags is the next one."""
    fields: dict[str, list[list[str]]] = {}
    last = ""
    for tag, text in map(parse_line, filter(str.strip, lines)):
        last = tag or last
        if tag or last in item_a_line:
            fields.setdefault(last, []).append([])
        fields[last][-1].append(text)
    values = {tag: [" ".join(pieces).strip() for pieces in own if any(pieces)] for tag, own in fields.items()}
    return {tag: own for tag, own in values.items() if own}


def take(fields: dict[str, object], *names: str) -> object:
    """Remove and return the first of some fields that a record has."""
    return next((fields.pop(name) for name in names if fields.get(name)), None)


def citation(kind: object, fields: Mapping[str, object]) -> dict[str, object]:
    """A record of some RIS type, with every common column first, and its year, pages and DOI in one spelling.

    >>> record = citation("JOUR", {"year": "2021 Mar", "start_page": "1021-8"})
    >>> record["year"], record["date"], record["start_page"], record["end_page"]
    ('2021', '2021 Mar', '1021', '1028')
    """
    record = {"type_of_reference": kind, **dict.fromkeys(WORK_COLUMNS)}
    record |= {name: cell for name, cell in fields.items() if cell}
    dated = cell_text(record["year"] or record.get("date"))
    if year := _YEAR.search(dated):
        record["year"] = year[0]
        if dated not in (year[0], record.get("date")):
            record["publication_year" if "date" in record else "date"] = dated
    if not record["end_page"] and (pages := _PAGES.fullmatch(cell_text(record["start_page"]))):
        first, digits, last = pages.groups()
        is_shortened = last.isdecimal() and len(last) <= len(digits)
        record["start_page"], record["end_page"] = first, first[: -len(last)] + last if is_shortened else last
    if doi := _DOI.search(cell_text(record["doi"])):
        record["doi"] = doi[0] if doi.end() == len(doi.string) else doi.string
    return record
