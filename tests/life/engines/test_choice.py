"""The rule for shortcuts, and the choice between tiles and HashLife."""

import pytest

from lifekit import history, pattern, soup
from lifekit._analysis.run import pattern_in, run_of
from lifekit._life.engines import backends
from lifekit._life.engines.choice import Shortcut
from lifekit._life.engines.state import RunState
from tests.life.engines.each import by_hashlife


def test_a_soup_goes_to_hashlife_only_when_the_goal_is_far(compiled):
    start = soup(256, seed=1)
    going = run_of(start)
    going.advance(2000)
    assert going._state._hashlife is None
    going = run_of(start)
    going.advance(10**9)
    assert pattern_in(going, start) == by_hashlife(start, 10**9)


def test_a_shortcut_may_lose_its_share_of_the_past_and_the_forecast():
    shortcut = Shortcut(percent=25, plain_cost=300, loss=40)
    assert shortcut.pays(60, forecast=100) and not shortcut.pays(61, forecast=100)


@pytest.fixture
def costs(monkeypatch):
    """A list of what every stretch of work costs during a test."""
    seen = []
    monkeypatch.setattr(RunState, "add_cost", lambda state, cost: seen.append(cost))
    return seen


def test_hashlife_takes_little_from_a_methuselah(compiled, costs):
    lidka = pattern("lidka")
    tiles = backends.current().tiles(lidka._store, lidka._rule)
    while not tiles.advance_toward(29_055):
        pass
    assert lidka.evolve(29_055).population == 1625  # from bgolly
    assert tiles.cost < sum(costs) < 1.2 * tiles.cost


def test_rows_at_uneven_generations_reuse_what_hashlife_has_learned(compiled, costs):
    pattern("puffer-train").evolve(2**20)
    one_leap = sum(costs)
    costs.clear()
    history("puffer-train", [round(10 ** (4 + row / 10)) for row in range(21)])
    assert sum(costs) < 5 * one_leap
