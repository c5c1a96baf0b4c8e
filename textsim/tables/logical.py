"""Yes and no, as people and their spreadsheets write them."""

from textsim.tables.names import plain_name

# Spreadsheets write their logical values in the user's language.
_YES = "yes y true t same 예 네 같음 참 はい 是 ja oui sí si sim да wahr vrai verdadero verdadeiro vero waar истина"
_NO = "no n false f different 아니오 아니요 다름 거짓 いいえ 否 nein non não нет falsch faux falso onwaar ложь"
_VALUES = dict.fromkeys([*_YES.split(), "1", "1.0"], True) | dict.fromkeys([*_NO.split(), "0", "0.0"], False)


def read_logical(cell: object) -> bool | None:
    """What a cell says; None if it is neither yes nor no.

    >>> read_logical("WAHR"), read_logical(0), read_logical("perhaps")
    (True, False, None)
    """
    return _VALUES.get(plain_name(cell))
