"""Output that must not lose or change data, and failures that must leave nothing behind."""

import errno
import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from textsim import Index, InputError
from textsim.cli import screen
from textsim.errors import warn

TEXTSIM = [sys.executable, "-m", "textsim"]
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, signals or /dev")


@on_posix
def test_an_open_file_is_appended_to(textsim):
    Path("a.txt").write_text("plum\nplum\n")
    Path("all.txt").write_text("before\n")
    with Path("all.txt").open("ab") as file:
        Path("out").symlink_to(f"/dev/fd/{file.fileno()}")  # as /dev/stdout is
        textsim("dedup a.txt -o out")
    assert Path("all.txt").read_text() == "before\nplum\n"
    assert textsim("dedup a.txt -o /dev/stdout").out == "plum\n"


@on_posix
def test_a_file_that_an_input_folder_links_to_is_an_input(textsim):
    Path("notes.txt").write_text("plum")
    Path("articles/link.txt").symlink_to("../notes.txt")
    assert "is an input" in textsim("dedup articles --removed notes.txt", code=2).err
    assert Path("notes.txt").read_text() == "plum"


@on_posix
@pytest.mark.parametrize(
    "line", ["dedup products.csv -o loop.csv", "index add n.db products.csv --new --rejected loop.csv"]
)
def test_a_loop_of_links_is_one_message(textsim, folder, line):
    Path("loop.csv").symlink_to("loop.csv")
    before = set(folder.iterdir())
    assert textsim(line, code=2).err.count("\n") == 1
    assert set(folder.iterdir()) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv", "a.jsonl.gz", "a.jsonl.zst"])
def test_a_full_disk_is_one_message(textsim, name):
    Path(name).symlink_to("/dev/full")
    [line] = textsim(f"dedup products.csv -q -o {name}", code=2).err.splitlines()
    assert "No space left" in line


@on_posix
def test_a_hang_up_leaves_no_file(folder):
    before = set(folder.iterdir())
    command = [*TEXTSIM, "pairs", "-", "-o", "out.csv"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        while set(folder.iterdir()) == before and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGHUP)
        assert process.communicate(timeout=60)[1].count(b"\n") == 1
    assert (process.returncode, set(folder.iterdir())) == (2, before)


def test_the_formula_guard_can_be_turned_off(textsim):
    Path("a.jsonl").write_text('{"text": "+1 312 555 0100"}\n')
    for option, cell in (("--no-formula-guard", "+1 312 555 0100"), ("", "'+1 312 555 0100")):
        textsim(f"dedup a.jsonl -o a.csv {option}")
        assert Path("a.csv").read_text().splitlines() == ["text", cell]


def test_an_index_does_not_grow_unless_its_rejections_are_written(textsim):
    textsim("index add n.db -", stdin=b"plum\n")
    Path("long.txt").write_text(f"{'fig ' * 9000}\n" * 2)
    assert "32,767" in textsim("index add n.db long.txt --new --rejected r.xlsx", code=2).err
    assert (textsim("index info n.db --json").json["documents"], Path("r.xlsx").exists()) == (1, False)


def test_a_failed_first_add_leaves_no_index(textsim, folder):
    Path("a.csv").write_text("id,text\n1,plum\n1,pear\n")
    before = set(folder.iterdir())
    textsim("index add n.db a.csv", code=2)
    assert set(folder.iterdir()) == before


def test_rejected_lines_have_no_id_but_their_line(textsim):
    [row] = textsim("index add n.db - --new", stdin=b"fig\nplum\nplum\n").rows
    with Index("n.db") as index:
        assert (row["id"], row["line"], index.get(int(row["duplicate_of"]))) == ("", "3", "plum")


def test_a_transaction_is_undone_whole_and_a_failed_step_alone():
    index = Index()

    def add_and_fail():
        with index.transaction():
            index.add(["plum"])
            assert index.query("plum")
            raise KeyError

    with pytest.raises(KeyError):
        add_and_fail()
    with index.transaction():
        index.add(["fig"], ids=["a"])
        with pytest.raises(InputError):
            index.add(["pear", "fig"], ids=["b", "a"])
    assert (list(index), index.query("plum"), len(index.query("fig"))) == (["a"], [], 1)


@pytest.mark.filterwarnings("default")
def test_a_warning_is_one_plain_line(textsim, monkeypatch):
    monkeypatch.setattr(screen.Screen, "describe", lambda *_: warn("Mind\n  the gap."))
    assert textsim("dedup products.csv -q").err == "Warning: Mind the gap.\n"


def test_a_closed_pipe_on_windows_is_no_error(monkeypatch):
    def write(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    read_end, write_end = os.pipe()
    with io.TextIOWrapper(os.fdopen(write_end, "wb")) as pipe, Path("a.csv").open("w") as file:
        monkeypatch.setattr("sys.stdout", pipe)
        screen.Screen().pipe(write)
        monkeypatch.setattr("sys.stdout", file)
        with pytest.raises(InputError, match="Invalid argument"):
            screen.Screen().pipe(write)
    os.close(read_end)


def test_on_windows_patterns_are_filled_in_for_paths_alone(textsim, monkeypatch):
    for name in ("note1", "note2"):
        Path(name).write_text("plum\n")
    monkeypatch.setattr("textsim.cli.options.sys", type("Windows", (), {"platform": "win32"}))
    assert textsim("dedup note? --json").json["documents"] == 2
    assert textsim("compare note? note --json").json == textsim("compare note! note --json").json


def test_an_output_that_is_open_in_excel_is_refused_before_the_work(textsim, monkeypatch):
    def locked(path, *arguments, open=os.open):
        if Path(path).name == "out.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return open(path, *arguments)

    Path("out.csv").write_text("old")
    monkeypatch.setattr("os.open", locked)
    assert "open in another program" in textsim("dedup gone.csv -o out.csv", code=2).err
