"""The ways in which a window comes to keep a session."""

import time
from dataclasses import replace
from pathlib import Path

from ..score import ScoreError
from ..score.reading import file_bytes
from .finding import find
from .folder import Folder, folder_tied_to
from .keeper import Keeper
from .locks import Lock, lock_new
from .names import SessionError

TAKE_OVER_S = 6.0


def keep(lock: Lock, path: Path | None = None) -> Keeper:
    try:
        return Keeper(lock, find(lock.folder, path))
    except BaseException:
        lock.release()
        raise


def join(folder: Folder, path: Path | None = None) -> Keeper:
    """Keep the session or, if another window holds it, a copy."""
    lock = Lock(folder)
    if not lock.is_refused():
        return keep(lock, path)
    keeper = Keeper(lock, replace(find(folder, path), displaced=None))
    keeper.become_copy(is_kept_elsewhere=True)
    return keeper


def join_file(path: Path) -> Keeper:
    if (folder := folder_tied_to(path)) is None:
        file_bytes(path)  # refuse a mistyped path before anything is made for it
        return keep(lock_new(path.name), path)
    try:
        return join(folder, path)
    except ScoreError as error:
        error.args = (f"{error} (session {folder.about().name} has its last state)",)
        raise


def wait_for(lock: Lock) -> None:
    name, deadline_s = lock.folder.name, time.monotonic() + TAKE_OVER_S
    try:
        while not lock.acquire():
            if time.monotonic() > deadline_s:
                raise SessionError(
                    f"the window that holds {name} did not let go; "
                    "it is suspended or cannot save, so quit it there"
                )
            lock.ask()
            time.sleep(0.05)
    except OSError as error:
        raise SessionError(f"cannot ask for session {name}: {error.strerror}") from error
    finally:
        lock.withdraw()
