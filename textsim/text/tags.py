"""Lists of tags, and the one spelling of a tag."""

from collections.abc import Callable, Iterator, Mapping

import regex

from textsim.errors import InputError, InputTypeError
from textsim.text import folding
from textsim.text.rewriting import rewritten

_TAG = regex.compile(r"[^,;|、\r\n\v\f\x85\u2028\u2029]+")
_GAP = regex.compile(r"[\s_\-‐]+")
_SPACE_BESIDE_A_WORD = regex.compile(r"(?<!\d) | (?!\d)")


def split_tags(text: str) -> list[str]:
    """The pieces of a delimited list of tags."""
    return list(_TAG.findall(text))


def locate_tags(text: str) -> Iterator[tuple[int, int]]:
    """Where each piece starts and ends, without the white space around it."""
    for piece in _TAG.finditer(text):
        yield piece.end() - len(piece[0].lstrip()), piece.start() + len(piece[0].rstrip())


def clean_tag(tag: str, fold: bool) -> str:
    """One spelling for a normalised tag. Dashes at its ends stay, so ``c--`` is not ``c``."""
    tag = tag.strip().removeprefix("#").strip()
    core = tag.strip("-_")
    spelled = _folded(core) if fold else _GAP.sub(" ", core).strip()
    return tag.replace(core, spelled, 1) if spelled else ""


def _folded(tag: str) -> str:
    """A hyphen is both a space and nothing, so spaces go too. That may put a dot inside a word, as in St. Louis."""
    joining = (folding.DROP_LAST_DOT, *folding.JOINING)
    spaced = _GAP.sub(" ", rewritten(tag, joining)).strip()
    return rewritten(_SPACE_BESIDE_A_WORD.sub("", spaced), joining)


def resolve_aliases(aliases: Mapping[str, str], clean: Callable[[str], str]) -> dict[str, str]:
    """Clean both sides, and follow chains (ecmascript to js to javascript) to their end."""
    if not isinstance(aliases, Mapping) or not all(isinstance(tag, str) for item in aliases.items() for tag in item):
        raise InputTypeError("aliases must map each tag to one tag, as in {'js': 'javascript'}.")
    steps = {clean(alias): clean(tag) for alias, tag in aliases.items() if clean(alias) != clean(tag)}
    ends = {}
    for alias, tag in steps.items():
        seen = {alias}
        while tag in steps:
            if tag in seen:
                raise InputError(f"The aliases of {alias!r} go round in a circle. Point them all to one tag.")
            seen.add(tag)
            tag = steps[tag]
        ends[alias] = tag
    return ends
