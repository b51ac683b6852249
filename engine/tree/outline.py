"""A tree as rows that fold. Every answer costs what is asked for, not the size of the tree.

A row is one motif or, by runs, a branch and the only children that follow it. It goes by its head,
the first of its nodes.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .arena import ROOT
from .odds import menu
from .tree import Tree

HEAVY, FAINT = 0.5, 0.2


class Row(NamedTuple):
    nodes: tuple[int, ...]
    depth: int  # of its head
    odds: float  # against its siblings
    reach: float  # that a phrase passes through it
    below: float  # the odds of the siblings that are still to come
    rails: tuple[tuple[int, float], ...]  # `depth` and `below` of each row above it with some

    @property
    def head(self) -> int:
        return self.nodes[0]

    @property
    def edge(self) -> str:
        """The corner and stroke into this row: the likelier, the heavier."""
        if self.odds >= HEAVY:
            corner = "┗" if not self.below else "┣" if self.below >= HEAVY else "┡"
            return corner + "━"
        corner = "└" if not self.below else "┠" if self.below >= HEAVY else "├"
        return corner + ("─" if self.odds >= FAINT else "╌")


def rail(odds: float) -> str:
    """The stroke that carries those odds down past a row."""
    return "┃" if odds >= HEAVY else "│" if odds >= FAINT else "╎"


class Outline:
    """At first nothing is folded. The branches of every node above the finger always show."""

    def __init__(self, tree: Tree, *, by_runs: bool = False) -> None:
        self.tree, self.by_runs = tree, by_runs
        self.version = 0  # moves with every fold
        self.chosen: dict[int, bool] = {}  # whether it is open, where the user has said
        self._is_open: dict[int, bool] = {}  # with what has been folded to fit
        self._above_finger = {ROOT}

    def follow(self, finger: int) -> None:
        above = self.tree.path(finger)[:-1]
        if any(self._is_open.get(node) is False for node in self._above_finger ^ {ROOT, *above}):
            self.version += 1
        self._above_finger = {ROOT, *above}
        for node in above:
            self._reveal(node)

    def run(self, head: int) -> tuple[int, ...]:
        """The nodes of a row."""
        nodes = [head]
        while self.by_runs and len(children := self.tree.children(nodes[-1])) == 1:
            nodes += children
        return tuple(nodes)

    def nearest(self, head: int, depth: int) -> int:
        """The node of a row that is nearest to that depth."""
        return min(self.run(head), key=lambda node: abs(self.tree.depth(node) - depth))

    def head(self, node: int) -> int:
        size, parent = self.tree.size, self.tree.parent
        while self.by_runs and node != ROOT and size(parent(node)) == size(node) + 1:
            node = parent(node)
        return node

    def end(self, node: int) -> int:
        """The last node of its row: the one that folds."""
        return self.run(node)[-1]

    def is_open(self, end: int) -> bool:
        return end in self._above_finger or self._is_open.get(end, True)

    def is_folded(self, end: int) -> bool:
        return not self.is_open(end) and self.tree.size(end) > 1

    def set_open(self, end: int, is_open: bool = True, *, is_chosen: bool = True) -> None:
        if is_chosen:
            self.chosen[end] = is_open
        if is_open:
            self._reveal(end)
        self._is_open[end] = is_open
        self.version += 1

    def keep_only_chosen(self) -> None:
        self._is_open = self.chosen.copy()
        self.version += 1

    def shown_at(self, node: int) -> int:
        """The head of the row that stands for `node`: its own, or that of the fold hiding it."""
        for step in [ROOT, *self.tree.path(node)]:
            if not self.is_open(step) and self.end(step) == step:
                return self.head(step)
        return self.head(node)

    def sibling(self, node: int, way: int) -> int | None:
        """The next sibling if `way` is 1, the previous if it is -1."""
        if node == ROOT:
            return None
        siblings = self.tree.children(self.tree.parent(node))
        index = siblings.index(node) + way
        return siblings[index] if 0 <= index < len(siblings) else None

    def neighbour(self, head: int, way: int) -> int | None:
        """The row below if `way` is 1, the row above if it is -1."""
        if way > 0:
            if branches := self._shown_branches(head):
                return branches[0]
            while head != ROOT and self.sibling(head, 1) is None:
                head = self.tree.parent(head)
            return self.sibling(head, 1)
        if (above := self.sibling(head, -1)) is None:
            return None if head == ROOT else self.head(self.tree.parent(head))
        return self.last_row(above)

    def last_row(self, head: int = ROOT) -> int:
        while branches := self._shown_branches(head):
            head = branches[-1]
        return head

    def fork(self, node: int, way: int) -> int | None:
        """The nearest node that way with more than one way on, looking inside folds too."""
        motifs = Outline(self.tree)
        found = motifs.neighbour(node, way)
        while found is not None and len(self.tree.children(found)) < 2:
            found = motifs.neighbour(found, way)
        return found

    def rows(self, top: int, bias: float) -> Iterator[Row]:
        """The rows from the one at `top` to the end."""
        waiting, row = list[Row](), Row(self.run(ROOT), 0, 1.0, 1.0, 0.0, ())
        path = self.tree.path(top)
        while row.head != top:
            branches, step = self._branches(row, bias), path[row.depth + len(row.nodes) - 1]
            while (row := branches.pop(0)).head != step:
                pass
            waiting += reversed(branches)
        waiting.append(row)
        while waiting:
            yield (row := waiting.pop())
            if self.is_open(row.nodes[-1]):
                waiting += reversed(self._branches(row, bias))

    def _reveal(self, end: int) -> None:
        """What a fold has hidden comes out folded, since it may be vast."""
        if self._is_open.get(end) is False:
            for child in self.tree.children(end):
                self._is_open.setdefault(self.end(child), False)

    def _shown_branches(self, head: int) -> list[int]:
        return self.tree.children(end) if self.is_open(end := self.end(head)) else []

    def _branches(self, row: Row, bias: float) -> list[Row]:
        odds, depth = menu(self.tree, row.nodes[-1], bias), row.depth + len(row.nodes)
        rails, chances = (*row.rails, *[(row.depth, row.below)] * bool(row.below)), [*odds.values()]
        return [
            Row(self.run(child), depth, chance, row.reach * chance, sum(chances[n + 1 :]), rails)
            for n, (child, chance) in enumerate(odds.items())
        ]


def unfold(
    tops: Sequence[tuple[Outline, int, float]], rows: int, *, is_chosen: bool = False
) -> None:
    """Open what fits in that many more rows, the likeliest first. Fold the rest.

    Each top is an outline, a node of it, and a bias. It opens in any case if it is chosen, or is a
    root that forks at once, and so has no run to show in place of its branches.
    """
    tops = sorted(tops, key=lambda top: top[0].end(top[1]) != ROOT)
    waiting = [(-1.0, n, top) for n, (_, top, _) in enumerate(tops)]
    while waiting:
        against, number, head = heapq.heappop(waiting)
        outline, top, bias = tops[number]
        odds = menu(outline.tree, end := outline.end(head), bias)
        fits = len(odds) <= max(rows, 0) or end == ROOT or (is_chosen and head == top)
        is_open = fits if is_chosen else outline.chosen.get(end, fits)
        outline.set_open(end, is_open, is_chosen=is_chosen and is_open)
        if not is_open:
            continue
        rows -= len(odds)
        for child, chance in odds.items():
            heapq.heappush(waiting, (against * chance, number, child))
