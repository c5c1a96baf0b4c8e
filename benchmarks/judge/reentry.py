"""Enters some rows of a table again, as people do: with typos, blanks, short forms and other formats."""

import random
import re
import string
from collections.abc import Sequence
from datetime import date

import numpy as np
from nicknames import NickNamer

from benchmarks.judge.sets import Labelled

OTHER_WAYS = {
    "Street": "St", "Avenue": "Ave.", "Road": "Rd", "Drive": "Dr", "Apt": "Apartment", "Inc.": "Incorporated",
    "Ltd": "Limited", "LLC": "", "Company": "Co.", "Corp": "Corporation", " and ": " & ", "(주)": "주식회사 ",
    "주식회사 ": "㈜", "GmbH": "", "500 g": "0.5 kg", "1 kg": "1000g", "2 L": "2 litres", "64GB": "64 GB",
    "William": "Bill", "Robert": "Bob", "Michael": "Mike", "James": "Jim", "Elizabeth": "Liz", "Richard": "Dick",
    "Jennifer": "Jenny", "Margaret": "Peggy", "Joseph": "Joe", "Thomas": "Tom", "David": "Dave", "John": "Jack",
}  # fmt: skip
NICKNAMES = NickNamer()
DATE_FORMATS = ("%d %b %Y", "%m/%d/%Y", "%Y.%m.%d", "%Y%m%d", "%B %d, %Y")
LEAST_FOR_STALE = 60
"""A smaller table could not show that its duplicates differ in a column."""


def entered(
    name: str,
    rows: list[list[str]],
    chance: random.Random,
    share: float | None = None,
    volatile: Sequence[int] = (),
    telling: Sequence[int] = (),
) -> Labelled:
    """The rows, and copies of a ``share`` of them. A copy seldom loses the ``telling`` cells that set it apart."""
    is_random, is_large = share is None, len(rows) >= LEAST_FOR_STALE
    if share is None:
        share = chance.choice([0, 0, 0, 0.02, 0.05, 0.15, 0.15, 0.4, 1] if is_large else [0, 0, 0.2, 0.4, 0.6])
    typist = Typist(chance, len(rows[0]), telling)
    stale_rates = {at: chance.choice([0, 0.1, 0.3, 0.8]) * is_large * is_random for at in volatile}
    most_copies = chance.choice([1, 1, 1, 2, 4, 12] if is_large and len(rows) < 600 else [1, 1, 2]) if is_random else 1
    all_typed = is_random and chance.random() < 0.2
    table, things = [], []
    for thing, row in enumerate(rows):
        table.append(typist.again(row, at_least_once=False) if all_typed else row)
        n_copies = chance.randint(1, most_copies) if chance.random() < share else 0
        for _ in range(n_copies):
            stale = [
                chance.choice(rows)[at] if chance.random() < stale_rates.get(at, 0) else cell
                for at, cell in enumerate(row)
            ]
            table.append(typist.again(stale))
        things += [thing] * (1 + n_copies)
    columns = {f"column {at}": list(cells) for at, cells in enumerate(zip(*table, strict=True))}
    if (
        is_random
        and is_large
        and name.partition("/")[2] in ("households", "members", "colleagues", "contacts", "branches", "papers")
    ):
        columns |= _of_the_entry(len(table), chance)
    return Labelled(name, (columns,), (np.array(things),))


def _of_the_entry(n_rows: int, chance: random.Random) -> dict[str, list[str]]:
    """Some columns that describe the entry, and not the thing."""
    makers = {
        "entered": lambda: (
            f"{date.fromordinal(738000 + chance.randrange(900))} {chance.randrange(24):02}:{chance.randrange(60):02}"
        ),
        "key": lambda: f"{chance.getrandbits(64):016x}",
        "source": lambda: chance.choice(["web", "shop", "import"]),
    }
    return {name: [make() for _ in range(n_rows)] for name, make in makers.items() if chance.random() < 0.17}


class Typist:
    """Each table has its own rates of errors and of blanks, column by column."""

    def __init__(self, chance: random.Random, n_columns: int, telling: Sequence[int]) -> None:
        self.chance = chance
        mess = chance.choice([0.4, 1, 1, 1.8]) * min(1, 8 / n_columns)
        self.error_rates = [min(0.7, mess * chance.choice([0.05, 0.2, 0.4])) for _ in range(n_columns)]
        self.blank_rates = [chance.choice([0, 0, 0.1, 0.3]) * (0.2 if at in telling else 1) for at in range(n_columns)]
        self.blank_rates[0] = 0
        self.swap_rate = chance.choice([0, 0, 0.1, 0.3])
        self.is_lone_column = n_columns == 1

    def again(self, row: list[str], at_least_once: bool = True) -> list[str]:
        copy = list(row)
        for _ in range(5 if at_least_once else 1):
            for at, cell in enumerate(row):
                if self.chance.random() < self.blank_rates[at] * at_least_once:
                    copy[at] = ""
                elif cell.strip() and self.chance.random() < self.error_rates[at]:
                    copy[at] = self._changed(cell)
            if copy != row:
                break
        if at_least_once and len(row) > 2 and (row[0] + row[1]).isalpha() and self.chance.random() < self.swap_rate:
            copy = list(row) if self.chance.random() < 0.5 else copy
            copy[:2] = copy[1], copy[0]
        return copy

    def _changed(self, cell: str) -> str:
        chance = self.chance
        if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
            return (
                self._slip(cell)
                if chance.random() < 0.15
                else date.fromisoformat(cell).strftime(chance.choice(DATE_FORMATS))
            )
        if phone := re.fullmatch(r"(\d{3})-(\d{3,4})-(\d{4})", cell):
            abroad = f"+82 {cell[1:]}" if cell[0] == "0" else f"+1 {cell}"
            return chance.choice(
                ["".join(phone.groups()), "({}) {} {}".format(*phone.groups()), abroad, self._slip(cell)]
            )
        if re.fullmatch(r"-?\d+\.\d{4}", cell):
            return str(round(float(cell) + chance.choice([0, chance.gauss(0, 0.01)]), chance.choice([2, 3, 4])))
        if re.fullmatch(r"-?\d+\.\d+", cell):
            return chance.choice([cell, cell + "0"])
        if not any(map(str.isalpha, cell)):
            return (
                self._slip(cell)
                if cell.isdigit() and len(cell) >= 5 and cell[-2:] != "00" and chance.random() < 0.3
                else cell
            )
        if (
            known := [word for word in OTHER_WAYS if word in (cell.split() if word.isalpha() else cell)]
        ) and chance.random() < 0.6:
            return cell.replace(word := chance.choice(known), OTHER_WAYS[word]).strip()
        if (nicknames := sorted(NICKNAMES.nicknames_of(first := cell.split()[0]))) and chance.random() < 0.3:
            return cell.replace(first, chance.choice(nicknames).title(), 1)
        if nicknames and len(words := cell.split()) in (2, 3) and cell.istitle() and chance.random() < 0.35:
            initials = [word[0] for word in words[:-1]]
            return chance.choice([f"{'. '.join(initials)}. {words[-1]}", f"{words[-1]} {''.join(initials)}"])
        return self._reworded(cell)

    def _reworded(self, cell: str) -> str:
        chance, words = self.chance, cell.split()
        at, way = chance.randrange(len(words)), chance.randrange(12)
        is_long_word = words[at].isalpha() and len(words[at]) > 3
        if way == 0:
            return chance.choice([cell.upper(), cell.lower()])
        if way == 1 and len(words) > 1 and is_long_word:
            words[at] = words[at][: chance.choice([1, 3])] + "."
        elif way == 2 and len(words) == 2 and cell.replace(" ", "").isalpha():
            words = [words[1] + ",", words[0]]
        elif way == 3 and len(words) > 2 and is_long_word and at:
            del words[at]
        elif way == 4 and len(words) > 1:
            words[at : at + 2] = ["".join(words[at : at + 2])]
        elif way == 5 and len(words) == 2 and cell.isascii() and cell.istitle() and is_long_word:
            words.insert(1, chance.choice(string.ascii_uppercase) + ".")
        elif way < 8 and not cell.isascii() and len(words[at]) > 2:
            words[at] = f"{words[at][:1]} {words[at][1:]}"
        elif words[at].isalpha() or "@" in cell:
            words[at] = self._typo(words[at])
        return " ".join(words)

    def _typo(self, word: str) -> str:
        chance = self.chance
        at = chance.randrange(len(word))
        before, letter, after = word[:at], word[at], word[at + 1 :]
        if "가" <= letter <= "힣":
            return (
                before + chr(min(0xD7A3, max(0xAC00, ord(letter) + chance.choice([-28, 28, 1, 4])))) + after
                if len(word) > 1
                else word
            )
        if len(word) < 4:
            return word
        other = chance.choice(string.ascii_lowercase) if letter.isascii() else chr(ord(letter) + 1)
        return before + chance.choice([other + after, after, letter + letter + after, after[:1] + letter + after[1:]])

    def _slip(self, cell: str) -> str:
        if self.is_lone_column:  # nothing could show that another number is a slip
            return cell
        at = self.chance.choice([at for at, letter in enumerate(cell) if letter.isdigit()][2:])
        return cell[:at] + self.chance.choice(string.digits) + cell[at + 1 :]
