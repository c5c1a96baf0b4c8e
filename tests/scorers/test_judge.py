import csv
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import textsim
from textsim import Index, InputError, Judge, Tokenizer, dedup, match

with (Path(__file__).parents[2] / "corpora" / "customers.csv").open(encoding="utf-8") as file:
    CUSTOMERS = list(csv.DictReader(file))
LABELS = [0, 1, 2, 0, 4, 5, 6, 1, 8, 9, 5, 6, 12, 13, 14, 8, 16, 17, 18, 0]
STORED = Path(__file__).with_name("judge-v1.json")


def shops(n, copies, seed=0):
    """Made-up shops, then a copy of the first few with a typo in the name and a blank. Also each row's original."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(3))

    towns = [word() for _ in range(8)]
    rows = [
        {
            "name": f"{word()} {word()} {rng.choice(['cafe', 'books', 'garage'])}",
            "street": f"{rng.randint(1, 99)} {word()} road",
            "town": rng.choice(towns),
            "phone": str(rng.randint(10**7, 10**8)),
        }
        for _ in range(n)
    ]
    rows += [
        row | {"name": row["name"][:3] + row["name"][4:], rng.choice(["street", "town"]): ""} for row in rows[:copies]
    ]
    return rows, [*range(n), *range(copies)]


@pytest.mark.parametrize("table", [list, pd.DataFrame, pl.DataFrame])
def test_a_table_is_judged_with_no_options(table):
    result = dedup(table(CUSTOMERS))
    assert result.labels.tolist() == LABELS
    assert result.judge.columns[:4] == ["name", "street", "town", "phone"]


def test_a_table_with_no_duplicates_loses_nothing():
    assert not len(dedup(shops(300, 0)[0]))
    assert not len(dedup([CUSTOMERS[row] for row in sorted(set(LABELS))]))


def test_a_table_of_three_rows():
    three = [CUSTOMERS[0], CUSTOMERS[4], CUSTOMERS[3]]
    assert dedup(three, columns=["name", "street", "town", "phone"]).labels.tolist() == [0, 1, 0]
    assert dedup(three).look_alikes[0].reason.startswith("signed_up differs")  # it may be a second order
    assert not len(dedup(CUSTOMERS[:3]))


@pytest.mark.parametrize(
    "useless",
    [
        lambda row: "crm",
        lambda row: "",
        lambda row: "N/A" if row % 2 else "web",
        lambda row: row + 1000,
        lambda row: f"{random.Random(row).getrandbits(128):032x}",
        lambda row: f"2025-03-{row % 28 + 1:02} 10:{row % 60:02}:{row % 47:02}",
    ],
    ids=["constant", "blank", "placeholder", "counter", "uuid", "time stamp"],
)
def test_a_useless_column_changes_nothing(useless):
    rows, originals = shops(200, 60)
    assert dedup([row | {"extra": useless(at)} for at, row in enumerate(rows)]).labels.tolist() == originals


def test_swapped_fields_are_still_copies():
    rows, originals = shops(200, 40)
    rows += [row | {"name": row["street"], "street": row["name"]} for row in rows[100:110]]
    assert dedup(rows).labels.tolist() == [*originals, *range(100, 110)]


def test_namesakes_are_told_apart_by_the_one_column_that_differs():
    rows, originals = shops(200, 40)
    rows = [{"title": row["name"], "by": row["street"], "number": row["phone"]} for row in rows]
    editorials = [{"title": "Editorial", "by": "The editors", "number": str(7919 * n % 10007)} for n in range(1, 30)]
    assert dedup(rows + editorials).labels.tolist() == [*originals, *range(240, 269)]


def test_a_series_is_held_back_and_the_explanation_says_so():
    rows, originals = shops(200, 40)
    rows = [row | {"volume": str(at % 37), "issue": str(at % 11)} for row, at in zip(rows, originals, strict=True)]
    series = [rows[100] | {"volume": str(50 + n // 4), "issue": str(1 + n % 4)} for n in range(24)]
    result = dedup(rows + series)
    assert result.labels.tolist() == [*originals, *range(240, 264)]
    assert result.explain(241, 240).columns[-1].note.endswith("strongly against a match; this keeps them apart")


@pytest.mark.parametrize("names", [["Harbour Cafe", "Harbour Books"], ["iPhone 12", "iPhone 13"]])
def test_look_alikes_in_a_short_list_stay(names):
    assert not len(dedup([*names, "Zinc Bar", "Hilltop Bakery"], metric="auto"))


def test_a_large_group_stays_whole():
    rows, _ = shops(400, 0)
    name = rows[0]["name"]
    typos = [name[:at] + letter + name[at + 1 :] for at in range(len(name)) for letter in "xyzq"]
    result = dedup(rows + [rows[0] | {"name": typo} for typo in typos])
    assert result.labels.tolist() == [*range(400), *[0] * len(typos)]


@pytest.mark.parametrize(
    "names",
    [
        ["Harbour Street Cafe", "Zinc Bar", "Hilltop Bakery", "Harbor Street Café"],
        ["한들시 솔바람 분식", "달빛 서점", "개울마을 세탁소", "한들시 솔바람분식"],
        ["北京大学第三医院", "上海图书馆", "广州南站", "北京大学 第三医院"],
        ["Книжный магазин Волна", "Кафе Причал", "Ремонт обуви", "книжный магазин «Волна» ООО"],
    ],
)
def test_a_list_of_names_in_any_script(names):
    assert dedup(names, metric="auto").labels.tolist() == [0, 1, 2, 0]
    assert [pair[:2] for pair in match(names[3:], names[:3], metric="auto")] == [(0, 0)]


def test_columns_are_aligned_by_their_content():
    rows, _ = shops(150, 80)
    theirs = [{"tel": row["phone"], "note": "new", "name": row["town"], "firm": row["name"]} for row in rows[150:]]
    found = match(rows[:150], theirs)
    assert found.left.tolist() == found.right.tolist() == list(range(80))
    assert set(found.judge.columns) == {"name / firm", "town / name", "phone / tel"}


def test_threads_order_and_headers_do_not_change_the_result(tune):
    tune(step_size=3200)
    rows, originals = shops(200, 60)
    one, three = (textsim.pairs(rows, metric="auto", threshold=1e-9, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert len(one) > 200
    assert list(one) == list(three)
    assert sorted(textsim.pairs(rows[::-1], metric="auto", threshold=1e-9).score) == sorted(one.score)
    backwards = [dict(zip("dcba", reversed(row.values()), strict=True)) for row in reversed(rows)]
    assert (259 - dedup(backwards, keep="last").labels[::-1]).tolist() == originals


def test_searches_agree_with_the_matrix_of_scores():
    rows = shops(40, 15)[0]
    rows += [*rows[:5], *rows[:2], dict.fromkeys(rows[0], "")]
    matrix = textsim.similarity_matrix(rows, metric="auto")
    assert matrix[0, 55] == 1
    assert not matrix[-1].any()
    found = textsim.pairs(rows, metric="auto", threshold=0.01)
    assert [pair[:2] for pair in found] == list(zip(*np.nonzero(np.triu(matrix, 1) >= 0.01), strict=True))
    assert found.score.tolist() == matrix[found.left, found.right].tolist()
    np.fill_diagonal(matrix, 0)
    best = textsim.nearest(rows, metric="auto", k=1)
    assert best.right.tolist() == matrix.argmax(axis=1)[best.left].tolist()


def test_explanation_gives_each_column_in_words():
    result = dedup(CUSTOMERS)
    why = result.explain(7, 1)
    evidence = {part.column: part for part in why.columns}
    assert why.score == result.score[result.removed.tolist().index(7)]
    assert (evidence["name"].a, evidence["name"].b) == ("The Hilltop Bakery Ltd", "Hilltop Bakery")
    assert evidence["phone"].note == "the same, and in no other row: strongly for a match"
    assert evidence["town"][3:] == (0, "blank, so it says nothing")
    assert f"probability {why.score:.4f}" in str(why)
    apart = {part.column: part for part in result.explain(4, 0).columns}
    assert apart["street"].weight < 0 < apart["town"].weight < evidence["phone"].weight
    assert apart["street"].note.endswith("against a match")


def test_a_saved_judge_gives_the_same_scores_and_holds_no_cell(tmp_path):
    rows, _ = shops(200, 60)
    first = dedup(rows, decisions=[(0, 200, True), (1, 201, False)])
    first.judge.save(tmp_path / "judge.json")
    again = dedup(rows, metric=Judge.load(tmp_path / "judge.json"))
    assert [again.explain(200 + row, row).score for row in range(60)] == [
        first.explain(200 + row, row).score for row in range(60)
    ]
    assert again.explain(205, 5).score != dedup(rows).explain(205, 5).score
    assert rows[0]["town"] not in (tmp_path / "judge.json").read_text()


def test_a_saved_judge_takes_next_months_file_and_names_missing_columns():
    judge = dedup(shops(200, 60)[0]).judge
    rows, originals = shops(100, 20, seed=1)
    shouted = [{"extra": "x"} | {name.upper(): cell for name, cell in row.items()} for row in rows]
    assert dedup(shouted, metric=judge).labels.tolist() == originals
    assert dedup(rows[100:], against=rows[:100], metric=judge).labels.tolist() == list(range(20))
    with pytest.raises(InputError, match=r"docs lacks: .*street.*phone"):
        dedup(rows, metric=judge, columns=["name", "town"])


def test_a_judge_of_format_1_keeps_its_columns_and_what_it_was_taught(tmp_path):
    judge, stored = Judge.load(STORED), json.loads(STORED.read_text())
    assert judge.columns == ["name", "street", "town", "phone"]
    assert dedup(CUSTOMERS, metric=judge).labels.tolist() == LABELS
    stored["correction"][0] -= 40  # as if every answer had been "different"
    (tmp_path / "strict.json").write_text(json.dumps(stored))
    assert not len(dedup(CUSTOMERS, metric=Judge.load(tmp_path / "strict.json")))
    judge.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text())["correction"][1:25] == stored["correction"][1:]


def test_a_judge_of_format_2_loads():
    judge = Judge.load(STORED.with_name("judge-v2.json"))
    assert judge.columns == ["name", "street", "town", "phone", "signed_up"]
    assert dedup(CUSTOMERS, metric=judge).labels.tolist() == LABELS


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored.update(version=3), "newer textsim"),
        (lambda stored: stored.update(format="textsim-vectorizer"), "not a saved judge"),
        (lambda stored: stored["fields"].pop(), "damaged"),
        (lambda stored: stored["rates"]["noisy"][0].__setitem__(0, -1), "damaged"),
        (lambda stored: stored["rates"].pop("usual_cosine"), "damaged"),
        (lambda stored: stored.update(correction=[1.0]), "damaged"),
    ],
)
def test_a_damaged_judge_is_refused(damage, message, tmp_path):
    stored = json.loads(STORED.with_name("judge-v2.json").read_text())
    damage(stored)
    (tmp_path / "judge.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=message):
        Judge.load(tmp_path / "judge.json")


def test_answers_teach_what_no_table_could_show():
    """Here another size is another product, and another seller is not."""
    rows = [
        {"name": row["name"], "size": f"{at % 9 + 1} kg", "seller": row["town"]}
        for at, row in enumerate(shops(200, 0)[0])
    ]
    sellers = sorted({row["seller"] for row in rows})
    rows += [row | {"seller": sellers[sellers.index(row["seller"]) - 1]} for row in rows[:60]]
    rows += [row | {"size": f"{(at + 4) % 9 + 1} kg"} for at, row in enumerate(rows[60:120], 60)]
    truth, decisions = np.array([*range(200), *range(60), *range(260, 320)]), []
    result = dedup(rows)
    assert (result.labels != truth).sum() > 20
    for _ in range(5):
        asked = result.questions(10)
        assert len(asked) == 10
        assert not {frozenset(pair[:2]) for pair in asked} & {frozenset(pair[:2]) for pair in decisions}
        decisions += [(left, right, truth[left] == truth[right]) for left, right, _ in asked]
        result = dedup(rows, decisions=decisions)
    assert (result.labels != truth).sum() <= 2


def test_a_model_is_one_more_witness():
    class Drinks:
        def encode(self, texts):
            return [["cafe" in text or "coffee" in text, "books" in text, 0.2] for text in texts]

    names = ["harbour street cafe", "harbour street coffee", "harbour street books", "zinc bar", "hilltop bakery"]
    plain, helped = (dedup(names, metric="auto", **model) for model in ({}, {"model": Drinks()}))
    assert helped.explain(0, 1).score > plain.explain(0, 1).score
    assert helped.explain(0, 2).score < plain.explain(0, 2).score
    assert helped.explain(0, 1).columns[-1].column == "(meaning)"


def test_a_frame_of_integers_is_a_table():
    numbers = pd.DataFrame({"account": [48211907, 90377125, 48211907], "phone": [5550101, 5550187, 5550101]})
    assert dedup(numbers).labels.tolist() == [0, 1, 0]
    assert dedup(numbers, metric="cosine").labels.tolist() == [0, 0, 0]


def test_it_heeds_what_a_tokenizer_ignores_and_refuses_the_rest():
    names = ["<b>Zinc</b> Bar", "Zinc Bar", "Hilltop Bakery"]
    assert dedup(names, metric="auto", tokenizer=Tokenizer(ignore="markup")).score.tolist() == [1.0]
    with pytest.raises(InputError, match="finds its own words"):
        dedup(names, metric="auto", tokenizer="chars")
    with pytest.raises(InputError, match="compares texts"):
        dedup(np.eye(3), metric="auto")
    with pytest.raises(InputError, match="auto"):
        Index().add_new(names, metric="auto")
    assert dedup(CUSTOMERS, tokenizer="chars").judge is None


@pytest.mark.parametrize("docs", [[], [""], ["a"], ["", None], [{"a": None}, {"a": ""}]])
def test_nothing_to_judge(docs):
    assert not len(dedup(docs, metric="auto"))
    assert not len(dedup(docs, metric="auto").questions())
    assert not len(match(docs, CUSTOMERS, metric="auto"))
    assert not len(match(CUSTOMERS, docs))
