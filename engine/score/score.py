"""A score: what persists. The walk is a performance of it, and does not."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from ..tree import ROOT, Symbol, Tree, walk
from ..tree.arena import Nodes, pack
from ..tree.walk import new_seed
from .settings import Settings

SCORE_SUFFIX = ".json"


class Stamp(NamedTuple):
    """Equal to an earlier one only if the score has not changed since."""

    versions: tuple[int, ...]
    events: tuple[int, ...]
    settings: Settings


class Score:
    """A tree for each of the layers in `settings`. To change which there are, use `replace`."""

    def __init__(
        self,
        trees: Tree | Iterable[Tree] | None = None,
        settings: Settings | None = None,
        notices: Iterable[str] = (),
    ) -> None:
        self.notices = list(notices)  # what its reader had to mend or leave out
        self._lock, settings = threading.Lock(), settings or Settings()
        if trees is None:
            trees = [Tree() for _ in settings.layers]
        self.replace([trees] if isinstance(trees, Tree) else trees, settings)

    @property
    def tree(self) -> Tree:
        """The first layer's."""
        return self.trees[0]

    @tree.setter
    def tree(self, tree: Tree) -> None:
        self.replace((tree, *self.trees[1:]), self.settings)

    @property
    def motifs(self) -> int:
        return sum(map(len, self.trees))

    def replace(self, trees: Iterable[Tree], settings: Settings) -> None:
        """Change both at once, as far as a snapshot can tell."""
        if len(trees := tuple(trees)) != len(settings.layers):
            raise ValueError("a score has one tree for each layer")
        with self._lock:
            self.trees, self.settings = trees, settings

    def walks(self, seed: int | None = None) -> list[Iterator[tuple[Symbol, bool]]]:
        """Each layer's walk, as the machine takes it: layer n starts its generator at seed + n."""
        seed = new_seed() if seed is None else seed
        return [walk(tree, self.settings.bias_of(n), seed + n) for n, tree in enumerate(self.trees)]

    @property
    def stamp(self) -> Stamp:
        trees = self.trees
        versions, events = zip(*((tree.version, tree.events) for tree in trees), strict=True)
        return Stamp(versions, events, self.settings)

    def snapshot(self) -> "Snapshot":
        with self._lock, ExitStack() as locks:
            for tree in self.trees:
                locks.enter_context(tree.lock)
            return Snapshot(self.stamp, tuple(tree.nodes() for tree in self.trees))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A score at one instant, quick to take on any thread. It can be sent to another process."""

    stamp: Stamp
    arenas: tuple[Nodes, ...]

    @property
    def motifs(self) -> int:
        return sum(int(nodes["size"][ROOT]) - 1 for nodes in self.arenas)

    def score(self) -> Score:
        pairs = zip(self.arenas, self.stamp.events, strict=True)
        return Score((Tree(pack(nodes, ROOT), n) for nodes, n in pairs), self.stamp.settings)
