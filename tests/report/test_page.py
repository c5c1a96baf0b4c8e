import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import dedup_columns

import textsim
from textsim.jobs import survey as thresholds
from textsim.report import data
from textsim.report.data import gather, histogram

JAMS = ["plum jam with sugar and lemon", "engine oil", "Plum jam with sugar and lemon!", "?!"]


def words_of(page):
    return " ".join(re.sub(r"<style.*?</style>|<script.*?</script>|<.*?>", " ", page, flags=re.S).split())


def test_the_page_is_returned_and_written(tmp_path):
    page = textsim.dedup(JAMS).report(tmp_path / "a.html", ids=pd.Series([*"abcd"], index=[3, 2, 1, 0]), title="잼")
    assert (tmp_path / "a.html").read_bytes() == page.encode()
    assert "removed c Plum jam with sugar and lemon ! kept a plum jam" in words_of(page)
    assert "were kept. d ?!" in words_of(page)
    assert "≈" not in page


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"ids": [1]}, "1 ids for 4"), ({"ids": "abcd"}, "must be a list"), ({"against_ids": [1]}, "Leave it out")],
)
def test_bad_ids_leave_the_old_file_alone(tmp_path, keywords, message):
    (tmp_path / "a.html").write_text("old")
    with pytest.raises(textsim.TextsimError, match=message):
        textsim.dedup(JAMS).report(tmp_path / "a.html", **keywords)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_result_without_its_documents_says_so():
    with pytest.raises(textsim.TextsimError, match="to_pandas"):
        replace(textsim.dedup(JAMS), _fitted=None).report()


@pytest.mark.parametrize(
    ("columns", "keywords", "expected"),
    [
        ([[]], {}, "documents 0"),
        ([["", None]], {}, "empty, and kept 2"),
        ([["plum", "oil"]], {}, "Nothing was removed"),
        ([JAMS], {"against": [[]]}, "against 0 documents"),
        ([["copied words"]], {"against": [["x", "a few copied words"]], "metric": "containment"}, "source 1 a few"),
        ([JAMS, ["", "", "", ""]], {}, "columns 2, scored by the lowest"),
        ([[["a", "b"], ["b", "a"], "a b"]], {"metric": "jaccard"}, "removed 1 b a kept 0 a b"),
        ([[[1.0, 2.0], None, [1.0, 2.1]]], {}, "removed 2 [0] 1 [1] 2.1"),
        ([JAMS], {"tokenizer": str.split, "keep": [1, 2, 3, 4]}, "keep highest priority tokenizer split"),
        ([["a\ud800\0\u202e b", "a b"]], {}, r"\ud800\x00 \u202e"),
    ],
)
def test_every_kind_of_run_has_a_page(columns, keywords, expected):
    assert expected in words_of(dedup_columns(columns, **keywords).report())


def test_an_encoder_runs_only_once():
    class Encoder:
        calls = 0

        def encode(self, texts):
            self.calls += 1
            return np.array([[len(text), text.count("l") * 9] for text in texts])

    result = textsim.dedup(JAMS, vectorizer=(encoder := Encoder()))
    assert "vectorizer Encoder" in words_of(result.report())
    assert encoder.calls == 1


def test_weak_removals_come_first_and_the_rest_are_counted(monkeypatch):
    monkeypatch.setattr(data, "MAX_GROUPS", 2)
    monkeypatch.setattr(data, "MAX_REMOVALS", 4)
    docs = [[*"abcde"]] * 9 + [[*"abcd"], [*"uvwxyz"], [*"uvwxy"], ["k"], ["k"]]
    result = textsim.dedup(docs, metric="jaccard")
    groups = gather(result).groups
    assert [([match.id for match in group.matches], group.size) for group in groups] == [
        (["9", "1", "2"], 9),
        (["11"], 1),
    ]
    assert "Showing 2 of 3 groups" in words_of(result.report())
    assert "and 6 more in this group" in words_of(result.report())


def test_a_group_of_fifty_thousand_is_a_small_page():
    page = textsim.dedup(["harbor cafe"] * 50_000).report()
    assert "and 49,974 more" in page
    assert len(page) < 50_000


def test_samples_and_estimates_are_named(monkeypatch):
    monkeypatch.setattr(thresholds, "EXACT_UP_TO", 0)
    monkeypatch.setattr(thresholds, "SAMPLE_ROWS", 5)
    words = words_of(textsim.dedup([f"plum jam {n}" for n in range(20)]).report())
    assert "≈ marks an estimate" in words
    assert "kept, from a sample A random 5 of the 20 kept documents" in words


@pytest.mark.parametrize("threshold", [0.01, 0.5, 0.8, 0.83, 0.999, 1.0])
def test_the_histogram_holds_every_removal(threshold):
    bins = histogram(np.array([threshold - 1e-10, threshold, 1.0]), threshold)
    assert bins[0].low <= threshold <= bins[0].high
    assert (bins[0].removals, sum(bin.removals for bin in bins), bins[-1].high) == (2 if len(bins) > 1 else 3, 3, 1)
