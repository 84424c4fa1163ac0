from contextlib import nullcontext
from math import inf

import pytest

from lifekit.exercises import _step, _trials


@pytest.fixture
def no_clock(monkeypatch):
    """For step functions that all end. They run three times as fast unwatched."""
    monkeypatch.setattr(_trials, "time_limit", nullcontext)
    for name in ("_SLOW", "_LARGE_SAMPLES_TIME", "_SHRINKING_TIME"):
        monkeypatch.setattr(_step, name, inf)
