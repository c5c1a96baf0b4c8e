import subprocess
import sys

import joblib
import pytest

import textsim
from textsim.errors import LimitError
from textsim.runtime import memory, work
from textsim.runtime.work import Work
from textsim.vectors import counting

MB = 10**6
VERSION_2 = "0::/pod/job", "", "memory.max", "memory.current", "inactive_file"
VERSION_1 = (
    "5:cpu:/\n4:memory:/pod/job",
    "memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    "total_active_file",
)


@pytest.mark.parametrize("capped", ["", "pod", "pod/job"])
@pytest.mark.parametrize(("own", "folder", "limit", "usage", "cached"), [VERSION_1, VERSION_2])
def test_a_containers_cap_counts_and_its_cached_files_do_not(
    tmp_path, monkeypatch, capped, own, folder, limit, usage, cached
):
    for name in ("", "pod", "pod/job"):
        group = tmp_path / folder / name
        group.mkdir(exist_ok=True)
        (group / limit).write_text(f"{300 * MB}\n" if name == capped else "max\n")
        (group / usage).write_text(f"{280 * MB}\n")
        (group / "memory.stat").write_text(f"anon {200 * MB}\n{cached} {80 * MB}\n")
    (tmp_path / "own").write_text(own)
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "GROUPS_ROOT", tmp_path)

    memory.require_memory(100 * MB, "This", "Do less.")
    with pytest.raises(LimitError, match=r"^This needs 101 MB, and 100 MB of memory is free\. Do less\.$"):
        memory.require_memory(101 * MB, "This", "Do less.")


def test_a_forecast_goes_by_the_slowest_pace(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 100 * MB)
    slowing, steady = (memory.Forecast(32, "This", "Do less.") for _ in range(2))
    for step in range(32):
        slowing.step((50 + step) * MB)
    steady.step(10 * MB)
    with pytest.raises(LimitError, match="This still needs 300 MB"):
        steady.step(20 * MB)


def test_counting_that_cannot_fit_stops_near_its_start(monkeypatch, tune):
    monkeypatch.setattr(memory, "free_memory", lambda: 100 * MB)
    tune(step_size=100)
    monkeypatch.setattr(counting, "BYTES_A_COUNT", MB)
    seen = []
    with pytest.raises(LimitError, match=r"Counting the terms of 1,000 documents still needs 1\.\d GB.*Split"):
        textsim.dedup(["plum jam"] * 1000, tokenizer=lambda text: seen.append(text) or text.split())
    assert len(seen) < 100


def test_the_threads_follow_a_cpu_quota_and_a_cap_on_address_space(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)
    assert Work.of().threads == 3
    monkeypatch.setattr(work, "address_space_left", lambda: 400 * MB)
    assert (Work.of().threads, Work.of(2).threads) == (1, 2)


CAPPED_COMMAND = """
import psutil, sys, textsim.cli, textsim.tuning
textsim.tuning.tuning.compile_delay = 0
process = psutil.Process()
process.rlimit(psutil.RLIMIT_CPU, (30, 30))
process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + int(sys.argv[1]),) * 2)
textsim.cli.main(["compare", "plum jam", "plum tart"])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize("room", [60 * MB, 250 * MB])
def test_a_cap_too_low_for_the_libraries_gets_one_message(room):
    run = subprocess.run([sys.executable, "-c", CAPPED_COMMAND, str(room)], capture_output=True, text=True)
    assert run.returncode == 2
    assert " ".join(run.stderr.split()).startswith("Error: There is not enough memory to load")
    assert "ulimit" in run.stderr
