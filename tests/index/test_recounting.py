import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from textsim import Index, InputError, Tokenizer
from textsim.index import recounting
from textsim.text import tokenizer
from textsim.text.splitting import Word

DOCS = {"a": "비정규직 3개월 계약", "b": "정규직 3년 계약", "c": "자두 잼을 만들었다"}


@pytest.fixture
def path(tmp_path):
    """An index of ``DOCS`` that a release with rules 2 built. It records no version of Kiwi."""
    return Path(shutil.copy(Path(__file__).with_name("index-kiwi.db"), tmp_path))


def install_another_kiwi(monkeypatch):
    monkeypatch.setattr(recounting, "kiwi_version", lambda: "99")
    monkeypatch.setattr(tokenizer, "content_morphemes", lambda text, _: [Word(word, 0, 0) for word in text.split()])


def test_a_released_index_keeps_its_rules(path):
    with Index(path, tokenizer="kiwi") as index:
        assert index.tokenizer == Tokenizer("kiwi", rules=2)
        assert index.query(DOCS["c"]) == [("c", 1.0)]


def test_under_another_kiwi_each_text_still_finds_itself(path, monkeypatch):
    Index(path).close()
    install_another_kiwi(monkeypatch)
    with Index(path) as index:
        assert {id: index.get(id) for id in index} == DOCS
        assert index.query_many(list(DOCS.values()), k=1) == [[(id, 1.0)] for id in DOCS]
        index.check()
    monkeypatch.setattr(recounting, "count_terms", None)  # the next opening counts nothing
    Index(path).close()


def test_a_read_only_index_opens_unless_its_counts_are_stale(path, monkeypatch):
    with Index(path.with_name("new.db"), tokenizer="kiwi") as index:
        index.add(list(DOCS.values()))
    with closing(sqlite3.connect(path.with_name("new.db"))) as sql:
        sql.execute("DROP TABLE kiwi")
    monkeypatch.setattr(recounting.os, "access", lambda *_: False)
    Index(path.with_name("new.db")).close()
    install_another_kiwi(monkeypatch)
    with pytest.raises(InputError, match=r"another version of Kiwi.*Open a copy"):
        Index(path)


def test_commits_reach_the_drive_on_macos(path):
    with Index(path) as index, index._database.transaction() as sql:
        assert sql.execute("PRAGMA fullfsync").fetchone() == (1,)
