"""Made-up tables of everyday kinds, in several languages: full of look-alikes, and with or without duplicates.

A kind of table is its columns, as templates, and the ways in which the members of one family differ. A family is a
household, a customer's orders, or a shirt in its sizes.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from benchmarks.judge.reentry import entered
from benchmarks.judge.sets import Labelled, split
from benchmarks.judge.vocabulary import Vocabulary


class Kind(NamedTuple):
    """In ``columns``, ``|`` parts the columns and ``/`` the choices for one. One with ``?`` may be left out.
    A choice may be of several columns, joined by ``&``.

    In ``families``, ``|`` parts the ways to differ. Each names what is drawn again, or with ``+``, moved on a step.
    ``volatile`` columns may hold another good value in a duplicate, as an address does after a move.
    """

    columns: str
    families: str
    volatile: str = ""


PERSON = "{first} & {last} / {name} / {name} / {last}, {first}"
HOME = "?{number} {street}|?{city}|?{postcode}"
KINDS = {
    "households": Kind(
        f"{PERSON}|?{{birth}}|{HOME}|?{{phone}}|?{{email}}|?{{sex}}", "first birth sex|first birth sex phone"
    ),
    "members": Kind(
        f"{PERSON}|{{birth}}|{{number}} {{street}}|?{{city}}|?{{postcode}}|{{phone}}", "first birth", "phone"
    ),
    "twins": Kind(f"{PERSON}|{{birth}}|{HOME}|?{{sex}}|?{{phone}}", "first|first sex|first birth|first birth"),
    "generations": Kind(f"{{name}} {{suffix}} / {{name}}|{{birth}}|{HOME}|?{{phone}}", "suffix birth|first birth"),
    "colleagues": Kind(
        f"{PERSON}|{{firm}}|?{{phone}}|?{{email}}|?{{job}}|?{{city}}", "first last job|first last", "job"
    ),
    "namesakes": Kind(
        f"{PERSON}|?{{birth}}|{HOME}|?{{phone}}|?{{job}}|?{{sex}}",
        "birth number street postcode phone job|birth number street city postcode phone|first last sex",
        "job phone",
    ),
    "contacts": Kind(
        f"{PERSON}|{{phone}} / {{email}} / {{birth}} / {{phone}}|?{{city}}|?{{email}}", "first|first last"
    ),
    "passengers": Kind(
        "{name}|{sex}|{age}|?{small}|{serial}|{price}|?{code}|?{label}", "first sex age|first age serial+"
    ),
    "branches": Kind(
        "{firm} / {shop}|{number} {street}|{city}|?{phone}|?{label}",
        "number street|number street city phone|firm shop phone label",
        "label city",
    ),
    "flats": Kind("{number} {street} & {flat} / {number} {street} {flat}|{city}|?{postcode}", "flat|number+|flat"),
    "variants": Kind(
        "{brand} {title} {colour} {size} / {brand} {title} & {colour} & {size}"
        " / {title}, {amount} & {size}|?{price}|?{code}",
        "size code+|colour code+|size colour code|amount size price code",
        "price",
    ),
    "offers": Kind(
        "{brand} {title} {amount} {code} / {brand} {code} {title} {colour} / {brand} {title} {amount}"
        "|?{price}|?{prose}",
        "amount code+ price|code colour price|title code price",
        "price prose",
    ),
    "orders": Kind(
        f"{{firm}} / {{name}}|{HOME}|{{date}} / {{time}}|?{{due}}|{{price}}|?{{small}}|?{{label}}",
        "date time due price small label|date time due price|date+ time+ due+ price",
    ),
    "ledger": Kind(
        "{date}|{shop} / {name} {label}|{price} / {sign}{price}|?{label}|?{serial}", "date+|date price|sign|shop serial"
    ),
    "lines": Kind("{serial}|{title} / {code}|{price}|{small}|?{label}", "title code price small|serial small"),
    "visits": Kind(
        f"{PERSON}|?{{birth}}|?{{phone}}|{{date}}|?{{label}}|?{{measure}}", "date label measure|date+ measure"
    ),
    "log": Kind("{time}|{label}|?{code}|?{name}|{title} / {measure}|?{small}", "time+|time+ measure|time title small"),
    "readings": Kind(
        "{code} / {city}|{time} / {date} / {year}|{measure}|?{price}|?{age}",
        "time+ date+ year+ measure|time+ date+ year+",
    ),
    "routes": Kind("{city}|{town}|?{date}|?{brand}|?{price}", "back|town price|date+|back date"),
    "games": Kind("{name}|{rival}|{date} / {year}|?{small}|?{city}", "back date year small|rival date small"),
    "survey": Kind(
        "?{name}|?{age}|?{sex}|" + "|".join(f"{{answer{at}}}" for at in range(7)), "first last age answer1 answer4"
    ),
    "editions": Kind(
        "{title} / {title} {part}|{name}|?{firm}|{year}|?{small}|?{serial}",
        "year small+ serial|part serial|title year serial|title serial",
        "firm",
    ),
    "papers": Kind(
        "{long_title} / {long_title} {part}|{name}; {rival}|{title}|{year}|?{age}|?{small}|{pages}|?{doi}",
        "long_title first last rival pages doi+|part pages doi+|long_title~ pages year doi"
        "|pages small+ doi|year+ age+ pages doi",
    ),
    "tracks": Kind(
        "?{small}|{title} / {title} {version}|{name} / {brand}|{album}|?{length}|?{year}|?{label}",
        "title small+ length|version length album|title album year length small",
        "label",
    ),
    "works": Kind("{name} / {firm}|{title} / {long_title} / {shop}|?{label}|?{city}", "title long_title shop"),
    "questions": Kind(
        "{prose}|{long_title}|?{title}|?{age}|?{label}", "long_title title age|long_title~ title~ age|prose~ age|prose~"
    ),
    "choices": Kind(
        "{long_title}|{title}|{album}|?{shop}|{answer1}", "long_title~ answer1|long_title answer1|title album shop"
    ),
    "places": Kind(
        "{city} / {place}|{latitude}|{longitude}|?{label}", "latitude longitude|city place latitude+ longitude+"
    ),
    "applicants": Kind("{firm}|?{city}|{tags}|?{label}", "firm~ tags|firm tags", "tags city label"),
    "firms": Kind(
        "{firm} / {firm} / {shop} / {brand} {title} {part} / {firm} {year}", "firm~ shop~ part|firm~ shop~ year+ title~"
    ),
    "tenants": Kind(
        "{shop} / {firm}|{number} {street}|?{city}|?{phone}|?{label}", "shop< firm< phone label|shop firm phone label"
    ),
    "films": Kind("{title} {album} / {title} {album} {part}|{name}|?{rival}|?{year}", "title~ first last rival year"),
    "people": Kind("{name} / {name} / {last}, {first} / {first} {middle} {last}", "first middle|first middle|last"),
    "sequels": Kind("{title} {part} / {title} {album} {part}", "part|part|title"),
    "numbers": Kind(
        "{phone} / {phone} / {code} / {serial} / {email}", "phone^ code^ serial^ first|phone+ code+ serial+ last"
    ),
    "names": Kind(
        "{name} / {name} / {title} / {number} {street} {city} / {long_title}", "first title~ number long_title~|last"
    ),
}
SIZES = (2, 3, 3, 4, 4, 5, 6, 8, 12, 20, 40, 80, 80, 150, 300, 600)
LOCALES = ("en_US",) * 6 + ("ko_KR",) * 3 + ("de_DE", "fr_FR", "ru_RU", "zh_CN")
MARKS = "+~<^"
_VARIABLE = re.compile(r"\{(\w+)\}")


def everyday_sets(seeds: range) -> Iterator[Labelled]:
    for seed in seeds:
        chance = random.Random(seed)
        yield everyday_table(list(KINDS)[seed % len(KINDS)], chance.choice(SIZES), chance.choice(LOCALES), chance)


def sparse_sets(seeds: range) -> Iterator[Labelled]:
    """Unrelated things, with one or two families and a few duplicates. Duplicates there say nothing of the families."""
    kinds = ["twins", "flats", "households", *(name for name, kind in KINDS.items() if "|" in kind.columns)]
    for seed in seeds:
        chance = random.Random(f"sparse {seed}")
        size, locale = chance.choice([40, 100, 200, 300]), chance.choice(LOCALES)
        yield everyday_table(kinds[seed % len(kinds)], size, locale, chance, chance.choice([0.03, 0.08]), 3 / size)


def short_lists(seeds: range) -> Iterator[Labelled]:
    """A few names or titles, most of which have a partner: what someone tries first. One in three is one table."""
    for seed in seeds:
        chance = random.Random(f"short {seed}")
        kind = chance.choice(["people", "people", "people", "firms", "sequels", "contacts"])
        table = replace(everyday_table(kind, chance.randint(3, 9), chance.choice(LOCALES), chance, 0.6), name="lists")
        yield split(table, 1, np.random.default_rng(seed)) if seed % 3 else table


def everyday_table(
    name: str,
    n_rows: int,
    locale: str,
    chance: random.Random,
    share: float | None = None,
    family_share: float | None = None,
) -> Labelled:
    """About ``n_rows`` things. ``share`` of them are entered again with errors, and ``family_share`` have relatives."""
    kind = KINDS[name]
    templates = _templates(kind.columns, chance)
    ways = kind.families.split("|")
    ways = ways if chance.random() < 0.5 else [chance.choice(ways)]
    rows = _things(templates, [way.split() for way in ways], n_rows, family_share, Vocabulary(locale, chance))
    deciding = {variable.rstrip(MARKS) for way in ways for variable in way.split()}
    volatile = [at for at, each in enumerate(templates) if each.strip("{}") in kind.volatile.split()]
    telling = [
        at for at, each in enumerate(templates) if deciding & {*_VARIABLE.findall(each.replace("name", "first"))}
    ]
    return entered(f"everyday/{name}", rows, chance, share, volatile=volatile, telling=telling)


def _templates(columns: str, chance: random.Random) -> list[str]:
    kept_share = chance.choice([0.3, 0.6, 0.9])
    chosen = [each.lstrip("?") for each in columns.split("|") if each[0] != "?" or chance.random() < kept_share]
    return [part for each in dict.fromkeys(chosen) for part in chance.choice(each.split(" / ")).split(" & ")]


def _things(
    templates: list[str], ways: list[list[str]], n_rows: int, family_share: float | None, vocabulary: Vocabulary
) -> list[list[str]]:
    chance, rows = vocabulary.chance, {}
    family_share = family_share or chance.choice([0.05, 0.2, 0.5, 1, 1] if n_rows > 20 else [0.5, 1, 1])
    largest = chance.choice([1, 2, 4, 4, 12, 30])
    for _ in range(n_rows):
        member, way = Thing(vocabulary), chance.choice(ways)
        for _ in range(
            1 + (chance.randint(1, min(largest, max(1, n_rows // 2))) if chance.random() < family_share else 0)
        ):
            rows[tuple(template.format_map(member).strip() for template in templates)] = None
            member = member.relative(way)
        if len(rows) >= n_rows:
            break
    return list(map(list, rows))


class Thing(dict):
    """The value of each variable, drawn when it is first asked for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def __missing__(self, variable: str) -> str:
        if variable == "name":
            return self.vocabulary.full_name(self["first"], self["last"])
        if variable == "email":
            return self.vocabulary.email(self["first"], self["last"])
        self[variable] = self.vocabulary.draw(variable)
        return self[variable]

    def relative(self, way: list[str]) -> "Thing":
        """With ``~`` one word is drawn again; with ``<`` a new name cites the old; with ``^`` two digits swap."""
        other = Thing(self.vocabulary)
        other.update(self)
        for change in way:
            variable = change.rstrip(MARKS)
            if variable == "back":
                other.update(city=self["town"], town=self["city"], rival=self["name"], name=self["rival"])
            elif change.endswith("+"):
                other[variable] = _next(self[variable], self.vocabulary.step)
            elif change.endswith("~"):
                other[variable] = self.vocabulary.with_another_word(variable, self[variable])
            elif change.endswith("<"):
                form = self.vocabulary.chance.choice(["{} (inside {})", "{} at {}", "{} {}"])
                other[variable] = form.format(self.vocabulary.draw(variable), self[variable])
            elif change.endswith("^"):
                at = -self.vocabulary.chance.randint(2, 3)
                other[variable] = self[variable][:at] + self[variable][at:][::-1]
            elif variable == "first":
                other[variable] = self.vocabulary.sibling(self[variable])
            else:
                other[variable] = self.vocabulary.draw(variable)
        return other


def _next(value: str, days: int) -> str:
    if re.fullmatch(r"\d{4}-\d\d-\d\d( .*)?", value):
        step = timedelta(days=days) if len(value) == 10 else timedelta(minutes=days)
        return str(datetime.fromisoformat(value) + step)[: len(value)]
    return re.sub(r"\d+(?=\D*$)", lambda found: str(int(found[0]) + 1).zfill(len(found[0])), value)
