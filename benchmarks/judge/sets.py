"""Labelled tables, and the variants of them that the judge is fitted on."""

import csv
import gzip
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from textsim.files.formats.json_records import records_of
from textsim.search.graph import connect

DEDUP_SETS = (
    "bib-stroke", "bib-respiratory", "cora", "restaurants", "cds", "patent-applicants", "febrl2", "historical-people",
)  # fmt: skip
FURTHER_SETS = ("places", "songs")
MATCH_SETS = ("abt-buy", "amazon-google", "dblp-acm", "imdb-tmdb")
PRODUCT_SETS = ("abt-buy", "amazon-google")
LARGEST_VARIANT = 2500
NAME_COLUMNS = 3


@dataclass(frozen=True)
class Labelled:
    """One table or two, by column, and for each of their rows the number of the thing that it stands for."""

    name: str
    tables: tuple[dict[str, list[str]], ...]
    things: tuple[np.ndarray, ...]
    apart: np.ndarray | None = None
    """If only some pairs are labelled, the pairs of things that are known to differ, both ways round."""

    @property
    def family(self) -> str:
        return "bib" if self.name.startswith("bib-") else self.name.partition("/")[0]

    @property
    def crossed(self) -> bool:
        return len(self.tables) > 1

    def has_pairs(self) -> bool:
        return min(map(len, self.things)) >= (1 if self.crossed else 2)

    def take(self, *rows: np.ndarray) -> "Labelled":
        """Some rows of each table. A lone table may be taken from twice, to make two."""
        tables, things = (each * len(rows) if not self.crossed else each for each in (self.tables, self.things))
        taken = tuple(map(_some_rows, tables, rows))
        return Labelled(self.name, taken, tuple(each[some] for each, some in zip(things, rows, strict=True)))

    def records(self) -> list[list[dict[str, str]]]:
        """Each table as a list of dicts."""
        return [list(records_of(table)) for table in self.tables]


def _some_rows(table: dict[str, list[str]], rows: np.ndarray) -> dict[str, list[str]]:
    return {name: [cells[row] for row in rows] for name, cells in table.items()}


def set_names(folder: Path) -> list[str]:
    return [
        *DEDUP_SETS,
        *FURTHER_SETS,
        *MATCH_SETS,
        *sorted(f"names/{path.name}" for path in (folder / "names").iterdir()),
    ]


def read_set(folder: Path, name: str) -> Labelled:
    truth = {column: np.array(cells, int) for column, cells in read_table(folder / name / "truth.csv.gz").items()}
    if "cluster" in truth:
        return Labelled(name, (read_table(folder / name / "records.csv.gz"),), (truth["cluster"],))
    left, right = (read_table(folder / name / f"{side}.csv.gz") for side in ("left", "right"))
    n_left, n_right = (len(next(iter(table.values()))) for table in (left, right))
    left_things = n_right + np.arange(n_left)
    left_things[truth["left"]] = truth["right"]
    return Labelled(name, (left, right), (left_things, np.arange(n_right)))


def read_pairs(folder: Path) -> Labelled:
    """A set in which only some pairs are labelled. Rows that a chain of those calls the same are one thing."""
    table, truth = read_table(folder / "records.csv.gz"), read_table(folder / "truth.csv.gz")
    a, b, same = (np.array(truth[name], int) for name in ("a", "b", "same"))
    things = connect(np.arange(len(next(iter(table.values())))), a[same == 1], b[same == 1])
    apart = things[np.array([a, b])[:, same == 0]]
    return Labelled(f"pairs/{folder.name}", (table,), (things,), np.hstack([apart, apart[::-1]]))


def read_table(path: Path) -> dict[str, list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {name: [row[name] for row in rows] for name in rows[0]}


def without_duplicates(labelled: Labelled) -> Labelled:
    """The first row of each thing."""
    return labelled.take(np.sort(np.unique(labelled.things[0], return_index=True)[1]))


def some_things(labelled: Labelled, n_rows: int, random: np.random.Generator) -> Labelled:
    """All the rows of some things, about ``n_rows`` in all."""
    every_thing = np.concatenate(labelled.things)
    in_turn = random.permutation(np.unique(every_thing))
    n_things = 1 + np.searchsorted(np.cumsum(np.bincount(every_thing)[in_turn]), n_rows)
    return labelled.take(*(np.flatnonzero(np.isin(things, in_turn[:n_things])) for things in labelled.things))


def variants(labelled: Labelled, random: np.random.Generator) -> Iterator[Labelled]:
    """The set as one table and as two, with duplicates from none to all, small, and with fewer columns.

    These keep the networks from taking a set's size or its share of duplicates for a rule.
    """
    is_one_of_many = labelled.family == "names"
    base = some_things(labelled, 700 if is_one_of_many else 2 * LARGEST_VARIANT, random)
    yield labelled if labelled.crossed and not is_one_of_many else base
    yield from _look_alikes(labelled, 4 if is_one_of_many else 8, random)
    base = some_things(base, LARGEST_VARIANT, random)
    if base.crossed:
        yield _with_fewer_partners(labelled if not is_one_of_many else base, random.uniform(0.05, 0.6), random)
        if not is_one_of_many:
            titles = replace(base, tables=tuple({"title": next(iter(table.values()))} for table in base.tables))
            yield from (titles, _stacked(titles)) if labelled.name in PRODUCT_SETS else ()
        if is_one_of_many or list(base.tables[0]) == list(base.tables[1]):
            base = _stacked(base)
            yield base
        else:
            return
    if is_one_of_many:
        yield _thinned(base, random.choice([0, 0.1]), random)
        return
    yield without_duplicates(base)
    if labelled.family in ("febrl2", "historical-people"):
        yield grown(some_things(base, 500, random), 12, random)
    yield _with_series(_thinned(base, 0.1, random), base, random)
    yield _thinned(_with_fewer_columns(base, random), random.choice([0.3, 1]), random)
    yield from (_with_remarks(_thinned(base, share, random), random) for share in (1, 0.1))
    yield split(base, 1, random)
    yield _with_fewer_partners(split(base, 3, random), 0.5, random)
    for n_rows in (5, 15, 60, 250):
        small = some_things(_thinned(base, random.choice([0.3, 1]), random), n_rows, random)
        yield small
        yield split(small, 1, random)


def _look_alikes(labelled: Labelled, n_tables: int, random: np.random.Generator) -> Iterator[Labelled]:
    """Stretches of the rows in alphabetical order. A random few hold no look-alikes, but a user's few may."""
    rows = [row for table in labelled.tables for row in zip(*table.values(), strict=True)]
    n_left = len(labelled.things[0])
    keys = [max(row[:3], key=len).lower() for row in rows]
    orders = [np.array(sorted(range(len(keys)), key=lambda row: keys[row][::step])) for step in (1, -1)]
    for n_rows in random.choice([4, 6, 10, 20, 60, 400], n_tables):
        start = random.integers(max(1, len(rows) - n_rows))
        some = orders[random.random() < 0.3][start : start + n_rows]
        if labelled.crossed:
            yield (stretch := labelled.take(some[some < n_left], some[some >= n_left] - n_left))
            yield from [_stacked(stretch)] if list(stretch.tables[0]) == list(stretch.tables[1]) else []
        else:
            stretch = _thinned(labelled.take(some), random.choice([0, 0.3, 1]), random)
            yield from (stretch, split(stretch, 1, random))


def grown(labelled: Labelled, times: int, random: np.random.Generator) -> Labelled:
    """New people, each with the names of one old person and the other cells of another. So all have namesakes."""
    (table,), things = labelled.tables, np.unique(labelled.things[0], return_inverse=True)[1]
    by_thing, sizes = np.argsort(things, kind="stable"), np.bincount(things)
    starts = np.cumsum(sizes) - sizes
    turn = np.arange(len(things)) - starts[things[by_thing]]
    donors = []
    for _ in range(times):
        other = random.permutation(len(sizes))[things[by_thing]]
        donors.append(by_thing[starts[other] + turn % sizes[other]])
    own, others = labelled.take(np.tile(by_thing, times)), labelled.take(np.concatenate(donors))
    columns = {name: (own if at < NAME_COLUMNS else others).tables[0][name] for at, name in enumerate(table)}
    new_things = np.tile(things[by_thing], times) + np.repeat(np.arange(times), len(things)) * len(sizes)
    return Labelled(labelled.name, (columns,), (new_things,)).take(random.permutation(len(new_things)))


def _with_series(labelled: Labelled, whole: Labelled, random: np.random.Generator) -> Labelled:
    """With runs of rows that differ only in the columns of numbers that the whole set's duplicates agree in."""
    (table,), (things,) = labelled.tables, labelled.things
    numbers = [name for name, cells in whole.tables[0].items() if _is_steady_number(cells, whole.things[0])]
    if not numbers:
        return labelled
    series = np.repeat(random.integers(len(things), size=len(things) // 150 + 1), random.integers(3, 16))
    longer = labelled.take(np.r_[np.arange(len(things)), series])
    for name in numbers:
        values = sorted(set(table[name]) - {""})
        varies = (random.random(len(things)) < 0.6) | (name == numbers[-1])
        for at in np.flatnonzero(varies[series]):
            longer.tables[0][name][len(things) + at] = values[random.integers(len(values))]
    return replace(longer, things=(np.r_[things, things.max() + 1 + np.arange(len(series))],))


def _is_steady_number(cells: list[str], things: np.ndarray) -> bool:
    in_order = np.argsort(things, kind="stable").tolist()
    filled_copies = [(a, b) for a, b in pairwise(in_order) if things[a] == things[b] and cells[a] and cells[b]]
    agreement = [cells[a] == cells[b] for a, b in filled_copies]
    text = "".join(cells)
    return sum(map(str.isdigit, text)) > len(text) / 2 and sum(agreement) > 0.8 * len(agreement) > 0


def split(labelled: Labelled, most_partners: int, random: np.random.Generator) -> Labelled:
    """A table as two: up to ``most_partners`` rows of each thing on the right, and up to three others on the left."""
    things = labelled.things[0]
    turns = _turns_within(things, random) - (random.random(things.max() + 1) < 0.3)[things]
    right = (turns >= 0) & (turns < most_partners)
    return labelled.take(np.flatnonzero(~right & (turns < most_partners + 3)), np.flatnonzero(right))


def _turns_within(things: np.ndarray, random: np.random.Generator) -> np.ndarray:
    order = np.lexsort((random.random(len(things)), things))
    turns = np.empty(len(things), int)
    turns[order] = np.arange(len(things)) - np.searchsorted(things[order], things[order])
    return turns


def _thinned(labelled: Labelled, share: float, random: np.random.Generator) -> Labelled:
    """Only a share of the things keep their duplicates."""
    things = labelled.things[0]
    keeps_all = (random.random(things.max() + 1) < share)[things]
    return labelled.take(np.flatnonzero(keeps_all | (_turns_within(things, random) == 0)))


def _with_fewer_partners(labelled: Labelled, share: float, random: np.random.Generator) -> Labelled:
    left, right = labelled.things
    stays = ~np.isin(right, left) | (random.random(len(right)) < share)
    return labelled.take(np.arange(len(left)), np.flatnonzero(stays))


def _with_remarks(labelled: Labelled, random: np.random.Generator) -> Labelled:
    """With columns that whoever entered a row filled in as they saw fit: a category, or some tags."""
    (table,), (things,) = labelled.tables, labelled.things
    tags = ["".join(random.choice(list("bdgklmnprstaeiou"), 6)) for _ in range(200)]
    own = random.integers(len(tags), size=(things.max() + 1, 6))[things]
    drawn = np.where(random.random(own.shape) < random.uniform(0.3, 0.8), random.integers(200, size=own.shape), own)
    remarks = {
        "category": [tags[row[0] % 8] for row in drawn],
        "genre": [tags[row[1] % 40] if row[2] % 3 else "" for row in drawn],
        "tags": [" ".join(tags[at] for at in random.permutation(row)[: random.integers(1, 7)]) for row in drawn],
    }
    chosen = {name: remarks[name] for name in random.choice(list(remarks), 2).tolist()}
    return replace(labelled, tables=(table | chosen,))


def with_stale_columns(labelled: Labelled, random: np.random.Generator) -> Labelled:
    """Two tables that agree in their first column, and seldom or never in some others: each names another actor."""
    left, right = labelled.tables
    stale = dict(right)
    for name in list(right)[1:]:
        is_stale = random.random(len(right[name])) < random.choice([0, 0.8, 1])
        stale[name] = np.where(is_stale, random.permutation(right[name]), right[name]).tolist()
    return replace(labelled, tables=(left, stale))


def _with_fewer_columns(labelled: Labelled, random: np.random.Generator) -> Labelled:
    (table,) = labelled.tables
    first, *others = table
    chosen = [first, *(name for name in others if random.random() < 0.6)]
    return replace(labelled, tables=({name: table[name] for name in chosen},))


def _stacked(labelled: Labelled) -> Labelled:
    left, right = labelled.tables
    table = {name: left[name] + right[name] for name in left}
    return Labelled(labelled.name, (table,), (np.concatenate(labelled.things),))
