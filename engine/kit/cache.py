"""What scans have measured, kept on disk. Whatever goes wrong with it only costs time."""

import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ... import __version__
from ...analysis.phrase import PHRASE
from ..files import make_private_folder, user_folder
from .voice import identity

MOST_ROWS = 100_000  # about 90 MB; those that were measured longest ago go first
ROW_FORMAT = 2
FLUSH_S = 0.5
LOCKED_S = 0.2  # how long to wait for another window's scan
_TABLE = "CREATE TABLE IF NOT EXISTS samples (source BLOB UNIQUE, line BLOB, seal INTEGER)"


def stamp(source: str) -> bytes:
    """All that a measurement depends on."""
    file = identity(path) if (path := Path(source)).is_absolute() else ""
    return f"{file} {PHRASE.tag} {ROW_FORMAT} {__version__}".encode()


class Cache:
    """One line for each source, sealed with a checksum of it and its stamp. Thread-safe."""

    def __init__(self) -> None:
        self.path = user_folder("cache") / "samples.sqlite"
        self._lock = threading.RLock()
        self._waiting: list[tuple[bytes, bytes, int]] = []
        self._flushed_s = time.monotonic()
        self._base: sqlite3.Connection | None = None
        with self._guarded():
            self._open()

    def get(self, source: str, stamp: bytes) -> bytes | None:
        with self._guarded():
            query = "SELECT CAST(line AS BLOB), seal FROM samples WHERE source = ?"
            for line, seal in (
                self._base.execute(query, [os.fsencode(source)]) if self._base else ()
            ):
                if line and seal == zlib.crc32(stamp + line):
                    return bytes(line)
        return None

    def put(self, source: str, stamp: bytes, line: bytes) -> None:
        with self._lock:
            self._waiting.append((os.fsencode(source), line, zlib.crc32(stamp + line)))
            if time.monotonic() > self._flushed_s + FLUSH_S:
                self.flush()

    def flush(self) -> None:
        with self._guarded():
            rows, self._waiting, self._flushed_s = self._waiting, [], time.monotonic()
            if rows and self._base:
                with self._base as base:
                    base.executemany("REPLACE INTO samples VALUES (?, ?, ?)", rows)
                    oldest = "(SELECT max(rowid) FROM samples) - ?"
                    base.execute(f"DELETE FROM samples WHERE rowid <= {oldest}", [MOST_ROWS])

    def close(self) -> None:
        with self._guarded():
            self.flush()
            self._drop()

    def _open(self) -> None:
        make_private_folder(self.path.parent)
        self._base = sqlite3.connect(self.path, timeout=LOCKED_S, check_same_thread=False)
        self._base.execute("PRAGMA synchronous = OFF")
        self._base.execute(_TABLE)

    def _drop(self) -> None:
        base, self._base = self._base, None
        if base:
            base.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Pass over a file that is busy, begin one that fails afresh, or else do without."""
        with self._lock, suppress(OSError, sqlite3.Error):
            try:
                yield
            except (sqlite3.Error, UnicodeError) as error:
                if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                    self._drop()
                    self.path.unlink()
                    self._open()
