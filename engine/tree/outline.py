"""The tree as rows that fold. Every answer costs what is asked for, not the size of the tree."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from .arena import ROOT
from .odds import menu
from .tree import Tree


class Row(NamedTuple):
    node: int
    odds: float  # against its siblings
    reach: float  # that a phrase passes through it
    rails: tuple[float, ...]  # at each depth down to its own, the odds of the siblings still below

    @property
    def edge(self) -> str:
        """The corner and stroke into this row: the likelier, the heavier."""
        below = self.rails[-1]
        if self.odds >= HEAVY:
            corner = "┗" if not below else "┣" if below >= HEAVY else "┡"
            return corner + "━"
        corner = "└" if not below else "┠" if below >= HEAVY else "├"
        return corner + ("─" if self.odds >= FAINT else "╌")


HEAVY, FAINT = 0.5, 0.2


def rail(odds: float) -> str:
    """The stroke that carries those odds down past a row."""
    return " " if not odds else "┃" if odds >= HEAVY else "│" if odds >= FAINT else "╎"


class Outline:
    """Shows the branches of every opened node, and of every node above the finger.

    Without a set of `opened` nodes, nothing is folded.
    """

    def __init__(self, tree: Tree, opened: set[int] | None = None) -> None:
        self.tree = tree
        self._folds, self._opened = opened is not None, opened or set()
        self._place, self._above_finger = (ROOT, tree.version), {ROOT}
        self.version = 0  # moves with every fold

    def follow(self, finger: int) -> None:
        if (place := (finger, self.tree.version)) != self._place:  # a node can be reused
            self._place, self._above_finger = place, {ROOT, *self.tree.path(finger)[:-1]}

    def is_open(self, node: int) -> bool:
        return not self._folds or node in self._opened or node in self._above_finger

    def is_folded(self, node: int) -> bool:
        return not self.is_open(node) and self.tree.size(node) > 1

    def open(self, node: int) -> None:
        self._opened.add(node)
        self.version += 1

    def close(self, node: int) -> None:
        self._opened.discard(node)
        self.version += 1

    def spread(self, top: int, rows: int) -> None:
        """Open all that is under `top` if it fits in that many rows, or else down to a fork."""
        fits, waiting = self.tree.size(top) - 1 <= rows, [top]
        deepest = self.tree.depth(top) + rows - 1
        while waiting:
            self.open(node := waiting.pop())
            children = self.tree.children(node)
            if fits or (len(children) == 1 and self.tree.depth(node) < deepest):
                waiting += children

    def unfold(self, top: int, rows: int, bias: float) -> None:
        """Open `top`, and as much under it as fits in that many rows, the likeliest first."""
        waiting = [(-1.0, top)]
        while waiting:
            against, node = heapq.heappop(waiting)
            if len(odds := menu(self.tree, node, bias)) <= rows or node == top:
                rows -= len(odds)
                self.open(node)
                for child, chance in odds.items():
                    heapq.heappush(waiting, (against * chance, child))

    def shown_at(self, node: int) -> int:
        """The row that stands for `node`: its own, or that of the fold which hides it."""
        return next((step for step in self.tree.path(node) if not self.is_open(step)), node)

    def sibling(self, node: int, way: int) -> int | None:
        """The next sibling if `way` is 1, the previous if it is -1."""
        if node == ROOT:
            return None
        siblings = self.tree.children(self.tree.parent(node))
        index = siblings.index(node) + way
        return siblings[index] if 0 <= index < len(siblings) else None

    def neighbour(self, node: int, way: int) -> int | None:
        """The row below if `way` is 1, the row above if it is -1."""
        if way > 0:
            if self.is_open(node) and (children := self.tree.children(node)):
                return children[0]
            while node != ROOT and self.sibling(node, 1) is None:
                node = self.tree.parent(node)
            return self.sibling(node, 1)
        if (above := self.sibling(node, -1)) is None:
            return None if node == ROOT else self.tree.parent(node)
        while self.is_open(above) and (children := self.tree.children(above)):
            above = children[-1]
        return above

    def beyond(self, node: int, way: int) -> Iterator[int]:
        """Every row below `node`, or above it, nearest first."""
        row = self.neighbour(node, way)
        while row is not None:
            yield row
            row = self.neighbour(row, way)

    def fork(self, node: int, way: int) -> int | None:
        """The nearest row that way with more than one way on, looking inside folds too."""
        rows = Outline(self.tree).beyond(node, way)
        return next((row for row in rows if len(self.tree.children(row)) > 1), None)

    def rows(self, top: int, bias: float) -> Iterator[Row]:
        """The rows from `top` to the end."""
        waiting, row = list[Row](), Row(ROOT, 1.0, 1.0, ())
        for step in self.tree.path(top):
            branches = self._branches(row, bias)
            while (row := branches.pop(0)).node != step:
                pass
            waiting += reversed(branches)
        waiting.append(row)
        while waiting:
            yield (row := waiting.pop())
            if self.is_open(row.node):
                waiting += reversed(self._branches(row, bias))

    def _branches(self, row: Row, bias: float) -> list[Row]:
        odds = list(menu(self.tree, row.node, bias).items())
        return [
            Row(child, chance, row.reach * chance, (*row.rails, sum(p for _, p in odds[n + 1 :])))
            for n, (child, chance) in enumerate(odds)
        ]
