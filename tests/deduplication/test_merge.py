import datetime
import decimal
from collections import Counter

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textsim

RULES = ["commonest", "longest", "first", "last", "max", "min"]


def by_key(rows, **keywords):
    """Groups the rows by their column "key" alone."""
    return textsim.dedup(rows, columns="key", metric="cosine", **keywords)


def one_group(**columns):
    return [{"key": "plum", **dict(zip(columns, cells, strict=True))} for cells in zip(*columns.values(), strict=True)]


CELLS = st.sampled_from([None, "", " ", "n/a", "a", "b", "Bb", "3", "12"])
ROWS = st.lists(
    st.fixed_dictionaries(
        {"key": st.sampled_from(["plum", "pear", "fig"]), "note": CELLS, "street": CELLS, "zip": CELLS, "city": CELLS}
    ),
    min_size=1,
    max_size=9,
)


@given(ROWS, st.dictionaries(st.sampled_from(["note", "street", "zip"]), st.sampled_from(RULES)))
def test_every_cell_comes_from_its_group_and_none_is_lost(rows, prefer):
    merged = by_key(rows).merged(prefer)
    assert [row["key"] for row in merged] == list(dict.fromkeys(row["key"] for row in rows))
    for row in merged:
        members = [member for member in rows if member["key"] == row["key"]]
        assert (row["size"], row["group"]) == (len(members), rows.index(members[0]))
        for name in ("note", "street", "zip", "city"):
            cells = [member[name] for member in members]
            assert row[name] in cells
            assert bool((row[name] or "").strip()) == any((cell or "").strip() for cell in cells)


@given(st.lists(st.sampled_from(["", "a", "b", "c"]), min_size=1, max_size=7), st.sampled_from(["first", "last"]))
def test_the_commonest_value_wins_and_the_keeper_breaks_a_tie(notes, keep):
    [row] = by_key(one_group(note=notes), keep=keep).merged()
    counts = Counter(filter(None, notes))
    best = [note for note in counts if counts[note] == max(counts.values())] or [""]
    own = notes[0 if keep == "first" else -1]
    assert row["note"] == (own if own in best else best[0])


@pytest.mark.parametrize(
    ("rule", "cells", "expected"),
    [
        ("longest", ["ab", "abcd", "abc"], "abcd"),
        ("first", ["", "b", "c"], "b"),
        ("last", ["a", "b", None], "b"),
        ("max", ["9", "10", ""], "10"),
        ("min", ["", "10", "9.5"], "9.5"),
        ("max", ["3 Feb 2024", "2023-12-30", "unknown"], "3 Feb 2024"),
        ("max", ["v9", "v10", "v2"], "v10"),
        ("all", ["a", "b", "a", ""], "a; b"),
        ("all", [["a", "b"], ["b", "c"]], ["a", "b", "c"]),
        (sum, [1, None, 4], 5),
        (sum, [None, None], None),
        ("commonest", ["n/a", "n/a", "555"], "555"),
    ],
)
def test_rules(rule, cells, expected):
    assert by_key(one_group(note=cells)).merged({"Note": rule})[0]["note"] == expected


def test_an_address_comes_from_one_row():
    rows = one_group(street=["12 Quay St", "12 Quay St", "4 Hill Rd", "5 Elm Rd"], zip=["", "LS1", "YO2", "YO2"])
    address = lambda prefer: [by_key(rows).merged(prefer)[0][name] for name in ("street", "zip")]  # noqa: E731
    assert address(None) == ["12 Quay St", "LS1"]
    assert address({"street": "last"}) == ["5 Elm Rd", "YO2"]


def test_a_missing_part_comes_from_a_row_that_agrees():
    rows = one_group(
        street=["Quay St", "Hill Rd", "Hill Rd", "Quay St"], city=["Leeds", "", "", ""], zip=["", "", "", "LS1"]
    )
    rows += one_group(street=["Elm Rd"] * 2, city=["", ""], zip=["YO2"] * 2)
    [row] = by_key(rows).merged({"street": "first"})
    assert (row["street"], row["city"], row["zip"]) == ("Quay St", "Leeds", "LS1")


TYPED = {
    "key": pa.array(["plum", "pear", "plum"]),
    "count": pa.array([None, 2, 3], pa.int16()),
    "weight": pa.array([None, 1.0, 0.1], pa.float32()),
    "price": pa.array([None, decimal.Decimal("1.50"), decimal.Decimal("2.25")], pa.decimal128(6, 2)),
    "seen": pa.array([None, 1, 2], pa.timestamp("ns", "Asia/Seoul")),
    "day": pa.array([None, None, datetime.date(2024, 3, 5)]),
}


@pytest.mark.parametrize("convert", [lambda table: table, pl.from_arrow, pa.Table.to_pandas])
def test_a_frame_keeps_its_type_and_those_of_its_columns(convert):
    frame = convert(pa.table(TYPED))
    merged = by_key(frame).merged()
    assert type(merged) is type(frame)
    own, given = (pa.table(each).select(list(TYPED)) for each in (merged, frame))
    assert own.equals(pa.concat_tables([given.slice(2), given.slice(1, 1)]))


def test_pandas_keeps_its_index_its_categories_and_its_numbered_columns():
    frame = pd.DataFrame({"key": ["plum", "plum"], 0: pd.Categorical([None, "x"]), "size": [1, 1]}, index=["a", "b"])
    merged = by_key(frame).merged()
    assert merged.to_dict("index") == {"a": {"key": "plum", 0: "x", "size": 1, "group": "a", "size_2": 2}}
    assert merged[0].dtype == frame[0].dtype


def test_a_verified_text_is_the_keepers():
    whole = "The harbour reopens on Monday after the storm, and ferries will run every hour from the north pier."
    rows = [{"text": whole, "url": ""}, *[{"text": whole.upper(), "url": "https://example.org/a"}] * 2]
    assert textsim.dedup(rows).merged() == [{"text": whole, "url": "https://example.org/a", "group": 0, "size": 3}]


def test_removed_rows_with_values_that_their_keeper_lacks():
    assert by_key(one_group(a=["x", "", "y", ""], b=["", "", "", "z"])).with_extra_values.tolist() == [3]


@pytest.mark.parametrize(
    ("prefer", "message"), [({"note": "best"}, "no rule"), ({"notes": "max"}, "no column"), ("max", "a rule for each")]
)
def test_wrong_preferences_are_refused(prefer, message):
    with pytest.raises(textsim.TextsimError, match=message):
        by_key(one_group(note=["a", "b"])).merged(prefer)


def test_rows_are_not_merged_across_against():
    with pytest.raises(textsim.InputError, match="previous"):
        textsim.dedup(["plum"], against=["plum"]).merged()


@pytest.mark.parametrize(
    ("keep", "cells", "kept"),
    [
        ("max:seen", ["9", "10", ""], 1),
        ("min:seen", ["", "10", "9"], 2),
        ("max:seen", ["03/02/2024", "25/01/2024", "01/03/2024"], 2),
        ("max:seen", [1_700_000_000_000_000_001, 1_700_000_000_000_000_002], 1),
    ],
)
def test_keep_by_a_column_that_is_then_not_compared(keep, cells, kept):
    result = textsim.dedup(one_group(seen=cells), metric="cosine", keep=keep)
    assert result.kept.tolist() == [kept]
    assert result.plan.left_out == {"seen": "chooses the keeper"}


@pytest.mark.parametrize("keep", ["newest", "max:seen"])
def test_plain_texts_have_no_times_or_columns(keep):
    with pytest.raises(textsim.InputError, match=keep):
        textsim.dedup(["plum"], keep=keep)
