"""The visible text of a Word file."""

from collections.abc import Iterator

from lxml import etree

from textsim.errors import InputError
from textsim.files.formats.archive import Archive, attribute, local_name

_DOCX_EXTRAS = ("header", "footer", "footnotes", "endnotes", "diagramData", "chart")
_DOCX_UNSEEN = {"pPr", "del", "moveFrom", "rt"}  # settings, tracked deletions, and the readings above a word
_DOCX_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")


def docx_text(name: str, data: bytes) -> str:
    """The body as it is with all changes accepted, then headers, footers, notes, diagrams and charts."""
    archive = Archive(name, data)
    main = archive.main_member()
    relations = archive.relations(main)
    if any(relation.kind == "aFChunk" for relation in relations):
        raise InputError(f"{name} has text that Word has yet to import. Open it in Word, and save it again.")
    root = archive.xml(main)
    if local_name(root) != "document":
        raise ValueError("it is another kind of Office file")
    body = "".join(_docx_pieces(root)).removesuffix("\n")
    members = [relation.member for kind in _DOCX_EXTRAS for relation in relations if relation.kind == kind]
    extras = ("".join(_docx_pieces(archive.xml(member))).strip() for member in members)
    return "\n".join([body, *dict.fromkeys(filter(None, extras))])  # sections often repeat a header


def _docx_pieces(element: etree.Element) -> Iterator[str]:
    tag = local_name(element)
    if tag in _DOCX_UNSEEN or (tag == "r" and _is_on(element.find("{*}rPr/{*}vanish"))):
        return
    if tag in ("t", "v"):  # text, and a chart's value
        yield (element.text or "") + ("\n" if tag == "v" else "")
    elif tag == "ffData":
        yield _form_choice(element)
    elif tag == "AlternateContent":  # a text box is stored twice, for newer and older programs
        for choice in element[:1]:
            yield from _docx_pieces(choice)
    else:
        yield "\n" if tag == "txbxContent" else _DOCX_CHARACTERS.get(tag, "")
        for child in element:
            yield from _docx_pieces(child)
        yield "\n" if tag == "p" else ""


def _is_on(switch: etree.Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _form_choice(field: etree.Element) -> str:
    """The chosen entry of a drop-down list, or the name of a ticked box. Neither is stored as text."""
    if entries := field.findall("{*}ddList/{*}listEntry"):
        result = field.find("{*}ddList/{*}result")
        chosen = 0 if result is None else int(attribute(result, "val") or 0)
        return attribute(entries[chosen], "val") or ""
    states = field.findall("{*}checkBox/{*}checked") or field.findall("{*}checkBox/{*}default")
    names = [attribute(name, "val") for name in field.findall("{*}name")]
    return f"[{' '.join(['x', *filter(None, names)])}] " if states and _is_on(states[0]) else ""
