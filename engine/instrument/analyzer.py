"""Keeps a score's analysis current for the sound panel, in a child so that no key waits for it."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ... import PossiblesError
from ..children import Child, ChildError
from ..score import Score, Snapshot, Stamp
from ..threads import Worker
from .figures import SETTLE_S

if TYPE_CHECKING:
    from ...analysis.report import Report

LOST = "the analysis stopped; the next change tries again"


@dataclass(frozen=True)
class Measured:
    """A score's report, or else what went wrong."""

    stamp: Stamp
    report: "Report | None"
    trouble: str = ""

    @property
    def lufs(self) -> float | None:
        """The loudness as played, if it passed the gate."""
        if self.report and self.report.descriptors and self.report.loudness:
            return self.report.loudness.integrated_lufs
        return None


class Analyzer:
    """No method waits. `changed` is called, from another thread, when a report has come in."""

    def __init__(self, changed: Callable[[], object]) -> None:
        self.is_open = False
        self.latest: Measured | None = None
        self.pinned: Measured | None = None
        self._changed, self._worker = changed, Worker("the sound panel")
        self._asked: Stamp | None = None
        self._job: Future[None] | None = None
        self._child: Child | None = None
        self._children = ExitStack()

    def toggle(self) -> None:
        self.is_open = not self.is_open
        if not self.is_open:
            self._worker.submit(self._dismiss)

    def follow(self, score: Score) -> None:
        """Have `latest` brought up to date. This costs next to nothing if the score is the same."""
        if self.is_open and score.stamp != self._asked and (not self._job or self._job.done()):
            self._asked, self._job = score.stamp, self._worker.submit(self._update, score)
            self._job.add_done_callback(lambda _: self._changed())

    def pin(self, score: Score) -> None:
        """Have `pinned` hold the score as it is now or, if it already does, nothing."""
        self.is_open, latest = True, self.latest
        if self.pinned and self.pinned.stamp == score.stamp:
            self.pinned = None
        elif latest and latest.stamp == score.stamp and latest.report:
            self.pinned = latest
        else:
            self._worker.submit(self._pin, score.snapshot())

    def close(self) -> None:
        self._worker.submit(self._dismiss)
        self._worker.close()

    def _update(self, score: Score) -> None:
        time.sleep(SETTLE_S)
        snapshot = score.snapshot()
        self._asked, self.latest = snapshot.stamp, self._measure(snapshot)

    def _pin(self, snapshot: Snapshot) -> None:
        if (measured := self._measure(snapshot)).report:
            self.pinned = measured
            self._changed()

    def _measure(self, snapshot: Snapshot) -> Measured:
        try:
            self._child = self._child or self._children.enter_context(Child(log="sound"))
            return Measured(snapshot.stamp, self._child.call(_analyze, snapshot))
        except ChildError:
            self._dismiss()
            return Measured(snapshot.stamp, None, LOST)
        except PossiblesError as error:
            return Measured(snapshot.stamp, None, str(error))

    def _dismiss(self) -> None:
        self._child = None
        self._children.close()


def _analyze(snapshot: Snapshot) -> "Report":
    from ..render.describing import analyze_score

    return analyze_score(snapshot.score())
