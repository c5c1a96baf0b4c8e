import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from textsim import InputError, dedup, match, nearest, pairs

ROWS = [
    {"id": "a", "name": "Plum jam", "year": 2024, "note": None},
    {"id": "b", "name": "plum jam!", "year": 2025, "note": None},
    {"id": "c", "name": "Engine oil", "year": None, "note": "5 l"},
    {"id": "d", "name": "PLUM JAM", "year": 2024, "note": None},
]
every_library = pytest.mark.parametrize("table", [list, iter, pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])


@every_library
def test_dedup_checks_each_column_but_the_id(table):
    assert dedup(table(ROWS), metric="cosine").labels.tolist() == [0, 1, 2, 0]
    assert dedup(table(ROWS), metric="cosine", columns="NAME").labels.tolist() == [0, 0, 2, 0]
    assert dedup(table(ROWS), metric="levenshtein", columns=["name", "year"], threshold=0.7).labels.tolist() == [
        0,
        0,
        2,
        0,
    ]


@every_library
def test_the_other_calls_join_the_columns(table):
    joined, options = (
        ["Plum jam\n2024", "plum jam!\n2025", "Engine oil", "PLUM JAM\n2024"],
        {"columns": ["name", "year"]},
    )
    assert list(match(table(ROWS), table(ROWS), metric="cosine", **options)) == list(
        match(joined, joined, metric="cosine")
    )
    assert list(match(table(ROWS), ["plum 2025"], metric="cosine", **options)) == list(
        match(joined, ["plum 2025"], metric="cosine")
    )
    assert list(pairs(table(ROWS), threshold=0.3, metric="cosine", **options)) == list(pairs(joined, threshold=0.3))
    assert list(nearest(table(ROWS), metric="cosine", **options)) == list(nearest(joined))


def test_the_second_table_may_order_or_name_its_columns_otherwise():
    reordered, renamed = [{"Year": 2025, "note": "", "name": "plum jam"}], [{"title": "plum jam", "y": "2025"}]
    assert list(dedup(ROWS, against=reordered, metric="cosine")) == [(1, 0, 1.0)]
    options = {"columns": ["name", "year"], "other_columns": ["title", "y"], "metric": "cosine"}
    assert list(dedup(ROWS, against=renamed, **options)) == [(1, 0, 1.0)]
    assert len(dedup(ROWS, against=[], metric="cosine")) == len(dedup([], against=ROWS, columns="name")) == 0


def test_a_frame_of_numbers_is_vectors_under_a_named_metric_unless_columns_are_named():
    frame = pd.DataFrame([[1.0, 2.0], [2.0, 4.0], [1.0, 7.5]])
    assert dedup(frame, metric="cosine", threshold=0.999).labels.tolist() == [0, 0, 2]
    assert dedup(frame, columns=[0], metric="cosine").labels.tolist() == [0, 1, 0]


def test_cells_may_hold_tags_and_vectors():
    frame = pd.DataFrame({"tags": [["C++", "Go"], {"go", "#c++"}, ["C", "Go"]], "vector": [[1, 0], [0, 1], [2, 0]]})
    assert dedup(frame, columns="tags", metric="jaccard").labels.tolist() == [0, 0, 2]
    assert dedup(pl.DataFrame({"vector": frame.vector.tolist()}), metric="cosine").labels.tolist() == [0, 1, 0]


def test_a_pair_is_explained_by_column():
    why = dedup(ROWS, metric="cosine").explain(1, 0)
    assert why.score == 0
    assert why.columns == (
        ("name", "plum jam!", "Plum jam", 1.0, ""),
        ("year", "2025", "2024", 0.0, "the lowest"),
        ("note", "", "", 1.0, "blank in both, so skipped"),
    )
    assert "year   0.0000  the lowest" in str(why)


@pytest.mark.parametrize(
    ("docs", "options", "message"),
    [
        (ROWS, {"columns": "title"}, 'no column "title". Its columns are "id", "name"'),
        (ROWS, {"columns": []}, "names no column"),
        (ROWS, {"columns": 1.5}, "name of a column"),
        (["plum"], {"columns": "name"}, "goes with a table"),
        (ROWS, {"other_columns": "name"}, "there is none"),
        (ROWS, {"against": ["plum"]}, "other_columns"),
        ([ROWS[0], "plum"], {}, r"docs\[1\] is of type str"),
        ([{"name": {"first": "plum"}}, {"name": "jam"}], {}, r"docs\[0\].*nested"),
        (pd.DataFrame([["a", "b"]], columns=["x", "x"]), {}, "two columns of one name"),
    ],
)
def test_refusals(docs, options, message):
    with pytest.raises(InputError, match=message):
        dedup(docs, metric="cosine", **options)
