"""An answer reaches the rows that it was given on, or none."""

import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import textsim
from textsim import InputError
from textsim.review.session import Session

HERE = Path(__file__).parent
ROWS = [
    {"id": "ab", "text": "The ferry leaves the north pier at noon", "price": "1.50", "day": "2024-01-05"},
    {"id": "AB", "text": "Engine oil is changed every spring", "price": "007", "day": "2024-02-06"},
    {"id": "c", "text": "At noon a ferry sails from the north pier", "price": "", "day": "2024-03-07"},
    {"id": "d", "text": "자두잼은 설탕과 함께 졸인다", "price": "1000", "day": "2024-04-08"},
]
FERRY = {ROWS[0]["text"], ROWS[2]["text"]}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def without_ids(rows):
    return [{name: cell for name, cell in row.items() if name != "id"} for row in rows]


def saved(rows):
    with Path("rows.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return textsim.read("rows.csv")


def run(docs, decisions=(), columns="text"):
    return textsim.dedup(docs, metric="cosine", columns=columns, decisions=decisions)


def answer(docs, *changes, columns="text"):
    Session(run(docs, columns=columns).run, Path("answers.csv")).change(changes)


def joined(rows, decisions="answers.csv", **options):
    ((left, right, _),) = run(saved(rows), decisions, **options)
    return {rows[left]["text"].strip(), rows[right]["text"].strip()}


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_file_of_each_version_opens(version):
    result = run(saved(ROWS), HERE / f"decisions-v{version}.csv")
    assert list(result.run.rule.decisions) == [(2, 0, True), (1, 3, False), *[(3, None, "keep")] * (version - 1)]


@pytest.mark.parametrize("prepare", [list, without_ids])
@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows[::-1],
        lambda rows: [dict.fromkeys(rows[0], "") | {"text": "a new row with no id"}, *rows],
        lambda rows: [row | {"note": "checked"} for row in rows[::-1]],
    ],
    ids=["re-sorted", "a blank id", "another column"],
)
def test_an_answer_follows_its_rows(prepare, change):
    answer(saved(prepare(ROWS)), (2, 0, True))
    assert joined(change(prepare(ROWS))) == FERRY


def test_through_a_spreadsheet_and_under_other_columns():
    answer(saved(without_ids(ROWS)), (2, 0, True), (1, 3, False), columns=["text", "price", "day"])
    prices, days = ["1.5", "7", "", "1,000"], ["1/5/2024", "06.02.2024", "3/7/24", "2024. 4. 8"]
    rows = [
        {"day": day, "text": f"{row['text']} ", "price": price}
        for row, price, day in zip(ROWS, prices, days, strict=True)
    ]
    pd.read_csv("answers.csv").to_excel("answers.xlsx", index=False)
    assert joined(rows[::-1], "answers.xlsx") == FERRY


@pytest.mark.parametrize("prepare", [list, without_ids])
@pytest.mark.parametrize("change", [lambda rows: rows[1:], lambda rows: [rows[0] | {"text": "The bus"}, *rows[1:]]])
def test_a_row_that_is_gone_or_changed_is_named(prepare, change):
    answer(saved(prepare(ROWS)), (2, 0, True))
    with pytest.raises(InputError, match=r'answers.csv, line 2: the row "(ab|2)" .* is gone from rows.csv'):
        joined(change(prepare(ROWS)))


def test_a_copy_does_not_stand_in_for_a_row_that_is_gone():
    for prepare in (list, without_ids):
        rows = prepare([*ROWS, ROWS[0] | {"id": "e", "day": "2025-01-01"}])
        Path("answers.csv").unlink(missing_ok=True)
        answer(saved(rows), (2, 0, True))
        with pytest.raises(InputError, match="is gone"):
            joined(rows[1:])


def test_equal_rows_and_rows_that_differ_only_in_spelling_stay_themselves():
    answer(["jam", "jam", "1.10", "1.1", "oil"], (1, 0, False), (2, 4, True), columns=None)
    result = run(["oil", "1.1", "jam", "1.10", "jam"], "answers.csv", None)
    assert list(result.run.rule.decisions) == [(4, 2, False), (3, 0, True)]


@pytest.mark.parametrize("twins", [("1.10", "1.1"), ("2024-01-05", "2024-05-01"), ("007", "7"), ("NA", "null")])
def test_a_row_that_a_spreadsheet_could_mistake_for_it_does_not_stand_in(twins):
    for own, other in (twins, twins[::-1]):
        Path("answers.csv").unlink(missing_ok=True)
        answer([own, other, "oil"], (0, None, "keep"), columns=None)
        with pytest.raises(InputError, match="is gone"):
            run([other, "oil"], "answers.csv", None)
        Path("answers.csv").unlink()
        answer([own, "oil"], (0, None, "keep"), columns=None)
        assert run([other, "oil", own], "answers.csv", None).run.rule.decisions.kept.tolist() == [2]


def test_an_answer_holds_whatever_holds_the_data():
    answer(saved(ROWS), (2, 0, True))
    frame = pd.read_csv("rows.csv", parse_dates=["day"])[::-1]
    frame.to_parquet("rows.parquet", index=False)
    for docs in (ROWS[::-1], frame, pl.read_csv("rows.csv").reverse(), textsim.read("rows.parquet")):
        assert [pair[:2] for pair in run(docs, "answers.csv")] == [(3, 1)]
    assert [pair[:2] for pair in run(list(frame.text), "answers.csv", None)] == [(3, 1)]


def test_vectors_have_fingerprints_too():
    vectors = np.eye(8)[:3] + 0.01
    answer(vectors, (0, 1, True), columns=None)
    assert run(vectors[::-1], "answers.csv", None).labels.tolist() == [0, 1, 1]


def test_an_id_that_was_typed_over_is_refused():
    answer(saved(ROWS), (2, 0, True))
    Path("answers.csv").write_text(Path("answers.csv").read_text().replace("c,ab", "c,d"))
    with pytest.raises(InputError, match='the id is "d", but the fingerprint is that of "ab"'):
        joined(ROWS)


def test_positions_from_read_decisions_are_checked_by_the_call():
    texts = [row["text"] for row in ROWS]
    textsim.write_decisions("answers.csv", [(2, 0, True)], docs=texts)
    decisions = textsim.read_decisions("answers.csv", range(4)) + [(0, 2, False)]  # noqa: RUF005
    assert list(run(texts[::-1], decisions, None).run.rule.decisions) == [(1, 3, True), (0, 2, False)]
    with pytest.raises(InputError, match="is gone"):
        run([*"wxyz"], decisions, None)


@pytest.mark.parametrize(
    ("rows", "line", "message"),
    [
        ([*ROWS, ROWS[3]], "5,3,no", r'blank or repeated ids.* 5 "자두잼.* and 3 "Engine oil'),
        (without_ids(ROWS), "3,2,yes", r'nothing in common.* 3 "Engine oil.* and 2 "The ferry'),
        (ROWS[1:], "c,ab,yes", 'no row with the id "ab"'),
    ],
)
def test_a_line_without_fingerprints_stops_where_it_may_name_other_rows(rows, line, message):
    Path("answers.csv").write_text(f"left,right,same\n{line}\n")
    with pytest.raises(InputError, match=message):
        joined(rows)
    with pytest.raises(InputError, match=message):
        joined(rows, textsim.read_decisions("answers.csv", saved(rows).ids))


def test_it_holds_by_line_number_on_rows_that_are_alike_and_can_be_given_fingerprints():
    Path("answers.csv").write_text("left,right,same\n4,2,yes\n")
    assert joined(without_ids(ROWS)) == FERRY
    table = saved([*ROWS, ROWS[3] | {"text": "x"}])
    textsim.write_decisions("answers.csv", textsim.read_decisions("answers.csv", table.ids), docs=table)
    assert joined(ROWS[::-1]) == FERRY


@pytest.mark.parametrize(("cell", "message"), [("v3-abc", "newer textsim"), ("12", "no fingerprint")])
def test_a_fingerprint_that_cannot_be_read(cell, message):
    Path("answers.csv").write_text(f"left,right,same,left_fingerprint,right_fingerprint\nc,ab,yes,{cell},\n")
    with pytest.raises(InputError, match=message):
        joined(ROWS)


def test_two_writers_lose_nothing():
    docs = [f"row {number}" for number in range(25)]
    sessions = [Session(run(each, columns=None).run) for each in (docs, docs[::-1])]
    assert sessions[0].path == sessions[1].path != Session(run(docs[1:], columns=None).run).path
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda session: [session.change([(row, None, "keep")]) for row in range(12)], sessions))
    assert sorted(run(docs, sessions[0].path, None).run.rule.decisions.kept) == [*range(12), *range(13, 25)]


def test_an_answer_that_contradicts_another_writers_is_not_saved():
    answer(ROWS, (0, 1, True), (1, 2, True))
    before = Path("answers.csv").read_bytes()
    with pytest.raises(InputError, match="contradict"):
        answer(ROWS, (0, 2, False))
    assert Path("answers.csv").read_bytes() == before
