"""Without PortAudio, a child feeds the stream to the system's own player."""

import subprocess
from collections.abc import Callable
from contextlib import suppress

from .. import threads
from ..children import Child, ChildError, ending, tell
from ..system import SYSTEM_PLAYERS
from .stream import DRAIN_S, POUR_S, Source, Stream, wav_opening

TRIAL_S = FROZEN_S = 2.0
RETRY_S = 1.0  # after a player that worked has stopped
SEARCH_S = 30.0  # where none ever has


class Player:
    """`changed` is given the name of the player that works, or None."""

    def __init__(self, tap: str, changed: Callable[[str | None], object]) -> None:
        child = Child(log="sound", linger_s=2 * TRIAL_S)
        self.close = child.end

        def follow() -> None:
            with suppress(ChildError), child:
                child.call(_feed_players, tap, hear=changed)
            changed(None)

        threads.start("the system's player", follow)


def _feed_players(tap: str) -> None:
    retry_s = SEARCH_S
    with suppress(OSError):  # the instrument has gone
        source = Source(tap)
        while not ending.is_set():
            for command in SYSTEM_PLAYERS:
                if not ending.is_set() and _works(command):
                    tell(command[0])
                    _feed(command, source)
                    retry_s = RETRY_S
            tell(None)
            ending.wait(retry_s)


def _works(command: list[str]) -> bool:
    """Try it on a moment of silence, so that no hit is spent on one that does not."""
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(command, input=wav_opening(48_000, 2), timeout=TRIAL_S, check=True)
        return True
    return False


def _feed(command: list[str], source: Source) -> None:
    """From the first sound, so that nothing is held open before Play, until it fails."""
    while not source.has_news:
        if ending.wait(POUR_S):
            return
    with suppress(OSError), subprocess.Popen(command, stdin=subprocess.PIPE) as player:
        try:
            assert player.stdin
            stream = Stream(source, player.stdin.fileno())
            stream.run(lambda: ending.is_set() or stream.blocked_s > FROZEN_S)
            if ending.is_set():
                with suppress(subprocess.TimeoutExpired):
                    player.wait(DRAIN_S)
        finally:
            player.kill()
