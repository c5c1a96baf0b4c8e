"""Draws the values of made-up tables. Names, streets and firms come from Faker."""

import random
import string
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache

from benchmarks.judge.made_up import HANGUL, LATIN

FAKED = {
    "first": "first_name", "middle": "first_name",
    "last": "last_name", "street": "street_name", "city": "city", "town": "city",
    "company": "company", "job": "job", "word": "word", "colour": "color_name",
}  # fmt: skip
LISTS = {
    "sex": "F|M", "suffix": "Jr.|Sr.|III|", "sign": "-|", "size": "XS|S|M|L|XL|XXL",
    "part": "|II|III|2|Part 1|Part 2|Vol. 3|Erratum", "version": "||(Live)|(Remix)|(Acoustic)|(Instrumental)",
    "answer": "agree|disagree|neutral|strongly agree",
}  # fmt: skip
TRADES = {
    "en_US": "Cafe|Bakery|Insurance Company|Holdings Inc.|Motors Ltd|Bank|Capital Fund|Systems LLC|Group|Energy Corp",
    "ko_KR": "전자|물산|식품|건설|약국|분식|테크|산업|물류|의원",
}


@cache
def faked(locale: str, method: str) -> list[str]:
    from faker import Faker

    faker = Faker(locale)
    faker.seed_instance(0)
    return [getattr(faker, method)() for _ in range(3000)]


class Vocabulary:
    """The values of one table. Each table has its own ranges and its own few labels."""

    def __init__(self, locale: str, chance: random.Random) -> None:
        self.locale, self.chance = locale, chance
        self.is_korean, self.is_unspaced = locale == "ko_KR", locale in ("ko_KR", "zh_CN")
        self.step, self.n_cities = chance.choice([1, 7, 30]), chance.choice([3, 30, 3000])
        self.labels = [self._word() for _ in range(chance.choice([2, 4, 12]))]
        self.prices = [self._price() for _ in range(chance.choice([8, 60, 2000]))]
        number, word = chance.randint, self._word
        self.makers: dict[str, Callable[[], object]] = {
            "number": lambda: number(1, 400),
            "small": lambda: number(1, 12),
            "age": lambda: number(1, 80),
            "year": lambda: number(1990, 2024),
            "postcode": lambda: number(10000, 99999),
            "serial": lambda: number(10**6, 10**7),
            "label": lambda: chance.choice(self.labels),
            "price": lambda: chance.choice(self.prices),
            "measure": lambda: round(chance.gauss(20, 4), 1),
            "birth": lambda: self._time(1940, 70)[:10],
            "date": lambda: self._time(2023, 2)[:10],
            "due": lambda: self._time(2023, 2)[:10],
            "time": lambda: self._time(2024, 0.2),
            "phone": self._phone,
            "firm": self._firm,
            "shop": lambda: self._trading(word()),
            "brand": self._coined,
            "rival": lambda: self.full_name(self.draw("first"), self.draw("last")),
            "title": lambda: self._phrase(1, 4),
            "album": lambda: self._phrase(1, 4),
            "place": self._coined,
            "long_title": lambda: self._phrase(5, 13),
            "prose": lambda: self._phrase(15, 45) + ".",
            "tags": lambda: " ".join(chance.sample(self.labels, 2)) + f" {self._code()[:3]}",
            "flat": lambda: (
                f"{number(1, 9)}0{number(1, 4)}호" if self.is_korean else f"Apt {number(1, 9)}{chance.choice('ABC')}"
            ),
            "code": self._code,
            "amount": lambda: chance.choice(["250 g", "500 g", "1 kg", "2 L", "750 ml", "64GB", "1TB"]),
            "pages": lambda: f"{(start := number(1, 900))}-{start + number(1, 14)}",
            "doi": lambda: f"10.{number(1000, 1020)}/j.{number(10**4, 10**5)}",
            "length": lambda: f"{number(2, 6)}:{number(0, 59):02}",
            "latitude": lambda: round(chance.uniform(-40, 60), 4),
            "longitude": lambda: round(chance.uniform(-120, 140), 4),
        }

    def draw(self, variable: str) -> str:
        variable = variable.rstrip(string.digits)
        if variable in FAKED:
            values = faked(self.locale, FAKED[variable])
            return values[self.chance.randrange(self.n_cities if FAKED[variable] == "city" else len(values))]
        return self.chance.choice(LISTS[variable].split("|")) if variable in LISTS else str(self.makers[variable]())

    def full_name(self, first: str, last: str) -> str:
        return last + first if self.is_unspaced else f"{first} {last}"

    def email(self, first: str, last: str) -> str:
        name = f"{first}.{last}".lower()
        return (name if name.isascii() else f"user{int.from_bytes(name.encode()) % 99991}") + "@example.org"

    def sibling(self, first: str) -> str:
        """Korean brothers and sisters often share a syllable."""
        other = self.draw("first")
        return first[0] + other[1:] if self.is_korean and self.chance.random() < 0.5 else other

    def with_another_word(self, variable: str, value: str) -> str:
        words = value.split()
        at = 0 if variable in ("firm", "shop") and self.chance.random() < 0.6 else self.chance.randrange(len(words))
        if len(words) == 1:
            return self.draw(variable)[:2] + value[2:] if self.is_unspaced else self.draw(variable)
        words[at] = str(self.chance.randint(2, 99)) if words[at].isdigit() else self._word()
        return " ".join(words)

    def _word(self) -> str:
        return self._coined() if self.is_korean or self.chance.random() < 0.3 else self.draw("word")

    def _coined(self) -> str:
        syllables = HANGUL if self.is_korean else LATIN
        return "".join(self.chance.choices(syllables, k=self.chance.choice([2, 2, 3]))).title()

    def _phrase(self, fewest: int, most: int) -> str:
        words = [self._word() for _ in range(self.chance.randint(fewest, most))]
        if most > 20:
            words[self.chance.randrange(len(words))] = str(self.chance.randint(2, 99))
        return ("" if self.locale == "zh_CN" else " ").join(words).capitalize()

    def _trading(self, name: str) -> str:
        trade = self.chance.choice(TRADES.get(self.locale, TRADES["en_US"]).split("|"))
        return name + trade if self.is_korean else f"{name.title()} {trade}"

    def _firm(self) -> str:
        if self.chance.random() < 0.4:
            return self.draw("company")
        return self.chance.choice(["(주)", "주식회사 ", ""]) * self.is_korean + self._trading(self._coined())

    def _phone(self) -> str:
        number = self.chance.randint
        return (
            f"010-{number(2000, 9999)}-{number(0, 9999):04}"
            if self.is_korean
            else f"{number(201, 989)}-555-{number(0, 9999):04}"
        )

    def _code(self) -> str:
        return "".join(self.chance.choices(string.ascii_uppercase, k=2)) + f"-{self.chance.randint(100, 9999)}"

    def _price(self) -> str:
        size = self.chance.lognormvariate(3.5, 1)
        return str(100 * int(10 * size)) if self.is_korean else f"{size:.2f}"

    def _time(self, first_year: int, years: float) -> str:
        return str(datetime(first_year, 1, 1) + timedelta(seconds=self.chance.randrange(int(years * 365 * 86400))))
