"""The columns that are parts of one value: the lines of an address, or the two coordinates of a place."""

import re

from textsim.tables.names import header_words
from textsim.tables.table import Table

_PARTS = {
    "address": re.compile(
        r"address\d?|addr\d?|street|road|house|unit|apt|apartment|flat|suite|city|town|suburb|locality|county|state"
        r"|province|region|country|zip|zipcode|postal|postcode|post|plz|ort|strasse|ville|rue"
        r"|\w*주소|도로명|우편번호|시도|시군구|읍면동|住所|郵便番号|地址|邮编"
    ),
    "coordinates": re.compile(r"lat|latitude|lon|lng|long|longitude|위도|경도"),
}
_FILLER = re.compile(r"\d+|line|code|name|number|no")
_OTHER_ADDRESS = {"email", "mail", "e", "ip", "mac", "web", "이메일", "이메일주소", "메일주소"}


def compound_values(table: Table) -> list[list[str]]:
    """The columns of each such value. The rest of a header, such as "billing", tells two addresses apart.

    >>> names = ["name", "street", "zip_code", "email address", "ship_street", "ship_city"]
    >>> compound_values(Table(name="shops", stored=dict.fromkeys(names, ()), size=0))
    [['street', 'zip_code'], ['ship_street', 'ship_city']]
    """
    found: dict[tuple[str, ...], list[str]] = {}
    for name in table.stored:
        words = header_words(name)
        for kind, part in _PARTS.items():
            if any(map(part.fullmatch, words)) and _OTHER_ADDRESS.isdisjoint(words):
                rest = (word for word in words if not (part.fullmatch(word) or _FILLER.fullmatch(word)))
                found.setdefault((kind, *rest), []).append(name)
                break
    return [names for names in found.values() if len(names) > 1]
