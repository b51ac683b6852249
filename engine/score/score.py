"""A score: what persists. The walk is a performance of it, and does not."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..tree import ROOT, Tree
from ..tree.arena import Nodes, pack
from .settings import Settings


class Stamp(NamedTuple):
    """Equal to an earlier one only if the score has not changed since."""

    version: int
    events: int
    settings: Settings


@dataclass
class Score:
    tree: Tree = field(default_factory=Tree)
    settings: Settings = field(default_factory=Settings)
    notices: list[str] = field(default_factory=list)  # what its reader had to mend or leave out

    @property
    def stamp(self) -> Stamp:
        tree = self.tree
        return Stamp(tree.version, tree.events, self.settings)

    def snapshot(self) -> "Snapshot":
        tree = self.tree
        with tree.lock:
            return Snapshot(Stamp(tree.version, tree.events, self.settings), tree.nodes())


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A score at one instant, quick to take on any thread. It can be sent to another process."""

    stamp: Stamp
    nodes: Nodes

    @property
    def motifs(self) -> int:
        return int(self.nodes["size"][ROOT]) - 1

    def score(self) -> Score:
        return Score(Tree(pack(self.nodes, ROOT), self.stamp.events), self.stamp.settings)
