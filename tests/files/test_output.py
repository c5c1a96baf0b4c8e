import errno
import gzip
import os

import pytest

from textsim import Vectorizer
from textsim.errors import InputError
from textsim.files.writing.outputs import Outputs


def write_two(folder, failure=None):
    with Outputs([]) as outputs:
        outputs.claim(folder / "old.csv")
        outputs.claim(folder / "new", folder=True)
        outputs.table(folder / "old.csv", {"text": ["plum"]})
        with outputs.folder(folder / "new") as draft:
            (draft / "a.txt").write_text("a")
            if failure:
                raise failure


def test_outputs_appear_together_and_keep_permissions(tmp_path):
    (tmp_path / "old.csv").touch(0o600)
    mode = (tmp_path / "old.csv").stat().st_mode
    write_two(tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.txt", "new", "old.csv"]
    assert ((tmp_path / "old.csv").read_bytes(), (tmp_path / "old.csv").stat().st_mode) == (b"text\r\nplum\r\n", mode)


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), InputError)]
)
def test_a_full_disk_or_ctrl_c_leaves_everything_as_it_was(tmp_path, failure, raised):
    (tmp_path / "old.csv").write_text("old")
    with pytest.raises(raised):
        write_two(tmp_path, failure)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.csv", "old")]


def test_gzip_by_extension(tmp_path):
    with Outputs([]) as outputs:
        outputs.claim_table(tmp_path / "a.jsonl.gz")
        outputs.table(tmp_path / "a.jsonl.gz", {"n": [1]})
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()) == b'{"n": 1}\n'


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("in.csv", "is an input"),
        ("docs/../in.csv", "is an input"),
        ("link.csv", "is an input"),
        ("docs/out.csv", "inside the input"),
        ("taken.csv", "another output"),
        ("none/out.csv", "there is no folder"),
        ("other", "is a folder"),
        ("out.xls", "writes no xls"),
    ],
)
def test_bad_targets_are_refused(tmp_path, name, message):
    (tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    (tmp_path / "docs").mkdir()
    (tmp_path / "other").mkdir()
    with Outputs([tmp_path / "in.csv", tmp_path / "docs"]) as outputs:
        outputs.claim(tmp_path / "taken.csv")
        with pytest.raises(InputError, match=message):
            outputs.claim_table(tmp_path / name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with Outputs([]) as outputs:
        outputs.claim(pipe)
        outputs.table(pipe, {"n": [1]})
    assert (os.read(reader, 100), pipe.is_fifo()) == (b"n\r\n1\r\n", True)
    os.close(reader)


def test_a_saved_vectorizer_keeps_the_permissions_of_the_file_it_replaces(tmp_path):
    (path := tmp_path / "a.json").touch(0o600)
    mode = path.stat().st_mode
    Vectorizer().fit(["plum jam"]).save(path)
    assert path.stat().st_mode == mode


def test_outputs_that_are_one_file_on_macos_are_refused(tmp_path):
    with Outputs([]) as outputs:
        outputs.claim(tmp_path / "out.csv")
        with pytest.raises(InputError, match="another output"):
            outputs.claim(tmp_path / "OUT.csv")
