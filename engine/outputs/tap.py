"""Shares a running machine's rings with other processes of the same user, which can only read them.

Instruments and their listeners find each other by marks in a private folder. A mark is a file
whose lock the system holds for as long as its process lives, so a crash misleads nobody.
"""

import secrets
import threading
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from .. import threads
from ..files import make_private_folder, user_folder
from ..machine import Rings
from ..system import remove_shared_memory, shared_memory

TAP, EAR = ".tap", ".ear"
RECOUNT_S = 0.5


class Tap:
    """The instrument's end. Where the system allows no sharing, `name` is None and it plays on."""

    def __init__(self, session: str) -> None:
        name = f"possibles-{secrets.token_hex(8)}"  # macOS allows 30 characters
        self.name: str | None = name
        self.listeners = self.other_instruments = 0
        self._mark = _Mark(name + TAP)
        self._closed = threading.Event()
        try:
            self.rings = Rings(shared_memory(name, Rings.SIZE, create=True))
            self._mark.make()
        except OSError:
            remove_shared_memory(name)
            self.name, self.rings = None, Rings()
        self.announce(session)
        self._counting = threads.start("counting listeners", self._count)

    def announce(self, session: str) -> None:
        self.session = session
        self.rings.header["session"] = session.encode(errors="replace")

    def close(self) -> None:
        self.rings.header["closed"] = True
        self._closed.set()
        wait([self._counting], RECOUNT_S)

    def _count(self) -> None:
        while self.name and not self._closed.is_set():
            names = _living(skip=self.name + TAP)  # which also clears away what crashes have left
            self.listeners = sum(name.startswith(self.name) for name in names)
            self.other_instruments = sum(name.endswith(TAP) for name in names)
            self._closed.wait(RECOUNT_S)
        self._mark.remove()
        _living()


def live_taps() -> list[str]:
    """The names of the running instruments' taps, oldest first."""
    return [name.removesuffix(TAP) for name in _living() if name.endswith(TAP)]


def is_alive(name: str) -> bool:
    """Whether that tap's instrument still runs. A crash does not get to say `closed`."""
    return _Mark(name + TAP).is_alive()


def follow(name: str) -> Rings:
    """A follower's end. Raises OSError if the instrument has gone."""
    return Rings(shared_memory(name, Rings.SIZE, create=False))


@contextmanager
def listening_to(name: str) -> Iterator[None]:
    """Be counted among that tap's listeners."""
    mark = _Mark(f"{name}-{secrets.token_hex(4)}{EAR}")
    with suppress(OSError):  # it can listen uncounted
        mark.make()
    try:
        yield
    finally:
        mark.remove()


class _Mark:
    """The lock is a file of its own, taken first, so that no mark is ever seen unlocked."""

    def __init__(self, name: str) -> None:
        self._path, self._lock_path = _folder() / name, _folder() / f"{name}.lock"
        self._lock = FileLock(self._lock_path, mode=0o600, thread_local=False)

    def make(self) -> None:
        make_private_folder(self._path.parent)
        self._lock.acquire()
        self._path.touch(0o600)

    def is_alive(self) -> bool:
        """A dead one is removed."""
        try:
            if not self._path.exists():
                return False
            self._lock.acquire(blocking=False)
        except OSError:  # the lock's timeout, or a disk that cannot tell
            return True
        self.remove()
        return False

    def remove(self) -> None:
        if self._path.suffix == TAP:
            remove_shared_memory(self._path.stem)
        for step in (self._path.unlink, self._lock.release, self._lock_path.unlink):
            with suppress(OSError):
                step()


def _living(skip: str = "") -> list[str]:
    """The marks that are alive, oldest first."""
    paths, found = [], []
    with suppress(OSError):  # `glob` raises where a folder above may not be entered
        paths = list(_folder().glob("possibles-*"))
    for path in paths:
        if path.suffix in (TAP, EAR) and path.name != skip:
            with suppress(OSError):
                found.append((path.stat().st_mtime, path.name))
    return [name for _, name in sorted(found) if _Mark(name).is_alive()]


def _folder() -> Path:
    return user_folder("state") / "live"
