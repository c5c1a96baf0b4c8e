"""People's names: initials, nicknames, titles and any order."""

import re
from collections.abc import Sequence

from textsim.values.deciding_words import OPTIONAL
from textsim.values.kind import MOST, share
from textsim.values.scripts import KOREAN_SURNAMES, plain_letters
from textsim.values.texts import Texts
from textsim.values.vocabulary import given_names
from textsim.values.words import split_words

_TITLES = {
    **dict.fromkeys(["mr", "mister", "herr"], "mr"),
    **dict.fromkeys(["mrs", "ms", "miss", "frau", "mme"], "mrs"),
    **dict.fromkeys(["dr", "prof", "sir", "rev", "phd", "esq", "님", "씨"], "title"),
}
_GENERATIONS = {"junior": "jr", "jnr": "jr", "senior": "sr", "snr": "sr"}
_NAME = re.compile(r"[^\W\d]+(?:[-.,'’ ]{1,2}[^\W\d]+){0,5}\.?")
_INITIAL = re.compile(r"\b[A-Z]\.")
_RUN_OF_INITIALS = re.compile(
    r"(?<=[a-z] )(?!II|IV|JR|SR)[A-Z]{2,3}$|(?<=[a-z], )(?!II|IV|JR|SR)[A-Z]{2,3}$|^(?!MR|MS|DR)[A-Z]{2}(?= [A-Z][a-z])"
)


def _looks_like_a_person(cell: str) -> bool:
    if re.fullmatch("[가-힣] ?[가-힣]{2}", cell):
        return cell[0] in KOREAN_SURNAMES
    words = split_words(plain_letters(cell))
    return bool(_INITIAL.search(cell)) or any(
        word in given_names() or word in _TITLES for word in words[:1] + words[-1:]
    )


def _spaced(initials: re.Match[str]) -> str:
    return " ".join(initials[0])


class People(Texts):
    """Mr and Mrs, or Jr. and Sr., are two people. A title that one name leaves out does not count."""

    name = "person"
    noun = "name"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(_NAME.fullmatch, sample) >= MOST and share(_looks_like_a_person, sample) >= 0.3

    def __init__(self, cells: Sequence[str]) -> None:
        super().__init__([cell if cell.islower() else _RUN_OF_INITIALS.sub(_spaced, cell) for cell in cells])

    def split(self, text: str) -> list[str]:
        last, comma, first = text.partition(",")
        if comma and first.strip(" .") not in ("jr", "sr", "inc", "ltd", "llc"):
            text = f"{first} {last}"
        words = super().split(text.replace(".", ". ") if text.count(".") > 1 or "." in text[:2] else text)
        names = [_GENERATIONS.get(word, word) for word in words if word not in _TITLES]
        if len(names) == len(words) or not names:
            return names or words
        return names + [OPTIONAL + _TITLES[word] for word in words if word in _TITLES]
