"""Brings a session's folder up to date with its score, in an order that a crash cannot spoil."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ... import PossiblesError
from .. import notices
from ..files import FileError, write_private
from ..score import Stamp, score_bytes
from . import history
from .folder import Metadata, digest
from .loading import Loaded
from .locks import Lock, lock_new

STUCK_S = 1.5  # a write of a small score that takes longer is taken to have hung
SLOWEST_NODES_PER_S = 200_000


class Saver:
    """Only `save` and `become_copy` touch the disk. Any thread may use the rest without waiting."""

    def __init__(self, lock: Lock, loaded: Loaded) -> None:
        self.lock, self.score, self.metadata = lock, loaded.score, loaded.metadata
        self.notices = list(loaded.score.notices)
        self.say: Callable[[str], None] = self.notices.append
        self.copy_of: str | None = None
        self.trouble: str | None = None
        now = self.score.stamp
        self.opening_stamp: Stamp | None = now  # while it could be had again by opening again
        self.file_stamp = now if loaded.matches_file else None
        self._saved_stamp = now if loaded.is_saved else None
        self._saved_metadata = self.metadata if loaded.is_saved else None
        self._signature, self._is_damaged = loaded.signature, loaded.is_damaged
        self._has_written = False
        self._unwritten = [loaded.displaced] if loaded.displaced else []
        self._unwritten_lock, self._saving = threading.Lock(), threading.RLock()
        self._progress_s = time.monotonic()

    @property
    def is_saved(self) -> bool:
        is_current = (self.score.stamp, self.metadata) == (self._saved_stamp, self._saved_metadata)
        return is_current and not self._unwritten

    @property
    def slow_write_s(self) -> float:
        return sum(tree.arena_nodes for tree in self.score.trees) / SLOWEST_NODES_PER_S

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self._progress_s > STUCK_S + self.slow_write_s

    def remember(self, reason: str) -> None:
        """Have the present state written to the history."""
        snapshot = self.score.snapshot()
        self.add_to_history(history.NewEntry(reason, snapshot.motifs, snapshot))

    def add_to_history(self, entry: history.NewEntry) -> None:
        with self._unwritten_lock:
            waiting = [*self._unwritten, entry]
            surplus = history.surplus(waiting[::-1])
            self._unwritten = [other for other in waiting if other not in surplus]

    def become_copy(self, *, is_kept_elsewhere: bool) -> None:
        """Carry on under a new name. A state that is kept elsewhere is not written until edited."""
        with self._saving:
            original, self.lock = self.lock, lock_new(self.metadata.name, " copy")
            original.release()
            self.copy_of, self.metadata = self.metadata.name, Metadata(self.lock.folder.name)
            self._signature, self._is_damaged, self._has_written = None, False, False
            if is_kept_elsewhere:
                self._saved_stamp = self._saved_stamp or self.opening_stamp
                self._saved_metadata = self.metadata
            else:
                self._saved_stamp = None

    def save(self) -> bool:
        """Write whatever has changed, or has gone from the disk. A failure is kept in `trouble`."""
        with self._saving:
            self._progress_s = time.monotonic()
            try:
                self._notice_removal()
                if not self.is_saved:
                    self._claim()
                    self._write()
                self.trouble = None
            except PossiblesError as error:
                self.trouble = str(error)
            except OSError as error:
                self.trouble = f"cannot write {self.lock.folder.path}: {error.strerror or error}"
            except MemoryError:
                self.trouble = "there is too little memory to save"
            except Exception as error:
                self.trouble = notices.report(error, "autosave")
            return self.trouble is None

    def _notice_removal(self) -> None:
        if self.lock.is_lost():
            self._saved_stamp, self._has_written = None, False
            self.lock.release()
        if self._signature and not self.lock.folder.holds(self._signature):
            self._saved_stamp = self.opening_stamp = None

    def _claim(self) -> None:
        """While we had no lock, another window may have come to this session."""
        while not self._has_written:
            is_ours = self.lock.is_ours or self.lock.acquire()
            if is_ours and self.lock.folder.signature() in (self._signature, None):
                return
            self.become_copy(is_kept_elsewhere=False)
            self.say(f"{self.copy_of} was used elsewhere, so this is {self.metadata.name}.")

    def _write(self) -> None:
        # Read in this order, the score is no older than its file's digests, and the history
        # misses no state that the score has replaced.
        folder, metadata, snapshot = self.lock.folder, self.metadata, self.score.snapshot()
        for entry in self._unwritten:
            history.add(folder, entry)
            self._progress_s = time.monotonic()
            with self._unwritten_lock:
                self._unwritten = [other for other in self._unwritten if other is not entry]
        if self._is_damaged:
            with suppress(FileNotFoundError):
                self.say(f"The damaged autosave is kept as {folder.set_aside()}.")
            self._is_damaged = False

        write_private(folder.autosave, data := score_bytes(snapshot))
        self._signature, self._has_written = folder.signature() or (0, 0, -1), True
        self._progress_s = time.monotonic()
        if metadata != self._saved_metadata or not folder.metadata_file.exists():
            folder.write_metadata(metadata)
        with suppress(FileError):  # the state is safe without it
            write_private(folder.spare, data)
        file = metadata.file
        if file and digest(data) == file.autosave_digest and metadata is self.metadata:
            self.file_stamp = snapshot.stamp  # edits have been undone
        self._saved_stamp, self._saved_metadata = snapshot.stamp, metadata
