import io

import pytest

from textsim.files.formats.base import RowEdit
from textsim.files.records import read
from textsim.files.source.options import Reading
from textsim.files.writing.kept import write_edited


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
        write_edited(records, file, format or records.format, RowEdit(removed))
        return file.getvalue()

    return without
