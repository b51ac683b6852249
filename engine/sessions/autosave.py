"""The thread that watches a session, so that nobody has to announce a change."""

import secrets
import tempfile
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

from .. import notices, threads
from ..files import FileError, user_folder, write_private
from ..score import score_bytes
from .names import SessionError
from .saver import Saver

POLL_S = 0.15
RETRY_S = 0.7
HAND_OVER_S = 1.5  # how long a window has to leave by itself, once asked
RESCUE_S = 1.0


class Autosave:
    def __init__(self, saver: Saver) -> None:
        self.is_wanted = False
        self._saver, self._stopped = saver, threading.Event()
        self._ended = threads.start("autosave", self._watch)

    def stop(self) -> None:
        """Wait for the last save, unless the disk hangs. Rescue what is not kept, and raise."""
        saver = self._saver
        self._stopped.set()
        while wait([self._ended], POLL_S).not_done and not saver.is_stuck:
            pass
        if saver.is_saved or saver.score.stamp in (saver.opening_stamp, saver.file_stamp):
            return
        why, place = saver.trouble or "the disk does not answer", _rescue(saver)
        outcome = f"its score is in {place}" if place else "its last changes are lost"
        raise SessionError(f"session {saver.metadata.name} was not saved ({why}); {outcome}")

    def _watch(self) -> None:
        saver, asked_s, due_s = self._saver, None, time.monotonic() + POLL_S
        while not self._stopped.wait(RETRY_S if saver.trouble else due_s - time.monotonic()):
            due_s = time.monotonic() + POLL_S  # after a slow save, the next is due at once
            # A window that cannot save stays, since leaving would cost its work.
            if not (saver.save() and saver.lock.is_asked_for()):
                asked_s = None
                continue
            self.is_wanted, asked_s = True, asked_s or time.monotonic()
            # A screen stuck on a dead link never leaves, and that is when a take-over is needed.
            if time.monotonic() - asked_s > HAND_OVER_S:
                with notices.reporting("handing the session over"):
                    saver.become_copy(is_kept_elsewhere=True)
        saver.save()
        saver.lock.release()


def _rescue(saver: Saver) -> Path | None:
    """Write the score wherever there is room, on a disk that answers."""
    name = f"possibles-rescued-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.json"

    def write(folder: Path | None) -> Path | None:
        with suppress(OSError, FileError):
            write_private(
                path := Path(folder or tempfile.gettempdir(), name), score_bytes(saver.score)
            )
            return path
        return None

    for folder in user_folder("state"), None:
        with suppress(Exception):  # the thread has reported it, or has hung
            if path := threads.start("rescue", write, folder).result(RESCUE_S + saver.slow_write_s):
                return path
    return None
