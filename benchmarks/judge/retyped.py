"""Made-up tables in which every row was typed afresh, so that duplicates differ in good values as well as by noise."""

import random
from collections.abc import Iterator

import numpy as np

from benchmarks.judge.everyday import LOCALES, everyday_table
from benchmarks.judge.reentry import Typist
from benchmarks.judge.sets import Labelled
from benchmarks.judge.vocabulary import Vocabulary

LEGAL_FORMS = ["", "", "Inc.", "INC", "Ltd", "Limited", "GmbH", "S.A.", "SA", "N.V.", "B.V.", "AG", "Corp."]


def mention_sets(seeds: range) -> Iterator[Labelled]:
    """Firms as they are named in filings. Each filing has its own subjects, and often no place."""
    for seed in seeds:
        chance = random.Random(f"mentions {seed}")
        draw, typist = Vocabulary("en_US", chance).draw, Typist(chance, 1, ())
        subjects = [draw("code")[:5] if seed % 2 else draw("word") for _ in range(chance.choice([30, 300]))]
        cities, rows = [(draw("city"), draw("latitude"), draw("longitude")) for _ in range(20)], []
        for thing in range(chance.choice([15, 40, 80])):
            words = [draw("brand"), *(draw("word").title() for _ in range(chance.randint(0, 2)))]
            home, own_subjects = chance.choice(cities), chance.sample(subjects, 15)
            for _ in range(min(120, int(chance.paretovariate(0.8)) + chance.randrange(3))):
                place = chance.choice([home, home, home, chance.choice(cities), ("", "0.0", "0.0")])
                name = " ".join([*words, chance.choice(LEGAL_FORMS), place[0] * (chance.random() < 0.15)]).strip()
                name = typist.again([name], at_least_once=chance.random() < 0.6)[0]
                filed = " ".join(chance.sample(own_subjects, chance.randint(1, 8)))
                rows.append((thing, name, filed, *(place[1:] if seed % 3 else place[:1])))
        yield _table(rows)


def disc_sets(seeds: range) -> Iterator[Labelled]:
    """Albums with their tracks. A few were entered twice, and an artist's other albums share some of the tracks."""
    for seed in seeds:
        chance = random.Random(f"discs {seed}")
        vocabulary, rows = Vocabulary(chance.choice(["en_US", "en_US", "de_DE"]), chance), []
        draw, typist = vocabulary.draw, Typist(chance, 3, (0, 1, 2))
        categories, genres = ([draw("word") for _ in range(size)] for size in (8, 40))
        share, n_rows = chance.choice([0.03, 0.1, 0.3]), chance.choice([100, 300, 600])
        while len(rows) < n_rows:
            artist, songs = draw(chance.choice(["rival", "title"])), [draw("title") for _ in range(40)]
            category, genre, series = chance.choice(categories), chance.choice(genres), draw("title")
            for disc in range(1, chance.choice([2, 2, 3, 5])):
                thing, year = len(rows), draw("year")
                title = f"{series} disc {disc}" if chance.random() < 0.4 else draw("title")
                tracks = chance.sample(songs, chance.randint(6, 14))
                for copy in range(1 + (chance.random() < share)):
                    typed = [typist.again([track] * 3, False)[2] if copy else track for track in tracks]
                    if copy and chance.random() < 0.3:
                        typed = [*typed[1:], draw("title")] if seed % 2 else [f"{at} {t}" for at, t in enumerate(typed)]
                    named = typist.again([artist, title, ""], False)[:2] if copy else [artist, title]
                    filed = [
                        chance.choice([category, chance.choice(categories)]),
                        chance.choice([genre, genre, "", chance.choice(genres)]),
                        chance.choice([year, year, year, "", "", draw("year")]),
                    ]
                    rows.append((thing, *named, " ".join(typed), *filed))
        yield _table(rows)


def signup_sets(seeds: range) -> Iterator[Labelled]:
    """Short lists of customers, a third of whom signed up again on another day."""
    for seed in seeds:
        chance = random.Random(f"signups {seed}")
        kind, locale = chance.choice(["branches", "branches", "tenants", "members"]), chance.choice(LOCALES)
        labelled = everyday_table(kind, chance.choice([12, 16, 24, 40]), locale, chance, share=0.4, family_share=0.2)
        draw = Vocabulary(locale, chance).draw
        (table,), (things,) = labelled.tables, labelled.things
        yield Labelled("retyped", (table | {"signed up": [draw("date") for _ in things]},), (things,))


def _table(rows: list[tuple[object, ...]]) -> Labelled:
    things, *columns = zip(*rows, strict=True)
    table = {f"column {at}": list(cells) for at, cells in enumerate(columns)}
    return Labelled("retyped", (table,), (np.array(things),))
