"""Sessions from outside: listing them, and changing those that no window holds."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from ..score import Score, read_score
from ..tree import Tree
from .banks import follow
from .finding import existing, find
from .folder import Folder, all_folders
from .history import Entry, entries
from .keeper import Keeper
from .locks import Lock, holding
from .names import SessionError
from .snapshot import Snapshot


@dataclass(frozen=True)
class Listing:
    name: str
    title: str
    path: Path | None  # the file that it is tied to
    modified_s: float
    is_open: bool  # in any window, the asker's too


def list_sessions() -> list[Listing]:
    """Every session, the last saved first. No score is read."""
    listings = []
    for folder in all_folders():
        about, modified_s = folder.about(), folder.modified_s() or 0.0
        path = about.tie.path if about.tie else None
        listings.append(Listing(about.name, about.title, path, modified_s, Lock(folder).is_taken()))
    return listings


def list_history(name: str | None) -> list[Entry]:
    """A session's earlier states, newest first. `read_score(entry.path)` gives one."""
    return entries(existing(name))


def forget(name: str | None) -> Score:
    """Empty a session's tree, and keep its settings. Returns what it held."""
    with _changing(existing(name)) as keeper:
        before = Score(keeper.score.tree, keeper.score.settings, keeper.notices)
        if len(before.tree):
            keeper.remember("forget", Snapshot.of(before))
        keeper.score.tree = Tree()
    return before


def restore(name: str | None, number: int | None = None) -> Entry:
    """Go back to a state in the history, by default the newest. The present one is kept there."""
    folder = existing(name)
    chosen = next((entry for entry in entries(folder) if number in (None, entry.number)), None)
    if chosen is None:
        lack = "no history" if number is None else f"no state {number} in its history"
        raise SessionError(f"session {folder.name} has {lack}; see `possibles sessions history`")
    restored = read_score(chosen.path)
    with _changing(folder) as keeper:
        keeper.remember("restore", Snapshot.of(keeper.score))
        keeper.score.tree, keeper.score.settings = restored.tree, restored.settings
    return chosen


def rename(name: str, new_name: str) -> None:
    old, new = _on_disk(name), Folder(new_name)
    is_respelling = old.path == new.path
    with holding(old), nullcontext() if is_respelling else holding(new):
        about = replace(old.about(), name=new.name)
        if not is_respelling:
            if new.exists():
                raise SessionError(f"there is already a session {new.name}; choose another name")
            old.path.rename(new.path)
        new.write_about(about)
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
def _changing(folder: Folder) -> Iterator[Keeper]:
    with holding(folder) as lock:
        keeper = Keeper(lock, find(folder))
        yield keeper
        if not keeper.save():
            raise SessionError(f"session {folder.name} was not changed: {keeper.trouble}")
