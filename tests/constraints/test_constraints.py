"""same=, same_numbers= and decisions= in dedup, against the plainest reading of each rule."""

from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import combinations, product
from statistics import fmean

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import decisions_of, near_copies, with_decisions

import textsim
from textsim import InputError, Tokenizer, dedup, similarity_matrix
from textsim.deduplication import greedy as walk
from textsim.scorers.vectors import VectorScorer

N = 30


class Case:
    """Random keys, and decisions that a hidden grouping keeps free of contradictions."""

    def __init__(self, seed, blanks, n_decisions):
        rng = np.random.default_rng(seed)
        self.keys = np.where(rng.random((N, 2)) < blanks, -1, rng.integers([3, 2], size=(N, 2)))
        hidden, self.turns = rng.integers(4, size=N), rng.permutation(N)
        self.decisions = [(a, b, hidden[a] == hidden[b]) for a, b in rng.integers(N, size=(n_decisions, 2))]

    def table(self, docs):
        return [{"doc": doc, "a": a + 1 or None, "b": b + 1 or ""} for doc, (a, b) in zip(docs, self.keys, strict=True)]

    def decided_groups(self):
        """Those that the decisions make. Their rows take the first keys that any of them has."""
        groups = [{row} for row in range(N)]
        for a, b, same in self.decisions:
            touched = [group for group in groups if same and group & {a, b}]
            if touched:
                groups = [group for group in groups if group not in touched] + [set().union(*touched)]
        groups = [sorted(group, key=self.turns.__getitem__) for group in groups]
        for group, values in product(groups, self.keys.T):
            values[group] = next((value for value in values[group] if value >= 0), -1)
        return groups

    def single_rows(self):
        """Each row in turn. A row differs from all that its equals differ from."""
        equals = {row: group for group in self.decided_groups() for row in group}
        apart = [product(equals[a], equals[b]) for a, b, same in self.decisions if not same]
        self.apart = [pair for pairs in apart for pair in pairs]
        return [[row] for row in np.argsort(self.turns)]

    def joined(self, scored, scores):
        """Each removal that still fits joins the decided groups, the surest first. A former keeper stays."""
        keepers, groups = self.labels(scored), self.decided_groups()
        for row in sorted(range(N), key=lambda row: -scores[row][keepers[row]]):
            touched = [group for group in groups if row in group or keepers[row] in group]
            if self.can_hold(both := [each for group in touched for each in group]):
                groups = [group for group in groups if group not in touched] + [both]
        claims = [(keepers[row] != row, self.turns[row]) for row in range(N)]
        first = {row: min(group, key=claims.__getitem__) for group in groups for row in group}
        return [first[row] for row in range(N)]

    def can_hold(self, rows):
        has_one_value = all(len(set(values[rows]) - {-1}) < 2 for values in self.keys.T)
        return has_one_value and not any(a in rows and b in rows for a, b in self.apart)

    def labels(self, groups):
        keeper = {row: min(group, key=self.turns.__getitem__) for group in groups for row in group}
        return [keeper[row] for row in range(N)]


cases = st.builds(Case, st.integers(0, 10_000), st.sampled_from([0, 0.4, 1]), st.sampled_from([0, 3, 25]))


@pytest.fixture(autouse=True)
def small_blocks(tune):
    tune(small_block_rows=6, step_size=14)


@pytest.mark.parametrize("metric", ["jaccard", "containment"])
@settings(max_examples=25)
@given(case=cases, seed=st.integers(0, 99), budget=st.sampled_from([0, 8]))
def test_keeper(metric, case, seed, budget, tune):
    tune(pairs_a_row=budget, spare_pairs=20)
    docs = [doc or "w1" for doc in near_copies(N, seed, vocabulary=12)]
    options = {"metric": metric, "threshold": 0.5, "keep": -case.turns, "decisions": case.decisions}
    result, scores = dedup(case.table(docs), same=["a", "b"], **options), similarity_matrix(docs, metric=metric)
    kept = []
    for group in case.single_rows():
        homes = [home for home in kept if scores[group[0], home[0]] >= 0.5 and case.can_hold(home + group)]
        if homes:
            max(homes, key=lambda home, row=group[0]: scores[row, home[0]]).extend(group)
        else:
            kept.append(group)
    assert result.labels.tolist() == case.joined(kept, scores)
    assert result.score == pytest.approx(scores[result.removed, result.duplicate_of])


@pytest.mark.parametrize(("linkage", "pooled"), [("average", fmean), ("connected", max)])
@settings(max_examples=15)
@given(case=cases, seed=st.integers(0, 99))
def test_average_and_connected(linkage, pooled, case, seed):
    points = np.random.default_rng(seed).normal(size=(N, 3))
    options = {"metric": "cosine", "threshold": 0.6, "keep": -case.turns, "decisions": case.decisions}
    result = dedup(case.table(points), same=["a", "b"], linkage=linkage, **options)
    scores, groups = similarity_matrix(points).tolist(), case.single_rows()
    while True:
        means = [(pooled([scores[i][j] for i, j in product(a, b)]), a, b) for a, b in combinations(groups, 2)]
        best = next(((a, b) for mean, a, b in sorted(means)[::-1] if mean >= 0.6 and case.can_hold(a + b)), None)
        if best is None:
            break
        groups = [group for group in groups if group not in best] + [best[0] + best[1]]
    assert result.labels.tolist() == case.joined(groups, scores)


@settings(max_examples=20)
@given(case=cases, seed=st.integers(0, 99))
def test_against(case, seed):
    docs = [doc or "w1" for doc in near_copies(N, seed, vocabulary=8)]
    table, scores = case.table(docs), similarity_matrix(docs, metric="jaccard")
    case.decisions = [(a % 24, 24 + b % 6, False) for a, b, _ in case.decisions]
    case.apart = [(a, b) for a, b, _ in case.decisions]
    decisions = [(a, b - 24, same) for a, b, same in case.decisions]
    result = dedup(
        table[:24], against=table[24:], metric="jaccard", threshold=0.4, same=("a", "b"), decisions=decisions
    )
    homes, expected = [[row] for row in range(24, N)], {}
    for row in range(24):
        if open_homes := [home for home in homes if scores[row, home[0]] >= 0.4 and case.can_hold([*home, row])]:
            home = max(open_homes, key=lambda home, row=row: scores[row, home[0]])
            home.append(row)
            expected[row] = home[0] - 24
    assert {left: right for left, right, _ in result} == expected


@pytest.mark.parametrize("linkage", ["keeper", "average", "connected"])
def test_examples_under_every_linkage(linkage):
    def labels(docs, **options):
        return dedup(docs, metric="cosine", linkage=linkage, **options).labels.tolist()

    assert labels(["plum jam"] * 5, same=[None, "Oslo", "Bergen", " OSLO", "bergen"]) == [0, 0, 2, 0, 2]
    assert labels(["plum jam"] * 4, same=np.array([2024, 2025, 2024.0, 2025])) == [0, 1, 0, 1]
    assert labels(["plum jam", "engine oil"], same=["a", "b"], decisions=[(1, 0, True)]) == [0, 0]
    assert labels(["", "plum jam", "", ""], decisions=[(0, 1, True), (2, 3, True)]) == [1, 1, 2, 2]
    notices = [f"2025년 {term}학기 국가장학금 신청 안내" for term in (1, 2, "１")]
    assert (labels(notices), labels(notices, same_numbers=True)) == ([0, 0, 0], [0, 1, 0])
    dates = ["due 2025-03-04", "due 2025-04-03", "due", "Due!"]
    assert labels(dates, same_numbers=True, threshold=0.1) == [0, 1, 2, 2]


def test_keys_and_numbers_follow_the_tokenizer():
    docs, keys = ["plum jam http://a.example/1", "plum jam http://a.example/2"], ["Muñoz", "Munoz"]
    assert len(dedup(docs, same=keys, same_numbers=True, tokenizer=Tokenizer(fold=True, ignore="links"))) == 1
    assert len(dedup(docs, same=keys, tokenizer=Tokenizer(ignore="links"))) == 0


def test_keys_of_two_collections():
    ours, theirs = pd.DataFrame({"name": ["jam"], "zip": [7]}), pl.DataFrame({"title": ["jam"] * 2, "code": ["6", "7"]})
    for options in (
        {"same": {"zip": "code"}},
        {"same": "zip", "columns": ["name", "zip"], "other_columns": ["title", "code"]},
    ):
        assert dedup(ours, against=theirs, metric="cosine", **options).duplicate_of.tolist() == [1]
    assert dedup(["jam"], against=["jam"] * 2, same=(ours["zip"], theirs["code"])).duplicate_of.tolist() == [1]
    assert len(dedup(theirs, columns="title", metric="cosine", same=theirs["code"])) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"same": "zip"}, "key for each document"),
        ({"same": ["a"]}, "4 for docs. It has 1"),
        ({"same_numbers": "zip"}, "True or False"),
        ({"decisions": "answers.csv"}, "answers.csv"),
        ({"decisions": [(0, None, "keep"), (1, None, "keep"), (0, 1, True)]}, "must stay"),
        ({"decisions": [(0, 1)]}, r"decisions\[0\] must be \(left, right, same\)"),
        ({"decisions": [(0, -1, True)]}, "not by -1"),
        ({"decisions": [(0, 4, True)]}, "position 4, but docs has 4 rows"),
        ({"decisions": [(0, 1, "maybe")]}, '"maybe" is no answer'),
        ({"decisions": [(2, 2, False)]}, "that is one row"),
        (
            {"decisions": [(0, 1, True), (2, 1, True), (0, 2, False)]},
            r"docs\[0\] differs from docs\[2\], but docs\[0\] is the same as docs\[1\], and docs\[1\] is the same as",
        ),
        ({"against": ["a", "b"], "decisions": [(3, 0, True), (3, 1, True)]}, r"docs\[3\] is the same as against\[1\]"),
    ],
)
def test_bad_rules_are_named(options, message):
    with pytest.raises((InputError, TypeError), match=message):
        dedup(["a", "b", "c", "d"], **options)


def test_the_forms_of_decisions():
    columns = {"left": [0, 1, 0], "right": [2, 2, 1], "same": [True, None, False]}
    frame = pd.DataFrame(columns)
    for decisions in (
        frame,
        pl.DataFrame(columns),
        frame.to_dict("records"),
        frame.to_numpy(float),
        iter(frame.values),
    ):
        assert dedup(["jam", "jam", "oil"], decisions=decisions).labels.tolist() == [0, 1, 0]
    assert list(dedup(["jam", "oil"], against=["", "jam"], decisions=[(1, 0, 1), (0, 1, 0)])) == [(1, 0, 0.0)]


def test_a_scorer_is_taught_all_decisions_and_not_fitted_again(monkeypatch):
    lessons = []

    def taught(scorer, *arrays):
        lessons.append((scorer, [array.tolist() for array in arrays]))
        return VectorScorer(scorer.space)

    monkeypatch.setattr(VectorScorer, "taught", taught)
    first = dedup(["jam", "oil"], against=["jam", "tar"], decisions=[(0, 0, False)])
    assert with_decisions(first, decisions_of(first) + [(1, 1, True)]).removed.tolist() == [1]  # noqa: RUF005
    assert with_decisions(first, ()).removed.tolist() == [0]
    assert lessons == [(lessons[0][0], [[0], [2], [False]]), (lessons[0][0], [[0, 1], [2, 3], [False, True]])]


def test_a_large_group_with_blanks_is_settled_without_its_pairs(monkeypatch):
    monkeypatch.undo()
    seen, at_most = [], walk.at_most
    monkeypatch.setattr(
        "textsim.deduplication.greedy.at_most",
        lambda found, limit: at_most((seen.append(batch.size) or batch for batch in found), limit),
    )
    result = dedup(["plum jam"] * 6000, same=[None, "a", "b"] * 2000, metric="levenshtein", n_jobs=1)
    assert result.kept.tolist() == [0, 2]
    assert sum(seen) < 1_000_000  # of 14 million


def are_one_key(one, other):
    return len(dedup(["plum jam"] * 2, metric="cosine", same=[one, other]).removed) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (datetime(2024, 3, 5), "2024-03-05"),
        (date(2024, 3, 5), "5 MARCH 2024"),
        ("2024년 3월 5일", "2024/03/05"),
        ("1.50", 1.5),
        (np.float32(1.1), "1.1"),
        (float(np.float32(1.1)), 1.1),
        (Decimal("1.50"), 1.5),
        (Decimal("1E+3"), "1,000"),
        ("2024-03-05T09:00:00+09:00", datetime(2024, 3, 5, tzinfo=UTC)),
        ("2024-03-05T00:00:00Z", "2024-03-04 19:00-05:00"),
        ("500g", "0.5 KG"),
        ("010-1234-5678", "01012345678"),
    ],
)
def test_one_value_in_two_spellings_is_one_key(one, other):
    assert are_one_key(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("007", "7"), ("-5", "5"), ("5 g", "5 kg"), ("1.10.2", "1.1.2"), (datetime(2024, 3, 5, 9), "2024-03-05")],
)
def test_other_values_are_other_keys(one, other):
    assert not are_one_key(one, other)


def test_the_year_of_a_citation_is_one_key_with_or_without_its_day(tmp_path):
    years = ["2021//", "2021/04/03/", "2022"]
    (tmp_path / "a.ris").write_text("".join(f"TY  - JOUR\nTI  - Plum jam\nPY  - {year}\nER  - \n" for year in years))
    citations = textsim.read(tmp_path / "a.ris")
    assert dedup(citations, columns="title", metric="cosine", same="year").labels.tolist() == [0, 0, 2]
