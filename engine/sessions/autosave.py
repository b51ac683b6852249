"""The thread that watches a session, so that nobody has to announce a change."""

import secrets
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from ..files import FileError, user_folder, write_private
from ..score import Score
from .keeper import Keeper
from .snapshot import Snapshot

POLL_S = 0.15
RETRY_S = 0.7
HAND_OVER_S = 1.5  # how long a window has to leave by itself, once asked


class Autosave:
    def __init__(self, keeper: Keeper) -> None:
        self.is_wanted = False
        self._keeper = keeper
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="autosave", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _watch(self) -> None:
        keeper, asked_s, due_s = self._keeper, None, time.monotonic() + POLL_S
        while not self._stopped.wait(RETRY_S if keeper.trouble else due_s - time.monotonic()):
            due_s = time.monotonic() + POLL_S  # after a slow save, the next is due at once
            is_safe = keeper.save()
            # A window that cannot save stays, since leaving would cost its work.
            if not (is_safe and keeper.lock.is_asked_for()):
                asked_s = None
                continue
            self.is_wanted = True
            asked_s = asked_s or time.monotonic()
            # A screen stuck on a dead link never leaves, and that is when a take-over is needed.
            if time.monotonic() - asked_s > HAND_OVER_S:
                keeper.become_copy(is_kept_elsewhere=True)


def rescue(score: Score) -> Path | None:
    """Write a score that its session could not keep, wherever there is room."""
    data = Snapshot.of(score).encode()
    name = f"possibles-rescued-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.json"
    with suppress(FileError):
        write_private(path := user_folder("state") / name, data)
        return path
    with suppress(OSError, FileError):
        write_private(path := Path(tempfile.gettempdir(), name), data)
        return path
    return None
