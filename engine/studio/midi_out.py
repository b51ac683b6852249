"""Live MIDI out, as the instrument sees it: keeps a sender running, and passes on its news."""

import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import orjson

from ..files import user_folder
from ..system import start_module
from .schedule import Orders

RETRY_S = 1.0
CLOSING_S = 1.0


@dataclass(frozen=True)
class News:
    """The port that the sender has open, or why it has none."""

    port: str | None = None
    problem: str | None = None
    final: bool = False  # trying again would not help


def log_path() -> Path:
    return user_folder("state") / "midi.log"


class MidiOut:
    def __init__(
        self, tap: str | None, wish: str, orders: Orders, say: Callable[[str], None]
    ) -> None:
        self.wish = wish
        self.port: str | None = None  # the one that is being sent to
        self.settled = threading.Event()  # there is a first answer, good or bad
        self._tap, self._orders, self._say = tap, orders, say
        self._is_missed = False  # the user has been told that there is no port
        self._pipe: IO[bytes] | None = None
        self._writing, self._closed = threading.RLock(), threading.Event()
        self._thread = threading.Thread(target=self._serve, name="midi out", daemon=True)
        self._thread.start()

    def order(self, orders: Orders) -> None:
        with self._writing, suppress(OSError, ValueError):  # the next sender gets them instead
            self._orders = orders
            if self._pipe:
                self._pipe.write(orjson.dumps(orders) + b"\n")

    def close(self, wait_s: float = CLOSING_S) -> None:
        """The sender ends its notes and sends Stop, whether or not it is waited for."""
        with self._writing:
            self._closed.set()
            if self._pipe:
                self._pipe.close()
        self._thread.join(wait_s)

    def _serve(self) -> None:
        if not self._tap:
            self._hear(News(problem="this system refuses shared memory, or our state folder"))
            return
        while not self._closed.is_set():
            with suppress(OSError):
                if self._run_sender(self._tap).final:
                    return
            if not self._closed.is_set():
                self._hear(News(problem=f"its sender failed; see {log_path()}"))
            self._closed.wait(RETRY_S)

    def _run_sender(self, tap: str) -> News:
        """Returns its last word."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        news = News()
        with start_module(f"{__package__}.sender", tap, self.wish, bufsize=0, **pipes) as process:
            with self._writing:
                self._pipe = process.stdin
                self.order(self._orders)
                if self._closed.is_set():
                    return news
            for line in process.stdout or ():
                self._hear(news := News(**orjson.loads(line)))
        return news

    def _hear(self, news: News) -> None:
        if news.port:
            if self._is_missed:
                self._say(f'MIDI goes to "{news.port}" now.')
        elif self.port:
            self._say(f'The MIDI port "{self.port}" has gone; MIDI returns when it does.')
        elif not self._is_missed:
            self._say(f"No MIDI out: {news.problem}.")
        self.port, self._is_missed = news.port, not news.port
        self.settled.set()
