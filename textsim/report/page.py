"""A dedup's report as one web page that needs nothing else."""

from collections.abc import Iterable
from functools import cache
from math import floor
from os import PathLike
from pathlib import Path
from typing import Any

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from textsim.errors import InputTypeError
from textsim.files.output import Outputs
from textsim.jobs.deduplication import Deduplication
from textsim.report.comparison import Piece
from textsim.report.data import gather
from textsim.search.floors import ALLOWANCE
from textsim.text.display import count, printable

_BETWEEN_SPACES = regex.compile(r"[^\t\n\r]+")
_SCRIPTS = {"ko": r"\p{Hangul}", "ja": r"[\p{Hiragana}\p{Katakana}]", "zh": r"\p{Han}"}


def render_report(
    result: Deduplication,
    *,
    ids: Iterable[Any] | None = None,
    against_ids: Iterable[Any] | None = None,
    title: str | None = None,
) -> str:
    """The HTML of a dedup's report. ``ids`` and ``against_ids`` name the documents, in place of their positions.

    >>> import textsim
    >>> "<title>Jams" in render_report(textsim.dedup(["plum jam", "Plum jam!"]), title="Jams")
    True
    """
    return _template().render(report=gather(result, ids, against_ids), title=None if title is None else str(title))


def write_report(result: Deduplication, path: str | PathLike[str] | None, **keywords: Any) -> str:
    """As ``render_report``. If there is a path, the page is also written there, whole or not at all."""
    if path is None:
        return render_report(result, **keywords)
    if not isinstance(path, str | PathLike):
        raise InputTypeError(f"path must be a file name, not {type(path).__name__}. Pass ids by keyword: ids=...")
    with Outputs([]) as outputs:
        outputs.claim(Path(path))
        page = render_report(result, **keywords)
        with outputs.file(Path(path)) as file:
            file.write(page.encode())
    return page


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("textsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number="{:,}".format, count=count, about=_about, score=_score, share=_share, shown=_shown, language=_language
    )
    return environment.get_template("page.html")


def _about(number: int) -> str:
    """An estimate, without the digits that it cannot know."""
    return f"≈ {round(number, min(0, 3 - len(str(number)))):,}"


def _score(score: float) -> str:
    """Rounded down, so that a near miss never reads as the threshold, nor a near copy as 1."""
    return f"{floor((score + ALLOWANCE) * 1000) / 1000:.3f}"


def _share(part: int, whole: int) -> str:
    share = part / max(whole, 1)
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def _shown(text: str) -> str:
    """Control characters as escapes, apart from those that lay a text out."""
    return str(_BETWEEN_SPACES.sub(lambda found: printable(found[0]), text))


def _language(pieces: list[Piece]) -> str:
    """Tells the browser which forms of Han characters to draw, and where lines may break."""
    text = "".join(piece.text for piece in pieces)
    return "" if text.isascii() else next((name for name, script in _SCRIPTS.items() if regex.search(script, text)), "")
