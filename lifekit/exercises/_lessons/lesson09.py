"""Lesson 9: A computer made of gliders. A gate is judged by running it, whatever its parts are."""

import dis
import inspect
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from lifekit._analysis.run import run
from lifekit._base.box import Box, padded
from lifekit._io.catalog import pattern
from lifekit._life.pattern import Pattern
from lifekit.exercises._answers import as_drawing, as_wholes
from lifekit.exercises._feedback import Table, Verbatim, Wrong
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise
from lifekit.exercises._models import box_of
from lifekit.exercises._student_code import codes_in, unwrapped

_PERIOD = 30  # of the gun
_SLOT = 40  # cells from one slot to the next
_INPUTS = {"A": 1, "B": 2}  # their slots
_BENCH = Box(-2 * _SLOT, -_SLOT, 9 * _SLOT, 5 * _SLOT)  # where parts may stand

_GLIDER_WIDTH = 4  # diagonals that a glider covers, beyond its first
_FROM_SLOT_0 = {(1, 1): 13, (-1, 1): 24}  # the last diagonal of a stream, by its direction

# Python's instructions for arithmetic, comparing and indexing, none of which is a gate
_OPERATORS = ("BINARY_", "COMPARE_OP", "CONTAINS_OP", "IS_OP", "UNARY_NEGATIVE")
_BITWISE_GATES = ("&", "|")  # On 0 and 1, these are `and` and `or`.
_HARMLESS = (bool, int, print, tuple)


class _Lane(NamedTuple):
    """A diagonal along which gliders leave."""

    dx: int  # 1 or -1
    dy: int
    offset: int  # x * dy - y * dx, which is the same for all its cells


@exercise("stream-crash")
def _stream_crash(answer: Any) -> str:
    across, down = as_wholes(answer, 2)
    if not (38 <= across <= 200 and abs(down) <= 40):
        raise Wrong("Keep to numbers that the sliders can reach.")
    gun = pattern("gosper-glider-gun")
    both = gun | gun.flip("x").shift(across, down)
    later = both.evolve(100 * _PERIOD)
    if both - later:
        raise Wrong("With that setting, wreckage reaches a gun in the end, and destroys it.")
    if box_of(later.cells).height > 2 * across:
        raise Wrong("With that setting, there are gliders flying away from the crash.")
    if later != later.evolve(_PERIOD):
        raise Wrong(
            "With that setting, some crashes leave wreckage. Press Play, and watch a few in a row."
        )
    return "Each stream switches the other off. Every gate in this lesson is made of that crash."


@exercise("not-gate")
def _not_gate(answer: Any) -> tuple[str, ...]:
    table = _truth_table(answer, "NOT A", "A", lambda a: not a)
    return "You ran no `not`: the gliders worked that out by themselves.", table


@exercise("and-gate")
def _and_gate(answer: Any) -> tuple[str, ...]:
    table = _truth_table(answer, "A AND B", "AB", lambda a, b: a and b)
    return "A gets through only when B has cleared the way for it.", table


@exercise("or-gate")
def _or_gate(answer: Any) -> tuple[str, ...]:
    table = _truth_table(answer, "A OR B", "AB", lambda a, b: a or b)
    return "You now have all three gates.", table


@exercise("half-adder")
def _half_adder(answer: Any) -> str:
    mistakes = {
        lambda a, b: divmod(a + b, 2)[::-1]: "The two digits are swapped. The twos come first.",
        lambda a, b: (a and b, a or b): "The ones digit is A OR B, except that 1 + 1 makes it 0.",
    }
    expect_function(answer, lambda a, b: divmod(a + b, 2), product((0, 1), repeat=2), mistakes)
    not_a_gate = next(_other_than_gates(answer, seen=set()), None)
    if not_a_gate:
        raise Wrong(
            "The results are right, but the gates that you built from gliders are `not`, `and` and "
            "`or`. Write it with those alone, and without this:",
            Verbatim(not_a_gate),
        )
    return "That is a half adder. Your processor adds long numbers with rows of such circuits."


def _other_than_gates(function: Any, seen: set[object]) -> Iterator[str]:
    """Yield the operators and outside names that a function uses, or that its helpers do."""
    function = unwrapped(function)
    if function in seen or function in _HARMLESS:
        return
    seen.add(function)
    if not inspect.isfunction(function):
        yield getattr(function, "__name__", type(function).__name__)
        return
    for code in codes_in(function.__code__):
        for instruction in dis.get_instructions(code):
            is_operator = instruction.opname.startswith(_OPERATORS)
            if is_operator and instruction.argrepr not in _BITWISE_GATES:
                yield instruction.argrepr or "an operator that is no gate"
    outside = inspect.getclosurevars(function)
    for name, value in {**outside.builtins, **outside.globals, **outside.nonlocals}.items():
        if callable(value):
            yield from _other_than_gates(value, seen)
        elif not isinstance(value, int):
            yield name


def _truth_table(answer: Any, gate: str, inputs: str, truth: Callable[..., int]) -> Table:
    """Run the parts with every setting of the switches. Raise Wrong unless they are that gate."""
    parts = _as_parts(answer, inputs)
    rows: list[list[object]] = [[*inputs, gate, "What leaves your machine", ""]]
    faults = []
    lanes_used: set[_Lane] = set()
    for switches in product((0, 1), repeat=len(inputs)):
        setting = dict(zip(inputs, switches, strict=True))
        machine = parts
        for name, on in setting.items():
            machine |= _input(name, on)
        wanted = int(truth(*switches))
        outcome = _outcome(machine)
        if isinstance(outcome, str):
            fault = outcome
            seen = f"(broken: {outcome})"
        else:
            fault = _fault(len(outcome), wanted)
            seen = " and ".join(map(_named, outcome)) or "nothing"
            lanes_used.update(outcome)
        if fault:
            when = " and ".join(f"{name} is {on}" for name, on in setting.items())
            faults.append(f"When {when}, {fault}.")
        rows.append([*switches, wanted, seen, "✗" if fault else "✓"])
    if faults:
        first = f"{faults[0]} Set the switches that way, and watch."
        raise Wrong(*_too_few_parts(parts, inputs), first, Table(rows))
    if len(_distinct(lanes_used)) > 1:
        raise Wrong("The output must leave by the same lane every time.", Table(rows))
    return Table(rows)


def _too_few_parts(parts: Pattern, inputs: str) -> list[str]:
    joining = "Join parts with `|`. Python's `and` and `or` keep one part, and drop the other."
    gun = pattern("gosper-glider-gun")
    if parts.population < gun.population:
        return [f"Your pattern has no gun. {joining}"]
    if parts.population == gun.population and len(inputs) > 1:
        return [f"Your pattern is only one part, and this gate needs more. {joining}"]
    return []


def _fault(streams: int, wanted: int) -> str:
    if streams == wanted:
        return ""
    if not streams:
        return "a stream should leave, but none does"
    leaving = "a stream leaves" if streams == 1 else f"{streams} streams leave"
    return f"{leaving}, but {'only one' if wanted else 'none'} should"


def _as_parts(answer: Any, inputs: str) -> Pattern:
    parts = Pattern(as_drawing(answer))
    if parts.crop(_BENCH) != parts:
        raise Wrong("A part is far off the bench. Keep to slots 0 to 4, and to rows up to 100.")
    for name in inputs:
        gun = _input(name, 1)
        if parts.crop(box_of(gun.cells)) - gun:
            raise Wrong(f"A part is in slot {_INPUTS[name]}, on top of the gun of input {name}.")
    return parts


def _input(name: str, on: int) -> Pattern:
    gun = pattern("gosper-glider-gun")
    return (gun if on else gun | pattern("eater").shift(25, 12)).shift(_SLOT * _INPUTS[name], 0)


def _outcome(machine: Pattern) -> list[_Lane] | str:
    """Return the lanes by which streams keep leaving a machine, or what is wrong with it."""
    home = box_of(machine.cells)
    reach = max(home.width, home.height) // 2 + _PERIOD  # Its lanes all cross nearer than that.
    near = padded(home, reach)
    far = padded(home, reach + _PERIOD)
    start = 4 * max(far.width, far.height)  # time enough for a glider to cross it all
    cycle = [p.crop(far) for p in run(machine, range(start, start + 2 * _PERIOD + 1))]
    missing = machine
    for phase in cycle:  # A gun or an eater has each of its cells at some time in every cycle.
        missing -= phase
    if missing:
        return "a gun or an eater gets wrecked"
    if cycle[0] != cycle[-1]:
        return "the machine doesn't keep the rhythm of its guns"
    lanes = set()
    for x, y in cycle[0] - cycle[0].crop(near):
        dx = 1 if 2 * (x - home.x) > home.width else -1
        dy = 1 if 2 * (y - home.y) > home.height else -1
        lanes.add(_Lane(dx, dy, x * dy - y * dx))
    return _distinct(lanes)


def _distinct(lanes: set[_Lane]) -> list[_Lane]:
    """Keep one of each bundle of neighboring diagonals, since a glider is several wide."""
    return sorted(lane for lane in lanes if lane._replace(offset=lane.offset - 1) not in lanes)


def _named(lane: _Lane) -> str:
    side = "right" if lane.dx > 0 else "left"
    if lane.dy < 0:
        return f"a stream up to the {side}"
    from_slot_0 = lane.offset - _FROM_SLOT_0[lane.dx, lane.dy]
    slot, diagonal = divmod(from_slot_0 + _GLIDER_WIDTH, _SLOT)
    if diagonal <= _GLIDER_WIDTH:
        return f"a stream to the {side} from slot {slot}"
    return f"a stream to the {side}"
