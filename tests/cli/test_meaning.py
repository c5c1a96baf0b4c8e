import pytest
from encoders import ToyModel

from textsim.vectors import meanings


@pytest.fixture
def toy(monkeypatch, folder):
    """Any name loads the toy model."""
    monkeypatch.setattr(meanings, "load_model", lambda name: ToyModel())
    (folder / "jobs.txt").write_text("repair car\nplum jam\nmend automobile\n")
    return "--model toy --blend 0.9"


def test_the_commands_take_a_model(textsim, toy):
    assert textsim(f"dedup jobs.txt {toy}").out == "repair car\nplum jam\n"
    assert [(row["left"], row["right"]) for row in textsim(f"pairs jobs.txt {toy}").rows] == [("1", "3")]
    assert [row["cluster"] for row in textsim(f"cluster jobs.txt -k 2 {toy}").rows] == ["0", "1", "0"]
    assert textsim(f"compare car automobile --json {toy}").json["model"]["weight"] == pytest.approx(0.9)
    textsim("index add jobs.db jobs.txt")
    assert textsim(f"index query jobs.db -k 1 {toy}", "자동차 수리").rows[0]["text"] == "repair car"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dedup jobs.txt --blend 0.5", "--blend goes with --model"),
        ("dedup jobs.txt --model toy --blend 2", "from 0 to 1"),
        ("compare a b --model toy --metric all", "cannot be blended"),
        ("dedup jobs.txt --model toy --scheduler local -o out", "one machine"),
        ("index add jobs.db jobs.txt --model toy", "Add --new"),
        ("index query jobs.db car --k1 2", "--metric bm25"),
        ("dedup jobs.txt --metric bm25", "textsim index query"),
    ],
)
def test_what_cannot_work_is_refused(textsim, toy, line, message):
    assert message in textsim(line, code=2).err


def test_bm25_hits_come_with_a_snippet(textsim, folder):
    (folder / "notes.txt").write_text("engine oil\n" + "and so on " * 40 + "the Pumps \x1b[31mfailed\nplum jam\n")
    textsim("index add notes.db notes.txt --stem english")
    (hit,) = textsim("index query notes.db -m bm25 --b 0 --k1 0 -t 1.5", "pump pump").rows
    assert float(hit["score"]) > 1.5
    assert "the **Pumps** " in hit["snippet"]
    on_screen = textsim("index query notes.db pump -m bm25", terminal=True).err
    assert "Pumps" in on_screen
    assert "\x1b[31m" not in on_screen
