"""The question "what became these cells?", put to a SAT solver.

Each cell of each earlier generation is a variable, and the rule is a set of clauses between a
cell and its neighborhood in the generation before. The grid may be infinite, so only the cells
within some margin of the target get variables. What is assumed about the others makes two different
problems:

- `find_ancestors` takes them to be dead, and demands that no stray cell is born among them. A
  solution is a true ancestor. But if there is none, a wider margin might still hold one.
- `prove_no_ancestor` leaves them free, and demands nothing of the cells that they could affect. A
  solution means little. But if there is none, there is no ancestor at all, however wide.

The solver works for a number of conflicts, which are its dead ends, and never for a time. So the
same problem always gets the same answer.
"""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifekit._base.cells import Cell
from lifekit._base.interrupts import shielded, uninterrupted
from lifekit._base.neighborhoods import BITS, NEIGHBORHOODS
from lifekit._base.rule import Rule

# The solver takes about 150 bytes for each clause, so this is about half a gigabyte.
_MOST_CLAUSES = 4_000_000
# A simple rule has few clauses, but each cell also costs Python time and memory. With this many, a
# pass over them all still ends within a moment, so the clock need only be read between passes.
_MOST_CELLS = 50_000

# The solver can't be interrupted safely, so it works in slices of about a tenth of a second.
_SLICE_CONFLICTS = 1_000

_OPTIONS_FOR_FINDING = {
    "phase": 0,  # Guess that a cell is dead. Sparse parents are likelier to have parents.
    # These problems mostly have solutions, and are small. So the solver seldom restarts, and
    # spends no time on simplifying or on local search. That makes it several times as fast.
    "stabilizeonly": 1,
    "inprocessing": 0,
    "walk": 0,
}

# A proof has to try everything. It goes best with the solver's own options, and gets this many
# times the effort's conflicts: published Gardens of Eden take from 6,000 to 17,000.
_PROOF_FACTOR = 5

# A literal is a variable's number, for "this cell is alive", or its negative, for "it is dead".
# Variable 1 is always true, so a cell whose state is known has one of these two literals.
_ALIVE = 1
_DEAD = -1

Layer = dict[Cell, int]  # the literal of each cell of one generation. All other cells are dead.


class TooLarge(Exception):
    """The problem would take too much memory."""


class Effort(NamedTuple):
    """How hard to try."""

    margin: int  # how far from the target a parent's cells may be. Older ones get one more each.
    conflicts: int
    checkpoint: Callable[[], None]  # called every moment. It may raise to end the search.


def most_cells(rule: Rule) -> int:
    """Return how many cells a problem may have, in all its generations together."""
    return min(_MOST_CLAUSES // len(_clauses_of(rule.table)), _MOST_CELLS)


def find_ancestors(
    target: set[Cell], generations: int, rule: Rule, effort: Effort
) -> list[set[Cell]] | None:
    """Return the target's parent, its parent and so on, or None if this effort finds none."""
    regions = _regions(target, generations, rule, effort)
    with closing(_Problem(target, rule, effort, _OPTIONS_FOR_FINDING)) as problem:
        for region in regions:
            problem.add_generation(region, deciding=_widened(region, rule))
        if not problem.solve():
            return None
        return problem.sparse_solution()


def prove_no_ancestor(target: set[Cell], generations: int, rule: Rule, effort: Effort) -> bool:
    """Return whether this effort proves that nothing becomes the target in so many generations."""
    # The target counts together with its margin of dead cells, which its parent must keep dead.
    regions = _regions(target, generations + 1, rule, effort)
    effort = effort._replace(conflicts=_PROOF_FACTOR * effort.conflicts)
    with closing(_Problem(target, rule, effort, options={})) as problem:
        for later, region in pairwise(regions):
            problem.add_generation(region, deciding=later)
        return problem.solve() is False


def _regions(target: set[Cell], number: int, rule: Rule, effort: Effort) -> list[set[Cell]]:
    """Return the cells within the margin of the target, and then regions that are each 1 wider."""
    regions = [target]
    for _ in range(effort.margin - 1 + number):
        effort.checkpoint()
        regions.append(_widened(regions[-1], rule))
    return regions[effort.margin :]


def _widened(region: Iterable[Cell], rule: Rule) -> set[Cell]:
    """Return the cells of the rule's grid that are in a region or next to it."""
    return set(rule.neighborhoods_near(region))


class _Problem:
    """A solver, and the generations that it has been told about, from the target backward."""

    def __init__(
        self, target: set[Cell], rule: Rule, effort: Effort, options: dict[str, int]
    ) -> None:
        self._rule = rule
        self._effort = effort
        self._solver = _new_solver()
        self._solver.configure(options)
        self._solver.add_clause([_ALIVE])
        self._variables = 1
        self._layers: list[Layer] = [dict.fromkeys(target, _ALIVE)]

    def close(self) -> None:
        self._solver.delete()

    def add_generation(self, region: set[Cell], deciding: set[Cell]) -> None:
        """Add an earlier generation, which must give the later one at the cells of `deciding`."""
        if self._variables + len(region) > most_cells(self._rule):
            raise TooLarge
        self._effort.checkpoint()
        later = self._layers[-1]
        earlier = {cell: n for n, cell in enumerate(sorted(region), self._variables + 1)}
        self._variables += len(earlier)
        self._layers.append(earlier)

        transitions = []  # for each cell, the literals of its neighborhood and of its next state
        for x, y in sorted(deciding):
            near = [self._rule.wrap(x + dx, y + dy) for dx, dy in BITS]
            literals = [earlier.get(cell, _DEAD) for cell in near]
            transitions.append([*literals, later.get((x, y), _DEAD)])
        table = np.array(transitions, np.int32)

        for signs in _clauses_of(self._rule.table):
            clauses = (table * signs)[:, signs != 0]
            already_true = (clauses == _ALIVE).any(axis=1)
            for clause in clauses[~already_true].tolist():
                self._solver.add_clause(clause)
            self._effort.checkpoint()

    def solve(self) -> bool | None:
        """Return whether there is a solution, or None if the effort doesn't settle that."""
        for _ in range(self._effort.conflicts // _SLICE_CONFLICTS):
            self._effort.checkpoint()
            solvable = self._solve_slice()
            if solvable is not None:
                return solvable
        return None

    def _solve_slice(self) -> bool | None:
        # In the main thread, python-sat catches Ctrl-C itself, and leaves both the solver and the
        # signal broken. So it runs in another thread, and an interrupt waits for the slice to end.
        answers: list[bool | None] = []
        self._solver.conf_budget(_SLICE_CONFLICTS)
        with uninterrupted():
            shielded(lambda: answers.append(self._solver.solve_limited()))
        return answers[0]

    def sparse_solution(self) -> list[set[Cell]]:
        """Return each earlier generation, after leaving out what the earliest can do without."""
        while True:
            true = {literal for literal in self._solver.get_model() if literal > 0}
            generations = [
                {cell for cell, variable in layer.items() if variable in true}
                for layer in self._layers[1:]
            ]
            # Ask for another solution, in which the dead cells stay dead and some live one is too.
            some_cell_dies = []
            for variable in self._layers[-1].values():
                if variable in true:
                    some_cell_dies.append(-variable)
                else:
                    self._solver.add_clause([-variable])
            self._solver.add_clause(some_cell_dies)
            if not self.solve():
                return generations


def _new_solver() -> Any:
    try:
        from pysat.solvers import Cadical195
    except ImportError as error:
        raise ImportError(
            "predecessor needs the package python-sat, which isn't installed or doesn't load. "
            "Install it with: pip install python-sat. On Windows on Arm, that needs a C++ compiler."
        ) from error
    return Cadical195()


@lru_cache(maxsize=16)
def _clauses_of(table: int) -> NDArray[np.int32]:
    """Return a rule as clauses: rows of signs for the nine cells and then for the next state.

    A partial neighborhood gives the states of some of the nine cells. If those decide the next
    state, and none of them can be left out, that is a clause: "one of them differs, or the next
    state follows". These are the table's prime implicants. Life has 330.
    """
    alive_in = [sum(1 << n for n in NEIGHBORHOODS if n & bit) for bit in BITS.values()]
    everything = (1 << len(NEIGHBORHOODS)) - 1

    # Each partial neighborhood is a tuple of 1 for alive, -1 for dead and 0 for left out. Like the
    # table itself, a set of whole neighborhoods is an int with a bit for each.
    outcomes = {}
    for partial in product((1, -1, 0), repeat=len(BITS)):
        matching = everything
        for state, alive in zip(partial, alive_in, strict=True):
            if state:
                matching &= alive if state == 1 else ~alive
        if matching & table == matching:
            outcomes[partial] = 1
        elif matching & table == 0:
            outcomes[partial] = -1

    clauses = []
    for partial, outcome in outcomes.items():
        shorter = [(*partial[:i], 0, *partial[i + 1 :]) for i, state in enumerate(partial) if state]
        if not any(each in outcomes for each in shorter):
            clauses.append([-state for state in partial] + [outcome])
    return np.array(clauses, np.int32)
