"""E-mail addresses."""

import re
from collections.abc import Sequence

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, edits, share, strings

_ADDRESS = re.compile(r"(?:[^<>@]{0,80}<)?(?:mailto:)?([^\s<>@:/]{1,64})@([\w-]+(?:\.[\w-]+)*)[>.;]?")
_DIGIT = re.compile("[0-9]")


def read_email(cell: str) -> str:
    """The address alone, in lower case; empty if the cell is not one. Gmail ignores dots.

    >>> read_email("Ann Lee <Ann.Lee@googlemail.com>")
    'annlee@gmail.com'
    """
    if not (found := _ADDRESS.fullmatch(cell.lower())):
        return ""
    user, host = found.groups()
    return f"{user.replace('.', '')}@gmail.com" if host in ("gmail.com", "googlemail.com") else f"{user}@{host}"


class Emails(Kind):
    """Closeness goes by the user's name alone, since strangers share a host. kim1@ and kim2@ are two people."""

    name = "email"
    noun = "e-mail address"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(read_email, sample) >= MOST

    def __init__(self, cells: Sequence[str]) -> None:
        self.spellings = strings(list(map(read_email, cells)))
        self.mailboxes = strings([re.sub(r"\+[^@]*", "", each) if "+" in each else each for each in self.spellings])
        self.users = strings([each.partition("@")[0] for each in self.mailboxes])
        self.digits = strings(["".join(_DIGIT.findall(user)) for user in self.users])

    def compare(self, a: Positions, b: Positions) -> Comparison:
        counts, _ = edits(self.spellings[a], self.spellings[b])
        _, closeness = edits(self.users[a], self.users[b])
        rules = {
            Finding.SAME: counts == 0,
            Finding.LESS_PRECISE: self.mailboxes[a] == self.mailboxes[b],
            Finding.TYPO: (counts == 1) & (closeness >= 0.75) & (self.digits[a] == self.digits[b]),
            Finding.NEAR: closeness == 1,
        }
        return Comparison.of(rules, closeness)
