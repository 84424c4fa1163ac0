"""The rule for shortcuts, and the choice between tiles and HashLife."""

from lifekit import soup
from lifekit._analysis.run import pattern_in, run_of
from tests.life.engines.each import by_hashlife


def test_a_soup_goes_to_hashlife_only_when_the_goal_is_far(compiled):
    start = soup(256, seed=1)
    going = run_of(start)
    going.advance(2000)
    assert going._state._hashlife is None
    going = run_of(start)
    going.advance(10**9)
    assert pattern_in(going, start) == by_hashlife(start, 10**9)
