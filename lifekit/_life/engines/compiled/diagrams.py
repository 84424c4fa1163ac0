"""How kernels apply a rule that has no counts. engines/diagram.py says what a diagram is.

Compiling a kernel takes seconds, so no kernel is compiled for one rule. The kernels get a diagram
as data, and at first they interpret it, with each value passing through memory. The shortcut, as
choice.py calls it, is to turn the diagram alone into a small function of machine code, which keeps
the values in registers and is several times quicker. The kernels then call that instead.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils

from lifekit._base.interrupts import uninterrupted
from lifekit._life.engines import memory
from lifekit._life.engines.choice import COMPILING_PERCENT, DECISION_PRICE, Shortcut
from lifekit._life.engines.compiled import simd
from lifekit._life.engines.compiled.jit import CPU_FEATURES, CPU_NAME, Record, inlined
from lifekit._life.engines.compiled.simd import SIDE, Square
from lifekit._life.engines.diagram import ALIVE, FIRST_DECISION, MOST_DECISIONS, Decision

Row = tuple[Square, Square, Square]  # the left, middle and right cells in a row of neighborhoods

# A diagram works in an array of squares: the nine cells of the neighborhood, and then its values.
_FIRST_VALUE = 9
_FIRST_DECISION = _FIRST_VALUE + FIRST_DECISION

DIAGRAM = np.dtype(
    [
        ("squares", np.uint32, (_FIRST_DECISION + MOST_DECISIONS, SIDE)),  # first, to be aligned
        ("machine_code", np.int64),  # its address, or 0 while there is none
        ("length", np.int64),
        ("interpreted", np.int64),  # squares, since Python last looked
        ("decisions", np.uint8, (MOST_DECISIONS, 3)),  # with places in `squares` for its values
    ]
)

_DECISION_COST = 2  # of interpreting one decision for one square


@inlined
def next_by_diagram(above: Row, beside: Row, below: Row, diagram: Record) -> Square:
    """Apply a rule, given the nine cells of each neighborhood."""
    squares = diagram.squares
    _store_row(squares, 0, above)
    _store_row(squares, 3, beside)
    _store_row(squares, 6, below)
    length = diagram.length
    if diagram.machine_code:
        simd.call(diagram.machine_code, squares)
    else:
        for i in range(length):
            decision = diagram.decisions[i]
            cell = simd.load(squares, decision[0])
            if_alive = simd.load(squares, decision[1])
            difference = simd.load(squares, decision[2])
            simd.store(squares, _FIRST_DECISION + i, if_alive ^ (~cell & difference))
        diagram.interpreted += 1
    return simd.load(squares, _FIRST_DECISION + length - 1)


@inlined
def _store_row(squares: Any, first: int, row: Row) -> None:
    simd.store(squares, first, row[0])
    simd.store(squares, first + 1, row[1])
    simd.store(squares, first + 2, row[2])


class Diagram:
    """One engine's copy of a diagram. Engines may run in several threads, so each has its own."""

    def __init__(self, decisions: tuple[Decision, ...]) -> None:
        self._compiler = _compiler_for(decisions)
        self.records = memory.zeros((1,), DIAGRAM)  # A kernel takes this array of one record.
        self._record = self.records[0]
        self._record["squares"][_FIRST_VALUE + ALIVE] = ~np.uint32(0)
        self._record["length"] = len(decisions)
        if decisions:
            offsets = 0, _FIRST_VALUE, _FIRST_VALUE
            self._record["decisions"][: len(decisions)] = np.add(decisions, offsets)

    def compile_if_it_pays(self) -> None:
        """Call this between runs of a kernel."""
        self._record["machine_code"] = self._compiler.address(int(self._record["interpreted"]))
        self._record["interpreted"] = 0


class _Compiler:
    """Counts the work of all the engines that use a diagram, and keeps its machine code alive."""

    def __init__(self, decisions: tuple[Decision, ...]) -> None:
        self._decisions = decisions
        self._shortcut = Shortcut(COMPILING_PERCENT)
        self._compiled: list[Any] = []  # Two threads may both compile, and each needs its code.
        self._address = 0

    def address(self, newly_interpreted: int) -> int:
        """Return the address of the machine code, or 0 if it isn't worth making yet."""
        length = len(self._decisions)
        self._shortcut.plain_cost += _DECISION_COST * length * newly_interpreted
        if length and not self._address and self._shortcut.pays(DECISION_PRICE * length):
            with uninterrupted():
                compiled = compile_diagram(self._decisions)
                self._compiled.append(compiled)
                self._address = compiled.get_function_address("diagram")
        return self._address


_compiler_for = lru_cache(maxsize=64)(_Compiler)


def compile_diagram(decisions: tuple[Decision, ...]) -> Any:
    """Return an LLVM execution engine, whose function "diagram" fills in the last value."""
    lanes = 16 if "+avx512f" in CPU_FEATURES else 8
    module = binding.parse_assembly(str(_module(decisions, lanes)))
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(CPU_NAME, CPU_FEATURES, jit=True)
    compiled = binding.create_mcjit_compiler(module, machine)
    compiled.finalize_object()
    return compiled


def _module(decisions: tuple[Decision, ...], lanes: int) -> Any:
    """Write the function as a loop over parts of a square, each one register of so many lanes.

    A whole square at a time would need more registers than there are.
    """
    integer = ir.IntType(64)
    part_type = ir.VectorType(ir.IntType(32), lanes)
    parts = SIDE // lanes
    module = ir.Module()
    function = ir.Function(module, simd.ARRAY_FUNCTION, "diagram")
    (squares,) = function.args
    builder = ir.IRBuilder(function.append_basic_block())

    with cgutils.for_range(builder, integer(parts)) as loop:

        def place_of(square: int) -> Any:
            return builder.add(loop.index, integer(square * parts))

        cells = [simd.emit_load(builder, squares, place_of(i), part_type) for i in range(9)]
        values = [part_type([0] * lanes), part_type([-1] * lanes)]
        for cell, if_alive, difference in decisions:
            flips = builder.and_(builder.xor(cells[cell], values[ALIVE]), values[difference])
            values.append(builder.xor(values[if_alive], flips))
        last = _FIRST_VALUE + len(values) - 1
        simd.emit_store(builder, squares, place_of(last), values[-1])
    builder.ret_void()
    return module
