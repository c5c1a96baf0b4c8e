import pytest

from textsim.errors import InputError

FROM_A_PHONE = (
    "BEGIN:VCARD\r\nVERSION:2.1\r\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=EA=B9=80;=ED=95=\r\n=98;;;\r\n"
    "TEL;CELL:010-1234-5678\r\nTEL;HOME:02-123-4567\r\nPHOTO;BASE64:AAAA\r\n\r\nEND:VCARD\r\n"
)
FROM_A_SERVER = (
    "begin:vcard\nversion:4.0\nFN:Pryce, Gw\n en\nitem1.EMAIL:gwen@example.org\nTEL;VALUE=uri:tel:+44-7700-900461\n"
    "ORG:Corvid\\, Ltd;Sales\nADR:;;1 Mill Lane;Bala;;;\nREV:20250303T100000Z\nend:vcard\n"
)


def test_cards_of_each_version(load, without):
    records = load("a.vcf", FROM_A_PHONE + FROM_A_SERVER)
    assert records.columns == {
        "name": ["하 김", "Pryce, Gwen"],
        "phone": ["010-1234-5678; 02-123-4567", "+44-7700-900461"],
        "email": [None, "gwen@example.org"],
        "organization": [None, "Corvid, Ltd, Sales"],
        "address": [None, "1 Mill Lane, Bala"],
        "rev": [None, "20250303T100000Z"],
    }
    assert without(records, 1).decode() == FROM_A_PHONE


def test_a_cut_off_card_is_named(load):
    with pytest.raises(InputError, match="line 11: the record has no end"):
        load("a.vcf", FROM_A_SERVER + FROM_A_PHONE[:40])
