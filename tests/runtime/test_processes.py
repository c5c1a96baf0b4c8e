"""Calls behave in threads, in forked children, on Ctrl-C, and without a writable cache."""

import _thread
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import near_copies

import textsim

COMPILED_CALL = """
import textsim, textsim.tuning
textsim.tuning.tuning.compile_delay = 0
print(textsim.distance_matrix(["a", "b"], metric="chebyshev")[0, 1])
"""


CORPORA = Path(__file__).parents[2] / "corpora"


def run_python(code, **variables):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True)


def removals(seed=0):
    return list(textsim.dedup(near_copies(200, seed), n_jobs=2))


def test_small_calls_load_nothing_heavy():
    code = """
import os, sys, textsim
textsim.explain("plum jam", "자두 잼"), textsim.dedup(["plum jam"] * 500), textsim.match(["plum"], ["plums"])
for name in ("customers.csv", "notices.jsonl"):
    textsim.dedup(textsim.read(os.path.join(os.environ["CORPORA"], name)))
textsim.dedup(["plum jam", "plum jam tart", "jam tart"], metric="jaccard", threshold=0.5, linkage="average")
print(sorted({"numba", "sklearn", "nltk", "pandas", "dask", "narwhals"} & set(sys.modules)))
"""
    assert run_python(code.encode("ascii", "backslashreplace").decode(), CORPORA=str(CORPORA)).stdout == "[]\n"


def test_several_threads_at_once(engine):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(removals, range(8))) == list(map(removals, range(8)))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child(engine):
    expected = removals()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(removals).get(120) == expected


def test_ctrl_c_stops_between_steps_and_leaves_no_thread(tune):
    tune(tile_rows=16)
    steps, threads = [], threading.active_count()

    def progress(stage, done, total):
        steps.append(done / total)
        _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        textsim.pairs(near_copies(800), n_jobs=2, progress=progress)
    assert max(steps) < 0.1
    assert threading.active_count() <= threads


def test_only_the_first_run_compiles_and_says_so(tmp_path):
    first, second = (run_python(COMPILED_CALL, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert (first.stdout, second.stdout) == ("1.0\n", "1.0\n")
    assert first.stderr.count("Compiling") == 1
    assert second.stderr == ""


def test_the_users_own_jitclass_still_compiles():
    code = """
import numba, numba.experimental

@numba.experimental.jitclass([("size", numba.int64)])
class Box:
    def __init__(self, size):
        self.size = size

print(Box(3).size)
"""
    assert run_python(COMPILED_CALL + code).stdout == "1.0\n3\n"


def test_a_read_only_install():
    # Permissions do not bind root, so make every new file fail instead; that is how Numba tries a cache folder.
    read_only = """
import tempfile
def refuse(*arguments, **keywords):
    raise PermissionError
tempfile.TemporaryFile = refuse
"""
    run = run_python(read_only + COMPILED_CALL)
    assert (run.stdout, "Compiling" in run.stderr) == ("1.0\n", True)
