"""A port on which a child receives. It hands on batches, so a flood costs the instrument little."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from .. import notices
from ..children import tell
from ..studio.connection import Connection

Item = TypeVar("Item")
MOST_IN_BATCH = 1024
PAUSE_S, LONGEST_PAUSE_S = 0.0003, 0.01  # after each message, and after a batch


class Inlet(Connection, Generic[Item]):
    """`hear` is given what comes, a little at a time, on a thread of its own."""

    def __init__(self, name: str, hear: Callable[[list[Item]], object]) -> None:
        self._hear = hear
        super().__init__(name)

    def _on_note(self, note: list[Item] | str | Exception) -> None:
        if not isinstance(note, list):
            self._on_port(note)
        elif not self._closed.is_set():
            with notices.reporting(self.WHAT):
                self._hear(note)


def hand_on(batch: list[Item], received: int, least_s: float = 0) -> None:
    """A lone message goes at once. The more there are, the longer the next ones are gathered."""
    if batch:
        tell(batch)
    time.sleep(min(max(received * PAUSE_S, least_s), LONGEST_PAUSE_S))
