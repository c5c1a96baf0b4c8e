from pathlib import Path

REMOVED = {"c04": "c01", "c08": "c02", "c11": "c06", "c12": "c07", "c16": "c09", "c20": "c01"}


def removals(run):
    return {removal["id"]: removal["duplicate_of"] for removal in run.json["removals"]}


def test_auto_takes_every_column_but_the_id(textsim):
    run = textsim("dedup customers.csv --metric auto --json")
    assert removals(run) == REMOVED
    assert (run.json["metric"], run.json["threshold"]) == ("auto", 0.5)
    assert "Judged by name, street, town, phone" in textsim("dedup customers.csv -m auto").err
    assert "Judged by name, town." in textsim("dedup customers.csv -m auto -c name -c town").err


def test_a_plain_run_on_a_table_mentions_auto(textsim):
    assert "--metric auto" in textsim("dedup customers.csv -c name").err
    assert "--metric auto" in textsim("match products.csv catalogue.csv").err
    assert "--metric auto" not in textsim("dedup notices.jsonl").err
    assert "--metric auto" in textsim("dedup customers.csv", code=2).err
    assert "--metric auto" not in textsim("keywords customers.csv", code=2).err


def test_a_judge_is_saved_and_used_again(textsim):
    textsim("dedup customers.csv --metric auto --save-judge judge.json")
    assert removals(textsim("dedup customers.csv --judge judge.json --json")) == REMOVED
    assert "street" in textsim("dedup products.csv --judge judge.json", code=2).err
    assert "--metric auto" in textsim("dedup customers.csv --judge judge.json -m cosine", code=2).err
    assert "not a saved judge" in textsim("dedup customers.csv --judge products.csv", code=2).err
    textsim("dedup customers.csv --save-judge customers.csv", code=2)
    assert Path("customers.csv").read_text("utf-8").startswith("id,name")


def test_match_with_other_headers(textsim):
    Path("new.csv").write_text("tel,firm\n555-0156,Greenleaf Garden Ctr\n555-0199,Oak Joinery\n", "utf-8")
    first, second = textsim("match new.csv customers.csv --metric auto").rows
    assert (first["right_id"], second["right_id"]) == ("c07", "")
