"""An input that is too large to hold gives what the same input gives in memory."""

import gzip
import io
import json
import os
import pickle
import tempfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import textsim
from textsim.cli import main
from textsim.errors import InputError, LimitError
from textsim.files.source import content as raw
from textsim.files.source import limits
from textsim.runtime import memory
from textsim.tables import spooled
from textsim.tables.spooled import SpooledCells
from textsim.tuning import tuning

TEXTS = [
    f"{'회의록 ' * (n % 3)}report {n % 40} on topic{n % 40} " + " ".join(f"w{n % 40}x{k}" for k in range(12))
    for n in range(90)
]
ROWS = [{"id": f"r{n}", "text": None if n == 7 else text, "site": f"s{n % 2}"} for n, text in enumerate(TEXTS)]
SHINGLES = ["-m", "jaccard", "--tokenizer", "shingles", "--threshold", "0.7"]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(ROWS)
    frame.to_csv("a.csv", index=False)
    frame.to_parquet("a.parquet", row_group_size=25)
    for name, content in {
        "a.jsonl": as_lines(ROWS),
        "a.jsonl.gz": gzip.compress(as_lines(ROWS)),
        "a.txt": "\n".join(TEXTS).encode("cp949"),
        "a.json": json.dumps(ROWS).encode(),
        "few.jsonl": as_lines(ROWS[:1]),
        "rest.jsonl": as_lines(ROWS[1:50] + [row | {"late": [1]} for row in ROWS[50:]]),
        "chat.jsonl": as_lines({"messages": [{"role": "user", "content": text}]} for text in TEXTS),
    }.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def shrink(monkeypatch):
    """Make every input of more than a row or two a large one."""
    monkeypatch.setattr(limits, "HELD_BYTES", 400)
    monkeypatch.setattr(raw, "CHUNK_BYTES", 300)
    monkeypatch.setattr(tuning, "step_size", 16_000)
    monkeypatch.setattr(tuning, "prefilter_always", True)


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(arguments))
    return stopped.value.code or 0


@pytest.mark.parametrize(
    ("arguments", "extension"),
    [
        (["dedup", "a.jsonl", *SHINGLES], "jsonl"),
        (["dedup", "a.jsonl.gz", "--keep", "longest"], "jsonl.gz"),
        (["dedup", "a.csv", "-c", "text", "-c", "site"], "csv"),
        (["dedup", "a.csv", "--same", "site", "--same-numbers", "--mark", *SHINGLES], "csv"),
        (["dedup", "a.csv", "--ignore", "boilerplate"], "csv"),
        (["dedup", "a.txt", "--encoding", "cp949", "--linkage", "average"], "txt"),
        (["dedup", "a.parquet", *SHINGLES], "parquet"),
        (["dedup", "a.parquet"], "csv"),
        (["dedup", "a.json"], "json"),
        (["dedup", "few.jsonl", "rest.jsonl"], "jsonl"),
        (["dedup", "few.jsonl", "rest.jsonl"], "parquet"),
        (["dedup", "chat.jsonl", "-c", "messages.content"], "jsonl"),
        (["dedup", "rest.jsonl", "--against", "a.csv", "-c", "text", *SHINGLES], "jsonl"),
        (["dedup", "a.jsonl", "-m", "levenshtein"], "jsonl"),
        (["dedup", "a.jsonl", "-m", "chebyshev", "--threshold", "0.81"], "jsonl"),
        (["pairs", "a.jsonl", "-c", "text", "-c", "site"], "csv"),
        (["pairs", "a.parquet", "a.csv", *SHINGLES], "csv"),
        (["match", "a.jsonl", "a.csv"], "csv"),
    ],
)
def test_the_output_is_the_same(inputs, monkeypatch, arguments, extension):
    def outputs(name):
        names = [f"{name}.{extension}", *([f"{name}-removed.csv"] if arguments[0] == "dedup" else [])]
        assert run(*arguments, *(part for pair in zip(["-o", "--removed"], names, strict=False) for part in pair)) == 0
        return [(inputs / each).read_bytes() for each in names]

    held = outputs("held")
    shrink(monkeypatch)
    assert outputs("streamed") == held
    assert held[-1].count(b"\n") > 10


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.parquet"])
@pytest.mark.parametrize("piped", [False, True])
def test_python_streams_past_the_limit_on_a_file(inputs, monkeypatch, name, piped):
    expected = textsim.dedup(textsim.read(name)).removed.tolist()
    shrink(monkeypatch)
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BytesIO((inputs / name).read_bytes())))
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=inputs))

    records = textsim.read("-" if piped else name)
    result = textsim.dedup(records)
    records.write(f"kept-{name}", without=result.removed)
    assert isinstance(records.columns["text"], SpooledCells)
    assert not os.listdir(tempfile.gettempdir())  # noqa: PTH208
    assert result.removed.tolist() == pickle.loads(pickle.dumps(result)).removed.tolist() == expected
    assert list(textsim.read(f"kept-{name}").ids) == [f"r{row}" for row in result.kept]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_an_input_that_changes_is_an_error_and_nothing_is_written(inputs, monkeypatch, name):
    shrink(monkeypatch)
    records, path = textsim.read(name), inputs / name
    before = path.stat()
    (inputs / "new").write_bytes(path.read_bytes())
    os.utime(inputs / "new", ns=(before.st_atime_ns, before.st_mtime_ns))
    (inputs / "new").replace(path)
    with pytest.raises(InputError, match="changed during the run"):
        records.write(f"kept-{name}", without=[1])
    assert not list(inputs.glob("*kept*"))


def test_what_cannot_stream_says_so_if_it_cannot_fit(inputs, monkeypatch, capsys):
    shrink(monkeypatch)
    monkeypatch.setattr(spooled, "BYTES_A_CELL", 10**9)
    monkeypatch.setattr(memory, "free_memory", lambda: 10**9)
    assert run("dedup", "a.jsonl", "-o", "kept.jsonl") == 0
    for metric in ("levenshtein", "manhattan"):
        assert run("dedup", "a.jsonl", "-m", metric) == 2
        assert "needs 90.0 GB, and 1.0 GB of memory is free. Only dedup and pairs" in " ".join(
            capsys.readouterr().err.split()
        )
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(LimitError, match="save it as JSON Lines"):
        textsim.read("a.json")


def test_a_scratch_folder_that_cannot_be_written_is_named(inputs, monkeypatch):
    shrink(monkeypatch)
    monkeypatch.setattr(tempfile, "tempdir", str(inputs / "gone"))
    with pytest.raises(LimitError, match=r"Cannot write scratch files in .*gone.*TMPDIR"):
        textsim.read("a.jsonl")


def test_spooled_cells_read_as_a_list_does(monkeypatch):
    shrink(monkeypatch)
    cells = [*TEXTS, None, {"a": [1.5]}, "\ud800", ""]
    column = SpooledCells(cells)
    joined = spooled.end_to_end([["first"], column, column])
    for place in (0, -1, 50, slice(None), slice(3, 70), slice(80, 200), slice(5, 5), slice(None, None, 7)):
        assert column[place] == cells[place]
        assert joined[place] == ["first", *cells, *cells][place]
    rows = np.random.default_rng(0).integers(len(joined), size=150)
    assert joined.take(rows) == [["first", *cells, *cells][row] for row in rows]
    assert column.lengths.tolist() == [len(cell) if isinstance(cell, str) else 0 for cell in cells]
