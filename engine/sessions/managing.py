"""Sessions from outside: listing them, and changing those that no window holds."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from ..score import Score, ScoreError, read_score
from ..tree import Tree
from .cue_keys import follow
from .folder import Folder, all_folders
from .history import Entry, entries
from .loading import existing, load
from .locks import Lock, holding
from .names import SessionError
from .saver import Saver


@dataclass(frozen=True)
class SessionInfo:
    name: str
    title: str
    path: Path | None  # the file that it is tied to
    modified_s: float
    is_open: bool  # in any window, the asker's too


def list_sessions() -> list[SessionInfo]:
    """Every session, the last saved first. No score is read."""
    found = []
    for folder in all_folders():
        data, modified_s = folder.metadata(), folder.modified_s() or 0.0
        found.append(
            SessionInfo(data.name, data.title, data.path, modified_s, Lock(folder).is_taken())
        )
    return found


def list_history(name: str | None) -> list[Entry]:
    """A session's earlier states, newest first. Each is a file."""
    return entries(existing(name))


def forget(name: str | None) -> Score:
    """Empty a session's trees, and keep its layers and settings. Returns what it held."""
    with _changing(existing(name)) as saver:
        before = Score(saver.score.trees, saver.score.settings, saver.notices)
        if before.motifs:
            saver.remember("forget")
        saver.score.replace([Tree() for _ in before.trees], before.settings)
    return before


def restore(name: str | None, number: int | None = None) -> Entry:
    """Go back to a state in the history, by default the newest. The present one is kept there."""
    folder = existing(name)
    chosen = next((entry for entry in entries(folder) if number in (None, entry.number)), None)
    if chosen is None:
        lack = "no history" if number is None else f"no state {number} in its history"
        raise SessionError(f"session {folder.name} has {lack}; see `possibles sessions history`")
    try:
        restored = read_score(chosen.path)
    except ScoreError as error:
        fix = "mend that file, or give another number from `possibles sessions history`"
        raise SessionError(f"state {chosen.number} cannot be restored ({error}); {fix}") from error
    with _changing(folder) as saver:
        saver.remember("restore")
        saver.score.replace(restored.trees, restored.settings)
    return replace(chosen, motifs=restored.motifs)


def rename(name: str, new_name: str) -> None:
    old, new = _on_disk(name), Folder(new_name)
    is_respelling = old.path == new.path
    with holding(old), nullcontext() if is_respelling else holding(new):
        metadata = replace(old.metadata(), name=new.name)
        if not is_respelling:
            if new.exists():
                raise SessionError(f"there is already a session {new.name}; choose another name")
            old.path.rename(new.path)
        new.write_metadata(metadata)
    follow(old, new.name)


def delete(name: str) -> None:
    """Remove a session and its history. A file that it was tied to stays."""
    folder = _on_disk(name)
    with holding(folder):
        if folder.path.is_symlink():
            folder.path.unlink()
        else:
            shutil.rmtree(folder.path)
    follow(folder, None)


def _on_disk(name: str) -> Folder:
    if not (folder := existing(name)).exists():
        raise SessionError(f"session {folder.name} has never been opened, so it holds nothing")
    return folder


@contextmanager
def _changing(folder: Folder) -> Iterator[Saver]:
    with holding(folder) as lock:
        saver = Saver(lock, load(folder))
        yield saver
        if not saver.save():
            raise SessionError(f"session {folder.name} was not changed: {saver.trouble}")
