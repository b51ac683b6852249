"""Shares a running machine's rings with other processes of the same user, which can only read them.

Each tap has a file in a private folder, which names its memory and stays locked while it lives.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from ..files import user_folder
from ..machine import Rings
from ..system import remove_shared_memory, shared_memory


class Tap:
    """The instrument's end. Where the system allows no sharing, `name` is None and it plays on."""

    def __init__(self) -> None:
        self.name: str | None = f"possibles-{secrets.token_hex(8)}"  # macOS allows 30 characters
        self._lock = _lock(self.name)
        try:
            _folder().mkdir(0o700, parents=True, exist_ok=True)
            _sweep()
            self._lock.acquire()
            self.rings = Rings(shared_memory(self.name, Rings.SIZE, create=True))
        except OSError:
            self.name, self.rings = None, Rings()

    def announce(self, session: str) -> None:
        self.rings.header["session"] = session.encode(errors="replace")

    def close(self) -> None:
        self.rings.header["closed"] = True
        self._lock.release()
        if self.name:
            _remove(self.name)


def live_taps() -> list[str]:
    """The names of the running instruments' taps, oldest first."""
    found = []
    for path in _folder().glob("*.tap"):
        with suppress(OSError):
            found.append((path.stat().st_mtime, path.stem))
    return [name for _, name in sorted(found) if is_alive(name)]


def is_alive(name: str) -> bool:
    """Whether that tap's instrument still runs. A crash does not get to say `closed`."""
    if not _path(name).exists():
        return False
    try:
        with _lock(name).acquire(blocking=False):
            pass
    except TimeoutError:
        return True
    _remove(name)
    return False


def follow(name: str) -> Rings:
    """A follower's end. Raises OSError if the instrument has gone."""
    return Rings(shared_memory(name, Rings.SIZE, create=False))


def _sweep() -> None:
    live_taps()  # looking at a dead tap removes it


def _remove(name: str) -> None:
    remove_shared_memory(name)
    with suppress(OSError):
        _path(name).unlink()


def _folder() -> Path:
    return user_folder("state") / "live"


def _path(name: str) -> Path:
    return _folder() / f"{name}.tap"


def _lock(name: str) -> FileLock:
    return FileLock(_path(name), mode=0o600, thread_local=False)
