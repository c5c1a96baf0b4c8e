import signal

import pytest
from hypothesis import HealthCheck, settings

from textsim.tuning import tuning

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts its background jobs with Ctrl-C ignored


@pytest.fixture
def tune(monkeypatch):
    """Sets fields of the tuning object until the test ends, as in ``tune(step_size=100)``."""

    def set_sizes(**sizes):
        for name, size in sizes.items():
            monkeypatch.setattr(tuning, name, size)

    return set_sizes


@pytest.fixture(params=["plain", "prefix_filter", "scan"])
def engine(request, tune):
    """Sends small input down each of the paths that large input takes, in small steps."""
    if request.param != "plain":
        tune(compile_delay=0, engine=request.param, tile_rows=8)
    return request.param
