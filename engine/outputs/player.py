"""Without PortAudio, feeds the stream to the system's own player.

The feeding is done by another process, so that a busy screen cannot starve the player. It prints
a line with the player's name, or an empty one, whenever that changes.
"""

import subprocess
import sys
import threading
import time
from contextlib import suppress

from ..system import SYSTEM_PLAYERS, on_termination, start_module
from .stream import DRAIN_S, POUR_S, Source, Stream, wav_opening

TRIAL_S = 2.0
FROZEN_S = 2.0
RETRY_S = 1.0  # after a player that worked has stopped
SEARCH_S = 30.0  # where none ever has


class Player:
    """The instrument's end."""

    def __init__(self, tap: str) -> None:
        self.name: str | None = None  # of the one that works
        self.lost: str | None = None  # of the last one that did
        self.looked = threading.Event()
        self._process = start_module(
            __spec__.name, tap, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        threading.Thread(target=self._listen, name="player", daemon=True).start()

    def close(self) -> None:
        self._process.terminate()

    def _listen(self) -> None:
        with self._process as process:
            for line in process.stdout or ():
                self.lost, self.name = self.name or self.lost, line.decode().strip() or None
                self.looked.set()
        self.name = None
        self.looked.set()


class Feeder:
    """The other process."""

    def __init__(self, source: Source) -> None:
        self._source, self._ended = source, threading.Event()
        on_termination(self._ended.set)

    def run(self) -> None:
        retry_s = SEARCH_S
        while not self._has_ended():
            for command in SYSTEM_PLAYERS:
                if not self._has_ended() and self._works(command):
                    print(command[0], flush=True)
                    self._feed(command)
                    retry_s = RETRY_S
            print(flush=True)
            deadline_s = time.monotonic() + retry_s
            while time.monotonic() < deadline_s and not self._has_ended():
                time.sleep(DRAIN_S)

    def _has_ended(self) -> bool:
        return self._ended.is_set() or self._source.has_ended

    def _works(self, command: list[str]) -> bool:
        """Try it on a moment of silence, so that no hit is spent on one that does not."""
        silence = wav_opening(48_000, 2)
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(command, input=silence, capture_output=True, timeout=TRIAL_S, check=True)
            return True
        return False

    def _feed(self, command: list[str]) -> None:
        """From the first sound, so that nothing is held open before Play, until it fails."""
        while not self._source.has_news:
            if self._has_ended():
                return
            for _ in range(20):  # a look at the rings is cheaper than a look at the lock
                time.sleep(0 if self._source.has_news else POUR_S)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        with suppress(OSError), subprocess.Popen(command, **pipes) as player:  # type: ignore[call-overload]
            try:
                stream = Stream(self._source, player.stdin.fileno())
                stream.run(lambda: self._ended.is_set() or stream.blocked_s > FROZEN_S)
                time.sleep(DRAIN_S if self._has_ended() else 0)
            finally:
                player.kill()


if __name__ == "__main__":
    with suppress(OSError):  # the instrument has gone
        Feeder(Source(sys.argv[1])).run()
