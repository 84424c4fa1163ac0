"""Counting rows in bulk."""

import pandas as pd
import pytest

from lifekit import history, pattern
from lifekit._life.engines import rows


@pytest.mark.parametrize(
    ("name", "rule", "shift", "generations"),
    [
        ("gosper-glider-gun", "B3/S23", 0, range(5000)),
        ("gosper-glider-gun", "B3/S23", -(10**30), [0, 1, 2, 9, *range(20, 4500, 7), 4500, 4501]),
        ("max", "B3/S23", 5, range(2100)),
        ("diehard", "B3/S23", 0, range(2300)),
        ("replicator", "B36/S23", 0, range(3, 300)),
    ],
)
def test_curves_count_as_tiles_do(name, rule, shift, generations, monkeypatch):
    start = pattern(name).with_rule(rule).shift(shift, -shift)
    monkeypatch.setattr(rows, "CURVES_PERCENT", 0)
    expected = history(start, generations)
    monkeypatch.setattr(rows, "CURVES_PERCENT", 10**15)
    monkeypatch.delattr(rows.RowCounter, "_by_tiles")
    pd.testing.assert_frame_equal(history(start, generations), expected)
