"""One window to a session. The system holds the locks, so a crash leaves none in the way."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import make_private_folder, user_folder
from .folder import Folder
from .names import SessionError, names_near

if TYPE_CHECKING:
    from filelock import BaseFileLock

TURN_WAIT_S = 2.0


class Lock:
    """The right to write a session, and the place where another window asks for it."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        locks = folder.path.parents[1] / "locks"
        self._file = locks / f"{folder.path.name}.lock"
        self._request = locks / f"{folder.path.name}.wanted"
        self._lock: BaseFileLock | None = None

    @property
    def is_ours(self) -> bool:
        return self._lock is not None

    def acquire(self) -> bool:
        """Take it unless another has it. Raises OSError where no lock can be made."""
        with turn(self._file.parent):
            self._lock = _try(self._file)
        if self.is_ours:
            self.withdraw()  # any request was meant for an earlier holder
            self.folder.sweep()
        return self.is_ours

    def is_refused(self) -> bool:
        """Try for it. A disk that takes no lock refuses nobody: nothing is written without one."""
        with suppress(OSError):
            return not self.acquire()
        return False

    def release(self) -> None:
        if lock := self._lock:
            self._lock = None
            with suppress(OSError), turn(self._file.parent):
                lock.release()
                self._file.unlink()
            lock.release()

    def is_taken(self) -> bool:
        with suppress(OSError):
            if self._file.exists():
                with turn(self._file.parent):
                    if (lock := _try(self._file)) is None:
                        return True
                    lock.release()
        return False

    def ask(self) -> None:
        self._request.touch(0o600)

    def withdraw(self) -> None:
        with suppress(OSError):
            self._request.unlink()

    def is_asked_for(self) -> bool:
        return self.is_ours and os.path.lexists(self._request)


def lock_new(near: str, suffix: str = "") -> Lock:
    """The lock of a session that does not exist yet, under the first free name."""
    for name in names_near(near, suffix):
        lock = Lock(Folder(name))
        if not lock.folder.exists() and not lock.is_refused():
            if not lock.folder.exists():  # another window may have made it in between
                break
            lock.release()
    return lock


@contextmanager
def holding(folder: Folder) -> Iterator[Lock]:
    """Hold a session for a command that changes it."""
    lock = Lock(folder)
    try:
        if not lock.acquire():
            raise SessionError(f"session {folder.name} is open in a window; quit that one first")
        yield lock
    except OSError as error:
        raise SessionError(f"cannot change session {folder.name}: {error.strerror}") from error
    finally:
        lock.release()


@contextmanager
def turn(locks: Path | None = None) -> Iterator[None]:
    """A moment alone among the locks, in which to test one or remove it without a race."""
    locks = locks or user_folder("data") / "locks"
    make_private_folder(locks)
    with ExitStack() as stack:
        # After the wait, whoever has the turn is suspended, and must not hold up everyone else.
        if lock := _try(locks / ".turn", TURN_WAIT_S):
            stack.callback(lock.release)
        yield


def _try(path: Path, wait_s: float = 0.0) -> "BaseFileLock | None":
    from filelock import FileLock, Timeout  # slow to import, and readers need none

    lock = FileLock(path, mode=0o600, thread_local=False)
    try:
        lock.acquire(timeout=wait_s, poll_interval=0.002)
    except Timeout:
        return None
    return lock
