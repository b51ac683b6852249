"""One window to a session. The system holds the locks, so a crash leaves none in the way."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import make_private_folder, user_folder
from .folder import Folder
from .names import SessionError, names_near

if TYPE_CHECKING:
    from filelock import BaseFileLock

GUARD_WAIT_S = 2.0
TAKE_OVER_S = 6.0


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
        with guard(self._file.parent):
            if lock := _try(self._file):
                self._lock, self._status = lock, self._file.stat()
        if self.is_ours:
            self._withdraw()  # any request was meant for an earlier holder
            self.folder.sweep()
        return self.is_ours

    def is_refused(self) -> bool:
        """Try for it. A disk that takes no lock refuses nobody: nothing is written without one."""
        with suppress(OSError):
            return not self.acquire()
        return False

    def release(self) -> None:
        if lock := self._lock:
            with suppress(OSError), guard(self._file.parent):
                if not self.is_lost():  # or the file may be another window's
                    lock.release()
                    self._file.unlink()
            self._lock = None
            lock.release()

    def is_lost(self) -> bool:
        """Whether its file was removed while we held it, so that it keeps nobody out."""
        with suppress(OSError):
            return self.is_ours and not os.path.samestat(self._status, self._file.stat())
        return True

    def is_taken(self) -> bool:
        with suppress(OSError):
            if self._file.exists():
                with guard(self._file.parent):
                    if (lock := _try(self._file)) is None:
                        return True
                    lock.release()
        return False

    def take_over(self) -> None:
        """Ask the window that holds it to leave, and wait for that."""
        name, deadline_s = self.folder.name, time.monotonic() + TAKE_OVER_S
        try:
            while not self.acquire():
                if time.monotonic() > deadline_s:
                    raise SessionError(
                        f"the window that holds {name} did not let go; "
                        "it is suspended or cannot save, so quit it there"
                    )
                self._request.touch(0o600)
                time.sleep(0.05)
        except OSError as error:
            raise SessionError(f"cannot ask for session {name}: {error.strerror}") from error
        finally:
            self._withdraw()

    def _withdraw(self) -> None:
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
def guard(locks: Path | None = None) -> Iterator[None]:
    """A moment alone among the locks, in which to test one or remove it without a race."""
    locks = locks or user_folder("data") / "locks"
    make_private_folder(locks)
    with ExitStack() as stack:
        # After the wait, whoever has it is suspended, and must not hold up everyone else.
        if lock := _try(locks / ".turn", GUARD_WAIT_S):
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
