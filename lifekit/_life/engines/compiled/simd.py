"""A square of 32×32 cells as one value in compiled code.

A `Square` is an LLVM vector of 32 rows, each a uint32 whose lowest bit is the leftmost cell.
LLVM maps it to whatever vector registers the processor has, so kernels are vectorized by
construction. `&`, `|`, `^` and `~` work on every cell, and `<<` and `>>` on every row.

The rows are interleaved: the vector's lanes hold rows 0, 4, 8, … first, then 1, 5, 9, …, and so on.
A register of eight lanes then holds every fourth row, and the rows above those are just the
register before it. So moving a square up or down shuffles only one register of the four.

The functions here can be called only from kernels. Each is written as code that emits LLVM
instructions through a `builder`, which its callers leave out. No index is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

Square = Any  # for annotations

SIDE = 32
HALF = 16
STRIDE = 4  # from the row in one lane to the row in the next
_ROW_IN_LANE = [row for first in range(STRIDE) for row in range(first, SIDE, STRIDE)]
_LANE_OF_ROW = [_ROW_IN_LANE.index(row) for row in range(SIDE)]

_I16 = ir.IntType(16)
_I32 = ir.IntType(32)
_I64 = ir.IntType(64)
_VECTOR = ir.VectorType(_I32, SIDE)
_LEAF = ir.VectorType(_I16, HALF)  # HashLife's leaf of 16×16 cells, whose rows are in order


# Teaching numba a new type and new functions


class _SquareType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lifekit.Square")


_SQUARE = _SquareType()


@register_model(_SquareType)
class _SquareModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *operands)`, which writes LLVM code, into a function for kernels."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def function() -> None:
            raise TypeError(f"{emit.__name__} works only in compiled code")

        _define(function, emit, types.Any, result)
        return function

    return decorate


def _define(function: Any, emit: Callable[..., Any], first: Any, result: Any) -> None:
    """Let kernels call a function with a first operand of that type, for a result of that type."""
    count = emit.__code__.co_argcount - 1

    def result_for(kind: Any) -> Any:
        return result if first in (types.Any, kind) else None

    # numba reads the number of operands from the signature of the function that types them.
    typers = {
        1: lambda a: result_for(a),
        2: lambda a, b: result_for(a),
        3: lambda a, b, c: result_for(a),
    }
    type_callable(function)(lambda context: typers[count])

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        value = emit(builder, *(_operand(context, builder, *pair) for pair in pairs))
        return context.get_dummy_value() if result == types.void else value

    others = [types.Any] * (count - 1)
    lower_builtin(function, first, *others)(lower)


def _operand(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """An array arrives as the address of its data, and that and any integer as 64 bits."""
    if isinstance(kind, types.Array):
        return builder.ptrtoint(context.make_array(kind)(context, builder, value).data, _I64)
    return value if kind == _SQUARE else context.cast(builder, value, kind, types.int64)


# Emitting LLVM code


def _pointer_type(pointee: Any) -> Any:
    """Pointers are opaque, except in the LLVM 15 of numba 0.61, which reads only typed ones."""
    return ir.PointerType() if binding.llvm_version_info[0] > 15 else ir.PointerType(pointee)


def emit_pointer(builder: Any, start: Any, index: Any, element: Any) -> Any:
    """Point at one element of the array that starts at an address."""
    array = builder.inttoptr(start, _pointer_type(element))
    return builder.gep(array, [index], source_etype=element)


def emit_load(builder: Any, start: Any, index: Any, element: Any) -> Any:
    return builder.load(emit_pointer(builder, start, index, element), align=4, typ=element)


def emit_store(builder: Any, start: Any, index: Any, value: Any) -> None:
    builder.store(value, emit_pointer(builder, start, index, value.type), align=4)


def _constant(numbers: list[int]) -> Any:
    return ir.Constant(ir.VectorType(_I32, len(numbers)), numbers)


def _shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    """Choose lanes by number from `a` followed by `b`."""
    return builder.shuffle_vector(a, b, _constant(lanes))


def _splat(builder: Any, number: Any) -> Any:
    """Put a number in every lane."""
    one = builder.insert_element(_VECTOR(None), builder.trunc(number, _I32), _I32(0))
    return _shuffle(builder, one, one, [0] * SIDE)


def _intrinsic(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


# Squares

_OPERATORS: dict[Any, Callable[..., Any]] = {
    operator.and_: lambda builder, a, b: builder.and_(a, b),
    operator.or_: lambda builder, a, b: builder.or_(a, b),
    operator.xor: lambda builder, a, b: builder.xor(a, b),
    operator.invert: lambda builder, a: builder.xor(a, _constant([-1] * SIDE)),
    operator.lshift: lambda builder, a, bits: builder.shl(a, _splat(builder, bits)),
    operator.rshift: lambda builder, a, bits: builder.lshr(a, _splat(builder, bits)),
}
for _function, _emit in _OPERATORS.items():
    _define(_function, _emit, _SQUARE, _SQUARE)


@_instruction(_SQUARE)
def filled(builder: Any, row: Any) -> Any:
    """A square in which every row is `row`."""
    return _splat(builder, row)


@_instruction(_SQUARE)
def first_rows(builder: Any, count: Any) -> Any:
    """A square in which the first `count` rows are all alive."""
    among_first = builder.icmp_signed("<", _constant(_ROW_IN_LANE), _splat(builder, count))
    return builder.sext(among_first, _VECTOR)


@_instruction(_SQUARE)
def load(builder: Any, squares: Any, index: Any) -> Any:
    """Read from a contiguous array of squares."""
    return emit_load(builder, squares, index, _VECTOR)


@_instruction(types.void)
def store(builder: Any, squares: Any, index: Any, square: Any) -> None:
    """Write to a contiguous array of squares."""
    emit_store(builder, squares, index, square)


@_instruction(types.int64)
def load_row(builder: Any, squares: Any, index: Any, y: Any) -> Any:
    """Read one row from a contiguous array of squares."""
    group = builder.urem(y, _I64(STRIDE))
    place_in_group = builder.udiv(y, _I64(STRIDE))
    lane = builder.add(builder.mul(group, _I64(SIDE // STRIDE)), place_in_group)
    square = emit_pointer(builder, squares, index, _VECTOR)
    return builder.zext(emit_load(builder, builder.ptrtoint(square, _I64), lane, _I32), _I64)


@_instruction(_SQUARE)
def moved_down(builder: Any, square: Any, top_row: Any) -> Any:
    """Each row replaced by the one above it."""
    lanes = [_LANE_OF_ROW[row - 1] if row > 0 else SIDE for row in _ROW_IN_LANE]
    return _shuffle(builder, square, _splat(builder, top_row), lanes)


@_instruction(_SQUARE)
def moved_up(builder: Any, square: Any, bottom_row: Any) -> Any:
    """Each row replaced by the one below it."""
    lanes = [_LANE_OF_ROW[row + 1] if row + 1 < SIDE else SIDE for row in _ROW_IN_LANE]
    return _shuffle(builder, square, _splat(builder, bottom_row), lanes)


@_instruction(types.int64)
def live_columns(builder: Any, square: Any) -> Any:
    """A bit for each column that has a live cell."""
    return builder.zext(_intrinsic(builder, "llvm.vector.reduce.or.v32i32", _I32, square), _I64)


@_instruction(types.int64)
def live_rows(builder: Any, square: Any) -> Any:
    """A bit for each row that has a live cell."""
    in_order = _shuffle(builder, square, square, _LANE_OF_ROW)
    live = builder.icmp_unsigned("!=", in_order, _VECTOR(None))
    return builder.zext(builder.bitcast(live, _I32), _I64)


@_instruction(types.int64)
def population(builder: Any, square: Any) -> Any:
    words = builder.bitcast(square, ir.VectorType(_I64, HALF))
    counts = _intrinsic(builder, "llvm.ctpop.v16i64", words.type, words)
    return _intrinsic(builder, "llvm.vector.reduce.add.v16i64", _I64, counts)


# Leaves


@_instruction(_SQUARE)
def load_side_by_side(builder: Any, leaves: Any, west: Any, east: Any) -> Any:
    """Two leaves from a contiguous array, as the top half of a square and again as the bottom."""
    west_rows = emit_load(builder, leaves, west, _LEAF)
    east_rows = emit_load(builder, leaves, east, _LEAF)
    halves = []
    for row in _ROW_IN_LANE:
        halves += [row % HALF, HALF + row % HALF]
    return builder.bitcast(_shuffle(builder, west_rows, east_rows, halves), _VECTOR)


@_instruction(_SQUARE)
def stacked(builder: Any, north: Any, south: Any) -> Any:
    """The top half of one square above the bottom half of another."""
    lanes = [lane if row < HALF else SIDE + lane for lane, row in enumerate(_ROW_IN_LANE)]
    return _shuffle(builder, north, south, lanes)


@_instruction(types.void)
def store_center(builder: Any, leaves: Any, index: Any, square: Any) -> None:
    """Write the middle 16×16 cells as a leaf."""
    margin = HALF // 2
    rows = _shuffle(builder, square, square, _LANE_OF_ROW[margin : margin + HALF])
    leaf = builder.trunc(builder.lshr(rows, _constant([margin] * HALF)), _LEAF)
    emit_store(builder, leaves, index, leaf)


@_instruction(types.void)
def copy_leaf(builder: Any, target: Any, leaves: Any, index: Any) -> None:
    """Copy a leaf from a contiguous array to the start of another."""
    emit_store(builder, target, _I64(0), emit_load(builder, leaves, index, _LEAF))


@_instruction(types.boolean)
def same_leaf(builder: Any, leaves: Any, first: Any, second: Any) -> Any:
    first_rows = emit_load(builder, leaves, first, _LEAF)
    second_rows = emit_load(builder, leaves, second, _LEAF)
    differing = builder.bitcast(builder.icmp_unsigned("!=", first_rows, second_rows), _I16)
    return builder.icmp_unsigned("==", differing, _I16(0))


# Flags and plain integers

FLAGS = 64


@_instruction(types.int64)
def take_flags(builder: Any, flags: Any, group: Any) -> Any:
    """Clear one group of FLAGS in an array of booleans, and return a bit for each that was set."""
    none = ir.VectorType(ir.IntType(8), FLAGS)(None)
    are_set = builder.icmp_unsigned("!=", emit_load(builder, flags, group, none.type), none)
    emit_store(builder, flags, group, none)
    return builder.bitcast(are_set, _I64)


@_instruction(types.int64)
def folded_product(builder: Any, a: Any, b: Any) -> Any:
    """The two halves of the 128-bit product, xored: every bit depends on all of `a` and `b`."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), _I64)


@_instruction(types.int64)
def lowest_bit(builder: Any, number: Any) -> Any:
    """The place of the lowest 1 in a number that isn't 0."""
    return builder.cttz(number, cgutils.true_bit)


@_instruction(types.int64)
def highest_bit(builder: Any, number: Any) -> Any:
    """The place of the highest 1 in a number that isn't 0."""
    return builder.sub(_I64(63), builder.ctlz(number, cgutils.true_bit))


# Calling machine code that was made after the kernel

ARRAY_FUNCTION = ir.FunctionType(ir.VoidType(), [_I64])  # It takes the address of an array.


class _FunctionAt(ir.FormattedConstant):  # type: ignore[misc]
    """A pointer to such a function. llvmlite can't tell what an opaque pointer would call."""

    function_type = ARRAY_FUNCTION


@_instruction(types.void)
def call(builder: Any, address: Any, array: Any) -> None:
    """Call the ARRAY_FUNCTION at an address."""
    pointer = builder.inttoptr(address, _pointer_type(ARRAY_FUNCTION))
    builder.call(_FunctionAt(pointer.type, pointer.get_reference()), [array])
