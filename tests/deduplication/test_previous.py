import numpy as np
import pandas as pd
import polars as pl
import pytest
from samples import near_copies

import textsim


def groups(rows):
    return [row["group"] for row in rows]


@pytest.mark.parametrize("linkage", ["keeper", "average", "connected"])
@pytest.mark.parametrize("keep", ["first", "last"])
def test_no_old_mark_changes_and_no_id_is_used_again(linkage, keep):
    docs, marked = [{"text": text} for text in near_copies(150)], None
    for start in range(0, 150, 30):
        result = textsim.dedup(docs[start : start + 30], previous=marked, metric="cosine", linkage=linkage, keep=keep)
        before, marked = marked or [], result.marked()
        assert marked[: len(before)] == before
        assert [row["text"] for row in marked] == [doc["text"] for doc in docs[: start + 30]]
        kept = groups(row for row in marked if row["kept"])
        assert sorted(kept) == sorted(set(groups(marked)))
        assert result.marks()["group"] == groups(marked[len(before) :])
        assert len(result.kept) + len(result.removed) == 30
    assert len(kept) < 110


def test_new_rows_join_old_groups_or_each_other():
    old = textsim.dedup([{"id": "a", "text": "plum jam"}, {"id": "b", "text": "Plum jam!"}])
    marked = pd.DataFrame(old.marked()).assign(**old.marks(ids=["a", "b"]))
    new = pd.DataFrame({"id": ["c", "d", "e", "a"], "text": ["engine oil", "PLUM JAM", "Engine oil.", "rye bread"]})
    result = textsim.dedup(new, previous=marked)
    assert result.marks()["group"] == ["c", "a", "c", "3"]
    assert (result.removed.tolist(), result.duplicate_of.tolist()) == ([1, 2], [4, 0])
    assert result.merged()[["group", "size"]].values.tolist() == [["a", 3], ["c", 2], ["3", 1]]


def test_old_rows_are_not_compared_again():
    marked = [{"text": "plum jam", "group": group, "kept": True} for group in (7, 8)]
    marked.append({"text": "engine oil", "group": 7, "kept": False})
    assert groups(textsim.dedup(["rye bread"], previous=marked).marked()) == [7, 8, 7, 9]


@pytest.fixture(params=["keeper", "average", "connected"])
def bridged(request):
    """The new row is like the groups "x" and "y", and more like the first."""
    marked = [{"text": "a b c d", "group": "x", "kept": True}, {"text": "c d e f g", "group": "y", "kept": True}]
    marked.append({"text": "c d e f g", "group": "y", "kept": False})
    keywords = {"metric": "jaccard", "threshold": 0.5, "linkage": request.param}
    return lambda *answers: textsim.dedup(["a b c d e f"], previous=marked, decisions=answers, **keywords)


def test_a_row_that_bridges_two_groups_joins_one_and_is_asked_about(bridged):
    result = bridged()
    assert groups(result.marked()) == ["x", "y", "y", "x"]
    assert next(iter(result.questions()))[:2] == (0, 2)
    assert result.retired_groups == {}


@pytest.mark.parametrize("answer", [(0, 2, True), (1, 3, True)])
def test_only_an_answer_merges_two_groups(bridged, answer):
    result = bridged(answer)
    marked = result.marked()
    assert [(row["group"], row["kept"], row["former_group"]) for row in marked] == [
        ("x", True, None),
        ("x", False, "y"),
        ("x", False, "y"),
        ("x", False, None),
    ]
    assert result.retired_groups == {"y": "x"}
    later = textsim.dedup([{"id": "y", "text": "zinc"}], previous=marked).marked()
    assert later[-1]["group"] not in ("x", "y")
    assert later[1]["former_group"] == "y"


def test_answers_can_move_the_row_to_the_other_group(bridged):
    result = bridged((0, 2, True), (0, 1, False))
    assert groups(result.marked()) == ["x", "y", "y", "y"]
    assert all(0 not in pair[:2] for pair in result.questions())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="group"), 'no column "group"'),
        (lambda frame: frame.assign(group=[0, None, 2]), "is blank"),
        (lambda frame: frame.assign(group=[0, 5, 2]), "0 kept rows"),
        (lambda frame: frame.assign(group=[0, 0, 0]), "2 kept rows"),
        (lambda frame: frame.assign(group=["1.23457E+11", "1.23457E+11", "2"]), "spreadsheet"),
        (lambda frame: frame.assign(group=[0, 0, "#REF!"]), "spreadsheet"),
        (lambda frame: frame.assign(kept=[True, "?", True]), "neither true nor false"),
        (lambda frame: frame.drop(columns="kept"), "several rows"),
        (lambda frame: frame.text, "must be a table"),
    ],
)
def test_damaged_marks_are_refused(change, message):
    marked = textsim.dedup(pd.DataFrame({"text": ["plum jam", "Plum jam!", "engine oil"]})).marked()
    with pytest.raises(textsim.TextsimError, match=message):
        textsim.dedup(["rye bread"], previous=change(marked))


def test_merged_rows_serve_as_previous_too():
    merged = textsim.dedup(pl.DataFrame({"text": ["plum jam", "Plum jam!", "engine oil"]})).merged()
    marked = textsim.dedup(pl.DataFrame({"text": ["Engine oil"]}), previous=merged).marked()
    assert marked.rows() == [("plum jam", 0, True, None), ("engine oil", 2, True, None), ("Engine oil", 2, False, 1.0)]


def test_the_users_own_group_column_is_left_alone():
    rows = pd.DataFrame({"text": ["plum jam", "engine oil"], "group": ["food", "food"], "size": np.int8([1, 2])})
    marked = textsim.dedup(rows[:1], metric="cosine").marked()
    marked = textsim.dedup(rows[1:], previous=marked, metric="cosine").marked()
    assert marked[["group", "size"]].equals(rows[["group", "size"]])
    assert marked.group_2.tolist() == [0, 2]


def test_against_a_marked_table_a_group_is_never_a_removed_row():
    marked = textsim.dedup(["a b c d", "a b c d e"], metric="jaccard").marked()
    result = textsim.dedup([{"text": "a b c d e"}], against=marked, metric="jaccard")
    assert (result.duplicate_of.tolist(), result.marks()["group"]) == ([1], [0])
