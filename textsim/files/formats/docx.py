"""The visible text of a Word file."""

from collections.abc import Mapping

from lxml import etree

from textsim.errors import InputError
from textsim.files.formats.archive import Archive, attribute, local_name

_EXTRAS = ("header", "footer", "footnotes", "endnotes", "diagramData", "chart")
_UNSEEN = {"pPr", "del", "moveFrom", "rt"}  # settings, tracked deletions, and the readings above a word
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MATH_MARKS = {"num": " ", "den": "/", "sup": "^", "sub": "_", "lim": "_"}
_MATH_SIGNS = {"nary": "∫", "acc": "^", "bar": "¯", "rad": "√"}  # unless the element names another
# These fonts draw their own signs in place of Latin letters.
_SYMBOL_FONTS = {
    "Symbol": dict(
        enumerate(
            " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼", 0x20
        )
    )
    | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA0))
    | {0xF1: "〉", 0xF2: "∫"},
    "Wingdings": {0x6F: "☐", 0xA8: "☐", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
}
_PRIVATE_USE = 0xF000  # Word adds this to the code of such a sign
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
    styles = [archive.xml(relation.member) for relation in relations if relation.kind == "styles"]
    reader = _VisibleText(
        {attribute(style, "styleId"): style for part in styles for style in part.iterfind("{*}style")}
    )
    members = [relation.member for kind in _EXTRAS for relation in relations if relation.kind == kind]
    extras = (reader.text(archive.xml(member)).strip() for member in members)
    # Sections often repeat a header.
    return "\n".join([reader.text(root).removesuffix("\n"), *dict.fromkeys(filter(None, extras))])


class _VisibleText:
    """Reads elements under a document's styles. Equations come out on one line, as in ``(a+b)/2``."""

    def __init__(self, styles: Mapping[str | None, etree.Element]) -> None:
        self._styles = styles

    def text(self, element: etree.Element) -> str:
        tag = local_name(element)
        if tag in _UNSEEN or (tag == "r" and self._is_hidden(element)):
            return ""
        if tag in ("t", "v"):  # text, and a chart's value
            fonts = element.getparent().find("{*}rPr/{*}rFonts")
            text = _in_font(element.text or "", None if fonts is None else attribute(fonts, "ascii"))
            return text + ("\n" if tag == "v" else "")
        if tag == "sym":
            return _in_font(chr(int(attribute(element, "char") or "20", 16)), attribute(element, "font"))
        if tag == "ffData":
            return _form_choice(element)
        # A text box is stored twice, for newer and older programs.
        parts = [self.text(child) for child in (element[:1] if tag == "AlternateContent" else element)]
        if str(element.tag).lower().endswith(f"/math}}{tag.lower()}"):
            return _equation_part(element, tag, parts)
        return (
            ("\n" if tag == "txbxContent" else _CHARACTERS.get(tag, "")) + "".join(parts) + ("\n" if tag == "p" else "")
        )

    def _is_hidden(self, run: etree.Element) -> bool:
        """A run's own setting decides. Otherwise its style and its paragraph's each turn hiding over."""
        if (own := run.find("{*}rPr/{*}vanish")) is not None:
            return _is_on(own)
        paragraph = next(run.iterancestors("{*}p"), run)
        return self._hides(_setting(run, "{*}rPr/{*}rStyle")) != self._hides(_setting(paragraph, "{*}pPr/{*}pStyle"))

    def _hides(self, style: str | None, depth: int = 20) -> bool:
        if style is None or style not in self._styles or not depth:
            return False
        own = self._styles[style].find("{*}rPr/{*}vanish")
        return self._hides(_setting(self._styles[style], "{*}basedOn"), depth - 1) if own is None else _is_on(own)


def _in_font(text: str, font: str | None) -> str:
    if signs := _SYMBOL_FONTS.get(font or ""):
        return "".join(
            signs.get(ord(character)) or signs.get(ord(character) - _PRIVATE_USE, character) for character in text
        )
    return text


def _equation_part(element: etree.Element, tag: str, parts: list[str]) -> str:
    text = "".join(parts)
    if tag in _MATH_MARKS and text:
        return _MATH_MARKS[tag] + (text if text.isalnum() else f"({text})")
    if tag in _MATH_SIGNS:
        return (_setting(element, "*/{*}chr") or _MATH_SIGNS[tag]) + " ".join(filter(None, parts)) + " "
    if tag == "d":  # brackets
        opening, between, closing = (
            _setting(element, f"{{*}}dPr/{{*}}{name}Chr", usual) or ""
            for name, usual in (("beg", "("), ("sep", "|"), ("end", ")"))
        )
        return opening + between.join(filter(None, parts)) + closing
    return " ".join(filter(None, parts)) if tag in ("m", "mr", "eqArr", "func") else text


def _setting(element: etree.Element, path: str, usual: str | None = None) -> str | None:
    found = element.find(path)
    return usual if found is None else attribute(found, "val")


def _is_on(switch: etree.Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _form_choice(field: etree.Element) -> str:
    """The chosen entry of a drop-down list, or the name of a ticked box. Neither is stored as text."""
    if entries := field.findall("{*}ddList/{*}listEntry"):
        chosen = int(_setting(field, "{*}ddList/{*}result") or 0)
        return attribute(entries[chosen], "val") or ""
    states = field.findall("{*}checkBox/{*}checked") or field.findall("{*}checkBox/{*}default")
    names = [attribute(name, "val") for name in field.findall("{*}name")]
    return f"[{' '.join(['x', *filter(None, names)])}] " if states and _is_on(states[0]) else ""
