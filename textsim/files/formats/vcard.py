"""Contacts in vCard 2.1, 3.0 and 4.0, through vobject."""

import re

import vobject

from textsim.files.formats.blocks import BlockReader

_NAMES = {
    "fn": "name",
    "tel": "phone",
    "email": "email",
    "org": "organization",
    "title": "job_title",
    "adr": "address",
    "bday": "birthday",
    "nickname": "nickname",
    "url": "url",
    "note": "note",
}
"""The properties that describe a person. Any other, such as ``rev``, keeps its own name."""
_ADDRESS_PARTS = ("box", "extended", "street", "city", "region", "code", "country")
_NAME_PARTS = ("prefix", "given", "additional", "family", "suffix")
_PICTURES_AND_SOUNDS = ("photo", "logo", "sound", "key")


class VcardReader(BlockReader):
    """A property that a card has several times gives one cell, with semicolons."""

    kind, first_line, last_line = "vCard", "BEGIN:VCARD", "END:VCARD"
    field = re.compile("(FN|N|TEL|EMAIL|END)[:;]")
    text_column, compared = "name", tuple(_NAMES.values())

    def record(self, lines: list[str]) -> dict[str, object]:
        card = vobject.readOne("\r\n".join(lines), allowQP=True)
        cells = {
            name: "; ".join(filter(None, (_text(line.value) for line in own))) or None
            for name, own in card.contents.items()
            if name not in ("version", *_PICTURES_AND_SOUNDS)
        }
        cells["fn"] = cells.get("fn") or cells.pop("n", None)
        return {"name": None, "phone": None, "email": None} | {
            _NAMES.get(name, name): cell for name, cell in cells.items()
        }

    def added_line(self, name: str, text: str) -> str:
        return f"X-{re.sub('[^A-Z0-9]', '-', name.upper())}:" + re.sub(r"[\\,;]", r"\\\g<0>", text)


def _text(value: object) -> str:
    if isinstance(value, vobject.vcard.Name):
        return " ".join(filter(None, (_text(getattr(value, part)) for part in _NAME_PARTS)))
    if isinstance(value, vobject.vcard.Address):
        value = [getattr(value, part) for part in _ADDRESS_PARTS]
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    return value.strip().removeprefix("tel:") if isinstance(value, str) else ""
