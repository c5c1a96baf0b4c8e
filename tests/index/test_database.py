import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from textsim import Index, TextsimError, Tokenizer, similarity

WRITER = """
import sys, textsim
index = textsim.Index(sys.argv[1])
for batch in range(int(sys.argv[3])):
    index.add([f"{sys.argv[2]} {batch} {n}" for n in range(50)])
    index.add_new([f"shared{batch}"] if sys.argv[2] != "killed" else [])
    print(batch, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my index #1 100%.db"


def writer(path, name, batches):
    return subprocess.Popen([sys.executable, "-c", WRITER, path, name, str(batches)], stdout=subprocess.PIPE)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript(script)


@pytest.mark.filterwarnings("ignore:The tokenizer does nothing")
def test_version_1_opens_for_ever(path):
    shutil.copy(Path(__file__).with_name("index-v1.db"), path)
    docs = {1: "Plum jam, plum tart", "1": "회의록 초안", "blank": "", 2**70: ["plum", "Tea"], "set": {11, 12}}
    with Index(path) as index:
        assert index.tokenizer == Tokenizer(stop_words=["the"], rules=1)
        assert [(id, index.get(id)) for id in index] == list(docs.items())
        options = {"corpus": list(docs.values()), "tokenizer": index.tokenizer}
        scores = {id: similarity("the plum 회의", docs[id], **options) for id in (1, "1", 2**70)}
        assert dict(index.query("the plum 회의")) == pytest.approx(scores)
        assert index.add(["pear"]) == [2**70 + 1]
    with pytest.raises(TextsimError, match="was built with"):
        Index(path, tokenizer="chars")


def test_version_1_keeps_its_rules_when_its_tokenizer_is_named_and_it_is_added_to(path):
    shutil.copy(Path(__file__).with_name("index-v1.db"), path)
    with Index(path, tokenizer=Tokenizer(stop_words=["the"])) as index:
        index.add(["paid -42.50 for S4+"], ids=["debit"])
    with Index(path) as index:
        assert dict(index.query("42.50 S4 plum™")) == {"debit": pytest.approx(0.519170857)}  # as the first release
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("PRAGMA user_version").fetchone() == (1,)
    with pytest.raises(TextsimError, match="rules=1"):
        Index(path, tokenizer=Tokenizer(stop_words=["the"], rules=2))


def test_version_2_opens_for_ever(path):
    shutil.copy(Path(__file__).with_name("index-v2.db"), path)
    with Index(path) as index:
        assert index.tokenizer == Tokenizer("words", stem="english", fold=True, ignore="markup", rules=2)
        assert index.query("<p>MUNOZ paid −1000", k=1) == [("debit", 1.0)]
        assert index.query("S4") == []


def test_a_new_index_stores_its_rules(path):
    Index(path, tokenizer=Tokenizer("shingles", rules=1)).close()
    with Index(path, tokenizer="shingles") as index, closing(sqlite3.connect(path)) as sql:
        assert (index.tokenizer.rules, *sql.execute("PRAGMA user_version").fetchone()) == (1, 2)


def test_a_killed_writer_leaves_whole_batches(path):
    for delay in (0, 0.003, 0.02):
        with Index(path) as index:
            before = len(index)
        with writer(path, "killed", 10**6) as process:
            process.stdout.readline()
            time.sleep(delay)
            process.kill()
            finished = 1 + process.stdout.read().count(b"\n")
        with Index(path) as index:
            assert len(index) - before in (50 * finished, 50 * finished + 50)


def test_two_writers_and_a_reader(path):
    with writer(path, "a", 15) as a, writer(path, "b", 15) as b, Index(path) as reader:
        while a.poll() is None or b.poll() is None:
            assert len(reader.query("a", k=None)) % 50 == 0
            time.sleep(0.02)
        assert (a.returncode, b.returncode, len(reader)) == (0, 0, 1500 + 15)
        assert len(reader.query("a b", k=None)) == 1500


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("x"), "not a textsim index"),
        (lambda path: path.write_text("id,text\n" * 500), "not a textsim index"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a textsim index"),
        (lambda path: run_sql(path, "PRAGMA user_version = 3"), "newer"),
        (lambda path: run_sql(path, "DELETE FROM terms"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"plum jam", b"plum ham")), "damaged"),
    ],
)
def test_a_refused_file_stays_untouched(path, spoil, message):
    with Index(path) as index:
        index.add(["plum jam"])
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(TextsimError, match=message):
        Index(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_turnover_does_not_grow_the_file(path):
    sizes = []
    with Index(path) as index:
        for day in range(30):
            index.remove(index.add([f"d{day:02}n{n}" for n in range(300)]))
            sizes.append(path.stat().st_size)
    assert sizes[-1] <= 1.25 * sizes[2]
