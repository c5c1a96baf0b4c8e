import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts its background jobs with Ctrl-C ignored


@pytest.fixture(params=["plain", "lists", "sweep"])
def engine(request, monkeypatch):
    """Sends small input down each of the paths that large input takes, in small steps."""
    if request.param != "plain":
        monkeypatch.setattr("textsim.metrics.space.COMPILE_FROM_COST", 0)
        monkeypatch.setattr("textsim.vectors.counting.COMPILE_FROM_CHARACTERS", 0)
        monkeypatch.setattr("textsim.search.compiled.LOWEST_PRUNED_FLOOR", 1e-3 if request.param == "lists" else 2)
        monkeypatch.setattr("textsim.search.prefix_filter.STEP_NANOSECONDS", 0)
        monkeypatch.setattr("textsim.search.sweep.TILE_ROWS", 40)
        monkeypatch.setattr("textsim.metrics.space.MAX_TILE_SIZE", 24)
    return request.param
