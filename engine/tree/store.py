"""A tree's memory: its arenas, the nodes that are free, and the handle that the machine follows."""

import itertools
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...dsp.machine_code import fence
from . import arena
from .arena import ARENA, MAX_DEPTH, NODE, PERIOD, READER, ROOT, Nodes

SPARE_NODES = 1024
versions = itertools.count()


class Store:
    """The machine reads the arena while it is written and takes no lock, so every write leaves it
    whole. Other threads take `lock`, which `nodes` does for them.
    """

    def __init__(self, nodes: Nodes) -> None:
        self.version = next(versions)  # moves with every edit, and no other tree's is the same
        self.serial = self.version  # tells it from any other tree
        self.lock = threading.RLock()
        self.handle = np.zeros(3, np.uint64)  # what it shares with the machine: see ARENA
        self._free = np.zeros(0, np.intp)
        self._arenas: list[Nodes] = []  # the machine may still be inside any but the last
        nodes["size"][ROOT] = self._used = self._kept = len(nodes)
        self._move_to_larger_arena(nodes)
        self._count_ends(nodes["depth"][nodes["size"] == 1])

    @property
    def arena_nodes(self) -> int:
        """How many nodes `nodes` would copy."""
        return self._used

    def nodes(self) -> Nodes:
        """A copy of the arena as it stands, cut nodes and all."""
        with self.lock:
            return self._arena[: self._used].view(np.uint8).copy().view(NODE)

    @property
    def needs_sweep(self) -> bool:
        """Whether the nodes in use have doubled, so that sweeping costs little for each."""
        return self._used - len(self._free) > 2 * self._kept + SPARE_NODES

    def sweep(self, kept: list[int]) -> None:
        """Free every cut branch but those at `kept`, each of which must hang from what stays."""
        with self.lock:
            nodes = self._arena[: self._used]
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
        if self._used > len(self._arena):
            self._move_to_larger_arena(self._arena[:first])
        return np.concatenate((freed, np.arange(first, self._used)))

    def _move_to_larger_arena(self, nodes: Nodes) -> None:
        self._arenas.append(np.zeros(2 * self._used + SPARE_NODES, NODE))
        self._copy_in(nodes)
        self._publish()

    def _copy_in(self, nodes: Nodes) -> None:
        self._arena: Nodes = self._arenas[-1]
        self._arena[: len(nodes)].view(np.uint8)[:] = nodes.view(np.uint8)
        # A memoryview reads one value several times faster than an array does.
        views: dict[str, Any] = {name: self._arena[name].data for name in NODE.names or ()}
        self._ways = self._arena["children"]
        self.links, self.counts = views["children"], views["count"]
        self._parents, self._sizes = views["parent"], views["size"]
        self._depths, self._symbols = views["depth"], views["symbol"]

    def _publish(self) -> None:
        fence()
        self.handle[ARENA] = self._arena.ctypes.data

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
            nodes = self._arena
            live = arena.under(nodes, ROOT)
            depths = nodes["depth"][live[nodes["size"][live] == 1]]
        self._ends: list[int] = np.bincount(depths, minlength=MAX_DEPTH + 1).tolist()  # by depth
        self._note_change()

    def _note_change(self) -> None:
        self.handle[PERIOD] = math.gcd(*itertools.compress(itertools.count(), self._ends))
        self.version = next(versions)
