"""Keeps each tree's statistics current without ever making a key wait for a large one."""

import time
from collections.abc import Callable
from concurrent.futures import Future

from .. import threads
from ..score import Score
from ..tree import Tree
from ..tree.odds import Statistics, statistics

SETTLE_S = 0.03  # for the key that made a change to be painted first
QUICK_NODES = 5_000  # a fifth of a millisecond's work


class Figures:
    def __init__(self, changed: Callable[[], object]) -> None:
        self._changed = changed
        self._known: dict[Tree, tuple[object, Statistics | None]] = {}  # and what they are of
        self._job: Future[None] | None = None

    def of(self, tree: Tree) -> Statistics | None:
        return self._known.get(tree, (None, None))[1]

    def follow(self, score: Score) -> None:
        """Bring the figures up to date, or nearer to it."""
        for gone in self._known.keys() - score.trees:
            del self._known[gone]
        for layer, tree in enumerate(score.trees):
            asked = tree.version, score.settings.bias_of(layer), score.settings.cells_per_bar
            if tree in self._known and self._known[tree][0] == asked:
                continue
            if tree.arena_nodes <= QUICK_NODES:
                self._update(tree, asked)
            elif not self._job or self._job.done():
                self._known[tree] = asked, self.of(tree)
                self._job = threads.start("the odds", self._update, tree, asked, SETTLE_S)
                self._job.add_done_callback(lambda _: self._changed())

    def _update(self, tree: Tree, asked: tuple[int, float, int], wait_s: float = 0) -> None:
        if wait_s:
            time.sleep(wait_s)
        self._known[tree] = asked, statistics(tree, *asked[1:])
