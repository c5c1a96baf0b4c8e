import csv
import io
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from textsim.cli import main


@dataclass
class Run:
    code: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in its own copy of the sample corpora."""
    shutil.copytree(Path(__file__).parents[2] / "corpora", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def textsim(capsysbinary, monkeypatch):
    """Run a command line in this process and check its exit code. Later arguments may hold spaces."""

    def run(line, *arguments, code=0, stdin=b"", terminal=False):
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
            patch.setattr("sys.stdout.isatty", lambda: terminal, raising=False)
            with pytest.raises(SystemExit) as exit:
                main([*line.split(), *arguments])
        out, err = capsysbinary.readouterr()
        assert exit.value.code == code, err.decode()
        return Run(code, out, err.decode())

    return run
