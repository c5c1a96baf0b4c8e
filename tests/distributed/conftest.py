import pytest

from textsim.distributed.cluster import connect


@pytest.fixture(scope="module")
def client():
    """Two worker processes on loopback."""
    with connect("local", 2) as client:
        yield client


@pytest.fixture
def small_steps(monkeypatch):
    """Sends small input through several buckets and blocks, and tiles that must be cut up."""
    monkeypatch.setattr("textsim.distributed.census.BUCKET_BYTES", 4000)
    monkeypatch.setattr("textsim.distributed.tiles.MOST_VALUES", 400)
    monkeypatch.setattr("textsim.distributed.tiles.PAIRS_A_TASK", 100)
