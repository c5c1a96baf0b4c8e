"""What holds the data never changes the answer."""

import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textsim
from textsim.cli import main

CUSTOMERS = Path(__file__).parents[2] / "corpora" / "customers.csv"


def doors(frame, folder):
    """A table as each library holds it, and as files."""
    arrow = pa.Table.from_pandas(frame, preserve_index=False)
    frame.to_csv(folder / "rows.csv", index=False)
    frame.to_json(folder / "rows.jsonl", orient="records", lines=True)
    frame.to_parquet(folder / "rows.parquet")
    yield from (frame, pl.from_arrow(arrow), pl.from_arrow(arrow).lazy(), arrow, arrow.to_pylist())
    yield from (arrow.to_batches()[0], arrow.to_reader(), duckdb.from_arrow(arrow), iter(arrow.to_pylist()))
    yield from (textsim.read(folder / f"rows.{format}") for format in ("csv", "jsonl", "parquet"))


def kept_by_command(path, *options):
    output = path.with_name("marked.jsonl")
    with pytest.raises(SystemExit, match="0"):
        main(["dedup", str(path), "--mark", "-o", str(output), "--quiet", *options])
    return [json.loads(line)["kept"] for line in output.read_text().splitlines()]


def test_the_sample_customers_lose_their_six_duplicates_through_every_door(tmp_path):
    results = [textsim.dedup(door) for door in doors(pd.read_csv(CUSTOMERS), tmp_path)]
    assert len(results[0]) == 6
    assert {(result.plan, tuple(result.labels)) for result in results} == {(results[0].plan, tuple(results[0].labels))}
    assert kept_by_command(tmp_path / "rows.csv") == results[0].marks()["kept"]


COLUMNS = {
    "name": st.sampled_from(["Zinc Bar", "ZINC BAR", "Zink Bar", "Harbour Cafe", "한빛전자", None]),
    "text": st.sampled_from(
        [
            "The ferry leaves the north pier every hour until midnight.",
            "The ferry leaves the north pier evry hour until midnight",
            "The ferry leaves the south pier every hour until midnight.",
            "도서관은 매주 월요일에 문을 열지 않습니다.",
        ]
    ),
    "amount": st.sampled_from([120, 87.5, None]),
    "url": st.sampled_from(["https://example.org/a", "https://example.org/b"]),
    "label": st.sampled_from(["pos", "neg"]),
}


@st.composite
def frames(draw):
    names = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=4, unique=True))
    rows = draw(st.lists(st.fixed_dictionaries({name: COLUMNS[name] for name in names}), min_size=2, max_size=8))
    return pd.DataFrame(rows).assign(id=[f"r{row}" for row in range(len(rows))])


@settings(max_examples=15)
@given(frames(), st.sampled_from([None, "cosine", "auto"]))
def test_every_door_gives_one_plan_and_one_answer(frame, metric):
    with tempfile.TemporaryDirectory() as folder:
        first, *others = (textsim.dedup(door, metric=metric) for door in doors(frame, Path(folder)))
        options = ["--metric", metric] if metric else []
        assert kept_by_command(Path(folder, "rows.csv"), *options) == first.marks()["kept"]
    for other in others:
        assert (other.plan, other.labels.tolist()) == (first.plan, first.labels.tolist())


def test_one_column_is_a_list_of_texts_however_it_is_held():
    texts = ["How do I reset my password?", "How do I reset my pasword?", "How do I reset my router?"]
    frame = pd.DataFrame({"text": texts, "category": ["account", "billing", "account"]})
    for result in (textsim.dedup(texts), textsim.dedup(frame.text), textsim.dedup(frame, columns="text")):
        assert result.labels.tolist() == [0, 0, 2]
    assert textsim.dedup(frame).labels.tolist() == [0, 1, 2]


def test_a_ledger_is_not_compared_by_its_description(tmp_path):
    (tmp_path / "a.csv").write_text("date,description,amount\n2025-01-01,Rent,-900\n2025-02-01,Rent,-950\n")
    assert kept_by_command(tmp_path / "a.csv") == [True, True]


def test_a_frame_of_numbers_is_a_table():
    lines = pd.DataFrame({"order": [10248, 10248, 10249], "product": [11, 42, 14], "price": [14.0, 9.8, 18.6]})
    result = textsim.dedup(lines)
    assert (result.plan.kind, len(result)) == ("records", 0)


CONTEXT = "The lighthouse was built in 1871 on the rocks north of the harbour, and was tended by one family. " * 3


@pytest.mark.parametrize(
    ("rows", "apart_by"),
    [
        ({"context": [CONTEXT] * 2, "question": ["When was it built?", "Who tended it?"]}, "question"),
        ({"prompt": ["Describe this picture."] * 2, "image": ["a/cat.jpg", "a/dog.jpg"]}, "image"),
        ({"text": ["I loved it"] * 2, "label": ["pos", "neg"]}, "label"),
    ],
)
def test_all_of_a_documents_content_must_agree_and_the_summary_says_which_did_not(rows, apart_by, tmp_path, capsys):
    result = textsim.dedup(pd.DataFrame(rows))
    assert (result.plan.kind, len(result)) == ("documents", 0)
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(SystemExit):
        main(["dedup", str(tmp_path / "a.csv"), "-o", str(tmp_path / "b.csv")])
    said = capsys.readouterr().err
    assert apart_by in said.partition("stayed")[2]
    assert f"-c {next(iter(rows))}" in said


def test_provenance_may_differ_between_copies():
    row = {"text": CONTEXT, "url": "https://example.org/a", "source": "web", "created_at": "2025-01-01", "lang": "en"}
    result = textsim.dedup([row, row | {"url": "https://example.org/b", "source": "feed", "created_at": "2025-03-01"}])
    assert result.removed.tolist() == [1]
    assert list(result.plan.left_out) == ["url", "source", "created_at", "lang"]


def test_pairs_under_the_judge_are_the_same_from_the_command():
    command = [sys.executable, "-m", "textsim", "pairs", str(CUSTOMERS), "-m", "auto", "--json"]
    rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["rows"]
    assert len(rows) == len(textsim.pairs(pd.read_csv(CUSTOMERS), metric="auto")) >= 6


def test_chats_are_tables():
    chats = [{"messages": [{"role": "user", "content": text}]} for text in ("Plum jam?", "plum jam?", "Engine oil?")]
    assert textsim.dedup(chats, columns="messages.content").labels.tolist() == [0, 0, 2]


def test_marks_and_a_stored_index_are_left_out(tmp_path):
    frame = pd.read_csv(CUSTOMERS).drop(columns="id")
    marked = frame.assign(**textsim.dedup(frame).marks())
    marked.index = pd.MultiIndex.from_arrays([range(len(frame)), ["x"] * len(frame)], names=["line", "batch"])
    marked.to_parquet(tmp_path / "a.parquet")
    for door in (marked, textsim.read(tmp_path / "a.parquet")):
        result = textsim.dedup(door)
        assert (result.plan.columns, len(result)) == (tuple(frame.columns), 6)


def test_the_exact_name_of_a_column_wins(tmp_path):
    frame = pd.DataFrame({"name": ["plum", "plum"], "name ": ["jam", "oil"]})
    for door in doors(frame, tmp_path):
        assert len(textsim.dedup(door, columns="name ")) == 0


@pytest.mark.parametrize("metric", [None, "auto"])
@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", ""), ("a.csv", "name,city\n"), ("a.jsonl", ""), ("a.json", "[]")]
)
def test_nothing_gives_an_empty_result(tmp_path, name, content, metric):
    (tmp_path / name).write_text(content)
    assert kept_by_command(tmp_path / name, *(["-m", metric] if metric else [])) == []
    assert textsim.dedup([], metric=metric).kept.tolist() == []


@pytest.mark.parametrize("metric", [None, "cosine"])
def test_a_result_can_go_to_another_process(tmp_path, metric):
    for door in doors(pd.read_csv(CUSTOMERS), tmp_path):
        result = textsim.dedup(door, metric=metric)
        assert pickle.loads(pickle.dumps(result)).marks() == result.marks()
