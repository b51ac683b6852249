"""Keeps the tree's statistics current without ever making a key wait for a large tree."""

from concurrent.futures import Future, ThreadPoolExecutor

from ..score import Score
from ..tree.odds import Statistics, statistics

QUICK_NODES = 5_000  # a fifth of a millisecond's work


class Figures:
    def __init__(self) -> None:
        self.latest: Statistics | None = None
        self._asked: object = None
        self._work: Future[Statistics | None] | None = None
        self._worker = ThreadPoolExecutor(1, "figures")

    def refresh(self, score: Score) -> bool:
        """Bring `latest` up to date, or nearer to it. Returns whether it is."""
        if self._work and self._work.done():
            self.latest, self._work = self._work.result(), None
        tree, bias, cells_per_bar = score.tree, score.settings.bias, score.settings.cells_per_bar
        asked = (tree, tree.version, bias, cells_per_bar)
        if asked != self._asked and tree.arena_nodes <= QUICK_NODES:
            self.latest, self._work = statistics(tree, bias, cells_per_bar), None
            self._asked = asked
        elif asked != self._asked and not self._work:
            self._work = self._worker.submit(statistics, tree, bias, cells_per_bar)
            self._asked = asked
        return not self._work
