from pathlib import Path

REMOVED = {"c04": "c01", "c08": "c02", "c11": "c06", "c12": "c07", "c16": "c09", "c20": "c01"}


def removals(run):
    return {removal["id"]: removal["duplicate_of"] for removal in run.json["removals"]}


def test_auto_takes_every_column_but_the_id(textsim):
    run = textsim("dedup customers.csv --metric auto --json")
    assert removals(run) == REMOVED
    assert (run.json["metric"], run.json["threshold"]) == ("auto", 0.5)
    assert "Compared name, street, town, phone, signed_up as records" in textsim("dedup customers.csv -m auto").err
    assert "Compared name, town as records" in textsim("dedup customers.csv -m auto -c name -c town").err


def test_a_table_goes_to_the_judge_with_no_option(textsim):
    assert removals(textsim("dedup customers.csv --json")) == REMOVED
    assert textsim("match products.csv catalogue.csv --json").json["metric"] == "auto"
    assert "--metric auto" in textsim("pairs customers.csv", code=2).err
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
