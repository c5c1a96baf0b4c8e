import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pty = pytest.importorskip("pty")

LABEL = "Shake the bottle well, then take {} ml of the syrup after each meal with a glass of water"
ROWS = {
    "a": LABEL.format(5),
    "b": LABEL.format(50),
    "c": "plum jam with lemon",
    "d": "plum jam with lemon zest \x1b[2J",
}


@pytest.fixture(autouse=True)
def table(folder):
    Path("rows.csv").write_text("id,text\n" + "".join(f'{id},"{text}"\n' for id, text in ROWS.items()))


@pytest.fixture
def reviewed(capsysbinary, monkeypatch):
    """Run a command in this process with some keys waiting in a terminal, and return what it showed."""
    from textsim.cli import main

    def run(line, keys, code=0):
        ours, theirs = pty.openpty()
        pytest.importorskip("tty").setcbreak(theirs)
        os.write(ours, keys.encode())
        with os.fdopen(ours), os.fdopen(theirs) as terminal, monkeypatch.context() as patch:
            patch.setenv("TERM", "dumb")
            patch.setattr("sys.stdin", terminal)
            patch.setattr("sys.stderr.isatty", lambda: True, raising=False)
            with pytest.raises(SystemExit) as exit:
                main([*line.split(), "--review"])
        shown = capsysbinary.readouterr().err.decode()
        assert exit.value.code == code, shown
        return shown

    return run


def lines_of(name):
    """Without the fingerprints."""
    lines = Path(name).read_text("utf-8-sig").splitlines()
    return [re.sub(r",(v2-[\w.-]+|\w+_fingerprint)", "", line) for line in lines]


def test_answers_are_saved_applied_and_not_asked_again(reviewed):
    shown = reviewed("dedup rows.csv -m cosine -o clean.csv", "\x1b[Dzdq")  # an arrow and a stray key do nothing
    assert "a number changed: 50 ml" in shown
    assert re.search(r"\[-50-\].*\{\+5\+\}", shown, re.S)
    assert "\\x1b" in shown
    assert "\x1b[2J" not in shown
    assert lines_of("rows-decisions.csv") == ["left,right,same", "b,a,no"]
    assert [line[0] for line in lines_of("clean.csv")[1:]] == [*"abcd"]

    assert "syrup" not in reviewed("dedup rows.csv -m cosine -o clean.csv", "s\x04").partition("1 answered")[0]
    assert lines_of("rows-decisions.csv")[1:] == ["b,a,no", "d,c,yes"]
    assert [line[0] for line in lines_of("clean.csv")[1:]] == [*"abc"]


def test_a_row_is_kept_and_the_summary_counts_the_answers(reviewed, textsim):
    assert "Applied 1 answer: 0 same, 0 different, 1 to keep." in reviewed("dedup rows.csv -m cosine -o c.csv", "xq")
    assert lines_of("rows-decisions.csv")[1:] == ["b,,keep,"]
    facts = textsim("dedup rows.csv -m cosine --decisions rows-decisions.csv --json").json
    assert (facts["answers"], facts["removed"]) == (1, 0)


def test_each_input_has_its_own_file(reviewed):
    Path("old").mkdir()
    for name in ("log.2024.csv", "log.2025.csv", "old/log.2024.csv", "log.2024.txt"):
        Path(name).write_text(f"text\nplum jam {name}\nPlum jam {name}!\n")
        assert "Saved 1 answer" in reviewed(f"dedup {name} --json", "dq")
    assert len(list(Path().glob("log.*-decisions.csv"))) == 4


def test_skip_and_undo(reviewed):
    reviewed("dedup rows.csv -m cosine -o clean.csv --decisions d.csv", "suu dq")
    assert lines_of("d.csv")[1:] == ["d,c,no"]
    reviewed("dedup rows.csv -m cosine -o clean.csv --decisions none.csv", "suq")
    assert lines_of("none.csv") == ["left,right,same"]
    reviewed("dedup rows.csv -m cosine -o clean.csv --decisions none.csv", "dq")
    assert lines_of("none.csv")[1:] == ["b,a,no"]


def test_the_files_own_notes_and_blank_answers_stay(reviewed):
    Path("d.csv").write_text("Left;Right;Same;note\nb;a;FALSE;dose\nc;a;;later\n")
    reviewed("dedup rows.csv -m cosine -o clean.csv --decisions d.csv", "sq")
    assert lines_of("d.csv") == ["Left,Right,Same,note", "b,a,no,dose", "c,a,,later,,", "d,c,yes,"]


def test_a_match_goes_on_to_the_next_candidate(reviewed):
    Path("left.csv").write_text("id,name\nx,Harbour Cafe\n")
    Path("right.csv").write_text("id,name\na,Harbour Cafe East\nb,Harbour Cafe North\n")
    assert "No pair is left" in reviewed("match left.csv right.csv -m cosine -o matched.csv --report r.html", "ds")
    assert lines_of("matched.csv")[1].startswith("x,Harbour Cafe,b,")
    assert "--decisions left-right-decisions.csv" in Path("r.html").read_text("utf-8")


def test_a_table_is_shown_by_column(reviewed):
    Path("people.csv").write_text("name,town\nAnn Lee,Leeds\nAnn Lea,Leeds\nBo Kim,Seoul\nCy Roe,York\n")
    assert re.search(r"town +Leeds +Leeds +\+\d\.\d \w", reviewed("dedup people.csv -m auto -o clean.csv", "q"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--decisions d.xlsx", ".csv file"),
        ("--decisions rows.csv", "part of the input"),
        ("--decisions no/d.csv", "no folder"),
        ("--decisions d.csv -o d.csv", "its own name"),
    ],
)
def test_a_file_that_cannot_take_the_answers(reviewed, options, message):
    assert message in reviewed(f"dedup rows.csv {options}", "sq", code=2)


def test_without_a_terminal(textsim):
    assert "needs a terminal" in textsim("dedup rows.csv --review", code=2).err


def test_a_kill_loses_no_answer():
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "textsim", "dedup", "rows.csv", "-mcosine", "-o", "clean.csv", "--review"]
    with (
        os.fdopen(ours, "r+b", buffering=0) as terminal,
        subprocess.Popen(arguments, stdin=theirs, stderr=theirs) as run,
    ):
        os.close(theirs)
        shown = b""
        for prompts, key in ((1, b"d"), (2, b"")):
            while shown.count(b"finish") < prompts:
                shown += terminal.read(4096)
            terminal.write(key)
        run.kill()
    assert run.returncode == -signal.SIGKILL
    assert lines_of("rows-decisions.csv")[1:] == ["b,a,no"]
