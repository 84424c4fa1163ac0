"""How a pattern holds its cells.

A `Store` is immutable, and is one of three classes with the same methods: a `CellSet` of Python
tuples, a `Tree`, which is a quadtree of shared nodes, or a `TileSet`, the snapshot of a tile
engine. `Blocks` is the flat form in which cells pass between stores and files.
"""

from typing import Literal

from lifekit._base.rule import Rule
from lifekit._life.storage.blocks import Blocks as Blocks
from lifekit._life.storage.cellset import CellSet as CellSet
from lifekit._life.storage.tileset import TileSet as TileSet
from lifekit._life.storage.tree import Tree as Tree

Store = CellSet | Tree | TileSet
Operator = Literal["|", "&", "-", "^"]

EMPTY = CellSet(frozenset())
FEW_CELLS = 1024  # Up to this many cells, a set of tuples is quicker than a tree.

# To combine a TileSet with another store, the other is turned into tiles. That lists its cells, so
# it is done only if the other has at most this many times as many.
_MOST_CELLS_RATIO = 8


def best_store(cells: Blocks | Store) -> Store:
    """Return the store that suits these cells. A tree stays one: listing it may cost more."""
    if isinstance(cells, Tree):
        return cells
    few = cells.population <= FEW_CELLS
    if isinstance(cells, Blocks):
        return CellSet(frozenset(cells.cells())) if few else Tree.from_blocks(cells)
    if isinstance(cells, TileSet):
        return CellSet(frozenset(cells)) if few else cells
    return cells if few else cells.tree()


def as_tiles(store: Store) -> TileSet:
    """Return any store as tiles. Check its `tile_count` or its `population` first."""
    if isinstance(store, Tree):
        return TileSet.from_tree(store)
    if isinstance(store, CellSet):
        return TileSet.from_blocks(store.blocks())
    return store


def equal(a: Store, b: Store) -> bool:
    """Return whether two stores of any kinds hold the same cells."""
    if a is b:
        return True
    if a.population != b.population:
        return False
    if isinstance(a, CellSet) and isinstance(b, CellSet):
        return a.cells == b.cells
    return a.bbox == b.bbox and combine(a, "^", b).population == 0


def combine(a: Store, operator: Operator, b: Store) -> Store:
    """Apply a set operator."""
    if isinstance(a, CellSet) and isinstance(b, CellSet):
        return CellSet(_ON_SETS[operator](a.cells, b.cells))
    tiles = a if isinstance(a, TileSet) else b
    if isinstance(tiles, TileSet):
        first = _lined_up(a, tiles)
        second = _lined_up(b, tiles)
        if first and second:
            return first.combine(second, _ON_BITS[operator])
    return a.tree().combine(b.tree(), _ON_BITS[operator])


def _lined_up(store: Store, tiles: TileSet) -> TileSet | None:
    """Return a store as tiles with the same origin as `tiles`, if that can be done cheaply."""
    if isinstance(store, TileSet) or store.population <= _MOST_CELLS_RATIO * tiles.population:
        return as_tiles(store).with_origin(tiles.x, tiles.y)
    return None


def wrapped(store: Store, rule: Rule) -> Store:
    """Fold cells back onto a torus. They must span no more than the torus does."""
    box = store.bbox if rule.torus else None
    if box is None:
        return store
    x, y = rule.wrap(box.x, box.y)
    store = store.shift(x - box.x, y - box.y)
    grid = rule.grid(box._replace(x=x, y=y))
    # The top-left corner is now on the grid, so cells can overhang only the right and the bottom.
    result: Store = EMPTY
    for dx in {0, -rule.width}:
        for dy in {0, -rule.height}:
            result = combine(result, "|", store.shift(dx, dy).crop(grid))
    return result


_ON_SETS = {
    "|": frozenset.union,
    "&": frozenset.intersection,
    "-": frozenset.difference,
    "^": frozenset.symmetric_difference,
}
_ON_BITS = {
    "|": lambda a, b: a | b,
    "&": lambda a, b: a & b,
    "-": lambda a, b: a & ~b,
    "^": lambda a, b: a ^ b,
}
