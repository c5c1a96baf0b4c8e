"""The visible text of a Hangul word processor file."""

import re
from collections.abc import Iterator

from lxml import etree

from textsim.files.formats.archive import Archive, local_name

_CHARACTERS = {"tab": "\t", "lineBreak": "\n", "nbSpace": " ", "fwSpace": " "}
_TEXT_ATTRIBUTES = {
    "textart": "text",
    "compose": "composeText",
    "comboBox": "selectedValue",
    "listBox": "selectedValue",
    "checkBtn": "caption",
    "radioBtn": "caption",
}
_SECTION = re.compile(r"Contents/section(\d+)\.xml")


def hwpx_text(name: str, data: bytes) -> str:
    """Each section's paragraphs, with its tables, boxes, headers and notes where they are anchored."""
    archive = Archive(name, data)
    sections = {int(found[1]): found[0] for found in map(_SECTION.fullmatch, archive.members) if found}
    if not sections:
        raise ValueError("it has no section")
    pieces = []
    is_deleted = False
    for number in sorted(sections):
        for kind, text in _pieces(archive.xml(sections[number])):
            if kind in ("deleteBegin", "deleteEnd"):
                is_deleted = kind == "deleteBegin"
            elif not is_deleted:
                pieces.append(text)
    return "\n".join(filter(str.strip, "".join(pieces).split("\n")))


def _pieces(element: etree.Element) -> Iterator[tuple[str, str]]:
    """Pieces of text, each with the tag that gave it. A tracked deletion is two marks, not an element around text."""
    tag = local_name(element)
    if tag in ("hiddenComment", "memogroup") or element.get("type") == "MEMO":
        return
    if tag == "switch":  # as in DOCX, the same content for newer and older programs
        element = element[0]
    holds_text = tag in ("t", "script", "mainText", "text")  # text, an equation, a word with a reading, an edit box
    yield tag, "\n" if tag == "p" else _CHARACTERS.get(tag, "")
    if tag in _TEXT_ATTRIBUTES:
        yield tag, "[x] " if element.get("value") == "CHECKED" else ""
        yield tag, element.get(_TEXT_ATTRIBUTES[tag], "")
    if holds_text:
        yield tag, element.text or ""
    for child in element:
        yield from _pieces(child)
        if holds_text:
            yield tag, child.tail or ""
    if tag in ("p", "script", "edit", "textart", "comboBox", "listBox", "checkBtn", "radioBtn"):
        yield tag, "\n"
