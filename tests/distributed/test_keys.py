import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from samples import near_copies

import textsim
from textsim import distributed
from textsim.cli import main

DOCS, OTHERS = near_copies(80, vocabulary=8), near_copies(30, seed=1, vocabulary=8)
RNG = np.random.default_rng(0)
KEYS, OTHER_KEYS = (RNG.choice(np.array(["a", " A", "b", "c", None]), size).tolist() for size in (80, 30))


def bag(items, parts=3):
    return dask.bag.from_sequence(items, npartitions=parts)


@pytest.mark.parametrize("metric", ["containment", "levenshtein"])
def test_keys_equal_those_of_one_machine(client, small_steps, metric):
    options, filled = {"metric": metric, "threshold": 0.6}, [key or "d" for key in KEYS]
    for docs, local, remote in (
        (DOCS, {"same": KEYS}, {"same": bag(KEYS, 2)}),
        (DOCS, {"same": filled}, {"same": filled}),
        (DOCS, {"same_numbers": True}, {"same_numbers": True}),
        (
            DOCS,
            {"against": OTHERS, "same": (KEYS, OTHER_KEYS)},
            {"against": bag(OTHERS), "same": (bag(KEYS), dask.dataframe.from_pandas(pd.Series(OTHER_KEYS), 2))},
        ),
    ):
        expected = textsim.dedup(docs, **local, **options).labels.tolist()
        assert distributed.dedup(bag(docs), client=client, **remote, **options).labels.tolist() == expected
        assert expected != textsim.dedup(docs, against=local.get("against"), **options).labels.tolist()
    with pytest.raises(textsim.InputError, match=r"80 for docs\. It has 30"):
        distributed.dedup(bag(DOCS), same=bag(OTHER_KEYS), client=client, **options)


def test_the_command(client, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "1.csv").write_text("id,text,zip\na,Cafe 1,\nb,Cafe 1,10\n")
    (tmp_path / "2.csv").write_text("id,text,zip\nc,Cafe 1,20\nd,Cafe 2,10\n")
    with pytest.raises(SystemExit) as exit:
        main(
            [
                *["dedup", "?.csv", "-t", "0.1", "--same", "zip", "--same-numbers", "-o", "out", "--scheduler"],
                client.scheduler.address,
            ]
        )
    assert exit.value.code == 0, capsys.readouterr().err
    assert ["".join(pd.read_csv(f"out/{shard}.csv")["id"]) for shard in "12"] == ["a", "cd"]
