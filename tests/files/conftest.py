import io

import pytest

from textsim.files.records import read
from textsim.files.table import Reading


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
        records.write_without(file, format or records.format, removed)
        return file.getvalue()

    return without
