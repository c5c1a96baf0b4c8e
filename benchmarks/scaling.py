"""Dedup on two one-thread Dask workers, against two threads of one process: time, memory and bytes moved.

    python benchmarks/scaling.py DATA [--run 600000 4GB] [--run 3000000 2GB]

DATA holds corpora/reviews-ko.jsonl.gz. Past its size, the corpus is grown from those reviews by seeded edits.
"""

import argparse
import gzip
import json
import os
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

import textsim

RUNS = [(600_000, "4GB"), (3_000_000, "2GB")]
SHARD_ROWS = 50_000


def grown(reviews, size):
    """The reviews, then edits of them: 2% copies, 8% with one word changed, and the rest with most words changed."""
    rng = random.Random(0)
    words = [word for review in reviews[:200_000] for word in review.split()]
    yield from reviews[:size]
    for _ in range(size - len(reviews)):
        review, kind = rng.choice(reviews).split() or [""], rng.random()
        if kind >= 0.1:
            review = [word if rng.random() < 0.3 else rng.choice(words) for word in review]
        elif kind >= 0.02:
            review[rng.randrange(len(review))] = rng.choice(words)
        yield " ".join(review)


def write_shards(reviews, size, folder):
    texts = grown(reviews, size)
    paths = [folder / f"{size}-{start}.parquet" for start in range(0, size, SHARD_ROWS)]
    for path in paths:
        pq.write_table(pa.table({"text": [text for _, text in zip(range(SHARD_ROWS), texts, strict=False)]}), path)
    return paths


def read_shard(path):
    return pq.read_table(path)["text"].to_pylist()


def warm_up(path):
    """Compile or load the kernels of the search and of the prefilter, which neither side is timed on."""
    from textsim.scorers import prefiltered

    with patch.object(prefiltered, "COUNT_FROM_CHARACTERS", 0):
        textsim.dedup(read_shard(path), metric="cosine")
    textsim.dedup(read_shard(path), metric="cosine")


def on_one_machine(paths):
    warm_up(paths[0])
    start = time.perf_counter()
    result = textsim.dedup([text for path in paths for text in read_shard(path)], metric="cosine", n_jobs=2)
    return {"seconds": time.perf_counter() - start, "answer": np.array([result.removed, result.duplicate_of])}


def traffic(dask_worker):
    """The worker's process, the bytes that it sent to other workers, and those that it spilled to disk."""
    spilled = dask_worker.data.cumulative_metrics.get(("disk-write", "bytes"), 0)
    return os.getpid(), dask_worker.transfer_outgoing_bytes_total, spilled


def on_a_cluster(paths, memory):
    import dask.bag

    from textsim.distributed.cluster import connect

    start = time.perf_counter()
    with connect("local", 2, memory) as client:
        client.gather([client.submit(warm_up, paths[0], workers=[at], pure=False) for at in client.nthreads()])
        ready, workers = time.perf_counter(), set(client.nthreads())
        docs = dask.bag.from_delayed([dask.delayed(read_shard)(path) for path in paths])
        stages = {}
        result = textsim.distributed.dedup(
            docs,
            metric="cosine",
            client=client,
            progress=lambda stage, *_: stages.update({stage: time.perf_counter() - ready}),
        )
        seconds = time.perf_counter() - ready
        pids, sent, spilled = zip(*client.run(traffic).values(), strict=True)
        return {
            "seconds": seconds,
            "answer": np.array([result.removed, result.duplicate_of]),
            "start-up": ready - start,
            "searching": seconds - stages.get("Weighting", 0),
            "workers": pids,
            "restarts": len(workers - set(client.nthreads())),
            "sent": sum(sent),
            "spilled": sum(spilled),
        }


def measured(function, *arguments):
    """Run in a fresh process, and sample the resident memory of it and its children."""
    peaks = {}
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        main = psutil.Process(pool.submit(os.getpid).result())
        future = pool.submit(function, *arguments)
        processes, ticks = [main], 0
        while wait([future], 0.05).not_done:
            if (ticks := ticks + 1) % 20 == 0:
                processes = [main, *main.children(recursive=True)]
            for process in processes:
                with suppress(psutil.Error):
                    peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)
        facts = future.result()
    return facts | {"peak": peaks[main.pid], "worker peaks": [peaks[pid] for pid in facts.get("workers", ())]}


def compare(paths, memory):
    local, cluster = measured(on_one_machine, paths), measured(on_a_cluster, paths, memory)
    same = np.array_equal(local["answer"], cluster["answer"])
    return {
        "Removed": f"{local['answer'].shape[1]:,}",
        "Same removals and keepers": "yes" if same else "NO",
        "One process, two threads": f"{local['seconds']:.1f} s",
        "Two one-thread workers": f"{cluster['seconds']:.1f} s",
        "... of which prefiltering and searching": f"{cluster['searching']:.1f} s",
        "Ratio": f"{cluster['seconds'] / local['seconds']:.2f}",
        "Starting the cluster, not counted": f"{cluster['start-up']:.1f} s",
        "Peak memory, one process": gigabytes(local["peak"]),
        "Peak memory, each worker": ", ".join(map(gigabytes, cluster["worker peaks"])),
        "Peak memory, client with scheduler": gigabytes(cluster["peak"]),
        "Sent between workers": gigabytes(cluster["sent"]),
        "Spilled to disk": gigabytes(cluster["spilled"]),
        "Worker restarts": str(cluster["restarts"]),
    }


def gigabytes(size):
    return f"{size / 1e9:.2f} GB"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--run", nargs=2, action="append", metavar=("DOCUMENTS", "MEMORY"), help="size, worker's cap")
    arguments = parser.parse_args()
    with gzip.open(arguments.data / "corpora" / "reviews-ko.jsonl.gz", "rt", encoding="utf-8") as file:
        reviews = [json.loads(line)["text"] for line in file]

    columns = {}
    for documents, memory in arguments.run or RUNS:
        size = int(documents)
        name = f"{size:,} " + ("reviews" if size <= len(reviews) else "documents, grown from the reviews by edits")
        with tempfile.TemporaryDirectory() as folder:
            rows = compare(write_shards(reviews, size, Path(folder)), memory)
        columns[f"{name}; workers capped at {memory}"] = rows
    print(f"| Cosine 0.8 | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for row in rows:
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


if __name__ == "__main__":
    main()
