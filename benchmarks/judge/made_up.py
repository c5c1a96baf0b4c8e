"""Tables made up at random, so that the judge meets far more shapes of table than the labelled sets have.

Things come in families of look-alikes, as a household or a range of products does: they share some columns, and differ
in others by a word, a number or wholly. A thing's rows are copies of it with typos, blanks and stale values.
"""

import random
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from benchmarks.judge.sets import Labelled, split

NUMBER = re.compile("[0-9]+")
LATIN = [a + b + c for a in "bcdfghjklmnprstvwz" for b in "aeiou" for c in ("", "", "n", "r", "s", "l")]
HANGUL = [chr(0xAC00 + 588 * a + 28 * b + c) for a in (0, 2, 3, 5, 6, 7, 9, 11, 12, 14, 18)
          for b in (0, 4, 6, 8, 13, 20) for c in (0, 0, 4, 21)]  # fmt: skip


def made_up_sets() -> Iterator[Labelled]:
    """Lone tables, then pairs of them."""
    sizes = [3, 4, 6, 9, 15, 40, 150, 300, 600, 1200]
    for seed in range(150):
        yield Maker(seed, for_match=False, n_rows=sizes[seed % len(sizes)]).table()
    for seed in range(200, 380):
        table = Maker(seed, for_match=True, n_rows=sizes[seed % (len(sizes) - 1)]).table()
        yield split(table, 3 if seed % 5 == 0 else 1, np.random.default_rng(seed))


@dataclass
class Column:
    new: Callable[[], str]
    of_sibling: Callable[[str], str]
    """From one thing's value to that of another in its family."""
    blank_rate: float
    error_rate: float
    stale_rate: float


class Maker:
    """Makes one table."""

    def __init__(self, seed: int, for_match: bool, n_rows: int) -> None:
        self.n_rows = n_rows
        self.random, self.for_match = random.Random(seed), for_match
        self.is_korean = self.random.random() < 0.25
        self.syllables = HANGUL if self.is_korean else LATIN
        self.mess = self.random.uniform(0.3, 1.6)
        self.rewording = self.random.uniform(0.1, 0.45) if self.random.random() < (0.6 if for_match else 0.15) else 0
        self.filler = self._words(min(3000, 50 * n_rows))

    def table(self) -> Labelled:
        choice = self.random.choice
        columns = self._columns()
        n_rows, rows, things = self.n_rows, [], []
        duplicate_share, group_size = choice([0, 0.02, 0.1, 0.3, 0.6, 1]), choice([2, 2, 3, 3, 8, None])
        if self.for_match:
            duplicate_share = choice([0.05, 0.3, 0.6, 0.9, 1, 1])
            group_size = choice([2, 2, 2, 3])
        for number, thing in enumerate(self._things(columns)):
            size = self._group_size(group_size) if self.random.random() < duplicate_share else 1
            for _ in range(min(size, 2 + n_rows // 10)):
                rows.append(self._copy(thing, columns))
                things.append(number)
            if len(rows) >= n_rows:
                break
        table = {f"column {at}": list(cells) for at, cells in enumerate(zip(*rows, strict=True))}
        return Labelled("made-up", (table,), (np.array(things),))

    def _group_size(self, usual: int | None) -> int:
        return 1 + int(3 * self.random.paretovariate(0.9)) if usual is None else self.random.randint(2, usual * 2 - 2)

    def _things(self, columns: list[Column]) -> Iterator[list[str]]:
        family_share, seen = self.random.choice([0, 0.03, 0.1, 0.3] if self.n_rows > 50 else [0, 0.3, 0.6]), set()
        while True:
            head = [column.new() for column in columns]
            n_siblings = int(self.random.paretovariate(1.1)) if self.random.random() < family_share else 0
            siblings = [
                [c.of_sibling(v) for c, v in zip(columns, head, strict=True)] for _ in range(min(n_siblings, 30))
            ]
            for thing in map(tuple, [head, *siblings]):
                if thing not in seen:
                    seen.add(thing)
                    yield list(thing)

    def _columns(self) -> list[Column]:
        choice, words, digits = self.random.choice, self._words, self._digits
        first, last, prose, kinds = words(600), words(choice([100, 5000])), words(max(3000, 8 * self.n_rows)), words(12)

        def phrase(shortest: int, longest: int) -> Callable[[], str]:
            return lambda: " ".join(prose() for _ in range(self.random.randint(shortest, longest)))

        def person() -> str:
            return last()[0] + first()[:2] if self.is_korean else f"{first()} {last()}"

        def code() -> str:
            return "".join(self.random.choices(string.ascii_lowercase, k=2)) + digits(3)()

        def firm() -> str:
            return f"{phrase(1, 2)()} {last()} {kinds()}"

        def date() -> str:
            return f"{year()}-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"

        year, street = self._numbers(1940, 2025), words(2000)
        leads = [[first, last, date], [person, digits(10)], [person, date], [phrase(3, 12)], [phrase(2, 5)], [firm],
                 [lambda: f"{first()} {phrase(1, 3)()} {code()}"], [firm], [phrase(2, 3)],
                 [lambda: f"{phrase(1, 3)()} {self._numbers(1, 30)()} {phrase(1, 3)()}"]]  # fmt: skip
        extras = [person, date, year, digits(10), digits(5), code, words(2), words(15), words(300), phrase(10, 30),
                  self._numbers(1, 12), self._numbers(1, 900), lambda: f"{digits(2)()} {street()} {kinds()}",
                  lambda: f"{person()}, {person()}"]  # fmt: skip
        lead = choice(leads)
        makers = lead + self.random.sample(extras, choice([0, 0, 1, 2, 3, 4, 5, 7]))
        own = self.random.sample(range(len(makers)), min(len(makers), choice([1, 2, 2, 3, 9])))
        return [self._column(new, at < len(lead), at in own) for at, new in enumerate(makers)]

    def _column(self, new: Callable[[], str], leads: bool, differs_in_family: bool) -> Column:
        def of_sibling(value: str) -> str:
            if not differs_in_family:
                return value
            words, others = value.split(), new().split()
            if style == "number" and NUMBER.search(value):
                return NUMBER.sub(lambda found: str(int(found[0]) + self.random.randint(1, 9)), value, count=1)
            if len(words) > 2 and style == "number":
                return f"{value} {self.random.randint(1, 40)}"
            if len(words) > 1 and style != "whole":
                at = self.random.randrange(-min(len(words), len(others)), 0)
                return " ".join([*words[:at], others[at], *words[len(words) + at + 1 :]])
            return " ".join(others)

        choice = self.random.choice
        style = choice(["number", "word", "whole"])
        error_rate = self.mess * choice([0.03, 0.1, 0.3, 0.5] if leads else [0, 0.03, 0.1, 0.3])
        if leads:
            return Column(new, of_sibling, 0.0, error_rate, choice([0, 0, 0.01]))
        stale_rate = choice([0, 0, 0.02, 0.1, 0.3] if differs_in_family else [0, 0.02, 0.1, 0.3, 0.7, 1])
        stale_rate *= self.n_rows > 50  # a few rows could not show it
        return Column(new, of_sibling, choice([0, 0, 0.05, 0.3, 0.6]), error_rate, stale_rate)

    def _copy(self, thing: list[str], columns: list[Column]) -> list[str]:
        row = []
        for value, column in zip(thing, columns, strict=True):
            value = column.new() if self.random.random() < column.stale_rate else value
            if self.rewording and value.count(" ") > 1:
                value = self._reworded(value)
            while self.random.random() < min(column.error_rate, 0.6):
                value = self._with_error(value, column)
            row.append("" if self.random.random() < column.blank_rate else value)
        if len(row) > 2 and self.random.random() < 0.02 * self.mess:
            row[0], row[1] = row[1], row[0]
        return row

    def _reworded(self, value: str) -> str:
        """As another seller would describe it: some of the words, and some of their own."""
        words = value.split()
        loss = self.rewording * (2 if len(words) > 12 else 0.6)
        kept = [word for word in words if self.random.random() > loss] or words
        n_own = int(self.random.expovariate(1 / (self.rewording * len(words))))
        return " ".join(kept + [self.filler() for _ in range(n_own)])

    def _with_error(self, value: str, column: Column) -> str:
        words = value.split()
        at, kind = self.random.randrange(len(words)), self.random.randrange(8 if len(words) > 1 else 1)
        is_number = any(map(str.isdigit, words[at]))
        if kind < 3:
            words[at] = self._with_typo(words[at])
        elif kind == 3 and len(words) > 2:
            del words[at]
        elif kind == 4 and not is_number:
            words[at] = words[at][: self.random.choice([1, 3, 4])]
        elif kind == 5:
            words.append(words.pop(0))
        elif kind == 6:
            words[at : at + 2] = ["".join(words[at : at + 2])]
        elif kind == 7:
            words += [word for word in column.new().split()[:2] if word.isalpha()]
        return " ".join(words)

    def _with_typo(self, word: str) -> str:
        at = self.random.randrange(len(word))
        if len(word) < 3 or (word.isdigit() and len(word) < 5 and self.random.random() < 0.7):
            return word
        letters = string.digits if word[at].isdigit() else string.ascii_lowercase
        other = self.random.choice(letters) if word[at].isascii() else chr(max(0xAC00, ord(word[at]) - 28))
        before, after = word[:at], word[at + 1 :]
        return self.random.choice([before + other + after, before + after, before + after[:1] + word[at] + after[1:]])

    def _words(self, n_words: int) -> Callable[[], str]:
        """Draws from a new vocabulary, by Zipf's law."""
        words = ["".join(self.random.choices(self.syllables, k=self.random.choice([2, 2, 3]))) for _ in range(n_words)]
        weights = list(accumulate(1 / (rank + 3) for rank in range(n_words)))
        return lambda: self.random.choices(words, cum_weights=weights)[0]

    def _digits(self, length: int) -> Callable[[], str]:
        return lambda: "".join(self.random.choices(string.digits, k=length))

    def _numbers(self, lowest: int, highest: int) -> Callable[[], str]:
        return lambda: str(self.random.randint(lowest, highest))
