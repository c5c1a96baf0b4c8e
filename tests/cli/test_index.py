import json
from pathlib import Path

from textsim import similarity


def test_add_query_remove_info(textsim):
    total = textsim("index add n.db notices.jsonl --json").json["added"]
    assert "stored already" in textsim("index add n.db notices.jsonl", code=2).err
    assert textsim("index add n.db notices.jsonl --replace --json").json["documents"] == total
    texts = {row["id"]: row["text"] for row in map(json.loads, Path("notices.jsonl").read_bytes().splitlines())}
    scores = {id: round(similarity("water pump", text, corpus=list(texts.values())), 6) for id, text in texts.items()}
    hits = [(row["id"], float(row["score"])) for row in textsim("index query n.db -k 3", "water pump").rows]
    assert hits == sorted(scores.items(), key=lambda hit: -hit[1])[:3]
    textsim("index remove n.db n01")
    assert "n05" in textsim("index query n.db", "shut off Tuesday main pump replaced", terminal=True).err
    assert textsim("index info n.db --json").json["documents"] == total - 1


def test_a_feed_can_be_run_twice(textsim):
    rows = textsim("index add n.db notices.jsonl --new").rows
    assert ("n05", "n01") in [(row["id"], row["duplicate_of"]) for row in rows]
    assert textsim("index add n.db notices.jsonl --new --rejected r.csv --json").json["added"] == 0
    assert "n05,n01,1" in Path("r.csv").read_text("utf-8")


def test_lines_get_new_ids_and_tags_are_remembered(textsim):
    assert [textsim("index add l.db - --json", stdin=b"plum\n").json["ids"] for _ in range(2)] == [[0], [1]]
    assert textsim("index remove l.db 1 --json").json["documents"] == 1
    textsim("index add t.db tags.jsonl")
    assert textsim("index query t.db --input tags.jsonl --json").json["metric"] == "jaccard"


def test_refusals(textsim):
    assert "no index" in textsim("index query gone.db plum", code=2).err
    assert "not a textsim index" in textsim("index add products.csv notices.jsonl", code=2).err
    assert "--new" in textsim("index add gone.db notices.jsonl -t 0.5", code=2).err
    assert not Path("gone.db").exists()
