"""Keeps the tree's statistics current without ever making a key wait for a large tree."""

from collections.abc import Callable
from concurrent.futures import Future

from .. import threads
from ..score import Score, Stamp
from ..tree.odds import Statistics, statistics

QUICK_NODES = 5_000  # a fifth of a millisecond's work


class Figures:
    def __init__(self, changed: Callable[[], object]) -> None:
        self.latest: Statistics | None = None
        self._changed = changed
        self._asked: Stamp | None = None
        self._job: Future[None] | None = None

    def follow(self, score: Score) -> None:
        """Bring `latest` up to date, or nearer to it."""
        if score.stamp == self._asked or (self._job and not self._job.done()):
            return
        self._asked = score.stamp
        if score.tree.arena_nodes <= QUICK_NODES:
            self._update(score)
        else:
            self._job = threads.start("the odds", self._update, score)
            self._job.add_done_callback(lambda _: self._changed())

    def _update(self, score: Score) -> None:
        self.latest = statistics(score.tree, score.settings.bias, score.settings.cells_per_bar)
