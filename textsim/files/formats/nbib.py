"""PubMed's citations, in the tagged format of MEDLINE."""

import re
from collections.abc import Iterator
from itertools import chain

from textsim.files.formats.blocks import BlockReader
from textsim.files.formats.citations import WORK_COLUMNS, citation, tagged_fields, take

_TAGS = {
    "id": ("PMID",),
    "title": ("TI", "BTI", "TT"),
    "authors": ("FAU", "AU", "CN"),
    "year": ("DP",),
    "journal": ("JT", "TA", "BTI"),
    "volume": ("VI",),
    "number": ("IP",),
    "start_page": ("PG",),
    "abstract": ("AB",),
    "keywords": ("OT",),
    "language": ("LA",),
    "issn": ("IS",),
}
"""The tags that give each column, of which the first that a record has counts. Others give ``pubmed_mh`` and so on."""
_LISTS = ("FAU", "AU", "CN", "OT")


class NbibReader(BlockReader):
    """Citations, each of which runs from its PMID to the next."""

    kind, first_line, last_line = "PubMed", "PMID-", None
    field = re.compile("[A-Z][A-Z ]{3}-( |$)")
    text_column, compared = "title", WORK_COLUMNS

    def record(self, lines: list[str]) -> dict[str, object]:
        tagged = tagged_fields(lines, self._parse_line, item_a_line=())
        fields: dict[str, object] = {tag: own if tag in _LISTS else "; ".join(own) for tag, own in tagged.items()}
        common = {name: take(fields, *tags) for name, tags in _TAGS.items()}
        links = (*tagged.get("LID", ()), *tagged.get("AID", ()))
        common["doi"] = next((link.removesuffix(" [doi]") for link in links if link.endswith(" [doi]")), None)
        kind = "JOUR" if "BTI" not in tagged else "CHAP" if "TI" in tagged else "BOOK"
        return citation(kind, common | {f"pubmed_{tag.lower()}": cell for tag, cell in fields.items()})

    def _parse_line(self, line: str) -> tuple[str | None, str]:
        is_tagged = self.field.match(line) or line.upper().startswith(self.first_line)
        return (line[:4].rstrip().upper(), line[5:].strip()) if is_tagged else (None, line.strip())

    def added_line(self, name: str, text: str) -> str:
        return f"GN  - {name}: {text}"  # a general note

    def joined(self, pieces: Iterator[bytes], is_first: bool, is_last: bool) -> Iterator[bytes]:
        """Other programs part records at blank lines."""
        return pieces if is_first else chain([self.text.line_end], pieces)
