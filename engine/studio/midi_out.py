"""Live MIDI out, as the instrument sees it: keeps a sender running, and says how that fares."""

import threading
from concurrent.futures import wait

from .. import notices, threads
from ..children import Child, ChildError
from .ports import NoExtraError, PortError
from .schedule import MidiSettings
from .sender import RETRY_S, send

CLOSING_S = 1.0


class MidiOut:
    def __init__(self, tap: str | None, name: str, settings: MidiSettings) -> None:
        self.name = name  # of the port that is wanted
        self.port: str | None = None  # the one that is being sent to
        self.settled = threading.Event()  # there is a first answer, good or bad
        self._settings, self._closed = settings, threading.Event()
        self._is_missed = False  # the user has been told that there is no port
        self._child: Child | None = None
        self._serving = threads.start("MIDI out", self._serve, tap)

    def update(self, settings: MidiSettings) -> None:
        self._settings = settings
        if child := self._child:
            child.tell(settings)

    def close(self, wait_s: float = CLOSING_S) -> None:
        """The sender ends its notes and sends Stop, whether or not it is waited for."""
        self._closed.set()
        if child := self._child:
            child.end()
        wait([self._serving], wait_s)

    def _serve(self, tap: str | None) -> None:
        if not tap:
            return self._hear(PortError("this system refuses shared memory, or our state folder"))
        while not self._closed.is_set():
            try:
                with Child(log="midi", linger_s=CLOSING_S) as self._child:
                    if not self._closed.is_set():
                        self._child.call(send, tap, self.name, self._settings, hear=self._hear)
            except NoExtraError as error:
                return self._hear(error)
            except (PortError, ChildError) as error:
                self._hear(error)
            self._closed.wait(RETRY_S)
        return None

    def _hear(self, port: str | Exception) -> None:
        """The name of the port that has been opened, or why there is none."""
        if self._closed.is_set():
            return
        if isinstance(port, str):
            if self._is_missed:
                notices.say(f'MIDI goes to "{port}" now.')
        elif self.port:
            notices.say(f'The MIDI port "{self.port}" has gone; MIDI returns when it does.')
        elif not self._is_missed:
            notices.say(f"No MIDI out: {port}.")
        self.port = port if isinstance(port, str) else None
        self._is_missed = not self.port
        self.settled.set()
