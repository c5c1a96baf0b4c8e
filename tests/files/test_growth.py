"""A small file that unpacks to very much is refused, within a cap on memory and time."""

import subprocess
import sys
import zipfile

import pytest

from textsim.files.source.content import zstd

CAPPED_READER = """
import resource, sys, textsim.files.formats.docx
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
    for name in ("a.jsonl.zst", "a.hwpx.zst"):
        (tmp_path / name).write_bytes(frame * 1000)
    with zipfile.ZipFile(tmp_path / "a.hwpx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("Contents/section0.xml", b" " * (130 << 20))
    paths = list(tmp_path.iterdir())
    run = subprocess.run([sys.executable, "-c", CAPPED_READER, *paths], capture_output=True, text=True, check=True)
    assert run.stdout.count("unpacks to more than 200 times") == len(paths)
