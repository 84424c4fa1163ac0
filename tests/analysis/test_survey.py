import dataclasses
import sys
import weakref
from collections import Counter

import joblib
import pandas as pd
import pytest

from lifekit import Fate, Pattern, PatternError, catalog, fate, pattern, soup, survey
from tests.life.engines.backends import backend, compiled  # noqa: F401


def soups(count):
    return (soup(16, seed=seed) for seed in range(count))


def test_rows_hold_the_fate_and_the_objects():
    names = ["b-heptomino", "diehard", "gosper-glider-gun", "glider"]
    table = survey({name: name for name in names})
    assert table.index.tolist() == names
    for name in names:
        row = {key: None if value is pd.NA else value for key, value in table.loc[name].items()}
        row.pop("objects")
        assert row == dataclasses.asdict(fate(name))
    assert table.loc["gosper-glider-gun", "objects"] == Counter()
    assert table.objects.sum() == Counter(block=3, glider=3, ship=1)


def test_labels_are_kept_as_they_are():
    assert survey(pd.Series({"a": "block", "b": "tub"})).index.tolist() == ["a", "b"]
    assert survey({(1,): "block", (1, 2): "tub"}).index.tolist() == [(1,), (1, 2)]


def test_no_patterns():
    assert survey([]).dtypes.equals(survey(["block"]).dtypes)


def test_two_worker_processes_give_the_same_table():
    """These are two tasks, and so small that the workers needn't load the compiled engines."""
    patterns = ["block", "diehard", "glider", "pulsar", "beacon"] * 14
    pd.testing.assert_frame_equal(survey(patterns, n_jobs=2), survey(patterns))


@pytest.mark.slow
def test_any_number_of_cores_gives_the_same_table():
    pd.testing.assert_frame_equal(survey(soups(100), n_jobs=2), survey(soups(100)))


@pytest.mark.usefixtures("backend")
def test_patterns_that_run_together_end_as_each_would_alone():
    far = pattern("glider") | pattern("block").shift(10**30, 0)
    odd = [Pattern(), far, soup(8, seed=1).shift(10**30, -(10**30)), pattern("max")]
    odd += [soup(12, seed=2, rule=rule) for rule in ["Seeds", "Seeds", "HighLife", "Life:T20,20"]]
    patterns = [*soups(8), *odd, *soups(3)]
    for limit in (0, 300):
        table = survey(patterns, max_generations=limit).drop(columns="objects")
        rows = [[None if value is pd.NA else value for value in row] for row in table.to_numpy()]
        assert [Fate(*row) for row in rows] == [fate(p, max_generations=limit) for p in patterns]


@pytest.mark.usefixtures("backend")
def test_objects_that_fall_apart_in_some_phases_stay_whole_in_a_batch():
    names = ["pentadecathlon", "queen-bee-shuttle", "pulsar", "lwss"]
    table = survey(pattern(name).evolve(t) for name in names for t in range(3))
    assert table["objects"].tolist() == [{name: 1} for name in names for _ in range(3)]
    assert table["generation"].tolist() == [0] * 12


def test_the_multiprocessing_backend():
    with joblib.parallel_config(backend="multiprocessing"):
        table = survey(["block", "b-heptomino"], n_jobs=2)
    assert table["generation"].tolist() == [0, 148]


def test_one_job_needs_no_joblib(monkeypatch):
    monkeypatch.setitem(sys.modules, "joblib", None)
    assert survey(["diehard"])["generation"].tolist() == [130]


def test_a_generator_is_not_held():
    held, most = weakref.WeakSet(), 0

    def blocks():
        nonlocal most
        for _ in range(400):
            block = pattern("block").shift(0, 0)
            held.add(block._store)
            most = max(most, len(held))
            yield block

    assert len(survey(blocks())) == 400
    assert most <= 100


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ({"patterns": "glider"}, "many patterns"),
        ({"patterns": pattern("glider")}, "many patterns"),
        ({"patterns": {(0, 0), (1, 0)}}, "many patterns"),
        ({"patterns": range(10)}, "many patterns"),
        ({"patterns": catalog()}, "index"),
        ({"patterns": 100}, "many patterns"),
        ({"patterns": ["glider"], "n_jobs": 0}, "-1 for all"),
        ({"patterns": ["block", "glidr"]}, "glider"),
    ],
)
def test_bad_arguments(arguments, hint):
    with pytest.raises(PatternError, match=hint):
        survey(**arguments)


@pytest.mark.slow
def test_on_a_dask_cluster():
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            table = survey(soups(200), n_jobs=-1)
        worked = client.run(lambda: "lifekit._analysis.fate.verdict" in sys.modules)
    assert any(worked.values())
    pd.testing.assert_frame_equal(table, survey(soups(200)))


@pytest.mark.slow
def test_ten_thousand_soups_match_catagolue():
    table = survey(soups(10_000), n_jobs=2)
    sizes = table.objects.map(Counter.total)
    totals = table.objects.sum()
    assert abs(sizes.mean() - 21.8) < 3 * sizes.sem()
    assert totals["block"] / totals.total() == pytest.approx(0.309, abs=0.004)
    commonest = sum(count for _, count in totals.most_common(9))
    assert commonest / totals.total() == pytest.approx(0.99, abs=0.003)
