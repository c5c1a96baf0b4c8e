import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize("metric", ["cosine", "levenshtein"])
@pytest.mark.parametrize(
    ("options", "a", "b"),
    [
        ("--fold", "K.L.T. Muñoz", "KLT Munoz"),
        ("--ignore markup --ignore links", "<b>tea</b> @ann", "tea"),
        ("--ignore links,quotes", "> coffee?\ntea @ann", "tea"),
    ],
)
def test_fold_and_ignore(textsim, metric, options, a, b):
    assert textsim(f"compare --json -m {metric}", a, b).json["score"] < 1
    assert textsim(f"compare --json -m {metric} {options}", a, b).json["score"] == 1


def test_every_metric_side_by_side_is_folded(textsim):
    lines = textsim("compare Muñoz Munoz -m all --fold --tokenizer chars --ngram 2").out.splitlines()
    scores = dict(line.split()[:2] for line in lines)
    assert float(scores["cosine"]) == float(scores["levenshtein"]) == 1


@pytest.mark.parametrize("metric", ["cosine", "indel"])
def test_match_folds(textsim, metric):
    Path("a.txt").write_text("Inés Muñoz\n", "utf-8")
    Path("b.txt").write_text("Inés Muñozo\nInes Munoz\n", "utf-8")
    (row,) = textsim(f"match a.txt b.txt --fold -m {metric} --json").json["rows"]
    assert (row["right_text"], row["score"]) == ("Ines Munoz", 1)


def test_an_unknown_kind_is_refused_before_any_input_is_read(textsim):
    assert "Cannot ignore 'html'" in textsim("dedup absent.csv --ignore html", code=2).err


def test_a_stop_list_of_tags_may_hold_several_words(textsim):
    Path("stop.txt").write_text("machine learning\r\nmisc, to do\r\n")
    a, b = "Machine-Learning, misc, to do, python, machine", "python"
    assert textsim("compare --json --tokenizer tags --stop-words stop.txt", a, b).json["score"] == 0.5
    assert textsim("compare --json --stop-words stop.txt", a, b).json["score"] == 1


def test_a_version_1_index_takes_its_tokenizers_options(textsim):
    shutil.copy(Path(__file__).parents[1] / "index" / "index-v1.db", "old.db")
    Path("stop.txt").write_text("the")
    assert textsim("index query old.db tart --stop-words stop.txt --json").json["hits"] == 1
