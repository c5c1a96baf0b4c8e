"""Made-up product titles, as several sellers would write them.

Each seller takes some of a product's words, and adds words of their own. Another product of the range differs in its
model code, and often in one amount.
"""

import random
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.judge.sets import Labelled, split
from benchmarks.judge.vocabulary import Vocabulary

AMOUNTS = ([f"{2**power}GB" for power in range(2, 10)], [f"{size}mm" for size in (18, 24, 35, 40, 42, 50, 85)],
           [f"{size} W" for size in (300, 450, 550, 750)], ["Black", "White", "Silver", "Red", "Blue"])  # fmt: skip


class Product(NamedTuple):
    brand: str
    line: list[str]
    code: str
    amounts: list[str]
    details: list[str]


def listing_sets(seeds: range) -> Iterator[Labelled]:
    """Each as one table, and as two."""
    for seed in seeds:
        chance = random.Random(f"listings {seed}")
        table = Market(chance).table(chance.choice([4, 6, 10, 30, 100, 300, 700]))
        yield from (table, split(table, 1, np.random.default_rng(seed)))


class Market:
    """The brands, the trade's words and the sellers of one table."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.draw = Vocabulary(chance.choice(["en_US"] * 4 + ["ko_KR", "de_DE"]), chance).draw
        self.brands = [self.draw("brand") for _ in range(chance.choice([4, 15, 40]))]
        self.trade_words = [self.draw("word").title() for _ in range(chance.choice([30, 150]))]
        self.sellers = [self.draw("shop") + chance.choice(["", " " + self.draw("title")]) for _ in range(20)]
        self.code_rate, self.noise = chance.choice([0.5, 0.8, 1]), chance.uniform(0.3, 1)
        self.has_prices = chance.random() < 0.3

    def table(self, n_rows: int) -> Labelled:
        chance, rows = self.chance, []
        share, most = chance.choice([0.1, 0.4, 0.8, 1] if n_rows > 10 else [0.5, 1]), chance.choice([2, 2, 3, 6])
        for thing, product in enumerate(self._products()):
            price = chance.lognormvariate(4, 1)
            for _ in range(chance.randint(2, most) if chance.random() < share else 1):
                rows.append((self._title(product), f"{price * chance.uniform(0.8, 1.2):.2f}", thing))
            if len(rows) >= n_rows:
                break
        titles, prices, things = map(list, zip(*rows, strict=True))
        return Labelled(
            "listings", ({"title": titles} | ({"price": prices} if self.has_prices else {}),), (np.array(things),)
        )

    def _products(self) -> Iterator[Product]:
        chance = self.chance
        while True:
            kinds = chance.sample(AMOUNTS, chance.randint(1, 2))
            line = self.draw("title").title().split()[:2]
            details = chance.sample(self.trade_words, chance.randint(2, 7))
            first = Product(chance.choice(self.brands), line, self._code(), list(map(chance.choice, kinds)), details)
            yield first
            others = chance.sample([each for each in kinds[0] if each != first.amounts[0]], 3)
            for amount in others[: chance.choice([0, 0, 1, 2, 3])]:
                code = self._code() if chance.random() < 0.4 else self._next_code(first.code)
                changes = [{"amounts": [amount, *first.amounts[1:]]}, {"line": [*line[:-1], self.draw("brand")]}, {}]
                yield first._replace(code=code, **chance.choice(changes[: 2 + (self.code_rate > 0.5)]))

    def _code(self) -> str:
        letters, digits = string.ascii_uppercase, string.digits
        shape = self.chance.choice(["LLDDDDLLDDD", "DDDDDD-LDD", "LLL-DDDDL", "LLDDDLL", "LDDDD"])
        return "".join(
            {"L": self.chance.choice(letters), "D": self.chance.choice(digits)}.get(each, each) for each in shape
        )

    def _next_code(self, code: str) -> str:
        at = self.chance.choice([at for at, letter in enumerate(code) if letter.isdigit()])
        return code[:at] + self.chance.choice(string.digits.replace(code[at], "")) + code[at + 1 :]

    def _title(self, product: Product) -> str:
        chance, noise = self.chance, self.noise
        words = [product.brand] * (chance.random() < 0.9) + product.line * (chance.random() < 0.9)
        words += [amount for amount in product.amounts if chance.random() < 0.9]
        words += [word for word in product.details if chance.random() > 0.6 * noise]
        words += chance.sample(self.trade_words, int(5 * noise * chance.random()))
        if chance.random() < self.code_rate:
            code = product.code if chance.random() < 0.8 else product.code.replace("-", "").lower()
            words.insert(chance.choice([0, 1, 1, len(words)]), code)
        if words and chance.random() < 0.4 * noise:
            words.append(chance.choice(words))
        if chance.random() < 0.15 * noise:
            words.append(f"LN{chance.randrange(10**4, 10**5)}")  # the seller's own number
        if chance.random() < 0.7 * noise:
            words += ["|", chance.choice(self.sellers)]
        return " ".join(words)
