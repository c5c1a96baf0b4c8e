"""Whole commands, from the start of the process to its end."""

import gzip
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, Job, Row, measure

GLUE = f"""
import json, sys
import numpy
from sklearn.feature_extraction.text import TfidfVectorizer
from sp_matmul_rs import sp_matmul_topn
X = TfidfVectorizer(dtype=numpy.float32).fit_transform(json.loads(line)["text"] for line in open(sys.argv[1], "rb"))
sp_matmul_topn(X, X.T.tocsr(), top_n=20, threshold=0.8, n_threads={THREADS})
"""
COPY = """
import pathlib, sys
from textsim.files.formats.base import RowEdit
from textsim.files.writing.kept import write_edited
from textsim.files.records import Reading, read
records = read([pathlib.Path(sys.argv[1])], Reading())
records.documents()
with open(sys.argv[2], "wb") as file:
    write_edited(records, file, records.format, RowEdit([0]))
"""


def command_rows(corpus: Corpus, largest: Corpus) -> Iterator[Row]:
    compare = measure(python_job, "-m", "textsim", "compare", "red apple", "green apple")
    yield Row(
        "`textsim compare`",
        "importing scikit-learn's text module",
        compare,
        measure(python_job, "-c", "import sklearn.feature_extraction.text"),
    )

    with TemporaryDirectory() as scratch:
        plain, output = Path(scratch, "plain.jsonl"), Path(scratch, "clean.jsonl")
        dedup = "-m", "textsim", "dedup", "--jobs", str(THREADS), "-o", output
        cached, work = measure(python_job, *dedup, corpus.path), f"`textsim dedup`, {corpus.name}"
        yield Row(work, "TfidfVectorizer and sp_matmul_rs", cached, measure(python_job, "-c", GLUE, corpus.path))
        yield Row(work, "the same on a new install", cached, measure(partial, _uncached, *dedup, corpus.path))

        packed = largest.path.read_bytes()
        plain.write_bytes(gzip.decompress(packed) if largest.path.suffix == ".gz" else packed)
        whole, work = measure(python_job, *dedup, plain), f"`textsim dedup`, {largest.name}"
        yield Row(work, "its start, reading and writing alone", whole, measure(python_job, "-c", COPY, plain, output))
        yield Row(
            work,
            "the same with `--report`",
            whole,
            measure(python_job, *dedup, plain, "--report", Path(scratch, "r.html")),
        )


def python_job(*arguments: str | Path, **variables: str) -> Job:
    """A run of Python whose output goes nowhere."""
    command, nowhere = [sys.executable, *arguments], subprocess.DEVNULL
    return lambda: subprocess.check_call(command, env=os.environ | variables, stdout=nowhere, stderr=nowhere)


def _uncached(*arguments: str | Path) -> None:
    with TemporaryDirectory() as empty_cache:
        python_job(*arguments, NUMBA_CACHE_DIR=empty_cache)()
