"""A score at one instant: taken quickly on any thread, and turned into text later."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..score import Score, Settings
from ..score.writing import encode
from ..tree import ROOT, Tree
from ..tree.arena import Nodes, pack

Stamp = tuple[Tree, int, int, Settings]


def stamp(score: Score) -> Stamp:
    """Something cheap that moves with every change to a score."""
    tree = score.tree
    return tree, tree.version, tree.events, score.settings


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True, eq=False)
class Snapshot:
    stamp: Stamp
    nodes: Nodes

    @classmethod
    def of(cls, score: Score) -> Self:
        tree = score.tree
        with tree.lock:
            return cls((tree, tree.version, tree.events, score.settings), tree.nodes())

    def encode(self, folder: Path | None = None) -> bytes:
        _, _, events, settings = self.stamp
        return encode(pack(self.nodes, ROOT), events, settings, folder)
