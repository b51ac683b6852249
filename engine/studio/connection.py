"""Keeps a child running on a port, and says how that fares."""

import threading
from abc import ABC, abstractmethod
from concurrent.futures import wait

from .. import notices, threads
from ..children import Child, ChildError
from .ports import RETRY_S, HopelessError, PortError

CLOSING_S = 1.0


class Connection(ABC):
    WHAT: str
    FOUND: str  # said of a port that had been missed
    GONE = 'The MIDI port "{}" has gone; MIDI returns when it does.'
    LOG = "midi"

    def __init__(self, name: str) -> None:
        self.name = name  # of the port that is wanted
        self.port: str | None = None  # the one that is open
        self.settled = threading.Event()  # there is a first answer, good or bad
        self._closed = threading.Event()
        self._is_missed = False  # the user has been told that there is no port
        self._child: Child | None = None
        self._serving = threads.start(self.WHAT, self._serve)

    def close(self, wait_s: float = CLOSING_S) -> None:
        """The child leaves in good order, whether or not it is waited for."""
        self._closed.set()
        if child := self._child:
            child.end()
        wait([self._serving], wait_s)

    @abstractmethod
    def _call(self, child: Child) -> None:
        """Run the child's function, which tells `_on_port` how it fares."""

    def _serve(self) -> None:
        while not self._closed.is_set():
            try:
                with Child(log=self.LOG, linger_s=CLOSING_S) as self._child:
                    if not self._closed.is_set():
                        self._call(self._child)
            except HopelessError as error:
                return self._on_port(error)
            except (PortError, ChildError) as error:
                self._on_port(error)
            self._closed.wait(RETRY_S)
        return None

    def _on_port(self, port: str | Exception) -> None:
        """The name of the port that has been opened, or why there is none."""
        if self._closed.is_set():
            return
        if isinstance(port, str):
            if self._is_missed:
                notices.say(self.FOUND.format(port))
        elif self.port:
            notices.say(self.GONE.format(self.port))
        elif not self._is_missed:
            notices.say(f"No {self.WHAT}: {port}.")
        self.port = port if isinstance(port, str) else None
        self._is_missed = not self.port
        self.settled.set()
