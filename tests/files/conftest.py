import io

import pytest

from textsim.files.kept import write_without
from textsim.files.part import Reading
from textsim.files.records import read


@pytest.fixture
def load(tmp_path):
    """Save content under a name and read it: load("a.csv", "text\\nplum\\n", columns=["text"])."""

    def load(name, content, **reading):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read([path], Reading(**reading))

    return load


@pytest.fixture
def without():
    """The bytes of some records without the rows at some positions."""

    def without(records, *removed, format=None):
        file = io.BytesIO()
        write_without(records, file, format or records.format, removed)
        return file.getvalue()

    return without
