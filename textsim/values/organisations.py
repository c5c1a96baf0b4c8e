"""The names of firms and institutions."""

from collections.abc import Sequence

from textsim.values.kind import share
from textsim.values.legal_forms import cut_form, cut_unspaced_form
from textsim.values.scripts import plain_letters
from textsim.values.texts import Texts
from textsim.values.words import split_words

_SPELLINGS = {
    "bros": "brothers",
    "mfg": "manufacturing",
    "natl": "national",
    "univ": "university",
    "assn": "association",
}


def _has_legal_form(cell: str) -> bool:
    text = plain_letters(cell)
    words = split_words(text)
    return bool(
        cut_unspaced_form(text)[1]
        or cut_form(words, False)[1]
        or {"co", "company", "limited", "ag", "sa", "nv"} & set(words[1:][-1:])
    )


class Organisations(Texts):
    """In a list of firms, the legal forms of every country are known, even those that are also words."""

    name = "organisation"
    noun = "name"
    are_firms = True

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(_has_legal_form, sample) >= 0.2

    def split(self, text: str) -> list[str]:
        return [_SPELLINGS.get(word, word) for word in super().split(text)]
