"""The text of a PDF file, through pypdf."""

import io
import logging
from collections.abc import Iterator

from lxml import etree
from pypdf import PageObject, PdfReader
from pypdf.generic import DictionaryObject, StreamObject, create_string_object

_HIDDEN = 2  # a flag of annotations


def pdf_text(name: str, data: bytes) -> str:
    """Each page's text, and then what was filled in or typed onto it."""
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it works around
    document = PdfReader(io.BytesIO(data))
    pages = [page.extract_text() for page in document.pages]
    entries = [entry for page in document.pages for entry in _entries(page) if entry]
    if not entries and (answers := (document.xfa or {}).get("datasets")):  # a form that only Acrobat can show
        root = etree.fromstring(answers, etree.XMLParser(resolve_entities=False))
        entries = [text for part in root.iterfind("{*}data") for text in part.itertext() if text.strip()]
    return "\n".join(pages + entries)


def _entries(page: PageObject) -> Iterator[str]:
    for reference in page.annotations or ():
        note = reference.get_object()
        if not isinstance(note, DictionaryObject) or note.get_inherited("/F", 0) & _HIDDEN:
            continue
        if note.get("/Subtype") == "/FreeText":
            yield _text(note.get_inherited("/Contents"))
        elif note.get_inherited("/FT") == "/Btn":
            state = note.get("/AS") or note.get_inherited("/V")
            if state and state != "/Off":  # every ticked box says "Yes", so only its name tells it from the others
                yield f"{_text(note.get_inherited('/T'))}: {_text(state).lstrip('/')}"
        elif note.get("/Subtype") == "/Widget":
            yield _text(note.get_inherited("/V"))


def _text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(_text(item.get_object()) for item in value)
    if isinstance(value, StreamObject):
        return str(create_string_object(value.get_data()))
    return value if isinstance(value, str) else ""
