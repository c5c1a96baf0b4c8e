import pytest

from textsim.distributed.cluster import connect


@pytest.fixture(scope="module")
def client():
    """Two worker processes on loopback."""
    with connect("local", 2) as client:
        yield client


@pytest.fixture
def small_steps(tune):
    """Sends small input through several buckets and blocks, and tiles that must be cut up."""
    tune(bucket_bytes=4000, block_values=400, pairs_held=200)
