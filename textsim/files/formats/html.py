"""The text of a web page as a reader sees it, through selectolax."""

import re
from collections.abc import Iterator
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = "script, style, template, noscript, noembed, noframes, iframe, datalist, rt, rp, dialog:not([open])"
# Any other element, a custom one too, flows within its line, and may stand inside a word.
_APART = (
    "address, article, aside, blockquote, br, button, caption, center, dd, details, dialog, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, img, input, legend, li, main, menu, "
    "nav, ol, option, p, pre, section, select, summary, svg, table, td, text, textarea, th, title, tr, ul, xmp"
)
_XHTML = re.compile(r"""\A\s*<\?xml\s|xmlns=["']http://www\.w3\.org/1999/xhtml""")
_XML_ONLY = re.compile(
    r"""<!\[CDATA\[(.*?)(?:]]>|\Z)|<([\w:-]++)((?:"[^"<]*"|'[^'<]*'|[^<>"'/]|/(?!>))*+)/>""", re.DOTALL
)
_UNDECODED = re.compile("[\ufffd\x80-\x9f]")


def declared_text(data: bytes, *, is_xml: bool) -> str | None:
    """The text of a page in the charset that it declares; None if it declares none that fits its bytes."""
    text = _shown_text(_as_html(data.decode("latin-1"), is_xml).encode("latin-1"))
    return None if _UNDECODED.search(text) else text


def page_text(page: str, *, is_xml: bool = False) -> str:
    """One line for each line of the source and each block.

    >>> page_text("<p>pl<b>um</b> jam<p hidden>tart<li>fig")
    'plum jam\\nfig'
    """
    return _shown_text(_as_html(page, is_xml))


def _as_html(page: str, is_xml: bool) -> str:
    """HTML takes XML's ``<script/>`` for an open tag, and CDATA for a comment. XML parsers refuse ``&nbsp;``."""

    def rewritten(found: re.Match[str]) -> str:
        text, tag, attributes = found.groups()
        return f"<{tag}{attributes}></{tag}>" if tag else escape(text)

    return _XML_ONLY.sub(rewritten, page) if is_xml or _XHTML.search(page, 0, 2000) else page


def _shown_text(page: str | bytes) -> str:
    tree = LexborHTMLParser(page, encoding=True, scripting=True)
    for node in tree.css("template[shadowrootmode]"):
        content = (node.html or "").partition(">")[2]  # which selectors do not reach
        node.replace_with(_shown_text(content))
    for node in tree.css(_UNSEEN) + _hidden(tree):
        node.remove(recursive=False)
    for node in tree.css(_APART):
        node.insert_before("\n")
        node.insert_after("\n")
    return "\n".join(filter(None, map(str.strip, tree.text().splitlines())))


def _hidden(tree: LexborHTMLParser) -> list[LexborNode]:
    """What attributes hide. A page that hides all of itself is shown by a script, and "until-found" is only folded."""
    hidden = []
    for node in tree.css("body [style], body [hidden]"):
        has_attribute = node.attributes.get("hidden", "until-found") != "until-found"
        if (_style(node, "display") or has_attribute) in ("none", True):
            hidden.append(node)
        elif _style(node, "visibility") == "hidden":
            hidden += _inheriting_texts(node)
    return hidden


def _inheriting_texts(parent: LexborNode) -> Iterator[LexborNode]:
    """The texts that have an element's visibility. One further in may set its own."""
    waiting = [parent]
    while waiting:
        for node in waiting.pop().iter(include_text=True):
            if node.is_text_node:
                yield node
            elif node.is_element_node and _style(node, "visibility") not in ("visible", "hidden"):
                waiting.append(node)


def _style(node: LexborNode, name: str) -> str:
    values = re.findall(rf"(?:^|;)\s*{name}\s*:\s*([\w-]+)", (node.attributes.get("style") or "").lower())
    return str(values[-1]) if values else ""
