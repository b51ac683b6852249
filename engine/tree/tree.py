"""The tree: which motifs exist, and how much each branch weighs."""

import itertools
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.machine_code import fence
from . import arena
from .arena import (
    ARENA,
    MAX_DEPTH,
    MAX_MOTIFS,
    MAX_WEIGHT,
    NODE,
    PERIOD,
    READER,
    ROOT,
    Motifs,
    Nodes,
    pack,
    unpack,
)
from .symbols import SYMBOLS, Symbol

SPARE_NODES = 1024
_versions = itertools.count()


class LimitError(PossiblesError):
    """An edit would take the tree past what a score file can hold."""


class Tree:
    """Motifs, each named by an integer node. `len` counts them, the root aside.

    The machine reads the arena while it is written and takes no lock, so every write leaves it
    whole. Other threads take `lock`, which `nodes` and `motifs` do for them.
    """

    def __init__(self, motifs: Motifs | None = None, events: int = 0) -> None:
        self.events = events  # how many symbols have been learnt
        self.version = next(_versions)  # moves with every edit, and no other tree's is the same
        self.serial = self.version  # tells it from any other tree
        self.lock = threading.RLock()
        self.motifs_elsewhere = 0  # in the other layers, which share the limit
        self.handle = np.zeros(3, np.uint64)  # what it shares with the machine: see ARENA
        self._free = np.zeros(0, np.intp)
        self._arenas: list[Nodes] = []  # the machine may still be inside any but the last
        nodes = np.zeros(1, NODE) if motifs is None else unpack(motifs)
        nodes["size"][ROOT] = self._used = self._kept = len(nodes)
        self._move_to_larger_arena(nodes)
        self._count_ends(nodes["depth"][nodes["size"] == 1])

    def _move_to_larger_arena(self, nodes: Nodes) -> None:
        self._arenas.append(np.zeros(2 * self._used + SPARE_NODES, NODE))
        self._copy_in(nodes)
        self._publish()

    def _copy_in(self, nodes: Nodes) -> None:
        self._arenas[-1][: len(nodes)].view(np.uint8)[:] = nodes.view(np.uint8)
        # A memoryview reads one value several times faster than an array does.
        views: dict[str, Any] = {name: self._arenas[-1][name].data for name in NODE.names or ()}
        self._ways = self._arenas[-1]["children"]
        self.links, self.counts = views["children"], views["count"]
        self._parents, self._sizes = views["parent"], views["size"]
        self._depths, self._symbols = views["depth"], views["symbol"]

    def _publish(self) -> None:
        fence()
        self.handle[ARENA] = self._arenas[-1].ctypes.data

    @contextmanager
    def _reshaping(self) -> Iterator[Nodes]:
        """Edit a second arena, which the machine then gets whole. Every node keeps its number."""
        with self.lock:
            arenas = self._arenas
            has_twin = len(arenas) > 1 and len(arenas[-2]) == len(arenas[-1])
            arenas.append(arenas.pop(-2) if has_twin else np.zeros(len(arenas[-1]), NODE))
            self._copy_in(arenas[-2][: self._used])
            yield arenas[-1]
            self._publish()
            self._count_ends()

    def _count_ends(self, depths: NDArray[np.int16] | None = None) -> None:
        if depths is None:
            nodes = self._arenas[-1]
            live = arena.under(nodes, ROOT)
            depths = nodes["depth"][live[nodes["size"][live] == 1]]
        self._ends: list[int] = np.bincount(depths, minlength=MAX_DEPTH + 1).tolist()  # by depth
        self._note_change()

    def _note_change(self) -> None:
        self.handle[PERIOD] = math.gcd(*itertools.compress(itertools.count(), self._ends))
        self.version = next(_versions)

    @property
    def period(self) -> int:
        """The greatest common divisor of its phrases' lengths; 0 if it is empty."""
        return int(self.handle[PERIOD])

    def __len__(self) -> int:
        return self.size(ROOT) - 1

    @property
    def arena_nodes(self) -> int:
        """How many nodes `nodes` would copy."""
        return self._used

    def child(self, node: int, symbol: int) -> int | None:
        return self.links[node, symbol] or None

    def children(self, node: int) -> list[int]:
        """The branches under `node`, in symbol order."""
        return [child for child in self._ways[node].tolist() if child]

    def siblings(self, node: int) -> list[int]:
        return [other for other in self.children(self.parent(node)) if other != node != ROOT]

    def heaviest(self, node: int) -> int | None:
        """The heaviest branch under `node`, and the first of equals."""
        return max(self.children(node), key=self.count, default=None)

    def parent(self, node: int) -> int:
        """The node above. The root is its own."""
        return int(self._parents[node])

    def symbol(self, node: int) -> Symbol:
        return SYMBOLS[int(self._symbols[node])]

    def count(self, node: int) -> int:
        """The weight on the branch into `node`. The root has none, which reads 0."""
        return int(self.counts[node])

    def depth(self, node: int) -> int:
        return int(self._depths[node])

    def size(self, node: int) -> int:
        """How many motifs a cut at `node` would take."""
        return int(self._sizes[node])

    def deepest(self, node: int) -> int:
        """The length of the longest phrase through `node`."""
        return self.depth(int(arena.under(self._arenas[-1], node)[-1]))

    def path(self, node: int) -> list[int]:
        """The nodes from just under the root down to `node`."""
        path = []
        while node != ROOT:
            path.append(node)
            node = self._parents[node]
        return path[::-1]

    def spell(self, node: int) -> list[Symbol]:
        return [self.symbol(step) for step in self.path(node)]

    def holds(self, node: int) -> bool:
        """Whether `node` is still in the tree, and not inside a cut."""
        return all(self.links[self._parents[n], self._symbols[n]] == n for n in self.path(node))

    def nodes(self) -> Nodes:
        """A copy of the arena as it stands, cut nodes and all."""
        with self.lock:
            return self._arenas[-1][: self._used].view(np.uint8).copy().view(NODE)

    def motifs(self, top: int = ROOT) -> Motifs:
        """A copy of the branch at `top`, in outline order: each motif, then those under it."""
        return pack(self.nodes(), top)

    def plant(self, node: int, symbol: int) -> int:
        """Make `symbol` exist under `node`, and return it. A branch already there is untouched."""
        if child := self.child(node, symbol):
            return child
        self.check_room(motifs=1, depth=self.depth(node) + 1)
        with self.lock:
            self.link(child := self.sprout(node, symbol))
        return child

    def sprout(self, parent: int, symbol: int) -> int:
        """A new leaf that is not linked yet."""
        node = int(self._take(1)[0])
        self._parents[node], self._symbols[node] = parent, symbol
        self._depths[node] = self.depth(parent) + 1
        self.counts[node] = self._sizes[node] = 1
        return node

    def bump(self, node: int) -> None:
        """Make the branch into `node` heavier by one."""
        self.weigh(node, self.count(node) + 1)

    def drop(self, node: int) -> int:
        """Make it lighter by one, or cut it at zero. Returns the nearest node that survives."""
        if self.count(node) == 1:
            self.unlink(node)
            return self.parent(node)
        self.weigh(node, self.count(node) - 1)
        return node

    def parse(self, symbols: Iterable[int], finger: int = ROOT) -> int:
        """Learn by incremental parsing (Assayag and Dubnov, 2004). Returns where it stopped."""
        for symbol in symbols:
            if known := self.child(finger, symbol):
                self.bump(known)
            else:
                self.plant(finger, symbol)
            finger = known or ROOT
            self.events += 1
        return finger

    def copy(self, node: int) -> Motifs:
        """The branch into `node`, hung from a root of its own. At the root, the whole tree."""
        branch = self.motifs(node)
        if node == ROOT:
            return branch
        parent = np.insert(branch.parent + 1, 0, ROOT)
        parent[1] = ROOT
        return Motifs(parent, np.insert(branch.symbol, 0, 0), np.insert(branch.count, 0, 0))

    def merge(self, node: int, branch: Motifs) -> list[int]:
        """Add under `node` the motifs of `branch` that are not there. Returns the new branches."""
        theirs = unpack(branch)
        place = np.full(len(theirs), -1, np.int32)  # where each of their nodes is among ours
        their, our = np.array([ROOT]), np.array([node])
        while len(their):
            place[their] = our
            their, our = theirs["children"][their], self._arenas[-1]["children"][our]
            shared = (their != 0) & (our != 0)
            their, our = their[shared], our[shared]
        is_new = place < 0
        new = theirs[is_new]
        self.check_room(len(new), self.depth(node) + int(theirs["depth"].max()))
        with self.lock:
            place[is_new] = self._take(len(new))
            new["children"] = np.where(new["children"], place[new["children"]], 0)
            new["parent"] = place[new["parent"]]
            new["depth"] += self.depth(node)
            self._arenas[-1][place[is_new]] = new
            tops: list[int] = place[is_new & ~is_new[theirs["parent"]]].tolist()
            self.link(*tops)
        return tops

    def weigh(self, node: int, count: int) -> None:
        if node == ROOT:
            return
        if not 1 <= count <= MAX_WEIGHT:
            raise LimitError(f"a weight runs from 1 to {MAX_WEIGHT:,}")
        with self.lock:
            self.counts[node] = count
            self.version = next(_versions)

    def link(self, *tops: int) -> None:
        """Hang new or cut branches from their parents."""
        self._hang(tops, 1)

    def unlink(self, *tops: int) -> None:
        """Cut branches. They stay whole until a sweep, so `link` can bring them back."""
        self._hang(tops, -1)

    def relabel(self, node: int, symbol: int) -> None:
        """Give a node a symbol that no sibling has."""
        with self._reshaping():
            self.links[self.parent(node), self.symbol(node)] = 0
            self.links[self.parent(node), symbol], self._symbols[node] = node, symbol

    def splice_in(self, node: int, count: int, branches: list[int]) -> None:
        """Link a lone node between its parent and some of that parent's branches."""
        with self._reshaping() as nodes:
            self._move(nodes, branches, node, 1)
            self.counts[node], self._sizes[node] = count, 1 + sum(map(self.size, branches))
            self.links[self.parent(node), self.symbol(node)] = node
            self._grow(node, 1)

    def splice_out(self, node: int) -> None:
        """The reverse. Its count of 0 tells a reader that stands there to go on from the parent."""
        with self._reshaping() as nodes:
            self.links[self.parent(node), self.symbol(node)] = 0
            self._move(nodes, self.children(node), self.parent(node), -1)
            self.counts[node], self._sizes[node] = 0, 1
            self._grow(node, -1)

    def check_room(self, motifs: int, depth: int) -> None:
        """Refuse to add `motifs` more that reach down to `depth`, if that passes a limit."""
        if depth > MAX_DEPTH:
            raise LimitError(f"a phrase holds at most {MAX_DEPTH} cells")
        if self.motifs_elsewhere + len(self) + motifs > MAX_MOTIFS:
            raise LimitError(f"a score holds at most {MAX_MOTIFS:,} motifs")

    @property
    def needs_sweep(self) -> bool:
        """Whether the nodes in use have doubled, so that sweeping costs little for each."""
        return self._used - len(self._free) > 2 * self._kept + SPARE_NODES

    def sweep(self, kept: list[int]) -> None:
        """Free every cut branch but those at `kept`, each of which must hang from what stays."""
        with self.lock:
            nodes = self._arenas[-1][: self._used]
            stays = arena.is_linked(nodes)
            stays[kept] = True
            stays = arena.along_paths(np.logical_and, stays, nodes["parent"], np.bool_)
            nodes[~stays] = 0
            # The reader must find its node blank and go home, not find itself in a new branch.
            stays[self.handle[READER]] = True
            self._free, self._kept = np.flatnonzero(~stays), int(np.count_nonzero(stays))

    def _take(self, count: int) -> NDArray[np.intp]:
        """That many blank nodes: freed ones first."""
        freed, self._free = self._free[:count], self._free[count:]
        first, self._used = self._used, self._used + count - len(freed)
        if self._used > len(self._arenas[-1]):
            self._move_to_larger_arena(self._arenas[-1][:first])
        return np.concatenate((freed, np.arange(first, self._used)))

    def _move(self, nodes: Nodes, branches: list[int], parent: int, deeper: int) -> None:
        for branch in branches:
            self.links[self.parent(branch), self.symbol(branch)] = 0
            self.links[parent, self.symbol(branch)], self._parents[branch] = branch, parent
            nodes["depth"][arena.under(nodes, branch)] += deeper

    def _grow(self, node: int, growth: int) -> None:
        while node != ROOT:
            node = self._parents[node]
            self._sizes[node] += growth

    def _hang(self, tops: Sequence[int], way: int) -> None:
        if len(tops) == 1 and self.size(leaf := tops[0]) == 1:  # as at each key: one store does it
            with self.lock:
                self._grow(leaf, way)
                parent, depth = self.parent(leaf), self.depth(leaf)
                self._ends[depth] += way
                self._ends[depth - 1] -= way * (self.size(parent) == 1 + (way > 0))
                fence()
                self.links[parent, self._symbols[leaf]] = leaf * (way > 0)
                self._note_change()
        elif tops:
            with self._reshaping() as nodes:
                arena.hang(nodes, np.array(tops), way)
