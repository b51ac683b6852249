"""The layers as they are edited: each with its hand and its folds, stacked as one list of rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..score import Layer
from ..tree import ROOT, Tree
from ..tree.hand import Hand
from ..tree.history import History
from ..tree.outline import Outline


@dataclass(eq=False)
class Sheet:
    """It outlives the removal of its layer, for undo to bring back."""

    hand: Hand
    outline: Outline
    layer: Layer  # as it was when the layers were last rearranged

    @classmethod
    def of(cls, tree: Tree, layer: Layer, history: History) -> "Sheet":
        return cls(Hand(tree, history), Outline(tree), layer)

    @property
    def tree(self) -> Tree:
        return self.hand.tree


class Place(NamedTuple):
    layer: int
    node: int


def beyond(sheets: Sequence[Sheet], row: Place, way: int) -> Iterator[Place]:
    """Every row below that one, or above it, nearest first and through all the layers."""
    layer, head = row
    while True:
        if (found := sheets[layer].outline.neighbour(head, way)) is not None:
            head = found
        elif 0 <= (layer := layer + way) < len(sheets):
            head = ROOT if way > 0 else sheets[layer].outline.last_row()
        else:
            return
        yield Place(layer, head)
