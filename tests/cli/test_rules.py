import pytest

from textsim.scorers.table import SCORERS


@pytest.fixture
def chain(folder):
    (folder / "chain.txt").write_text("a b c d\nb c d e\nc d e f\nd e f g\n")


def test_linkage(textsim, chain):
    assert textsim("dedup chain.txt -m jaccard -t 0.6").out == "a b c d\nc d e f\n"
    assert textsim("dedup chain.txt -m jaccard -t 0.6 --linkage connected").out == "a b c d\n"


def test_the_summary_gives_the_scorers_own_defaults(textsim, chain, monkeypatch):
    monkeypatch.setitem(SCORERS, "jaccard", SCORERS["jaccard"]._replace(threshold=0.5, linkage="connected"))
    assert "(75.0%) at jaccard 0.5 or more, by connected linkage." in textsim("dedup chain.txt -m jaccard").err
    assert textsim("match chain.txt chain.txt -m jaccard --json").json["threshold"] == 0.5


def test_several_partners_take_a_row_each(textsim, chain, folder):
    (folder / "ours.txt").write_text("zinc\nb c d e\n")
    run = textsim("match ours.txt chain.txt -k 2 -m jaccard --tokenizer words")
    assert [(row["left_id"], row["right_id"]) for row in run.rows] == [("1", ""), ("2", "2"), ("2", "1")]
    assert "2 rows: 1 matched" in run.err
