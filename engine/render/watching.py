"""Keeps a score's analysis current, in another process: numba would hold this one's GIL."""

import pickle
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue

from ...analysis.report import Report
from ..score import Score, Settings
from ..system import start_module
from ..tree import Tree
from ..tree.arena import Nodes

DESCRIBER = f"{__package__}.describer"
SETTLE_S = 0.03  # for the key that made a change to be painted first
LOST = "the analysis stopped; the next change tries again"


@dataclass(frozen=True)
class State:
    """One moment of a score, told from the next without looking at its tree."""

    tree: Tree
    version: int
    settings: Settings

    @classmethod
    def of(cls, score: Score) -> "State":
        return cls(score.tree, score.tree.version, score.settings)


@dataclass(frozen=True)
class Seen:
    """A state's report, or else what went wrong."""

    state: State
    report: Report | None
    trouble: str = ""

    @property
    def lufs(self) -> float | None:
        """The loudness as played, if it passed the gate."""
        if self.report and self.report.descriptors and self.report.loudness:
            return self.report.loudness.integrated_lufs
        return None


class Watch:
    """No method waits. `changed` is called, from another thread, when a report has come in."""

    def __init__(self, changed: Callable[[], object] = lambda: None) -> None:
        self.latest: Seen | None = None
        self.pinned: Seen | None = None
        self._changed = changed
        self._asked: State | None = None
        self._helper: _Helper | None = None

    @property
    def is_current(self) -> bool:
        """Whether `latest` is of the score as `follow` last saw it."""
        return self.latest is not None and self.latest.state == self._asked

    def follow(self, score: Score) -> None:
        """Have `latest` brought up to date. This costs next to nothing if the score is the same."""
        if (state := State.of(score)) != self._asked:
            self._asked = state
            self._ask(_Request(state))

    def pin(self, score: Score) -> None:
        """Have `pinned` hold the score as it is now or, if it already does, nothing."""
        state, latest = State.of(score), self.latest
        if self.pinned and self.pinned.state == state:
            self.pinned = None
        elif latest and latest.state == state and latest.report:
            self.pinned = latest
        else:
            self._ask(_Request(state, score.tree.nodes()))

    def rest(self) -> None:
        """End the other process. The next change starts a new one."""
        if self._helper:
            self._helper.stop()
        self._helper, self._asked = None, self.latest.state if self.latest else None

    def _ask(self, request: "_Request") -> None:
        if not self._helper:
            self._helper = _Helper(self._take)
        self._helper.requests.put(request)

    def _take(self, request: "_Request", seen: Seen) -> None:
        if request.pinned_nodes is None:
            self.latest = seen
        elif seen.report:
            self.pinned = seen
        self._changed()


@dataclass(frozen=True)
class _Request:
    state: State
    pinned_nodes: Nodes | None = None  # copied at once, since the hand may edit on


class _Helper:
    """The process, and the thread that waits for it. It also ends by itself if ours does."""

    def __init__(self, take: Callable[[_Request, Seen], None]) -> None:
        self.requests: SimpleQueue[_Request | None] = SimpleQueue()
        self._is_wanted = True
        self._take = take
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._run, name="watch", daemon=True).start()

    def stop(self) -> None:
        self._is_wanted = False
        self.requests.put(None)
        if self._process:
            self._process.kill()

    def _run(self) -> None:
        while self._is_wanted:
            for request in self._newest():
                seen = Seen(request.state, None, LOST)
                with suppress(OSError, EOFError, pickle.UnpicklingError):
                    seen = Seen(request.state, *self._describe(request))
                if seen.trouble == LOST:
                    self._reap()
                if self._is_wanted:
                    self._take(request, seen)
        self._reap()

    def _newest(self) -> list[_Request]:
        """Wait for a request. Of those that have gathered, only the last of each kind counts."""
        gathered = [self.requests.get()]
        time.sleep(SETTLE_S)
        while not self.requests.empty():
            gathered.append(self.requests.get())
        newest = {request.pinned_nodes is None: request for request in gathered if request}
        return list(newest.values()) if self._is_wanted else []

    def _describe(self, request: _Request) -> tuple[Report | None, str]:
        pipe, state = subprocess.PIPE, request.state
        self._process = process = self._process or start_module(DESCRIBER, stdin=pipe, stdout=pipe)
        if not (self._is_wanted and process.stdin and process.stdout):
            raise EOFError
        nodes = state.tree.nodes() if request.pinned_nodes is None else request.pinned_nodes
        # Protocol 5 writes the array as it lies, with no copy made under the GIL.
        pickle.dump((nodes, state.settings), process.stdin, protocol=5)
        process.stdin.flush()
        answer: tuple[Report | None, str] = pickle.load(process.stdout)
        return answer

    def _reap(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
