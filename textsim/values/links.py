"""Links and the names of web sites."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, edits, share, strings

_LINK = re.compile(
    r"(?i:https?://)?(?i:www\.)?((?:[\w-]{1,63}\.)+[^\W\d_]{2,24}(?::\d+)?)(/[^\s?#]*)?(?:\?([^\s#]*))?(#\S*)?"
)
_IS_ON_THE_WEB = re.compile(
    r"^https?://|^www\.|\.(?:com|org|net|edu|gov|io|info|example|co|kr|jp|cn|de|uk|fr|ru)(?:/|$)", re.IGNORECASE
)
_TRACKING = ("utm_", "fbclid=", "gclid=")


def read_link(cell: str) -> str:
    """A link without what leads to the same page: its scheme, www, a last slash and tracking. A path keeps its case.

    >>> read_link("HTTPS://www.Example.org/Shop/?utm_source=x&id=7")
    'example.org/Shop?id=7'
    """
    if not (found := _LINK.fullmatch(cell)):
        return ""
    host, path, query, fragment = found.groups("")
    query = "&".join(sorted(part for part in query.split("&") if not part.startswith(_TRACKING)))
    return host.lower() + unquote(path).rstrip("/") + (query and f"?{query}") + fragment


class Links(Kind):
    """Links are pasted rather than typed, so two that differ in a letter lead to two pages."""

    name = noun = "link"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(lambda cell: read_link(cell) and _IS_ON_THE_WEB.search(cell), sample) >= MOST

    def __init__(self, cells: Sequence[str]) -> None:
        self.links = strings(list(map(read_link, cells)))
        self.spellings = strings([link.lower() for link in self.links])
        self.hosts = strings([re.split("[/?#]", link)[0] for link in self.links])

    def compare(self, a: Positions, b: Positions) -> Comparison:
        counts, closeness = edits(self.spellings[a], self.spellings[b])
        is_a_site = (self.links[a] == self.hosts[a]) | (self.links[b] == self.hosts[b])
        rules = {
            Finding.SAME: self.links[a] == self.links[b],
            Finding.LESS_PRECISE: (counts == 0) | (is_a_site & (self.hosts[a] == self.hosts[b])),
        }
        return Comparison.of(rules, closeness)
