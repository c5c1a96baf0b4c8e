import gzip
import json
import socket
import sys
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import near_copies

import textsim
from textsim.cli import main
from textsim.distributed.cluster import Cluster

DOCS = near_copies(90)
ROWS = [{"id": f"d{number}", "body": text} for number, text in enumerate(DOCS)]
PARTS = {"0": [], "1": ROWS[:40], "2": ROWS[40:]}


def lines(rows):
    return "".join(f"{json.dumps(row)}\r\n" for row in rows).encode()


@pytest.fixture
def run(client, tmp_path, monkeypatch, capsys):
    """Run ``textsim dedup`` beside a folder of shards; return what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("shards").mkdir()
    for name, rows in PARTS.items():
        pq.write_table(
            pa.Table.from_pylist(rows, pa.schema({"id": "string", "body": "string"})), f"shards/{name}.parquet"
        )
        Path(f"shards/{name}.jsonl.gz").write_bytes(gzip.compress(lines(rows)))

    def run(line, scheduler=client.scheduler.address, code=0):
        with pytest.raises(SystemExit) as exit:
            main(["dedup", *line.split(), "--scheduler", scheduler])
        printed = capsys.readouterr()
        assert exit.value.code == code, printed.err
        return printed

    return run


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_parquet_shards_on_a_cluster_of_its_own(run):
    expected = textsim.dedup(DOCS, keep="longest")
    facts = json.loads(run("shards/*.parquet -o clean/ --keep longest --json -j 1", scheduler="local").out)
    assert names("clean") == ["0.parquet", "1.parquet", "2.parquet"]
    assert pq.read_table("clean").to_pylist() == [ROWS[row] for row in expected.kept]
    assert (facts["documents"], facts["removed"], facts["empty"]) == (90, len(expected), len(expected.empty))
    assert [(row["id"], row["duplicate_of"]) for row in facts["removals"]] == [
        (f"d{a}", f"d{b}") for a, b, _ in expected
    ]


def test_json_lines_come_out_as_they_went_in(run):
    kept = [ROWS[row] for row in textsim.dedup(DOCS, metric="jaccard", tokenizer="chars").kept]
    printed = run("shards/*.gz -o clean -m jaccard --tokenizer chars --fail-above 1%", code=1)
    assert f"90 documents in 3 shards: {len(kept)} kept" in printed.err
    for name, rows in PARTS.items():
        written = gzip.decompress(Path(f"clean/{name}.jsonl.gz").read_bytes())
        assert written == lines(row for row in rows if row in kept)


def test_against_other_shards(run):
    run("shards/2.parquet --against shards/[01].jsonl.gz --removed removed.jsonl")
    removals = [json.loads(line) for line in Path("removed.jsonl").read_text().splitlines()]
    expected = [(f"d{a + 40}", f"d{b}", "1.jsonl.gz") for a, b, _ in textsim.dedup(DOCS[40:], against=DOCS[:40])]
    assert [(row["id"], row["duplicate_of"], Path(row["kept_file"]).name) for row in removals] == expected != []


def test_python_writes_what_the_command_does(run, client):
    run("shards/*.gz -o clean --removed removed.csv --keep last -c body")
    result = textsim.distributed.dedup_shards(
        "shards/*.gz", output="again", removed="again.csv", keep="last", column="body", client=client
    )
    assert result.removed.tolist() == textsim.dedup(DOCS, keep="last").removed.tolist() != []
    assert Path("again.csv").read_bytes() == Path("removed.csv").read_bytes()
    for name in PARTS:
        assert Path(f"again/{name}.jsonl.gz").read_bytes() == Path(f"clean/{name}.jsonl.gz").read_bytes()
    leaks = textsim.distributed.dedup_shards([Path("shards/2.parquet")], against="shards/1.*.gz", client=client)
    assert leaks.duplicate_of.tolist() == textsim.dedup(DOCS[40:], against=DOCS[:40]).duplicate_of.tolist() != []
    with pytest.raises(textsim.InputError, match="is an input"):
        textsim.distributed.dedup_shards("shards/*.gz", removed="shards/1.jsonl.gz", client=client)


@pytest.mark.parametrize("mishap", ["interrupt", "change"])
def test_a_broken_run_leaves_no_output(run, monkeypatch, mishap):
    submit = Cluster.submit

    def breaking(self, function, *inputs, **settings):
        if "target" in settings and settings["target"].name == "2.jsonl.gz":
            if mishap == "interrupt":
                raise KeyboardInterrupt
            Path("shards/2.jsonl.gz").write_bytes(lines(ROWS[:3]))
        return submit(self, function, *inputs, **settings)

    monkeypatch.setattr(Cluster, "submit", breaking)
    printed = run("shards/*.gz -o clean --removed removed.csv", code=130 if mishap == "interrupt" else 2)
    assert ("changed during the run" in printed.err) == (mishap == "change")
    assert names() == ["shards"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("shards/*.csv", "No file matches"),
        ("shards", "not a table"),
        ("shards/1.parquet shards/*.parquet", "named twice"),
        ("shards/*.gz -o shards", "already exists"),
        ("shards/*.gz -o clean.parquet", "names a folder"),
        ("shards/*.gz --report page.html", "--report"),
        ("nowhere://shards/*.gz", "Cannot read nowhere://"),
        ("shards/*.gz -c txet -o clean", '"id", "body"'),
    ],
)
def test_refusals(run, line, message):
    assert message in run(line, code=2).err
    assert names() == ["shards"]


def test_a_scheduler_that_is_not_there(run, monkeypatch, tune):
    tune(scheduler_seconds=0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in run("shards/*.gz -o clean", address, code=2).err
    assert "with a port" in run("shards/*.gz", "locale", code=2).err
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert ".[dask]" in run("shards/*.gz", "local", code=2).err
    assert names() == ["shards"]


def test_a_local_cluster_listens_on_loopback_alone(client):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
