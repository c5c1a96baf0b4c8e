import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import dedup_columns

import textsim
from textsim.report.data import Names, histogram
from textsim.report.page import gather
from textsim.review import threshold_analysis as thresholds

JAMS = ["plum jam with sugar and lemon", "engine oil", "Plum jam with sugar and lemon!", "?!"]


def words_of(page):
    return " ".join(re.sub(r"<style.*?</style>|<script.*?</script>|<.*?>", " ", page, flags=re.S).split())


def script_data(page):
    return json.loads(re.search("const RUN = (.*);", page)[1])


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
        replace(textsim.dedup(JAMS), _run=None).report()


@pytest.mark.parametrize(
    ("columns", "keywords", "expected"),
    [
        ([[]], {}, "documents 0"),
        ([["", None]], {}, "empty, and kept 2"),
        ([["plum", "oil"]], {}, "Nothing was removed"),
        ([JAMS], {"against": [[]]}, "against 0 documents"),
        ([["copied words"]], {"against": [["x", "a few copied words"]], "metric": "containment"}, "source 1 a few"),
        ([JAMS, ["", "", "", ""]], {}, "blank in both, so skipped"),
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


def test_weak_removals_come_first_and_the_rest_are_counted(tune):
    tune(report_groups=2, report_removals=4)
    docs = [[*"abcde"]] * 9 + [[*"abcd"], [*"uvwxyz"], [*"uvwxy"], ["k"], ["k"]]
    result = textsim.dedup(docs, metric="jaccard")
    groups = gather(result, Names(list(map(str, range(len(docs)))))).sections["groups"]
    assert [([view.left for view in card.pairs], card.more) for card in groups] == [([9, 1, 2], 6), ([11], 0)]
    assert "Showing 2 of 3 groups" in words_of(result.report())
    assert "and 6 more in this group" in words_of(result.report())


def test_a_large_run_lists_rows_up_to_a_size_and_those_that_it_shows(tune):
    tune(report_rows=1000)
    page = textsim.dedup(["harbor cafe"] * 5000 + ["plum jam", "Plum jam!"]).report()
    assert "and 4,974 more" in page
    assert "the ids of the first 1,000 rows" in page
    assert len(page) < 100_000
    assert script_data(page)["ids"]["later"] == {"5000": "5000", "5001": "5001"}
    assert script_data(page)["left"] == [*range(1, 1000), 5001]


def test_a_doubt_comes_before_a_weaker_removal():
    label = "Shake the bottle well, then take {} ml of the syrup after each meal with a glass of water"
    words = words_of(textsim.dedup([*JAMS[:1], f"{JAMS[0]} peel", label.format(5), label.format(50)]).report())
    assert words.index("a number changed: 50 ml, where the keeper has 5 ml") < words.index("peel")


def test_every_setting_is_shown():
    rows = [{"name": "plum jam", "shop": "north", "size": "1"}, {"name": "Plum jam!", "shop": "north", "size": "1"}]
    tokenizer = textsim.Tokenizer(stem="english", fold=True, ignore=["links"], ngram=(1, 2))
    keywords = {"same": "shop", "same_numbers": True, "linkage": "average", "decisions": [(0, 1, True)]}
    words = words_of(
        textsim.dedup(rows, metric="cosine", columns=["name", "size"], tokenizer=tokenizer, **keywords).report()
    )
    assert (
        "linkage average keep first columns name, size tokenizer auto ngram 1-2 stem english fold yes ignore links"
        " same shop same numbers yes decisions 1"
    ) in words


class Lengths:
    def encode(self, texts):
        return np.array([[len(text), text.count("l") * 9] for text in texts])


@pytest.mark.parametrize("job", [textsim.dedup, lambda docs, **keywords: textsim.match(docs[:2], docs[2:], **keywords)])
@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({"metric": "levenshtein"}, "metric levenshtein"),
        ({"model": Lengths(), "blend": 0.2}, "model Lengths blend 0.2"),
    ],
)
def test_every_scorer_has_a_page(job, keywords, expected):
    words = words_of(job(JAMS, **keywords).report())
    assert expected in words
    assert "Plum jam with sugar and lemon !" in words


@pytest.mark.parametrize("job", [textsim.dedup, lambda rows: textsim.match(rows[1:2], rows[:1] + rows[2:])])
def test_the_judges_evidence_is_shown_by_column(job):
    people = [("Ann Lee", "Leeds"), ("Ann Lea", "Leeds"), ("Bo Kim", "Seoul"), ("Cy Roe", "York")]
    result = job([{"name": name, "town": town} for name, town in people])
    words, (pair,) = words_of(result.report()), result
    assert f"{pair.score:.4f}"[:4] in words
    for evidence in result.explain(pair.left, pair.right).columns:
        assert re.search(f"{evidence.column} .* {re.escape(f'{evidence.weight:+.1f} {evidence.note}')}", words)


def test_an_earlier_answer_can_be_changed():
    page = textsim.dedup(JAMS, decisions=[(0, 2, False)]).report()
    assert "Answered earlier" in page
    assert script_data(page)["decisions"] == [[0, 2, False]]


@pytest.mark.parametrize(
    "keywords", [{"linkage": "connected"}, {"same": ["x", "", "y", "x"]}, {"decisions": [(0, 1, False)]}]
)
def test_other_thresholds_are_counted_under_the_runs_own_rules(keywords):
    docs = [[*"abcd"], [*"abcde"], [*"bcdef"], [*"cdefg"]]
    for threshold, removed, exact in thresholds.survey(textsim.dedup(docs, metric="jaccard", **keywords)).outcomes:
        assert (removed, exact) == (len(textsim.dedup(docs, metric="jaccard", threshold=threshold, **keywords)), True)


def test_a_match_counts_other_thresholds_and_shows_its_nearest_miss():
    left, right = [[*"abcd"], [*"klmn"], [*"uvwx"], []], [[*"abcd"], [*"klmo"], [*"uz"]]
    result = textsim.match(left, right, metric="jaccard")
    for threshold, matched, exact in gather(result, Names([*"0123"], [*"012"])).outcomes:
        assert (matched, exact) == (len(textsim.match(left, right, metric="jaccard", threshold=threshold)), True)
    assert "unmatched 2 u v w x nearest c u z" in words_of(result.report(other_ids=["a", "b", "c"]))


def test_samples_and_estimates_are_named(tune):
    tune(exact_analysis_rows=0, analysis_sample_rows=5)
    words = words_of(textsim.dedup([f"plum jam {n}" for n in range(20)]).report())
    assert "≈ marks an estimate" in words
    assert "kept, from a sample A random 5 of the 20 kept documents" in words


@pytest.mark.parametrize("threshold", [0.01, 0.5, 0.8, 0.83, 0.999, 1.0])
def test_the_histogram_holds_every_removal(threshold):
    bins = histogram(np.array([threshold - 1e-10, threshold, 1.0]), threshold)
    assert bins[0].low <= threshold <= bins[0].high
    assert (bins[0].pairs, sum(bin.pairs for bin in bins), bins[-1].high) == (2 if len(bins) > 1 else 3, 3, 1)
