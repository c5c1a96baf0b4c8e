"""Made-up tables in which every row was typed afresh, so that duplicates differ in good values as well as by noise."""

import random
from collections.abc import Iterator

import numpy as np

from benchmarks.judge.everyday import LOCALES, everyday_table
from benchmarks.judge.reentry import Typist
from benchmarks.judge.sets import Labelled, split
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
            artist = draw(chance.choice(["rival", "title"]))
            songs = [draw("title") for _ in range(chance.choice([18, 25, 40, 100]))]
            category, genre, series = chance.choice(categories), chance.choice(genres), draw("title")
            for disc in range(1, chance.choice([2, 2, 3, 5, 9])):
                thing, year, tracks = len(rows), draw("year"), chance.sample(songs, chance.randint(6, 14))
                title = chance.choice([f"{series} disc {disc}", f"{artist} {draw('title')}", tracks[0], draw("title")])
                for copy in range(1 + (chance.random() < share)):
                    typed = [typist.again([track] * 3, False)[2] for track in tracks]
                    if copy and chance.random() < 0.3:
                        typed = [*typed[1:], draw("title")] if seed % 2 else [f"{at} {t}" for at, t in enumerate(typed)]
                    filed = [
                        chance.choice([category, chance.choice(categories)]),
                        chance.choice([genre, genre, "", chance.choice(genres)]),
                        chance.choice([year, year, year, "", "", draw("year")]),
                    ]
                    rows.append((thing, *typist.again([artist, title, ""], False)[:2], " ".join(typed), *filed))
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


def ledger_sets(seeds: range) -> Iterator[Labelled]:
    """Payments, in which a payee is spelled anew each time. Only one of the same day and amount is a duplicate."""
    for seed in seeds:
        chance = random.Random(f"ledgers {seed}")
        draw, typist, rows = Vocabulary(chance.choice(LOCALES), chance).draw, Typist(chance, 1, ()), []
        width, share = chance.choice([15, 60]), chance.choice([0, 0, 0.03, 0.1])
        for _ in range(chance.choice([4, 10, 40, 150, 400])):
            payee, usual = draw(chance.choice(["rival", "firm"])), chance.lognormvariate(5, 2)
            for _ in range(chance.choice([1, 1, 2, 3, 6])):
                thing, paid = len(rows), (draw("date"), f"{usual * chance.lognormvariate(0, 0.4):.2f}")
                for _ in range(1 + (chance.random() < share)):
                    rows.append((thing, typist.again([payee], chance.random() < 0.5)[0][:width], *paid))
        yield _table(rows)


def place_sets(seeds: range) -> Iterator[Labelled]:
    """Short gazetteers, whose sources qualify a name and round a position each in their own way."""
    for seed in seeds:
        chance = random.Random(f"places {seed}")
        draw, rows = Vocabulary("en_US", chance).draw, []
        for thing in range(chance.choice([2, 3, 5, 12])):
            name = rows[-1][1] if rows and chance.random() < 0.2 else draw("place")
            country, position = draw("place"), [float(draw(each)) for each in ("latitude", "longitude")]
            for _ in range(chance.choice([1, 2, 3])):
                written = chance.choice([name, name.lower(), f"{name} ({country})", f"{name}, {country}"])
                rounded = (str(round(angle + chance.gauss(0, 0.015), chance.choice([2, 4, 5]))) for angle in position)
                rows.append((thing, written, *rounded))
        yield _table(rows)


def fund_lists(seeds: range) -> Iterator[Labelled]:
    """Two lists of long names, in families that differ by a word or two. Few have a partner."""
    for seed in seeds:
        chance = random.Random(f"funds {seed}")
        draw, typist, rows = Vocabulary("en_US", chance).draw, Typist(chance, 1, ()), {}
        words, share = [draw("word").title() for _ in range(120)], chance.choice([0.01, 0.03, 0.2])
        for _ in range(chance.choice([30, 100, 300])):
            house = [draw("brand"), *chance.sample(words[:30], chance.randint(0, 4))]
            ending = chance.choice([["Fund"], ["ETF"], ["Index", "Fund"], [chance.choice(LEGAL_FORMS)]])
            own = chance.sample(words, chance.randint(1, 4))
            for _ in range(chance.choice([1, 1, 2, 4, 10])):
                own[chance.randrange(len(own))] = chance.choice(words)
                rows[" ".join([*house, *own, *ending, chance.choice(["", "", "A", "I Acc", "EUR"])]).strip()] = None
        again = [(thing, typist.again([name])[0]) for thing, name in enumerate(rows) if chance.random() < share]
        yield split(_table([*enumerate(rows), *again]), 1, np.random.default_rng(seed))


def _table(rows: list[tuple[object, ...]]) -> Labelled:
    things, *columns = zip(*rows, strict=True)
    table = {f"column {at}": list(cells) for at, cells in enumerate(columns)}
    return Labelled("retyped", (table,), (np.array(things),))
