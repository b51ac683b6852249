"""Brings a session's folder up to date with its score, in an order that a crash cannot spoil."""

import threading
from contextlib import suppress
from dataclasses import replace

from ..files import FileError, write_private
from . import history
from .finding import Found
from .folder import About, Tie
from .locks import Lock, lock_new
from .snapshot import Snapshot, Stamp, digest, stamp

Memory = tuple[str, Snapshot | bytes]  # a reason, and the state before it


class Keeper:
    """One thread at a time calls `save` and `become_copy`. Any may use the rest."""

    def __init__(self, lock: Lock, found: Found) -> None:
        self.lock, self.score, self.about = lock, found.score, found.about
        self.notices = list(found.score.notices)
        self.copy_of: str | None = None
        self.trouble: str | None = None
        self.opening_stamp = now = stamp(self.score)
        self.file_stamp: Stamp | None = now if found.matches_file else None
        self._saved_stamp: Stamp | None = now if found.is_saved else None
        self._saved_about = found.about if found.is_saved else None
        self._signature, self._is_damaged = found.signature, found.is_damaged
        self._has_written = False
        self._memories: list[Memory] = []
        self._memories_lock = threading.Lock()
        if found.displaced:
            self.remember("file changed", found.displaced)

    @property
    def is_saved(self) -> bool:
        is_current = stamp(self.score) == self._saved_stamp and self.about == self._saved_about
        return is_current and not self._memories

    def remember(self, reason: str, state: Snapshot | bytes) -> None:
        with self._memories_lock:
            waiting = [*self._memories, (reason, state)]
            past = {id(memory) for memory in history.surplus(waiting[::-1], _reason_and_bytes)}
            self._memories = [memory for memory in waiting if id(memory) not in past]

    def tie(self, tie: Tie, snapshot: Snapshot) -> None:
        self.about, self.file_stamp = replace(self.about, tie=tie), snapshot.stamp

    def become_copy(self, *, is_kept_elsewhere: bool) -> None:
        """Carry on under a new name. A state that is kept elsewhere is not written until edited."""
        original, self.lock = self.lock, lock_new(self.about.name, " copy")
        original.release()
        self.copy_of, self.about = self.about.name, About(self.lock.folder.name)
        self._signature, self._is_damaged, self._has_written = None, False, False
        if is_kept_elsewhere:
            self._saved_stamp = self._saved_stamp or self.opening_stamp
            self._saved_about = self.about
        else:
            self._saved_stamp = None

    def save(self) -> bool:
        """Write whatever has changed. A failure is kept in `trouble`."""
        try:
            if not self.is_saved:
                self._claim()
                self._write()
        except FileError as error:
            self.trouble = str(error)
        except OSError as error:
            self.trouble = f"cannot write {self.lock.folder.path}: {error.strerror or error}"
        except MemoryError:
            self.trouble = "there is too little memory to save"
        else:
            self.trouble = None
        return self.trouble is None

    def _claim(self) -> None:
        """While the disk was closed to us, another window may have come to this session."""
        if self._has_written:
            return
        is_ours = self.lock.is_ours or self.lock.acquire()
        if not is_ours or self.lock.folder.signature() not in (self._signature, None):
            self.become_copy(is_kept_elsewhere=False)
            self.notices.append(f"{self.copy_of} was used elsewhere, so this is {self.about.name}.")
            self._claim()

    def _write(self) -> None:
        # Read in this order, the score is no older than the tie, and the history misses no
        # state that the score has replaced.
        folder, about, snapshot = self.lock.folder, self.about, Snapshot.of(self.score)
        for memory in self._memories:
            reason, state = memory
            history.add(folder, reason, state if isinstance(state, bytes) else state.encode())
            with self._memories_lock:
                self._memories = [other for other in self._memories if other is not memory]
        if self._is_damaged:
            with suppress(FileNotFoundError):
                self.notices.append(f"The damaged autosave is kept as {folder.set_aside()}.")
            self._is_damaged = False

        data = snapshot.encode()
        write_private(folder.autosave, data)
        self._has_written = True
        if about != self._saved_about or not folder.about_file.exists():
            folder.write_about(about)
        with suppress(FileError):  # the state is safe without it
            write_private(folder.spare, data)
        if about.tie and digest(data) == about.tie.autosave_digest and about is self.about:
            self.file_stamp = snapshot.stamp  # edits have been undone
        self._saved_stamp, self._saved_about = snapshot.stamp, about


def _reason_and_bytes(memory: Memory) -> tuple[str, int]:
    reason, state = memory
    return reason, len(state) if isinstance(state, bytes) else state.nodes.nbytes
