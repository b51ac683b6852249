"""An open session: a score that saves itself."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from ..score import Score, ScoreError, read_score
from ..score.reading import file_bytes, parse_score
from ..score.writing import write_score_bytes
from .autosave import Autosave, rescue
from .finding import Found
from .folder import About, Folder, Tie, same_file
from .joining import join, join_file, keep, wait_for
from .keeper import Keeper
from .locks import Lock, lock_new
from .names import DEFAULT, SessionError, key
from .snapshot import Snapshot, digest, stamp


class Session:
    """Edit `score.tree` and replace `score.settings` at will. The autosave notices."""

    def __init__(self, keeper: Keeper, *, is_only_here: bool = False) -> None:
        self.score, self.notices = keeper.score, keeper.notices
        self._keeper, self._is_only_here = keeper, is_only_here
        self.saved_as: Path | None = None  # where `save_as` last wrote
        self._closing, self._is_closed = threading.RLock(), False
        keeper.save()
        self._autosave = Autosave(keeper)

    @classmethod
    def open(cls, name: str | None = None, path: Path | None = None) -> Self:
        """A session by name, a file as a session of its own, or a file imported into a session."""
        if path and name is None:
            return cls(join_file(path))
        folder = Folder(DEFAULT if name is None else name)
        imported = read_score(path) if path else None
        keeper = join(folder)
        if imported:
            if folder.exists() and not keeper.copy_of:
                keeper.remember("import", Snapshot.of(keeper.score))
            keeper.score.tree, keeper.score.settings = imported.tree, imported.settings
            keeper.notices += imported.notices
        return cls(keeper)

    @classmethod
    def adopt(cls, score: Score, name: str) -> Self:
        """A score made in memory, as a new session under a free name near `name`."""
        lock = lock_new(name)
        return cls(Keeper(lock, Found(score, About(lock.folder.name))), is_only_here=True)

    @property
    def name(self) -> str:
        return self._keeper.about.name

    @property
    def title(self) -> str:
        """What to call it on screen: its file's name, if it has a file."""
        return self._keeper.about.title

    @property
    def path(self) -> Path | None:
        tie = self._keeper.about.tie
        return tie.path if tie else None

    @property
    def saved(self) -> bool:
        """Whether the autosave is current."""
        return self._keeper.is_saved

    @property
    def trouble(self) -> str | None:
        """Why it is not saved, until it is."""
        return self._keeper.trouble

    @property
    def differs_from_file(self) -> bool:
        return self.path is not None and stamp(self.score) != self._keeper.file_stamp

    @property
    def copy_of(self) -> str | None:
        """The session that this stands in for, because another window holds it."""
        return self._keeper.copy_of

    @property
    def wanted(self) -> bool:
        """Whether another window has asked to take over. Close the session, and leave."""
        return self._autosave.is_wanted

    def answers_to(self, name: str | None = None, path: Path | None = None) -> bool:
        """Whether opening that name, or else that file, would only make a copy of this."""
        if path and name is None:
            return self.path is not None and same_file(self.path, path)
        return key(Folder(DEFAULT if name is None else name).name) == key(self.name)

    def remember(self, reason: str) -> None:
        """Keep the present state in the history. Call it before a "cut" or a "forget"."""
        if len(self.score.tree) or reason != "forget":
            self._keeper.remember(reason, Snapshot.of(self.score))

    def save_as(self, path: Path) -> None:
        """Write the score file, replacing what is there."""
        snapshot, tie = Snapshot.of(self.score), self._keeper.about.tie
        data = snapshot.encode(Path(os.path.realpath(path)).parent)
        if not (tie and same_file(tie.path, path)):
            write_score_bytes(data, path)
            self.saved_as = None if tie else path
            return
        with suppress(ScoreError):  # something else may have written the file meanwhile
            if digest(theirs := file_bytes(path)) != tie.file_digest:
                self._keeper.remember("save", Snapshot.of(parse_score(theirs, path)))
        write_score_bytes(data, path)
        self._keeper.tie(Tie(tie.path, digest(data), digest(snapshot.encode())), snapshot)

    def take_over(self) -> Self:
        """Ask the window that holds the original to leave, and open that. This stays open."""
        if self.copy_of is None:
            raise SessionError(f"{self.name} is not a copy, so there is nothing to take over")
        lock = Lock(Folder(self.copy_of))
        wait_for(lock)
        original = type(self)(keep(lock))
        if self._keeper.lock.folder.exists() or not self.saved:
            original.notices.append(f"What you changed meanwhile is in session {self.name}.")
        return original

    def close(self) -> None:
        """Save and let go. If work would be lost, put it somewhere else, and raise to say so."""
        with self._closing:
            if self._is_closed:
                return
            self._is_closed, keeper = True, self._keeper
            try:
                self._autosave.stop()
                is_saved = keeper.save()
            finally:
                keeper.lock.release()
        is_elsewhere = stamp(self.score) in (keeper.opening_stamp, keeper.file_stamp)
        if is_saved or (is_elsewhere and not self._is_only_here):
            return
        place = rescue(self.score)
        outcome = f"its score is in {place}" if place else "its last changes are lost"
        raise SessionError(f"session {self.name} was not saved ({keeper.trouble}); {outcome}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
