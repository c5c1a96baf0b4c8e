"""Each day, add to a stored index only the notices that it has not seen in some form."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

notices = [json.loads(line) for line in (CORPORA / "notices.jsonl").read_bytes().splitlines()]

with TemporaryDirectory() as folder:
    for day, feed in enumerate((notices[:8], notices[8:16], notices[16:]), start=1):
        with textsim.Index(Path(folder, "notices.db")) as index:
            outcome = index.add_new([notice["text"] for notice in feed], ids=[notice["id"] for notice in feed])
            print(f"Day {day}: {len(outcome.added)} new, {len(index)} stored")
            for copy in outcome.rejected:
                print(f"  {copy.id} repeats {copy.duplicate_of} ({copy.score:.2f})")
