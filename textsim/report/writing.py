"""What the pages share: their template engine, the names of their documents, and the way that they are saved."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import regex

from textsim.errors import InputError, InputTypeError
from textsim.files.writing.outputs import Outputs
from textsim.text.display import count, printable

if TYPE_CHECKING:
    from jinja2 import Template

OFFLINE_CHARACTERS = 8_000_000
"""About how much of the documents a page for sharing holds."""
_BETWEEN_SPACES = regex.compile(r"[^\t\n\r]+")


def write_page(path: str | PathLike[str] | None, render: Callable[[], str]) -> str:
    """Render a page. If there is a path, the page is also written there, whole or not at all."""
    if path is None:
        return render()
    if not isinstance(path, str | PathLike):
        raise InputTypeError(f"path must be a file name, not {type(path).__name__}. Pass ids by keyword: ids=...")
    with Outputs([]) as outputs:
        outputs.claim(Path(path))
        page = render()
        outputs.page(Path(path), page)
    return page


def read_ids(
    name: str, ids: Iterable[object] | None, size: int, labels: Sequence[object] | None = None
) -> Sequence[object]:
    """The names that the keyword ``name`` gives to some documents; or else their labels, or else their positions."""
    if ids is None:
        return range(size) if labels is None else labels
    if isinstance(ids, str | bytes | Mapping | set | frozenset) or not isinstance(ids, Iterable):
        raise InputTypeError(f"{name} must be a list with an id for each document, not {type(ids).__name__}.")
    names = list(ids)
    if len(names) != size:
        raise InputError(f"{name} has {len(names):,} ids for {size:,} documents. Give one for each, in their order.")
    return names


class Shortener(NamedTuple):
    """Takes the middle out of the texts that are longer than ``longest``.

    >>> shorten = Shortener.to_fit([3, 1000], room=83)
    >>> shorten("jam"), shorten("plum" * 250)[1]
    ('jam', 920)
    """

    longest: int

    @classmethod
    def to_fit(cls, lengths: Iterable[int], room: int = OFFLINE_CHARACTERS) -> Self:
        """The one that shortens the fewest texts, by max-min fair shares of the room. It spares the very short."""
        ascending = np.sort(np.fromiter(lengths, np.int64))
        shares = (room - (np.cumsum(ascending) - ascending)) // np.arange(len(ascending), 0, -1)
        return cls(max(80, int(next(iter(shares[shares < ascending]), room))))

    def __call__(self, text: str) -> str | tuple[str, int, str]:
        """The text; or its start, how many characters are left out, and its end."""
        half = self.longest // 2
        return text if len(text) <= self.longest else (text[:half], len(text) - 2 * half, text[-half:])


@cache
def template(name: str) -> "Template":
    """One of the templates, which escapes whatever it is given."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # here, since most results never make a page

    environment = Environment(
        loader=PackageLoader("textsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(number="{:,}".format, count=count, share=share, shown=_shown)
    return environment.get_template(name)


def share(part: float, whole: int) -> str:
    """A percentage that never reads as none or all unless it is."""
    share = part / max(whole, 1)
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def _shown(text: str) -> str:
    """Control characters as escapes, apart from those that lay a text out."""
    return text if text.isprintable() else str(_BETWEEN_SPACES.sub(lambda found: printable(found[0]), text))
