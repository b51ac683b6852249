"""The tree: which motifs exist, and how much each branch weighs."""

import itertools
import threading
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.machine_code import fence
from . import arena
from .arena import MAX_DEPTH, MAX_MOTIFS, MAX_WEIGHT, NODE, ROOT, Motifs, Nodes, pack, unpack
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
        self.lock = threading.RLock()
        # The arena's address, for the machine to follow, and the node where it left the reader.
        self.handle = np.zeros(2, np.uint64)
        self._free = np.zeros(0, np.intp)
        self._arenas: list[Nodes] = []
        nodes = np.zeros(1, NODE) if motifs is None else unpack(motifs)
        nodes["size"][ROOT] = self._used = self._kept = len(nodes)
        self._move_to_larger_arena(nodes)

    def _move_to_larger_arena(self, nodes: Nodes) -> None:
        larger = np.zeros(2 * self._used + SPARE_NODES, NODE)
        larger[: len(nodes)] = nodes
        # The machine may be inside the old one. All of those together are smaller than the new.
        self._arenas.append(larger)
        fence()
        self.handle[0] = larger.ctypes.data
        # A memoryview reads one value several times faster than an array does.
        views: dict[str, Any] = {name: larger[name].data for name in NODE.names or ()}
        self.links, self.counts = views["children"], views["count"]
        self._parents, self._sizes = views["parent"], views["size"]
        self._depths, self._symbols = views["depth"], views["symbol"]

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
        return [child for symbol in SYMBOLS if (child := self.links[node, symbol])]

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
            child = int(self._take(1)[0])
            self._parents[child], self._symbols[child] = node, symbol
            self._depths[child] = self.depth(node) + 1
            self.counts[child] = self._sizes[child] = 1
            self.link(child)
        return child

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
        shared = [(ROOT, node)]
        while shared:
            their, our = shared.pop()
            place[their] = our
            ways = zip(theirs["children"][their].tolist(), SYMBOLS, strict=True)
            shared += [(way, own) for way, s in ways if way and (own := self.child(our, s))]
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
            for top in tops:
                self.link(top)
        return tops

    def weigh(self, node: int, count: int) -> None:
        if node == ROOT:
            return
        if not 1 <= count <= MAX_WEIGHT:
            raise LimitError(f"a weight runs from 1 to {MAX_WEIGHT:,}")
        with self.lock:
            self.counts[node] = count
            self.version = next(_versions)

    def link(self, node: int) -> None:
        """Hang a new or cut branch from its parent."""
        self._hang(node, node, self.size(node))

    def unlink(self, node: int) -> None:
        """Cut a branch. It stays whole until a sweep, so `link` can bring it back."""
        self._hang(node, 0, -self.size(node))

    def check_room(self, motifs: int, depth: int) -> None:
        """Refuse to add `motifs` more that reach down to `depth`, if that passes a limit."""
        if depth > MAX_DEPTH:
            raise LimitError(f"a phrase holds at most {MAX_DEPTH} cells")
        if len(self) + motifs > MAX_MOTIFS:
            raise LimitError(f"a tree holds at most {MAX_MOTIFS:,} motifs")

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
            stays[self.handle[1]] = True
            self._free, self._kept = np.flatnonzero(~stays), int(np.count_nonzero(stays))

    def _take(self, count: int) -> NDArray[np.intp]:
        """That many blank nodes: freed ones first."""
        freed, self._free = self._free[:count], self._free[count:]
        first, self._used = self._used, self._used + count - len(freed)
        if self._used > len(self._arenas[-1]):
            self._move_to_larger_arena(self._arenas[-1][:first])
        return np.concatenate((freed, np.arange(first, self._used)))

    def _hang(self, node: int, link: int, growth: int) -> None:
        with self.lock:
            above = node
            while above != ROOT:
                above = self._parents[above]
                self._sizes[above] += growth
            fence()
            self.links[self._parents[node], self._symbols[node]] = link
            self.version = next(_versions)
