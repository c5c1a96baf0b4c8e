import json
import math
from pathlib import Path

import pytest

from textsim import METRICS

APPLES = "red apple", "green apple"


def test_compare_gives_the_score_and_why(textsim):
    result = textsim("compare --json", *APPLES).json
    assert result["score"] == pytest.approx(0.5)
    assert [list(result[part]) for part in ("shared", "only_a", "only_b")] == [["apple"], ["red"], ["green"]]
    assert "apple" in textsim("compare", *APPLES).out


def test_compare_by_every_metric(textsim):
    lines = dict(line.split(maxsplit=1) for line in textsim("compare -m all", *APPLES).out.splitlines()[1:])
    assert list(lines) == [*METRICS, "levenshtein", "damerau_levenshtein", "indel", "jaro_winkler"]
    assert {name for name in lines if lines[name] == "needs --corpus"} == {"mahalanobis", "seuclidean", "pearson"}
    with_corpus = textsim("compare -m all --corpus notices.jsonl --json", "water pump", "water").json
    assert None not in with_corpus["metrics"].values()
    assert "needs --corpus" in textsim("compare -m pearson", *APPLES, code=2).err


def test_compare_with_minkowski(textsim):
    distance = textsim("compare -m minkowski --p 3 --json", *APPLES).json["distance"]
    assert distance == pytest.approx((2 * math.sqrt(0.5) ** 3) ** (1 / 3))


def test_compare_files(textsim):
    names = "articles/sourdough.md articles/sourdough.html"
    assert textsim(f"compare --files {names} --json").json["score"] > 0.95
    assert "add --files" in textsim(f"compare {names}").err


@pytest.mark.parametrize(
    ("options", "a", "b", "score"),
    [
        ("--tokenizer tags", "Machine-Learning, #Python, C++", "python; machine learning; C#", 0.5),
        ("--aliases aliases.csv", "js, 머신러닝", "JavaScript | machine_learning", 1),
        ("--stem english --stop-words english", "the running dogs", "a dog runs", 1),
        ("--stop-words aliases.csv", "js plum", "plum", 1),
        ("--ngram 2 -m jaccard", "a b c", "b c a", 1 / 3),
    ],
)
def test_tokenizer_options(textsim, options, a, b, score):
    assert textsim(f"compare --json {options}", a, b).json["score"] == pytest.approx(score)


def test_pairs_within_one_input_and_across_two(textsim):
    Path("a.txt").write_text("plum jam\nfig\n=Plum jam\n")
    Path("b.csv").write_text("id,text\nf,fig\n")
    assert textsim("pairs a.txt").rows == [
        {"left": "1", "right": "3", "score": "1.0", "left_text": "plum jam", "right_text": "'=Plum jam"}
    ]
    assert [(row["left"], row["right"]) for row in textsim("pairs a.txt b.csv --json").json["rows"]] == [(2, "f")]
    assert "plum jam" in textsim("pairs a.txt", terminal=True).err


def test_too_many_pairs_point_to_dedup(textsim):
    assert "textsim dedup" in textsim("pairs - --max-pairs 5", stdin=b"plum\n" * 10, code=2).err


def test_delimited_tags_and_idf_weights(textsim):
    Path("a.csv").write_text("id,tags\na,web;rare\nb,web;rare;x\nc,web;y\nd,web;z\n")
    plain, weighted = (
        textsim(f"pairs a.csv -t 0.1 --json {metric}").json["rows"] for metric in ("", "-m weighted_jaccard")
    )
    assert [plain[0]["score"], plain[-1]["score"]] == pytest.approx([2 / 3, 1 / 3], abs=1e-6)
    assert weighted[-1]["score"] < plain[-1]["score"]


def test_match_keeps_unmatched_rows_and_both_sides_columns(textsim):
    rows = textsim("match products.csv catalogue.csv").rows
    assert ",".join(rows[0]) == "left_id,left_name,left_price,right_id,right_name,right_stock,score,margin"
    partners = ["K-17", "V-200", "V-350", "S-26", "B-03", "V-010", "R-06", "W-75", "L-11", "", "K-17", "T-02"]
    assert [row["right_id"] for row in rows] == partners
    assert (rows[9]["left_price"], rows[9]["score"]) == ("NA", "")


def test_match_without_a_threshold(textsim):
    Path("a.txt").write_text("garden gnome with a red hat and a small wheelbarrow\n")
    assert [textsim(f"match a.txt catalogue.csv --json -t {t}").json["matched"] for t in (0.6, 0)] == [0, 1]


def test_match_one_to_one(textsim):
    assert textsim("match products.csv catalogue.csv --one-to-one -o out.json --json").json["unmatched"] == 2
    partners = [row["right_id"] for row in json.loads(Path("out.json").read_bytes()) if row["right_id"]]
    assert len(set(partners)) == len(partners) == 10
    assert "Wool picnic blanket" in textsim("match products.csv catalogue.csv", terminal=True).err


def test_matrix_as_csv_json_table_and_picture(textsim):
    Path("a.csv").write_text("id,text\na,plum jam\nb,plum tart\nc,\n")
    assert textsim("matrix a.csv -m dice").out.split() == [
        "id,a,b,c",
        "a,1.0,0.5,0.0",
        "b,0.5,1.0,0.0",
        "c,0.0,0.0,0.0",
    ]
    assert textsim("matrix a.csv -m dice --distance --json").json["matrix"][0] == [0, 0.5, 1]
    assert "1.000  0.500  0.000" in textsim("matrix a.csv -m dice", terminal=True).err
    textsim("matrix a.csv --plot heat.png")
    assert Path("heat.png").read_bytes().startswith(b"\x89PNG")
    assert "textsim pairs" in textsim("matrix -", stdin=b"a\n" * 10_001, code=2).err


def test_cluster(textsim):
    Path("a.txt").write_text("plum jam\nengine oil\n\nplum jam tart\ndiesel engine oil\n")
    labels = [row["cluster"] for row in textsim("cluster a.txt -k 2").rows]
    assert labels in (["0", "1", "-1", "0", "1"], ["1", "0", "-1", "1", "0"])
    assert [cluster["size"] for cluster in textsim("cluster a.txt --json").json["clusters"]] == [2, 2]
    assert "engine oil" in textsim("cluster a.txt", terminal=True).err


def test_edit_distances_in_every_command(textsim):
    Path("a.txt").write_text("javascript\njavascirpt\npython\n")
    metric = "-m damerau_levenshtein --json"
    assert textsim(f"compare javascript javascirpt {metric}").json["edits"][0]["kind"] == "swap"
    assert textsim(f"dedup a.txt {metric} --report r.html").json["removals"][0]["score"] == 0.9
    assert [row["score"] for row in textsim(f"pairs a.txt {metric}").json["rows"]] == [0.9]
    assert textsim(f"match a.txt a.txt {metric}").json["rows"][0]["margin"] == 0.1
    assert textsim(f"matrix a.txt --distance {metric}").json["matrix"][0][:2] == [0, 1]
    assert textsim(f"index add a.db a.txt --new {metric}").json["added"] == 2
    assert textsim(f"index query a.db pyhton -k 1 {metric}").json["rows"][0]["text"] == "python"
    assert "needs vectors" in textsim(f"cluster a.txt {metric}", code=2).err
