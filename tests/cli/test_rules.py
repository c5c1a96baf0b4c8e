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
    assert "at jaccard 0.5 or more, by connected linkage." in textsim("dedup chain.txt -m jaccard").err
    assert textsim("match chain.txt chain.txt -m jaccard --json").json["threshold"] == 0.5


def test_several_partners_take_a_row_each(textsim, chain, folder):
    (folder / "ours.txt").write_text("zinc\nb c d e\n")
    run = textsim("match ours.txt chain.txt -k 2 -m jaccard --tokenizer words")
    assert [(row["left_id"], row["right_id"]) for row in run.rows] == [("1", ""), ("2", "2"), ("2", "1")]
    assert "2 rows: 1 matched" in run.err


@pytest.fixture
def shops(folder):
    (folder / "shops.csv").write_text("id,text,zip\na,Cafe 1,\nb,Cafe 1,10\nc,Cafe 1,20\nd,Cafe 2,10\n")
    (folder / "known.csv").write_text("id,text,code\nx,Cafe 1,20\ny,Cafe 1,10\n")


def column(run, name):
    return "".join(row[name] for row in run.rows)


def test_same(textsim, shops):
    assert column(textsim("dedup shops.csv -c text -m cosine -t 0.1 --same ZIP"), "id") == "ac"
    assert column(textsim("dedup shops.csv -c text -m cosine -t 0.1 --same-numbers"), "id") == "ad"
    assert (
        column(textsim("match shops.csv known.csv -c text -m cosine --same zip=code --same-numbers"), "right_id")
        == "xyx"
    )
    assert (
        'known.csv has no column "zip"' in textsim("match shops.csv known.csv -c text -m cosine --same zip", code=2).err
    )


def test_decisions(textsim, shops, folder):
    (folder / "answers.csv").write_text("left,right,same\na,b,no\nd,b,yes\n")
    assert column(textsim("dedup shops.csv -c text -m cosine --decisions answers.csv"), "id") == "ab"
    assert (
        "is an input" in textsim("dedup shops.csv -c text -m cosine --decisions answers.csv -o answers.csv", code=2).err
    )
    (folder / "answers.csv").write_text("left,right,same\na,x,no\nd,y,yes\n")
    assert column(textsim("match shops.csv known.csv -c text -m cosine --decisions answers.csv"), "right_id") == "yxxy"
    (folder / "answers.csv").write_text("left,right,same\na,b,no\nb,a,yes\n")
    assert (
        '"a" (docs[0]) differs from "b"'
        in textsim("dedup shops.csv -c text -m cosine --decisions answers.csv", code=2).err
    )


def test_mark_keeps_every_row(textsim, shops, folder):
    marked = ["id,text,zip,group,kept,score", "a,Cafe 1,,a,True,", "b,Cafe 1,10,a,False,1.0", "c,Cafe 1,20,c,True,"]
    assert textsim("dedup shops.csv -c text -m cosine --same zip --mark").out.splitlines()[:4] == marked
    textsim("dedup shops.csv -c text -m cosine --same zip --mark -o marked.csv")
    assert (folder / "marked.csv").read_text().splitlines()[:4] == marked
    assert column(textsim("dedup shops.csv -c text -m cosine --against known.csv --mark"), "group") == "xxx"
