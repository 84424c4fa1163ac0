"""HashLife's compiled loop: a quadtree of shared nodes that remember their futures.

A node of level k is a square 2**k cells wide. Equal squares are one node, found through a hash
table. Nothing outside a node can reach its central half within 2**(k-2) generations, so that
future, the node's *result*, is computed once and kept. It takes two rounds of smaller results:

      the node's 16           9 overlapping squares       4 overlapping squares
      grandchildren           give 9 results              give 4 results
      ┌──┬──┬──┬──┐
      ├──┼──┼──┼──┤             ┌──┬──┬──┐
      ├──┼──┼──┼──┤     →       ├──┼──┼──┤        →         ┌──┬──┐
      ├──┼──┼──┼──┤             ├──┼──┼──┤                  ├──┼──┤
      └──┴──┴──┴──┘             └──┴──┴──┘                  └──┴──┘

Leaves are 16×16 cells. A node of 32×32 is one `Square`, and is stepped in registers.

Any number of generations n takes one pass. Besides its FULL result, a node keeps a PARTIAL one,
for n mod 2**(k-2) generations. There the first round is FULL or STILL (no generations), by one
bit of n, and the second round is PARTIAL again.

The recursion is kept in `frames`, one for each level, so that the loop can stop anywhere: to be
interrupted, or to have its table grown or collected. Node 0 is the empty node of every level.

The casts to np.uint32 spare numba's test for a negative index, and keep each variable to one type.
"""

from typing import Any

import numpy as np

from lifekit._life.engines.compiled import simd
from lifekit._life.engines.compiled.adders import NO_COUNTS, add, next_by_counts
from lifekit._life.engines.compiled.diagrams import next_by_diagram
from lifekit._life.engines.compiled.jit import Array, Record, inlined, kernel
from lifekit._life.engines.compiled.simd import Square

Key = tuple[int, int]  # a node's four children, as `_key` packs them
Table = tuple[Record, Array, Array, Array]  # the state, the nodes, `is_leaf` and the slots

LEAF_LEVEL = 4
SQUARE_LEVEL = 5
SQUARE_GENERATIONS = 8  # in the FULL result of a node of that level

# A node is eight uint32. A leaf uses all eight for its cells.
NODE = np.dtype(
    [
        ("nw", np.uint32),
        ("ne", np.uint32),
        ("sw", np.uint32),
        ("se", np.uint32),
        ("full_result", np.uint32),  # or UNKNOWN
        ("partial_result", np.uint32),
        ("partial_tag", np.uint32),  # the tag of the frame that computed it
        ("listed_at", np.uint32),  # its place in the list that `measure` made
    ]
)
WORDS = 8
UNKNOWN = 0xFFFFFFFF

STILL, FULL, PARTIAL = range(3)  # how far a node is to be advanced
DONE, PAUSED, OUT_OF_ROOM = range(3)  # why `run` returned

# `measure` lists each node with its level, and then the fields of its `Totals`.
_NODE, _LEVEL, _POPULATION, _TILES, _MIN_X, _MIN_Y, _MAX_X, _MAX_Y = range(8)
_MOST_BITS = 60  # The totals of four nodes that stay below this add up within an int64.
LIST_TOO_SHORT = -1

FIRST_ROUND = 9  # squares
BOTH_ROUNDS = 13
SPARE_NODES = 32  # more than one pass of the loop can make

FRAME = np.dtype(
    [
        ("node", np.uint32),
        ("mode", np.uint32),
        ("cursor", np.uint32),  # how many of the squares have a result
        ("squares", np.uint32, BOTH_ROUNDS),
        ("results", np.uint32, BOTH_ROUNDS),
        # These two describe PARTIAL at this level.
        ("first_round", np.uint32),  # FULL or STILL
        ("tag", np.uint32),  # stands for its number of generations, and is 0 for none
    ]
)
STATE = np.dtype(
    [
        ("rule", np.int64),  # its code, as in adders.py
        ("count", np.int64),  # of nodes
        ("id_mask", np.int64),  # a slot holds a node's number in these bits, and hash in the rest
        ("level", np.int64),  # of the frame at work
        ("top", np.int64),
        ("last_generations", np.int64),  # n mod 8
        ("work", np.int64),  # results computed
        ("leaves_made", np.int64),
        ("answer", np.int64),
    ]
)


@kernel
def run(
    states: Array,
    diagrams: Array,
    frames: Array,
    nodes: Array,
    is_leaf: Array,
    slots: Array,
    work_limit: int,
) -> int:
    """Work toward the result of the top frame's node."""
    state = states[0]
    table = (state, nodes, is_leaf, slots)
    level = state.level
    while state.work < work_limit and state.count + SPARE_NODES < len(nodes):
        frame = frames[np.uint32(level)]
        below = frames[np.uint32(level - 1)]
        if frame.cursor == 0:
            _nine_squares(table, frame)
        elif frame.cursor == FIRST_ROUND:
            _four_squares(table, frame)

        if not _finish_round(table, diagrams[0], frame, below, level - 1):
            level -= 1
        elif frame.cursor == BOTH_ROUNDS:
            results = frame.results
            result = _join(table, results[9], results[10], results[11], results[12])
            _remember(nodes, frame.node, frame.mode, frame.tag, result)
            state.work += 1
            if level == state.top:
                state.answer = result
                return DONE
            level += 1
            above = frames[np.uint32(level)]
            above.results[above.cursor] = result
            above.cursor += 1
    state.level = level
    return PAUSED if state.work >= work_limit else OUT_OF_ROOM


@inlined
def _finish_round(
    table: Table, diagram: Record, frame: Record, below: Record, level_below: int
) -> bool:
    """Find the results of this round's squares. At a hard one, set up `below` and return False."""
    _, nodes, _, _ = table
    cursor = frame.cursor
    end = np.uint32(FIRST_ROUND if cursor < FIRST_ROUND else BOTH_ROUNDS)
    mode = _mode_of_round(frame, below)
    while cursor < end:
        square = frame.squares[cursor]
        result = _remembered(nodes, square, mode, below.tag)
        if result == UNKNOWN:
            if level_below == SQUARE_LEVEL:
                result = _step_square(table, diagram, square, mode)
                _remember(nodes, square, mode, below.tag, result)
            elif mode == STILL:
                result = _center(table, square)
            else:
                frame.cursor = cursor
                below.node = square
                below.mode = mode
                below.cursor = 0
                return False
        frame.results[cursor] = result
        cursor = np.uint32(cursor + 1)
    frame.cursor = cursor
    return True


@inlined
def _mode_of_round(frame: Record, below: Record) -> Any:
    """Return how far the squares of a frame's present round are to be advanced."""
    if frame.mode != PARTIAL:
        return frame.mode
    if frame.cursor < FIRST_ROUND:
        return frame.first_round
    return np.uint32(PARTIAL if below.tag else STILL)


@inlined
def _nine_squares(table: Table, frame: Record) -> None:
    _, nodes, _, _ = table
    node = nodes[frame.node]
    nw, ne, sw, se = nodes[node.nw], nodes[node.ne], nodes[node.sw], nodes[node.se]
    squares = frame.squares
    squares[0] = node.nw
    squares[1] = _join(table, nw.ne, ne.nw, nw.se, ne.sw)
    squares[2] = node.ne
    squares[3] = _join(table, nw.sw, nw.se, sw.nw, sw.ne)
    squares[4] = _join(table, nw.se, ne.sw, sw.ne, se.nw)
    squares[5] = _join(table, ne.sw, ne.se, se.nw, se.ne)
    squares[6] = node.sw
    squares[7] = _join(table, sw.ne, se.nw, sw.se, se.sw)
    squares[8] = node.se


@inlined
def _four_squares(table: Table, frame: Record) -> None:
    nine = frame.results
    frame.squares[9] = _join(table, nine[0], nine[1], nine[3], nine[4])
    frame.squares[10] = _join(table, nine[1], nine[2], nine[4], nine[5])
    frame.squares[11] = _join(table, nine[3], nine[4], nine[6], nine[7])
    frame.squares[12] = _join(table, nine[4], nine[5], nine[7], nine[8])


@inlined
def _center(table: Table, square: int) -> Any:
    _, nodes, _, _ = table
    node = nodes[square]
    return _join(table, nodes[node.nw].se, nodes[node.ne].sw, nodes[node.sw].ne, nodes[node.se].nw)


@inlined
def _remembered(nodes: Array, node: int, mode: int, tag: int) -> Any:
    """Return a node's result, or UNKNOWN. Every result of the empty node is itself."""
    if mode == FULL:
        return nodes[node].full_result
    if node == 0 or (mode == PARTIAL and nodes[node].partial_tag == tag):
        return nodes[node].partial_result
    return np.uint32(UNKNOWN)


@inlined
def _remember(nodes: Array, node: int, mode: int, tag: int, result: int) -> None:
    if mode == FULL:
        nodes[node].full_result = result
    elif mode == PARTIAL:
        nodes[node].partial_result = result
        nodes[node].partial_tag = tag


@inlined
def _step_square(table: Table, diagram: Record, square: int, mode: int) -> Any:
    """Return the leaf at the center of a 32×32 node, up to eight generations later."""
    state, nodes, _, _ = table
    generations = 0
    if mode == FULL:
        generations = SQUARE_GENERATIONS
    elif mode == PARTIAL:
        generations = state.last_generations
    code = state.rule
    cells = _cells(nodes, square)
    for _ in range(generations):
        cells = _next_square(cells, code, diagram)
    simd.store_center(nodes, state.count, cells)
    state.work += 1
    return _intern_leaf(table)


@inlined
def _next_square(cells: Square, code: int, diagram: Record) -> Square:
    """Step a square as if it had dead cells all around, which spoils one more cell of its rim."""
    left = cells << 1
    right = cells >> 1
    if code == NO_COUNTS:
        up = simd.moved_down(cells, 0)
        down = simd.moved_up(cells, 0)
        above = up << 1, up, up >> 1
        below = down << 1, down, down >> 1
        return next_by_diagram(above, (left, cells, right), below, diagram)
    ones, twos = add(left, right, cells)
    sum_above = simd.moved_down(ones, 0), simd.moved_down(twos, 0)
    sum_below = simd.moved_up(ones, 0), simd.moved_up(twos, 0)
    return next_by_counts(left, cells, right, sum_above, sum_below, code)


@inlined
def _cells(nodes: Array, square: int) -> Any:
    node = nodes[square]
    north = simd.load_side_by_side(nodes, node.nw, node.ne)
    south = simd.load_side_by_side(nodes, node.sw, node.se)
    return simd.stacked(north, south)


@inlined
def _children(node: Record) -> tuple[int, int, int, int]:
    return node.nw, node.ne, node.sw, node.se


@kernel
def measure(nodes: Array, root: int, level: int, listed: Array) -> int:
    """List the nodes under a root, from the top down: each with its level, and then its `Totals`.

    Return how many at the top are too large to total in 64 bits, or LIST_TOO_SHORT.
    """
    listed[0, _NODE] = root
    listed[0, _LEVEL] = level
    count = 1
    i = 0
    while i < count and listed[i, _LEVEL] > SQUARE_LEVEL:
        if count + 5 > len(listed):  # for four children and the end of the list
            return LIST_TOO_SHORT
        for child in _children(nodes[listed[i, _NODE]]):
            place = nodes[child].listed_at  # left over from anything, unless the list agrees
            is_listed = place < count and listed[place, _NODE] == child
            if child and not is_listed:
                nodes[child].listed_at = count
                listed[count, _NODE] = child
                listed[count, _LEVEL] = listed[i, _LEVEL] - 1
                count += 1
        i += 1
    listed[count, _LEVEL] = 0  # A level of 0 ends the list.
    for i in range(count - 1, -1, -1):
        row = listed[i]
        if row[_LEVEL] > _MOST_BITS:
            return i + 1
        if row[_LEVEL] == SQUARE_LEVEL:
            _total_cells(nodes, row)
        else:
            _total_children(nodes, listed, row)
        if row[_POPULATION] >= 1 << _MOST_BITS:
            return i + 1
    return 0


@inlined
def _total_cells(nodes: Array, row: Array) -> None:
    cells = _cells(nodes, row[_NODE])
    columns = simd.live_columns(cells)
    rows = simd.live_rows(cells)
    row[_POPULATION] = simd.population(cells)
    row[_TILES] = 1
    row[_MIN_X] = simd.lowest_bit(columns)
    row[_MIN_Y] = simd.lowest_bit(rows)
    row[_MAX_X] = simd.highest_bit(columns)
    row[_MAX_Y] = simd.highest_bit(rows)


@inlined
def _total_children(nodes: Array, listed: Array, row: Array) -> None:
    half = 1 << (row[_LEVEL] - 1)
    row[_POPULATION] = row[_TILES] = 0
    row[_MIN_X] = row[_MIN_Y] = 2 * half
    row[_MAX_X] = row[_MAX_Y] = 0
    children = _children(nodes[row[_NODE]])
    for quadrant in range(4):
        child = children[quadrant]
        if child:
            part = listed[nodes[child].listed_at]
            dx = half * (quadrant % 2)
            dy = half * (quadrant // 2)
            row[_POPULATION] += part[_POPULATION]
            row[_TILES] += part[_TILES]
            row[_MIN_X] = min(row[_MIN_X], part[_MIN_X] + dx)
            row[_MIN_Y] = min(row[_MIN_Y], part[_MIN_Y] + dy)
            row[_MAX_X] = max(row[_MAX_X], part[_MAX_X] + dx)
            row[_MAX_Y] = max(row[_MAX_Y], part[_MAX_Y] + dy)


# The hash table: open addressing, at most two thirds full. A slot keeps some bits of its node's
# hash, its mark, so that a search seldom has to fetch a node that it isn't looking for. Xoring a
# slot with the mark that is sought leaves a node's number only if the marks are equal.


@kernel
def intern(
    states: Array, nodes: Array, is_leaf: Array, slots: Array, rows: Array, ids: Array
) -> None:
    """Find or make a node for each row: four children, or the eight words of a leaf."""
    table = (states[0], nodes, is_leaf, slots)
    for i in range(len(rows)):
        if rows.shape[1] == WORDS:
            simd.copy_leaf(nodes[states[0].count :], rows, i)
            ids[i] = _intern_leaf(table)
        else:
            ids[i] = _join(table, rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3])


@kernel
def rehash(states: Array, nodes: Array, is_leaf: Array, slots: Array, start: int, end: int) -> None:
    """Enter existing nodes in a table that doesn't hold them yet."""
    for i in range(max(start, 1), end):
        node = nodes[np.uint32(i)]
        code = _hash_leaf(node) if is_leaf[i] else _hash(_key(*_children(node)))
        slot, mark = _start(states[0], slots, code)
        while slots[slot]:
            slot = _after(slots, slot)
        slots[slot] = mark | i


@inlined
def _join(table: Table, nw: int, ne: int, sw: int, se: int) -> Any:
    """Return the node with these four children."""
    state, nodes, is_leaf, slots = table
    north, south = key = _key(nw, ne, sw, se)
    if (north | south) == 0:
        return np.uint32(0)
    slot, mark = _start(state, slots, _hash(key))
    while slots[slot]:
        found = np.uint32(slots[slot] ^ mark)
        if found <= state.id_mask:
            node = nodes[found]
            if _pair(node.nw, node.ne) == north and _pair(node.sw, node.se) == south:
                return found
        slot = _after(slots, slot)
    made = np.uint32(state.count)
    node = nodes[made]
    node.nw, node.ne, node.sw, node.se = nw, ne, sw, se
    node.full_result = UNKNOWN
    node.partial_tag = 0
    is_leaf[made] = False
    slots[slot] = mark | made
    state.count += 1
    return made


@inlined
def _intern_leaf(table: Table) -> Any:
    """Return the leaf equal to the one that was just written past the last node."""
    state, nodes, is_leaf, slots = table
    made = np.uint32(state.count)
    if simd.same_leaf(nodes, made, 0):
        return np.uint32(0)
    slot, mark = _start(state, slots, _hash_leaf(nodes[made]))
    while slots[slot]:
        found = np.uint32(slots[slot] ^ mark)
        if found <= state.id_mask and simd.same_leaf(nodes, made, found):
            return found
        slot = _after(slots, slot)
    is_leaf[made] = True
    slots[slot] = mark | made
    state.count += 1
    state.leaves_made += 1
    return made


# The lowest bit of a hash tells leaves from other nodes, and is always among the bits that a slot
# keeps. So cells that happen to look like four node numbers are never taken for them.


@inlined
def _hash(key: Key) -> int:
    return _mix(*key) & ~1


@inlined
def _hash_leaf(leaf: Record) -> int:
    north = _mix(*_key(*_children(leaf)))
    south = _mix(*_key(leaf.full_result, leaf.partial_result, leaf.partial_tag, leaf.listed_at))
    return _mix(north, south) | 1


@inlined
def _key(nw: int, ne: int, sw: int, se: int) -> Key:
    """Two numbers of 64 bits take half the registers and comparisons that four of 32 would."""
    return _pair(nw, ne), _pair(sw, se)


@inlined
def _pair(low: int, high: int) -> Any:
    return np.int64(low) | (np.int64(high) << 32)


@inlined
def _mix(a: int, b: int) -> int:
    # These constants are arbitrary. They keep a factor from being 0 for an empty half.
    mixed: int = simd.folded_product(a ^ 0x2D358DCCAA6C78A5, b ^ 0x4B33A62ED433D4A3)
    return mixed


@inlined
def _start(state: Record, slots: Array, code: int) -> tuple[Any, Any]:
    """Return where the search for a hash starts, and the bits that mark its slot."""
    slot = (code >> 32) & (len(slots) - 1)
    lowest_bit_on_top = (code << 31) | (code & 0x7FFFFFFF)
    return np.uint32(slot), np.uint32(lowest_bit_on_top & ~state.id_mask)


@inlined
def _after(slots: Array, slot: int) -> Any:
    return np.uint32((slot + 1) & (len(slots) - 1))
