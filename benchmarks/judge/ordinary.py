"""Real tables that have no duplicates: R's data sets, as the pydataset package ships them."""

import csv
import io
import random
import tarfile
import zlib
from collections.abc import Iterator
from importlib.metadata import distribution

from benchmarks.judge.reentry import entered
from benchmarks.judge.sets import Labelled

MOST_COLUMNS = 40


def ordinary_tables(for_fitting: bool) -> Iterator[tuple[str, list[list[str]]]]:
    """The distinct rows of each. A third of the tables are kept for scoring, and are never fitted on."""
    with tarfile.open(distribution("pydataset").locate_file("pydataset/resources.tar.gz")) as archive:
        for member in archive:
            name = member.name.rpartition("/")[2].removesuffix(".csv")
            if (
                member.name.endswith(".csv")
                and name[0] != "."
                and bool(zlib.crc32(name.lower().encode()) % 3) == for_fitting
            ):
                _, *rows = csv.reader(io.TextIOWrapper(archive.extractfile(member), "utf-8", "replace"))
                first = int(all(row[0].isdigit() for row in rows))  # R numbers the rows that have no names
                distinct = dict.fromkeys(tuple(row[first : first + MOST_COLUMNS]) for row in rows)
                if len(distinct) > 1 and len(rows[0]) > first + 1:
                    yield name, list(map(list, distinct))


def ordinary_sets() -> Iterator[Labelled]:
    """A stretch of each table. If its rows tell enough, some may be entered again."""
    for name, rows in ordinary_tables(for_fitting=True):
        chance = random.Random(name)
        size = min(chance.choice([3, 6, 10, 30, 100, 250, 600]), 4000 // len(rows[0]))
        start = chance.randrange(max(1, len(rows) - size))
        some = rows[start : start + size]
        tells_enough = sum(len(set(cells)) > len(some) / 2 for cells in zip(*some, strict=True)) >= 3
        yield entered(f"ordinary/{name}", some, chance, chance.choice([0, 0.1]) * tells_enough)
