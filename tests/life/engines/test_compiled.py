"""What only the compiled engines have: a cache, LLVM code, and arrays that move as they grow."""

import numpy as np
import pytest

from lifekit import soup
from lifekit._life.engines import backends
from lifekit._life.engines.interfaces import BOX, TRAIL
from lifekit._life.pattern import rule_of, store_of

pytestmark = pytest.mark.usefixtures("compiled")


def test_pointers_are_opaque_wherever_llvm_reads_those():
    from llvmlite import binding, ir

    from lifekit._life.engines.compiled import simd

    function = ir.Function(ir.Module(), simd.ARRAY_FUNCTION, "copy")
    builder = ir.IRBuilder(function.append_basic_block())
    (array,) = function.args
    word = ir.IntType(32)
    simd.emit_store(builder, array, word(1), simd.emit_load(builder, array, word(0), word))
    builder.ret_void()
    binding.parse_assembly(str(function.module)).verify()
    assert ("i32*" in str(function)) == (binding.llvm_version_info[0] <= 15)


@pytest.mark.parametrize("rule", ["B2/S", "B2-a/S12", "B13/S012V:T230,195", "W30"])
@pytest.mark.parametrize("measuring", [BOX, TRAIL])
def test_tiles_count_rightly_while_they_run_out_of_room(rule, measuring, monkeypatch):
    monkeypatch.setattr("lifekit._life.engines.compiled.tiles._FEWEST_TILES", 36)
    start = soup(90, seed=2, rule=rule)
    results = []
    for backend in (backends.current(), backends.PORTABLE):
        tiles = backend.tiles(store_of(start), rule_of(start), measuring)
        if measuring == TRAIL:
            tiles.start_trail()
        table = []
        while len(table) < 99:
            table += tiles.measure(np.arange(len(table), 99) + 1).tolist()
        cells = tiles.trail() if measuring == TRAIL else tiles.snapshot()
        results.append((table, set(cells)))
    assert results[0] == results[1]
