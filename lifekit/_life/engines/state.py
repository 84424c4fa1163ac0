"""The state of a run: its generation, and where its cells are.

Moving cells into or out of an engine can cost as much as many generations. So they stay in the
engine that computed them, and are read out only for a snapshot or for the other engine.

The invariant is that the cells of `generation` are in at least one of three places:

    the latest snapshot      if it was taken at this generation
    the tiles                if there are any: tiles that fall behind are dropped
    HashLife's root          if it is the root of this generation

An error or an interrupt can leave an engine half changed, but never a snapshot. So the latest
snapshot is also the place to fall back to.

`tiles` and `hashlife` hand out the engines. Each asks backends.py which backend suits the work that
is coming, and replaces an engine of the other one. So nothing else has to mind a change of backend.
"""

from collections.abc import Generator

from lifekit._base.rule import Rule
from lifekit._life.engines import backends
from lifekit._life.engines.counts import UNKNOWN, row_of
from lifekit._life.engines.hashlife_base import HashLifeEngine, Totals
from lifekit._life.engines.interfaces import NOTHING, TRAIL, TileEngine
from lifekit._life.storage import Store

_NODES_PER_TILE = 16  # A busy tile of 32×32 cells becomes sixteen distinct leaves of 8×8.


class BudgetExceeded(Exception):
    """Work was stopped because it would cost more than it was given."""


class RunState:
    """The cells of one run, and the engines that hold them. Its callers choose which to use."""

    def __init__(self, store: Store, rule: Rule, budget: int | None = None) -> None:
        self.rule = rule
        self._budget = budget  # what is left of it
        self.last_row = 0  # the last generation of a table, while its rows are being counted
        self._hashlife: HashLifeEngine | None = None
        self.set_cells(store, 0)

    def set_cells(self, store: Store, generation: int) -> None:
        """Make these the cells of that generation. HashLife keeps what it has learned."""
        self.generation = generation
        self._snapshot = store
        self._snapshot_generation = generation
        self._tiles: TileEngine | None = None
        self._root_generation: int | None = None
        self._root_totals: Totals | None = None
        self._collecting_trail = False

    def fall_back(self) -> None:
        """Go back to the latest snapshot, and drop the engines, which may be half changed."""
        self._hashlife = None
        self.set_cells(self._snapshot, self._snapshot_generation)

    def add_cost(self, cost: int) -> None:
        """Note what a stretch of work cost, and raise if that uses up the run's budget."""
        backends.add_cost(cost)
        if self._budget is not None:
            self._budget -= cost
            if self._budget < 0:
                raise BudgetExceeded

    @property
    def in_tiles_or_hashlife(self) -> bool:
        """Whether the tiles or HashLife hold the cells."""
        return self._tiles is not None or self._in_hashlife

    @property
    def in_tiles(self) -> bool:
        return self._tiles is not None

    @property
    def _in_hashlife(self) -> bool:
        return self._root_generation == self.generation

    # Reading the cells

    def snapshot(self) -> Store:
        """Return the cells now. They stay valid when the run goes on."""
        if self._snapshot_generation != self.generation:
            engine = self._tiles or self._hashlife
            assert engine
            self._snapshot = engine.snapshot()
            self._snapshot_generation = self.generation
        return self._snapshot

    def row(self) -> tuple[int, ...]:
        """Return this generation's row of counts, without the changes."""
        if not self._in_hashlife:
            return row_of(self.snapshot(), None)
        totals = self._totals()
        return totals.population, UNKNOWN, totals.min_x, totals.min_y, totals.max_x, totals.max_y

    def awake_tiles(self) -> int:
        """Return how many tiles the next generation would step."""
        if self._tiles:
            return self._tiles.awake
        if self._in_hashlife:
            return self._totals().tiles
        return self.snapshot().tile_count

    # Tiles

    def cost_of_stepping(self, tiles: int, generations: int) -> int:
        """Return the cost of stepping so many tiles for so many generations."""
        return backends.current().tiles.forecast(tiles, generations, self.rule)

    def forecast(self, generations: int) -> int:
        """Return what tiles would cost for so many generations, if as many stay awake as now."""
        # One tile is added so that no forecast is zero, even when all of them sleep.
        return self.cost_of_stepping(self.awake_tiles() + 1, generations)

    def cost_of_loading_tiles(self) -> int:
        if self._tiles:
            return 0
        return backends.current().tiles.LOAD * self.awake_tiles()

    def tiles(self, generations: int, measuring: int = NOTHING, bands: int = 1) -> TileEngine:
        """Return tiles that hold the cells, and suit a run of so many generations."""
        backend = backends.choose(self.cost_of_loading_tiles() + self.forecast(generations))
        tiles = self._tiles
        # A trail is in the tiles, so it keeps them from being replaced by another backend's.
        suitable = isinstance(tiles, backend.tiles) or self._collecting_trail
        if tiles and suitable and (not measuring or (measuring, bands) == self._tile_options):
            return tiles
        self._tiles = backend.tiles(self.snapshot(), self.rule, measuring, bands)
        self._tile_options: tuple[int, int] = (measuring, bands)
        self._tile_origin = self.generation  # Tiles count their generations from 0.
        self._tile_cost = 0  # what they had cost at the last `catch_up`
        return self._tiles

    def catch_up(self) -> int:
        """Move `generation` to where the tiles are, and return what their steps cost."""
        assert self._tiles
        self.generation = self._tile_origin + self._tiles.generation
        cost = self._tiles.cost - self._tile_cost
        self._tile_cost = self._tiles.cost
        self.add_cost(cost)
        return cost

    def step_tiles(self, goal: int, limit: int) -> Generator[int, None, int]:
        """Step toward a goal until that has cost `limit`, and keep yielding the generation.

        Return the cost.
        """
        cost = 0
        while self.generation < goal and cost < limit:
            tiles = self.tiles(goal - self.generation)
            if not tiles.awake:
                # Sleeping tiles have period 2, so any even number of generations can be skipped.
                self.skip((goal - self.generation) // 2 * 2)
            try:
                tiles.advance_toward(goal - self._tile_origin, limit - cost)
            finally:
                cost += self.catch_up()
            yield self.generation
        return cost

    def skip(self, generations: int) -> None:
        """Move on by a number of generations after which the cells are the same."""
        if self._tiles:
            self.generation += generations
            self._tile_origin += generations
        else:
            self.set_cells(self.snapshot(), self.generation + generations)

    def start_trail(self) -> None:
        """Begin to collect every cell that lives from now on."""
        tiles = self._tiles
        if not tiles or tiles.measuring != TRAIL:
            tiles = self.tiles(0, TRAIL)
        tiles.start_trail()
        self._collecting_trail = True

    def end_trail(self) -> Store:
        """Return the cells collected, and stop collecting."""
        assert self._tiles
        self._collecting_trail = False
        return self._tiles.trail()

    # HashLife

    def cost_of_starting_hashlife(self) -> int:
        """Return what a leap from here costs besides its work: the cells going in and out."""
        costs = backends.current().hashlife
        nodes = self._snapshot.size
        if self._in_hashlife:
            return costs.LEAP
        if not self._tiles:
            return costs.START + costs.NODE * nodes
        # The tiles may have grown far past the snapshot, and must first be read out into a tree.
        nodes = max(nodes, _NODES_PER_TILE * self._tiles.awake)
        reading = backends.current().tiles.LOAD * self._tiles.awake
        return costs.START + costs.NODE * nodes + reading

    def hashlife(self, cost: int) -> HashLifeEngine:
        """Return a HashLife that suits work of that cost. Its root may be of an earlier time."""
        backend = backends.choose(cost)
        if not isinstance(self._hashlife, backend.hashlife):
            if self._hashlife:  # The cells may be nowhere else.
                self.set_cells(self.snapshot(), self.generation)
            self._hashlife = backend.hashlife(self.rule)
        return self._hashlife

    def start_leap(self, goal: int) -> None:
        """Aim HashLife from the cells now at a goal. When it gets there, call `finish_leap`."""
        hashlife = self._hashlife
        assert hashlife
        if not self._in_hashlife:
            store = self.snapshot()
            self._root_generation = None  # If loading fails, the root is of no generation.
            self._root_totals = None
            hashlife.load(store)
            self._root_generation = self.generation
        hashlife.start_leap(goal - self.generation)

    def finish_leap(self, generation: int) -> None:
        """Move to the generation that HashLife's root has reached."""
        self.generation = generation
        self._root_generation = generation
        self._root_totals = None
        self._tiles = None

    def _totals(self) -> Totals:
        if self._root_totals is None:
            assert self._hashlife
            self._root_totals = self._hashlife.totals()
        return self._root_totals
