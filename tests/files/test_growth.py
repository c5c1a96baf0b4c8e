"""A small file that unpacks to very much is refused, within a cap on memory and time."""

import subprocess
import sys
import zipfile

import pytest
from packed_files import arrow_file, ods_file, ods_row, sqlite_file

from textsim.files.source.content import zstd

CAPPED_READER = """
import resource, sys, textsim.files.formats.arrow, textsim.files.formats.bibtex, textsim.files.formats.ods
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (600 << 20),) * 2)
for path in sys.argv[1:]:
    try:
        textsim.read(path)
    except textsim.LimitError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_each_packed_format_meets_the_growth_limit(tmp_path):
    frame = zstd.compress(b" " * (1 << 24))
    for name in ("a.jsonl.zst", "a.hwpx.zst", "a.nbib.zst", "a.vcf.zst", "a.bib.zst", "a.xls.zst", "a.db.zst"):
        (tmp_path / name).write_bytes(frame * 1000)
    with zipfile.ZipFile(tmp_path / "a.hwpx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("Contents/section0.xml", b" " * (130 << 20))
    doublings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(40))
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 200) INSERT INTO a(i) SELECT i FROM n"
    packed = {
        "a.bib": f'@string{{s0 = "plum"}}{doublings}'.encode(),
        "a.db": sqlite_file(f"CREATE TABLE a(i, text AS (zeroblob(1000000))); {rows}"),
        "a.arrow": arrow_file({"text": [" " * (1 << 20)] * 130}, compression="zstd"),
        "texts.ods": ods_file(ods_row("plum " * 1000, rows=1000, columns=1000)),
        "spaces.ods": ods_file(ods_row('<text:s text:c="2000000000"/>')),
        "grid.ods": ods_file(ods_row("", rows=1_000_000, columns=1000)),
    }
    for name, content in packed.items():
        (tmp_path / name).write_bytes(content)
    paths = list(tmp_path.iterdir())
    run = subprocess.run([sys.executable, "-c", CAPPED_READER, *paths], capture_output=True, text=True, check=True)
    assert run.stdout.count("the limit") == len(paths)
