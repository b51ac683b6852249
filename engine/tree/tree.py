"""The tree: which motifs exist, and how much each branch weighs."""

from collections.abc import Iterable, Sequence

import numpy as np

from ... import PossiblesError
from ...dsp.machine_code import fence
from . import arena
from .arena import MAX_DEPTH, MAX_MOTIFS, MAX_WEIGHT, NODE, ROOT, Motifs, Nodes, pack, unpack
from .store import Store, versions
from .symbols import SYMBOLS, Symbol

TOO_DEEP = f"a phrase holds at most {MAX_DEPTH} cells"
TOO_MANY = f"a score holds at most {MAX_MOTIFS:,} motifs"
TOO_HEAVY = f"a weight runs from 1 to {MAX_WEIGHT:,}"


class LimitError(PossiblesError):
    """An edit would take the tree past what a score file can hold."""


class Tree(Store):
    """Motifs, each named by an integer node. `len` counts them, the root aside."""

    def __init__(self, motifs: Motifs | None = None, events: int = 0) -> None:
        super().__init__(np.zeros(1, NODE) if motifs is None else unpack(motifs))
        self.events = events  # how many symbols have been learnt
        self.motifs_elsewhere = 0  # in the other layers, which share the limit

    def __len__(self) -> int:
        return self.size(ROOT) - 1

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
        return self.depth(int(arena.under(self._arena, node)[-1]))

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
            their, our = theirs["children"][their], self._arena["children"][our]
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
            self._arena[place[is_new]] = new
            tops: list[int] = place[is_new & ~is_new[theirs["parent"]]].tolist()
            self.link(*tops)
        return tops

    def weigh(self, node: int, count: int) -> None:
        if node == ROOT:
            return
        if not 1 <= count <= MAX_WEIGHT:
            raise LimitError(TOO_HEAVY)
        with self.lock:
            self.counts[node] = count
            self.version = next(versions)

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
            raise LimitError(TOO_DEEP)
        if self.motifs_elsewhere + len(self) + motifs > MAX_MOTIFS:
            raise LimitError(TOO_MANY)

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
