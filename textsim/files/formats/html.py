"""The text of a web page as a reader sees it, through selectolax."""

import re

from selectolax.lexbor import LexborHTMLParser

_UNSEEN = "script, style, template, noscript, noembed, noframes, iframe, datalist, rt, rp, dialog:not([open]), [hidden]"
_UNSEEN_STYLE = re.compile(r"(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# Any other element, a custom one too, flows within its line, and may stand inside a word.
_APART = (
    "address, article, aside, blockquote, br, button, caption, center, dd, details, dialog, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, img, input, legend, li, main, menu, "
    "nav, ol, option, p, pre, section, select, summary, svg, table, td, text, textarea, th, title, tr, ul, xmp"
)
_UNDECODED = re.compile("[\ufffd\x80-\x9f]")


def declared_text(data: bytes) -> str | None:
    """The text of a page in the charset that it declares; None if it declares none that fits its bytes."""
    text = page_text(data)
    return None if _UNDECODED.search(text) else text


def page_text(page: str | bytes) -> str:
    """One line for each line of the source and each block.

    >>> page_text("<p>pl<b>um</b> jam<p hidden>tart<li>fig")
    'plum jam\\nfig'
    """
    tree = LexborHTMLParser(page, encoding=True, scripting=True)
    styled = [node for node in tree.css("[style]") if _UNSEEN_STYLE.search(node.attributes["style"] or "")]
    for node in tree.css(_UNSEEN) + styled:
        # A page that hides all of itself is shown by a script, and "until-found" is only folded away.
        if node.tag not in ("html", "body") and node.attributes.get("hidden") != "until-found":
            node.remove(recursive=False)
    for node in tree.css(_APART):
        node.insert_before("\n")
        node.insert_after("\n")
    return "\n".join(filter(None, map(str.strip, tree.text().splitlines())))
