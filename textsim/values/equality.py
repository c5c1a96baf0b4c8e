"""When two cells are surely one value. Unlike a comparison, this never guesses: 007 is not 7, nor 1.10.2 a date."""

import re
import unicodedata

import numpy as np

from textsim.values.dates import read_date
from textsim.values.emails import read_email
from textsim.values.identifiers import read_identifier
from textsim.values.numbers import number_text, read_number
from textsim.values.quantities import read_quantity

LONGEST_VALUE = 100

_HAS_DIGIT = re.compile("[0-9]")
_IS_A_CODE = re.compile(r"[^0-9]*(?<![.,])0[0-9]|\+|\(|.*[0-9] [0-9]")
_SURE_DATE = re.compile(
    r"[0-9]{4}(?:[-/]|\. ?[0-9]{2}\.|\. | ?[년年])|.*[^\W\d]{3}.*[0-9]{4}"
    r"|[0-9]{4} [^\W\d]{3}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}"
)
_SURE_PHONE = re.compile(
    r"\+[1-9][-0-9 ()]{9,20}|\(?(?:0[1-9][0-9]{0,2}|[2-9][0-9]{2})[-)./ ]{1,2}[0-9]{3,4}[-. ][0-9]{4}"
)
_LONG_DECIMAL = re.compile(r"-?(?=[0-9.]{15})[0-9]{1,7}\.[0-9]+")
_BITS = re.compile("[KMGT]b$")
_UNIT_IS_CLEAR = re.compile(r"[0-9] [^\W\d]|[0-9](?:[^\W\d]{2,}|[gl]|L)$")


def value_key(cell: object) -> str:
    """A text that two cells share only if they are surely one value. What is no known value is returned as text.

    The cell may be text, or a number, date or time of any type.

    >>> value_key("1.50"), value_key("22 May 1983"), value_key("0.5 kg"), value_key("007")
    ('1.5', '1983-05-22', '500 g', '007')
    """
    text = str(cell).strip()
    if len(text) > LONGEST_VALUE or text.isalpha() or (text.isascii() and text.isdecimal()):
        return text
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text).replace("−", "-")
    if "@" in plain:
        return read_email(plain) or text
    if not _HAS_DIGIT.search(plain):
        return text
    return next(filter(None, (key(plain) for key in _KEYS)), text)


def same_value(a: object, b: object) -> bool:
    """Whether two cells are surely one value, however each is written.

    >>> same_value("500 g", "0.5kg"), same_value("007", "7")
    (True, False)
    """
    return value_key(a) == value_key(b)


def _date_key(text: str) -> str:
    """A date such as 03/05/2024 has two readings, and equals only what has the same two."""
    if not _SURE_DATE.match(text):
        return ""
    readings = dict.fromkeys(read_date(text, day_first) for day_first in (False, True))
    return "" if None in readings else " or ".join(map(str, readings))


def _phone_key(text: str) -> str:
    return re.sub("[^+0-9]", "", text.replace("(0)", "")) if _SURE_PHONE.fullmatch(text) else ""


def _float32_key(text: str) -> str:
    """Arrow and most databases hand over the float32 1.1 as 1.100000023841858."""
    if not _LONG_DECIMAL.fullmatch(text) or float(single := np.float32(text)) != float(text):
        return ""
    return np.format_float_positional(single, trim="-")


def _amount_key(text: str) -> str:
    if _IS_A_CODE.match(text):
        return ""
    if number := read_number(text):
        return number.unit + number_text(number.value)
    quantity = read_quantity(text) if _UNIT_IS_CLEAR.search(text) and not _BITS.search(text) else None
    return f"{number_text(quantity.amount)} {quantity.unit}" if quantity else ""


def _identifier_key(text: str) -> str:
    """Ten bare digits pass the check of an ISBN one time in eleven, so they need the word."""
    is_bare_isbn_10 = len(re.sub("[- ]", "", text)) == 10
    return "" if is_bare_isbn_10 else read_identifier(text)


_KEYS = _float32_key, _amount_key, _date_key, _phone_key, _identifier_key
