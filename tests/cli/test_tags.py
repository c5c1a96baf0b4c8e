import json

import pytest

from textsim.files.aliases import read_aliases


@pytest.mark.parametrize("name", ["found.csv", "found.jsonl"])
def test_keywords_go_straight_into_the_tag_comparison(textsim, folder, name):
    lines = ["A water pump for solar power", "Plum jam", "Solar power and the water pump", "of the"]
    (folder / "notes.txt").write_text("\n".join(lines))
    assert "1 without any" in textsim(f"keywords notes.txt -o {name}").err
    run = textsim(f"pairs {name} --column keywords")
    assert "Comparing as tags" in run.err
    assert [(row["left"], row["right"], row["score"]) for row in run.rows] == [("1", "3", "1.0")]
    assert textsim("keywords notes.txt -k 1 --json").json["rows"][1]["keywords"] == ["Plum jam"]


@pytest.mark.parametrize("name", ["found.csv", "found.tsv", "found.json"])
def test_the_file_of_aliases_is_read_back_as_it_was_found(textsim, folder, name):
    tags = [
        ["kubernetes", "@types"],
        ["k8s", "@Types"],
        ["kubernetes", "a;b", "@types"],
        ["A;B", "쿠버 네티스", "쿠버네티스"],
    ]
    (folder / "projects.jsonl").write_text("\n".join(json.dumps({"tags": each}) for each in tags))
    assert "numeronym" in textsim(f"aliases projects.jsonl -o {name}").err
    expected = {"k8s": "kubernetes", "@Types": "@types", "A;B": "a;b", "쿠버네티스": "kubernetes"}
    expected |= {"쿠버 네티스": "kubernetes"}
    assert read_aliases(folder / name) == expected
    assert len(textsim(f"pairs projects.jsonl --aliases {name} -t 1").rows) == 1


def test_a_format_that_cannot_be_read_back_is_refused(textsim):
    assert ".csv, .tsv or .json" in textsim("aliases tags.jsonl -o found.parquet", code=2).err
