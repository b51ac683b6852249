"""An open session: a score that saves itself."""

import os
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from .. import notices
from ..files import write_file
from ..score import Score, ScoreError, needs_format_2, read_score, score_bytes
from ..score.reading import file_bytes, format_of
from ..score.writing import refuse_read_only
from . import history
from .autosave import Autosave
from .folder import Folder, Metadata, ScoreFile, digest, folder_tied_to, same_file
from .loading import Loaded, load
from .locks import Lock, lock_new
from .names import SessionError, key
from .saver import Saver


class Session:
    """Edit `score.trees` and replace `score.settings` at will. The autosave notices.

    `notices` are those of opening. Later ones go to the queue in `engine.notices`.
    """

    def __init__(self, saver: Saver) -> None:
        self.score, self.notices, self._saver = saver.score, saver.notices, saver
        self.saved_as: Path | None = None  # where `save_as` last wrote
        self._last_written: ScoreFile | None = None
        self._closing, self._is_closed = threading.RLock(), False
        saver.save()
        saver.say = notices.say
        self._autosave = Autosave(saver)

    @classmethod
    def open(cls, name: str | None = None, path: Path | None = None) -> Self:
        """A session by name, a file as a session of its own, or a file imported into a session."""
        if path and name is None:
            return cls(_open_file(path))
        folder, imported = Folder(name), path and read_score(path)
        saver = _hold_or_copy(folder)
        if imported:
            if folder.exists() and not saver.copy_of:
                saver.remember("import")
            saver.score.replace(imported.trees, imported.settings)
            saver.notices += imported.notices
        return cls(saver)

    @classmethod
    def adopt(cls, score: Score, name: str) -> Self:
        """A score made in memory, as a new session under a free name near `name`."""
        lock = lock_new(name)
        saver = Saver(lock, Loaded(score, Metadata(lock.folder.name)))
        saver.opening_stamp = None
        return cls(saver)

    @property
    def name(self) -> str:
        return self._saver.metadata.name

    @property
    def title(self) -> str:
        """What to call it on screen: its file's name, if it has a file."""
        return self._saver.metadata.title

    @property
    def path(self) -> Path | None:
        return self._saver.metadata.path

    @property
    def saved(self) -> bool:
        """Whether the autosave is current."""
        return self._saver.is_saved

    @property
    def trouble(self) -> str | None:
        """Why it is not saved, until it is."""
        return self._saver.trouble

    @property
    def differs_from_file(self) -> bool:
        return self.path is not None and self.score.stamp != self._saver.file_stamp

    @property
    def copy_of(self) -> str | None:
        """The session that this stands in for, because another window holds it."""
        return self._saver.copy_of

    @property
    def wanted(self) -> bool:
        """Whether another window has asked to take over. Close the session, and leave."""
        return self._autosave.is_wanted

    def answers_to(self, name: str | None = None, path: Path | None = None) -> bool:
        """Whether opening that name, or else that file, would only make a copy of this."""
        if path and name is None:
            return self.path is not None and same_file(self.path, path)
        return key(Folder(name).name) == key(self.name)

    def remember(self, reason: str) -> None:
        """Keep the present state in the history. Call it before a "cut" or a "forget"."""
        if self.score.motifs or reason != "forget":
            self._saver.remember(reason)

    def would_upgrade(self, path: Path) -> bool:
        """Whether a save would turn a file of format 1 into format 2. It may read the disk."""
        return needs_format_2(self.score) and format_of(path) == 1

    def is_own_unchanged_file(self, path: Path) -> bool:
        """Whether this session opened or last wrote that file, just as it is. It reads the disk."""
        for file in self._saver.metadata.file, self._last_written:
            if file and same_file(file.path, path):
                with suppress(ScoreError):
                    return digest(file_bytes(path)) == file.file_digest
        return False

    def save_as(self, path: Path) -> None:
        """Write the score file, once whatever it replaces is on disk in the history."""
        saver, snapshot = self._saver, self.score.snapshot()
        data = score_bytes(snapshot, Path(os.path.realpath(path)).parent)
        refuse_read_only(path)
        if os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises on a name too long)
            self._keep_replaced(path, data)
        write_file(path, data)
        if self.path and same_file(self.path, path):
            file = ScoreFile(self.path, digest(data), digest(score_bytes(snapshot)))
            saver.metadata, saver.file_stamp = replace(saver.metadata, file=file), snapshot.stamp
        else:
            self.saved_as = None if self.path else path
            self._last_written = ScoreFile(Path(os.path.realpath(path)), digest(data), "")

    def _keep_replaced(self, path: Path, new: bytes) -> None:
        saver, refusal = self._saver, f"{path} was not replaced, as no copy of it can be kept"
        try:
            if (old := file_bytes(path)) in (new, b""):
                return
        except ScoreError as error:
            raise SessionError(f"{refusal} ({error}); save under a new name") from error
        for entry in history.entries_for_file(old, path):
            saver.add_to_history(entry)
        # A full data disk must not stop a save over the very version that was opened.
        is_known = saver.metadata.file and saver.metadata.file.file_digest == digest(old)
        if not saver.save() and not is_known:
            raise SessionError(f"{refusal} ({saver.trouble}); save under a new name")

    def take_over(self) -> Self:
        """Ask the window that holds the original to leave, and open that. This stays open."""
        if self.copy_of is None:
            raise SessionError(f"{self.name} is not a copy, so there is nothing to take over")
        lock = Lock(Folder(self.copy_of))
        lock.take_over()
        original = type(self)(_load_held(lock))
        if self._saver.lock.folder.exists() or not self.saved:
            original.notices.append(f"What you changed meanwhile is in session {self.name}.")
        return original

    def close(self) -> None:
        """Save and let go. If work would be lost, put it somewhere else, and raise to say so."""
        with self._closing:
            if not self._is_closed:
                self._is_closed = True
                self._autosave.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _load_held(lock: Lock, path: Path | None = None) -> Saver:
    try:
        return Saver(lock, load(lock.folder, path))
    except BaseException:
        lock.release()
        raise


def _hold_or_copy(folder: Folder, path: Path | None = None) -> Saver:
    if not (lock := Lock(folder)).is_refused():
        return _load_held(lock, path)
    saver = Saver(lock, replace(load(folder, path), displaced=None))
    saver.become_copy(is_kept_elsewhere=True)
    return saver


def _open_file(path: Path) -> Saver:
    if (folder := folder_tied_to(path)) is None:
        file_bytes(path)  # refuse a mistyped path before anything is made for it
        return _load_held(lock_new(path.name), path)
    try:
        return _hold_or_copy(folder, path)
    except ScoreError as error:
        error.args = (f"{error} (session {folder.metadata().name} has its last state)",)
        raise
