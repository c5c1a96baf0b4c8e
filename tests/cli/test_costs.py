"""Output that is far larger than the input must not be held in memory."""

import json
import os
import tracemalloc
from pathlib import Path

from textsim.cli import main
from textsim.cli.json_stream import json_pieces


def peak_bytes(line, monkeypatch):
    """The most that Python held while a command printed to nowhere."""
    with Path(os.devnull).open("w") as nowhere, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", nowhere)
        tracemalloc.start()
        try:
            main(line.split())
        except SystemExit as exit:
            code, peak = exit.code, tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert code == 0
    return peak


def test_pieces_add_up_to_the_whole_object():
    rows = [{"id": number, "text": '잼"\n' * (40_000 if number % 90 == 70 else 1)} for number in range(300)]
    pieces = json_pieces({"none": iter([]), "rows": iter(rows), "path": Path("a")})
    assert "".join(pieces) == json.dumps({"none": [], "rows": rows, "path": "a"})


def test_pairs_are_printed_as_they_are_read(textsim, monkeypatch):
    Path("same.txt").write_text(f"{'plum jam ' * 20}\n" * 200)
    printed = textsim("pairs same.txt --json")
    assert len(printed.json["rows"]) == 19_900
    assert peak_bytes("pairs same.txt --json", monkeypatch) < len(printed.data)


def test_a_stored_text_is_held_once_however_many_rows_copy_it(textsim, monkeypatch):
    book = f"plum jam {'.' * 100_000}"
    textsim("index add book.db -", stdin=book.encode())
    Path("excerpts.txt").write_text("plum jam\n" * 200)
    for line in ("index add book.db excerpts.txt --new -m cosine --json", "index query book.db -i excerpts.txt --json"):
        assert sum(book in row.values() for row in textsim(line).json["rows"]) == 200
        assert peak_bytes(line, monkeypatch) < 100 * len(book)
