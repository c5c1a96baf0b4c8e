"""Records on a cluster get the answer of one machine."""

import gzip
import json
import os
from pathlib import Path

import dask.dataframe
import fsspec
import pandas as pd
import psutil
import pytest
from distributed import Client

import textsim
from textsim import distributed
from textsim.cli import main
from textsim.distributed import gathered

BACKGROUNDS = Path(__file__).parents[1] / "scorers" / "reported" / "backgrounds.json.gz"
PEOPLE = pd.DataFrame(json.loads(gzip.decompress(BACKGROUNDS.read_bytes()))["people"])
"""200 unrelated rows, and then duplicates of the first 8."""


def spread(frame):
    return dask.dataframe.from_pandas(frame, npartitions=3)


@pytest.fixture
def many_steps(client):
    """The workers cut the judge's work into steps, as they do for a large table."""

    def set_step_size(size):
        from textsim.tuning import tuning

        tuning.step_size = size

    client.run(set_step_size, 20_000)
    yield
    client.run(set_step_size, 1 << 19)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"same": "city", "keep": "last"},
        {"decisions": [(200, 0, False), (5, 6, True)]},
        {"columns": ["name", "street"], "metric": "cosine", "threshold": 0.5},
        {"columns": "street", "same": "city"},
    ],
    ids=str,
)
def test_dedup_of_a_frame(client, many_steps, options):
    result, expected = distributed.dedup(spread(PEOPLE), client=client, **options), textsim.dedup(PEOPLE, **options)
    assert result.labels.tolist() == expected.labels.tolist()
    assert result.score == pytest.approx(expected.score, abs=1e-4)
    assert result.plan == expected.plan
    assert [each.reason for each in result.look_alikes] == [each.reason for each in expected.look_alikes]
    assert len(result)


def test_match_of_two_frames(client, many_steps):
    found = distributed.match(spread(PEOPLE[200:]), spread(PEOPLE[:200]), one_to_one=True, client=client)
    assert found.right.tolist() == found.left.tolist() == list(range(8))
    assert found.score == pytest.approx(textsim.match(PEOPLE[200:], PEOPLE[:200], one_to_one=True).score, abs=1e-4)


def test_a_frame_of_documents_stays_spread(client, monkeypatch):
    monkeypatch.setattr(gathered, "_end_to_end", None)
    pages = pd.DataFrame({"url": [f"https://example.org/{at}" for at in range(3)]})
    pages["text"] = ["How do I reset my password?", "What is 12 + 4?", "how do I reset my pasword?"]
    result = distributed.dedup(spread(pages), client=client)
    assert (result.labels.tolist(), result.plan.left_out) == ([0, 1, 0], {"url": "a link"})


@pytest.mark.parametrize("victim", [min, max])
@pytest.mark.parametrize("when", ["Comparing candidates", "Judging"])
def test_a_killed_worker_changes_nothing(client, many_steps, victim, when):
    killed = []

    def kill(stage, done, total):
        if stage == when and not killed:
            killed.append(victim(client.run(os.getpid).values()))
            psutil.Process(killed[0]).kill()

    result = distributed.dedup(spread(PEOPLE), client=client, progress=kill)
    client.wait_for_workers(2, timeout=60)
    assert killed
    assert result.labels.tolist() == textsim.dedup(PEOPLE).labels.tolist()


def test_the_command_marks_shards_under_decisions(client, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = PEOPLE.assign(id=[f"p{at}" for at in range(len(PEOPLE))])
    table[:100].to_csv("part.2.csv", index=False)
    table[100:].to_csv("part.10.csv", index=False)
    Path("answers.csv").write_text("left,right,same\np200,p0,no\n")
    for line in (f"part.*.csv -o marked --scheduler {client.scheduler.address}", "part.2.csv part.10.csv -o whole.csv"):
        with pytest.raises(SystemExit) as exit:
            main(["dedup", *line.split(), "--mark", "--decisions", "answers.csv", "--same", "city"])
        assert (exit.value.code, "Applied 1 answer" in capsys.readouterr().err) == (0, True)
    marked = pd.concat([pd.read_csv(f"marked/part.{at}.csv") for at in (2, 10)], ignore_index=True)
    pd.testing.assert_frame_equal(marked, pd.read_csv("whole.csv"), atol=1e-4)
    assert marked.kept[200]
    assert not marked.kept[201:].all()


def test_shards_at_an_address(tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe({"/feed/1.txt": b"plum jam\n", "/feed/2.txt": b"Plum jam!\npear tart\n"})
    with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
        outputs = {"output": tmp_path / "clean", "removed": tmp_path / "removed.csv"}
        distributed.dedup_shards("memory://feed/*.txt", client=client, **outputs)
        with pytest.raises(textsim.InputError, match="no such file"):
            distributed.dedup_shards("memory://feed/3.txt", client=client)
    memory.rm("/feed", recursive=True)
    assert (tmp_path / "clean" / "2.txt").read_text() == "pear tart\n"
    assert pd.read_csv(tmp_path / "removed.csv").kept_file.tolist() == ["memory:///feed/1.txt"]
