"""Labelled weights as a bar chart, for a terminal or a notebook."""

from html import escape
from typing import NamedTuple

from textsim.text.display import printable

SHOWN_CHARACTERS = 40
BAR_WIDTH = 20


class Line(NamedTuple):
    """A weight, with a bar or a note beside it."""

    label: str
    weight: float
    note: str = ""
    barred: bool = True


class Section(NamedTuple):
    """Lines under a title, their weights shown to that many ``digits``."""

    title: str
    lines: list[Line]
    digits: int = 4


def label(term: object, quoted: bool = False) -> str:
    """A term, short and safe to show. Spaces at its ends would be invisible, so they get quotes."""
    text = printable(str(term))
    if len(text) > SHOWN_CHARACTERS:
        text = text[: SHOWN_CHARACTERS - 3] + "..."
    return f'"{text}"' if quoted or text != text.strip() else text


def as_text(headline: str, sections: list[Section]) -> str:
    """The chart in columns that line up in any script."""
    from rich.cells import cell_len

    width = max((cell_len(line.label) for section in sections for line in section.lines), default=0)
    longest, text = _longest(sections), [headline]
    for section in sections:
        text += ["", section.title]
        for line in section.lines:
            padding = " " * (width - cell_len(line.label))
            beside = printable(line.note) or "#" * round(_length(line, longest) * BAR_WIDTH)
            text.append(f"  {line.label}{padding}  {line.weight:7.{section.digits}f}  {beside}".rstrip())
    return "\n".join(text)


def as_html(headline: str, sections: list[Section]) -> str:
    """The chart as tables side by side."""
    longest = _longest(sections)
    html = [f"<p><b>{escape(headline)}</b></p><div style='display:flex;flex-wrap:wrap;gap:2em'>"]
    for section in sections:
        html.append(f"<div><table><tr><th colspan=3 style='text-align:left'>{section.title}</th></tr>")
        for line in section.lines:
            bar = f"<div style='background:#4c78a8;height:.7em;width:{_length(line, longest) * 6:.2f}em'></div>"
            html.append(
                f"<tr><td style='text-align:left'>{escape(line.label)}</td><td>{line.weight:.{section.digits}f}</td>"
                f"<td style='text-align:left'>{escape(printable(line.note)) or bar}</td></tr>"
            )
        html.append("</table></div>")
    return "".join(html) + "</div>"


def _longest(sections: list[Section]) -> float:
    return max((abs(line.weight) for section in sections for line in section.lines if line.barred), default=0) or 1


def _length(line: Line, longest: float) -> float:
    return abs(line.weight) / longest if line.barred else 0
