"""How a tree lies in memory, and the operations that take all of it at once.

A node never moves, and the arena never shrinks, so any index is safe to follow. A cut leaves its
nodes in place, still pointing up at where they hung, until `Tree.sweep` blanks them for reuse.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .symbols import SYMBOLS, Symbol

MAX_DEPTH = 500
MAX_MOTIFS = 1_000_000
MAX_WEIGHT = 1_000_000

ROOT = 0  # the root is nobody's child, so among children 0 means "none"
# The words of a tree's handle: its arena's address, the node where the machine left the reader, and
# the greatest common divisor of its phrases' lengths.
ARENA, READER, PERIOD = range(3)
NODE = np.dtype(
    [
        ("children", np.int32, (len(SYMBOLS),)),
        ("count", np.int32),
        ("parent", np.int32),
        ("size", np.int32),  # this node and everything under it
        ("depth", np.int16),
        ("symbol", np.int8),
    ],
    align=True,
)
Nodes = NDArray[np.void]


@dataclass(frozen=True)
class Motifs:
    """A tree as three columns. Row 0 is the root, and a parent comes before its children."""

    parent: NDArray[np.int32]
    symbol: NDArray[np.int8]
    count: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.parent) - 1

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Motifs):
            return False
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def depth(self) -> NDArray[np.int32]:
        return along_paths(np.add, np.arange(len(self.parent)) != ROOT, self.parent, np.int32)


def along_paths(
    combine: np.ufunc, values: NDArray[Any], parent: NDArray[np.int32], dtype: type[np.generic]
) -> NDArray[Any]:
    """Combine `values` from the root down to each node. The root's must be the identity.

    Each pass doubles how far up a node has looked, so the deepest tree takes nine.
    """
    values, above = values.astype(dtype), parent.astype(np.int32)
    while above.any():
        combine(values, values.take(above), out=values)
        above = above.take(above)
    return values


def is_linked(nodes: Nodes) -> NDArray[np.bool_]:
    """Whether each node still hangs from its parent. The root counts as linked."""
    linked = np.zeros(len(nodes), np.bool_)
    linked[nodes["children"]] = linked[ROOT] = True
    return linked


def under(nodes: Nodes, top: int) -> NDArray[np.intp]:
    """`top` and every node under it, a level at a time."""
    levels, children = [np.array([top])], nodes["children"]
    while len(level := (ways := children[levels[-1]])[ways != 0]):
        levels.append(level)
    return np.concatenate(levels)


def hang(nodes: Nodes, tops: NDArray[np.intp], way: int) -> None:
    """Link branches to their parents if `way` is 1, or unlink them if it is -1."""
    above, growth = nodes["parent"][tops], way * nodes["size"][tops]
    nodes["children"][above, nodes["symbol"][tops]] = tops * (way > 0)
    while len(above):
        np.add.at(nodes["size"], above, growth)
        above, growth = nodes["parent"][above[above != ROOT]], growth[above != ROOT]


def pack(nodes: Nodes, top: int) -> Motifs:
    """The branch at `top` in outline order, without the nodes that were cut."""
    # Columns are copied out first: a large arena's records would not stay in the processor's cache.
    sizes, parent = nodes["size"].copy(), nodes["parent"].copy()
    top_size, sizes[ROOT] = int(sizes[top]), 0
    rows_below_parent = np.full(len(nodes), len(nodes), np.int32)  # puts a cut node past every row
    next_row = np.ones(len(nodes), np.int32)
    for column in nodes["children"].T.copy():
        rows_below_parent[column] = next_row
        next_row += sizes.take(column)
    rows_below_parent[ROOT] = 0
    row = along_paths(np.add, rows_below_parent, parent, np.int64)
    row -= row[top]
    (kept,) = np.nonzero((row >= 0) & (row < top_size))
    order = np.empty(top_size, np.intp)
    order[row[kept]] = kept
    parent = np.maximum(row.take(parent.take(order)), ROOT).astype(np.int32)
    return Motifs(parent, nodes["symbol"].take(order), nodes["count"].take(order))


def unpack(motifs: Motifs) -> Nodes:
    nodes = np.zeros(len(motifs) + 1, NODE)
    nodes["parent"], nodes["symbol"], nodes["count"] = motifs.parent, motifs.symbol, motifs.count
    nodes["depth"] = motifs.depth()
    nodes["count"][ROOT] = nodes["symbol"][ROOT] = 0
    nodes["children"][motifs.parent[1:], motifs.symbol[1:]] = np.arange(1, len(nodes))
    sizes = np.ones(len(nodes), np.int32)
    by_depth = np.argsort(nodes["depth"], kind="stable")
    for level in reversed(np.split(by_depth, np.cumsum(np.bincount(nodes["depth"])))[1:]):
        np.add.at(sizes, motifs.parent[level], sizes[level])
    nodes["size"] = sizes
    return nodes


def with_rests(motifs: Motifs) -> Motifs:
    """The same tree with a rest after every cell."""
    rows = 2 * len(motifs) + 1
    parent, symbol = np.arange(-1, rows - 1, dtype=np.int32), np.full(rows, Symbol.REST, np.int8)
    count, parent[ROOT] = np.ones(rows, np.int32), ROOT
    parent[1::2], symbol[1::2], count[1::2] = (
        2 * motifs.parent[1:],
        motifs.symbol[1:],
        motifs.count[1:],
    )
    return Motifs(parent, symbol, count)
