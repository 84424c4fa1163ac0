"""Exhaustive sweeps, of which the everyday tests run a part."""

import pytest

slow = pytest.mark.slow


def crossed(firsts, seconds):
    """Return every pair. All are slow, but for enough to have each item of both lists once."""
    firsts, seconds = list(firsts), list(seconds)
    everyday = {(n % len(firsts), n % len(seconds)) for n in range(max(len(firsts), len(seconds)))}
    return [
        pytest.param(first, second, marks=() if (i, j) in everyday else slow)
        for i, first in enumerate(firsts)
        for j, second in enumerate(seconds)
    ]
