import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import dedup_columns

import textsim
from textsim.report.data import histogram
from textsim.review import threshold_analysis as thresholds

JAMS = ["plum jam with sugar and lemon", "engine oil", "Plum jam with sugar and lemon!", "?!"]


def words_of(page):
    """The words of the page's markup, and then every text that its script is given."""

    def texts(value):
        if isinstance(value, dict | list):
            return [text for part in (value.values() if isinstance(value, dict) else value) for text in texts(part)]
        return [value] if isinstance(value, str) else []

    markup = re.sub(r"<style.*?</style>|<script.*?</script>|<.*?>", " ", page, flags=re.S)
    return " ".join(" ".join([markup, *texts(script_data(page))]).split())


def script_data(page):
    return json.loads(re.search("const DATA = (.*);", page)[1])


def test_the_page_is_returned_and_written(tmp_path):
    page = textsim.dedup(JAMS).report(tmp_path / "a.html", ids=pd.Series([*"abcd"], index=[3, 2, 1, 0]), title="잼")
    assert (tmp_path / "a.html").read_bytes() == page.encode()
    data = script_data(page)
    assert data["sides"][0]["rows"] == {str(row): [id, JAMS[row]] for row, id in enumerate("abcd")}
    assert (data["result"]["lists"]["paired"], data["result"]["empty"]) == ([[2, 0, 1.0, ""]], [3])
    assert str(textsim.dedup(JAMS).plan) in page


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
        ([[]], {}, "rows kept"),
        ([["", None]], {}, "rows kept"),
        ([JAMS], {"against": [[]]}, "against 0 rows"),
        ([["copied words"]], {"against": [["x", "a few copied words"]], "metric": "containment"}, "context a few"),
        ([JAMS, ["", "", "", ""]], {}, "blank in both, so skipped"),
        ([[["a", "b"], ["b", "a"], "a b"]], {"metric": "jaccard"}, "same b same a same a same b"),
        ([[[1.0, 2.0], None, [1.0, 2.1]]], {}, "changed [1] 2.1"),
        ([JAMS], {"tokenizer": str.split, "keep": [1, 2, 3, 4]}, "keep highest priority tokenizer split"),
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


def test_weak_removals_come_first_and_all_are_listed():
    docs = [[*"abcde"]] * 3 + [[*"abcd"], [*"uvwxyz"], [*"uvwxy"]]
    paired = script_data(textsim.dedup(docs, metric="jaccard").report())["result"]["lists"]["paired"]
    assert [pair[:2] for pair in paired] == [[3, 0], [5, 4], [1, 0], [2, 0]]


def test_a_large_run_holds_rows_up_to_a_size_and_those_that_matter_first(tune):
    tune(report_rows=500)
    docs = ["harbor cafe"] * 3000 + ["plum jam with lemon and sugar", "plum jam with lemon and sugar too", "oil"]
    data = script_data(textsim.dedup(docs, metric="cosine", decisions=[(3002, None, "keep")]).report())
    rows = set(map(int, data["sides"][0]["rows"]))
    assert (len(rows), {3000, 3001, 3002} - rows) == (500, set())
    assert {row for pair in data["result"]["lists"]["paired"] for row in pair[:2]} <= rows
    assert "holds 500 of 3,003 rows" in data["held"]


def test_a_doubt_comes_before_a_weaker_removal():
    label = "Shake the bottle well, then take {} ml of the syrup after each meal with a glass of water"
    page = textsim.dedup([JAMS[0], f"{JAMS[0]} peel", label.format(5), label.format(50)], metric="cosine").report()
    first, second = script_data(page)["result"]["lists"]["paired"]
    assert first[2] > second[2]
    assert "a number changed: 50 ml" in first[3]


def test_every_setting_is_shown():
    rows = [{"name": "plum jam", "shop": "north", "size": "1"}, {"name": "Plum jam!", "shop": "north", "size": "1"}]
    tokenizer = textsim.Tokenizer(stem="english", fold=True, ignore=["links"], ngram=(1, 2))
    keywords = {"same": "shop", "same_numbers": True, "linkage": "average", "decisions": [(0, 1, True)]}
    words = words_of(
        textsim.dedup(rows, metric="cosine", columns=["name", "size"], tokenizer=tokenizer, **keywords).report()
    )
    assert "Compared name, size" in words
    assert "keep first tokenizer auto ngram 1-2 stem english fold yes ignore links same shop same numbers yes" in words


class Lengths:
    def encode(self, texts):
        return np.array([[len(text), text.count("l") * 9] for text in texts])


@pytest.mark.parametrize("job", [textsim.dedup, lambda docs, **keywords: textsim.match(docs[:2], docs[2:], **keywords)])
@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({"metric": "levenshtein"}, "levenshtein"),
        ({"model": Lengths(), "blend": 0.2}, "model Lengths blend 0.2"),
    ],
)
def test_every_scorer_has_a_page(job, keywords, expected):
    words = words_of(job(JAMS, **keywords).report())
    assert expected in words
    assert "same Plum jam with sugar and lemon changed !" in words


@pytest.mark.parametrize("job", [textsim.dedup, lambda rows: textsim.match(rows[1:2], rows[:1] + rows[2:])])
def test_the_judges_evidence_is_shown_by_column(job):
    people = [("Ann Leeming", "Leeds"), ("Leeming, Ann", "Leeds"), ("Bo Kim", "Seoul"), ("Cy Roe", "York")]
    result = job([{"name": name, "town": town} for name, town in people])
    words, (pair,) = words_of(result.report()), result
    for evidence in result.explain(pair.left, pair.right).columns:
        assert re.search(f"{evidence.column} .* {re.escape(f'{evidence.weight:+.1f} {evidence.note}')}", words)


@pytest.mark.parametrize(
    "keywords", [{"linkage": "connected"}, {"same": ["x", "", "y", "x"]}, {"decisions": [(0, 1, False)]}]
)
def test_other_thresholds_are_counted_under_the_runs_own_rules(keywords):
    docs = [[*"abcd"], [*"abcde"], [*"bcdef"], [*"cdefg"]]
    for threshold, removed, exact in thresholds.survey(textsim.dedup(docs, metric="jaccard", **keywords).run).outcomes:
        assert (removed, exact) == (len(textsim.dedup(docs, metric="jaccard", threshold=threshold, **keywords)), True)


def test_a_match_counts_other_thresholds_and_shows_its_nearest_miss():
    left, right = [[*"abcd"], [*"klmn"], [*"uvwx"], []], [[*"abcd"], [*"klmo"], [*"uz"]]
    result = textsim.match(left, right, metric="jaccard")
    for threshold, matched, exact in script_data(result.report())["result"]["outcomes"]:
        assert (matched, exact) == (len(textsim.match(left, right, metric="jaccard", threshold=threshold)), True)
    assert script_data(result.report())["result"]["lists"]["near"] == [[2, 2, 0.2, ""]]


def test_samples_and_estimates_are_named(tune):
    tune(exact_analysis_rows=0, analysis_sample_rows=5)
    words = words_of(textsim.dedup([f"plum jam {n}" for n in range(20)], metric="cosine").report())
    assert "A random 5 of 20 rows were searched" in words


@pytest.mark.parametrize("threshold", [0.01, 0.5, 0.8, 0.83, 0.999, 1.0])
def test_the_histogram_holds_every_removal(threshold):
    bins = histogram(np.array([threshold - 1e-10, threshold, 1.0]), threshold)
    assert bins[0].low <= threshold <= bins[0].high
    assert (bins[0].pairs, sum(bin.pairs for bin in bins), bins[-1].high) == (2 if len(bins) > 1 else 3, 3, 1)
