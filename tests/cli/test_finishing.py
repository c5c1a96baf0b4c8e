"""--merge, --previous, several sources, --truth and --keep."""

import csv
import os
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import textsim as library

JANUARY = "id,name,phone\n007,Zinc Bar,\n008,ZINC BAR,+44 113 555 0142\n009,Harbour Cafe,555-0199\n"
FEBRUARY = "id,name,phone\n010,harbour cafe,\n011,Hilltop Bakery,555-0100\n012,Hilltop bakery,555-0101\n"
BY_NAME = "-c name -m cosine"


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def months(folder):
    Path("january.csv").write_text(JANUARY)
    Path("february.csv").write_text(FEBRUARY)


def test_merge_changes_no_value_and_python_agrees(textsim):
    assert "1 removed row held a value" in textsim(f"dedup january.csv {BY_NAME}").err
    run = textsim(f"dedup january.csv {BY_NAME} --merge --prefer name=last")
    assert run.rows[0] == {"id": "007", "name": "ZINC BAR", "phone": "+44 113 555 0142", "group": "007", "size": "2"}
    merged = library.dedup(library.read("january.csv"), columns="name", metric="cosine").merged({"name": "last"})
    assert run.rows == [{name: str(cell) for name, cell in row.items()} for row in merged]
    assert "held a value" not in run.err


def test_text_from_another_format_stays_text_in_a_spreadsheet(textsim):
    Path("a.jsonl").write_text('{"text": "=1+1"}\n')
    textsim("dedup a.jsonl --merge -o merged.csv")
    assert rows_of("merged.csv")[0]["text"] == "'=1+1"


def test_parquet_keeps_its_types(textsim):
    table = pa.table(
        {"name": ["fig", "Fig"], "n": pa.array([None, 3], pa.int8()), "w": pa.array([0.1, 1], pa.float32())}
    )
    pq.write_table(table, "a.parquet")
    textsim(f"dedup a.parquet {BY_NAME} --merge -o merged.parquet")
    textsim(f"dedup a.parquet {BY_NAME} --previous merged.parquet --mark -o marked.parquet")
    for name in ("merged.parquet", "marked.parquet"):
        assert pq.read_table(name).select(table.column_names).schema == table.schema
    assert pq.read_table("merged.parquet")["n"].to_pylist() == [3]


def test_previous_writes_old_rows_and_then_new_ones(textsim):
    textsim(f"dedup january.csv {BY_NAME} --mark -o state.csv")
    run = textsim(f"dedup february.csv {BY_NAME} --previous state.csv --mark -o next.csv --removed removed.csv")
    assert rows_of("next.csv")[:3] == rows_of("state.csv")
    assert [row["group"] for row in rows_of("next.csv")[3:]] == ["009", "011", "011"]
    assert [(row["id"], row["duplicate_of"]) for row in rows_of("removed.csv")] == [("010", "009"), ("012", "011")]
    assert "3 documents: 1 kept, 2 removed" in run.err
    assert "1 row joined the groups of the 3 earlier rows" in run.err
    assert (
        textsim(f"dedup february.csv {BY_NAME} --previous state.csv").out
        == "id,name,phone\n011,Hilltop Bakery,555-0100\n"
    )


def test_an_answer_merges_old_groups_and_the_output_says_so(textsim):
    textsim(f"dedup january.csv {BY_NAME} --mark -o state.csv")
    Path("answers.csv").write_text("left,right,same\n007,009,yes\n")
    run = textsim(f"dedup february.csv {BY_NAME} --previous state.csv --decisions answers.csv --mark")
    assert "the group 009 gave way to 007" in run.err
    assert [(row["group"], row["former_group"]) for row in run.rows[2:4]] == [("007", "009"), ("007", "")]


@pytest.mark.parametrize("saved", ["state.xlsx", "saved.csv"])
def test_a_state_that_a_spreadsheet_saved_again(textsim, saved):
    header = ["id", "name", "phone", "group", "kept", "score"]
    rows = [
        [9, "Harbour Cafe", "555-0199", 9, True, None],
        [8, "ZINC BAR", None, 7, False, 1],
        [7, "Zinc Bar", None, 7, True, None],
    ]
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append(row)
    book.save("state.xlsx")
    german = pd.DataFrame(rows, columns=header).assign(kept=["WAHR", "FALSCH", "WAHR"])
    german.to_csv("saved.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    run = textsim(f"dedup february.csv {BY_NAME} --previous {saved} --mark")
    *old, joined, new, its_copy = (row["group"] for row in run.rows)
    assert (old, joined, its_copy) == (["9", "7", "7"], "9", new)
    assert new not in ("7", "8", "9")


def test_a_damaged_state_writes_nothing(textsim):
    Path("state.csv").write_text("id,name,group,kept,score\n1,Zinc Bar,1,True,\n2,ZINC BAR,,False,1.0\n")
    assert "state.csv, line 3" in textsim("dedup february.csv --previous state.csv --mark -o next.csv", code=2).err
    assert not Path("next.csv").exists()


@pytest.fixture
def sources():
    customers = pd.read_csv("customers.csv", dtype=str).fillna("")
    customers[::2].to_csv("shop.csv", index=False)
    crm = customers[1::2].rename(columns=lambda name: f"crm {name[::-1]}" if name != "id" else "row_id")
    crm[crm.columns[::-1]].to_json("crm.jsonl", orient="records", lines=True)
    return customers


def test_files_with_other_headers_are_aligned(textsim, sources):
    run = textsim("dedup shop.csv crm.jsonl --mark")
    assert list(run.rows[0]) == [*sources.columns, "source", "group", "kept", "score"]
    assert [row["source"] for row in run.rows] == ["shop.csv"] * 10 + ["crm.jsonl"] * 10
    assert [row["name"] for row in run.rows] == [*sources.name[::2], *sources.name[1::2]]
    assert "crm eman for name" in run.err
    assert {row["group"] for row in run.rows} <= set(sources.id)
    assert len(textsim("dedup shop.csv crm.jsonl").rows) == len(textsim("dedup customers.csv").rows) == 14

    frames = {"shop.csv": pd.read_csv("shop.csv"), "crm.jsonl": pd.read_json("crm.jsonl", lines=True)}
    for given in (library.read(["shop.csv", "crm.jsonl"]), frames, list(frames.values())):
        assert library.dedup(given).marks()["kept"] == [row["kept"] == "True" for row in run.rows]


def test_a_column_is_named_as_one_source_names_it(textsim, sources):
    assert textsim("dedup shop.csv crm.jsonl -c name --json").json["columns"] == ["name"]


def test_a_source_joins_the_state_of_several(textsim, sources):
    textsim("dedup shop.csv crm.jsonl --mark -o state.csv")
    textsim("dedup crm.jsonl --previous state.csv --mark -o next.csv")
    rows = pd.read_csv("next.csv")
    assert set(rows.source[20:]) == {"crm.jsonl"}
    assert rows.group[20:].tolist() == rows.group[10:20].tolist()


def test_files_that_cannot_be_aligned_are_refused(textsim):
    Path("weather.csv").write_text("day,degrees\n2025-01-01,3.5\n2025-01-02,4.25\n")
    assert "cannot be aligned" in textsim("dedup customers.csv weather.csv -o out.csv", code=2).err
    assert not Path("out.csv").exists()


def test_a_truth_column_is_never_compared(textsim):
    Path("a.csv").write_text("id,name,thing\na,Zinc Bar,x\nb,ZINC BAR,y\nc,The Zinc,x\nd,zinc bar,\n")
    facts = textsim("dedup a.csv -m cosine --truth thing --json").json
    assert (facts["columns"], facts["truth"]["wrong"], facts["truth"]["missed"]) == (
        ["name"],
        [["b", "a"]],
        [["c", "a"]],
    )
    assert "precision 0.000" in textsim("dedup a.csv -m cosine --truth thing").err
    assert "never compared" in textsim("dedup a.csv -c thing --truth thing", code=2).err
    assert textsim("match a.csv a.csv -m cosine --truth thing --json").json["plan"]["other_columns"] == ["name"]


@pytest.mark.parametrize(
    "truth",
    [
        "id,group\n008,x\n007,x\n",
        "row,cluster\n0,a\n1,a\n2,b\n",
        "left,right,same\n007,008,yes\n",
        "left,right\n008,007\n",
    ],
)
def test_a_truth_file(textsim, truth):
    Path("truth.csv").write_text(truth)
    assert textsim(f"dedup january.csv {BY_NAME} --truth truth.csv --json").json["truth"]["right"] == 1


def test_keep_the_newest_file_or_the_last_by_its_number(textsim):
    Path("drafts").mkdir()
    for name, time in (("v2.md", 3_000_000), ("v9.md", 2_000_000), ("v10.md", 1_000_000)):
        Path("drafts", name).write_text("The plums are in the icebox.")
        os.utime(Path("drafts", name), (time, time))
    for keep, name in (("newest", "v2.md"), ("last", "v10.md")):
        textsim(f"dedup drafts --keep {keep} -o {keep}")
        assert [path.name for path in Path(keep).iterdir()] == [name]
    assert [row["id"] for row in textsim(f"dedup january.csv {BY_NAME} --keep max:id").rows] == ["008", "009"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--merge --mark", "Choose one"),
        ("--prefer name=last", "Add --merge"),
        ("--merge --prefer name", "COLUMN=RULE"),
        ("--merge --prefer name=best", "no rule"),
        ("--merge --against february.csv", "--previous"),
        ("--keep best", "keep must be"),
        ("--truth nothing", "no column"),
    ],
)
def test_wrong_options(textsim, options, message):
    assert message in textsim(f"dedup january.csv {options} -o out.csv", code=2).err
    assert not Path("out.csv").exists()
