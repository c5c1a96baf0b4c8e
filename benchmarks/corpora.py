"""The corpora: three built from Debian packages, and any JSON Lines file with a ``text`` field."""

import gzip
import json
import re
import subprocess
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple


class Corpus(NamedTuple):
    name: str
    path: Path
    limit: int | None = None
    tokenizer: str = "auto"

    def texts(self) -> list[str]:
        return [record["text"] for record in read_records(self.path, self.limit)]


def read_records(path: Path, limit: int | None = None) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        return [json.loads(line) for line in islice(lines, limit)]


def debian_corpora(folder: Path) -> list[Corpus]:
    """Dictionary entries, and the Linux documentation by paragraph and by file. Built once, with apt-get and dpkg."""
    corpora = [Corpus(name, folder / f"{name}.jsonl") for name in ("dictionary", "paragraphs", "files")]
    if not all(corpus.path.exists() for corpus in corpora):
        folder.mkdir(parents=True, exist_ok=True)
        (dictionary,) = _unpacked("dict-gcide", "usr/share/dictd/gcide.dict.dz", "latin-1")
        pages = _unpacked("linux-doc-6.1", "usr/share/doc/linux-doc-6.1/Documentation/**/*.gz", "utf-8")
        paragraphs = [part for page in pages for part in re.split(r"\n\s*\n", page) if len(part.split()) >= 8]
        for corpus, texts in zip(corpora, (re.split(r"\n\n(?=\S)", dictionary), paragraphs, pages), strict=True):
            lines = (json.dumps({"text": text}) + "\n" for text in dict.fromkeys(map(str.strip, texts)) if text)
            corpus.path.write_text("".join(lines), "ascii")
    return corpora


def _unpacked(package: str, pattern: str, encoding: str) -> list[str]:
    """The text of a package's compressed files."""
    with TemporaryDirectory() as scratch:
        subprocess.run(["apt-get", "-qq", "download", package], cwd=scratch, check=True)
        subprocess.run(["dpkg", "--extract", next(Path(scratch).glob("*.deb")), scratch], check=True)
        paths = sorted(path for path in Path(scratch).glob(pattern) if ".gif" not in path.suffixes)
        return [gzip.decompress(path.read_bytes()).decode(encoding, "replace") for path in paths]
