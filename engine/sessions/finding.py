"""Works out what a session holds now, and changes nothing."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from ..score import (
    NewerFormatError,
    Score,
    ScoreError,
    UnreadableError,
    default_score,
    read_score,
    score_bytes,
)
from ..score.reading import file_bytes, parse_score
from .folder import About, Folder, Tie, all_folders
from .history import entries
from .names import DEFAULT, SessionError, key
from .snapshot import digest


@dataclass(frozen=True)
class Found:
    """A session's state, and what its holder has to put right on disk."""

    score: Score
    about: About
    signature: tuple[int, ...] | None = None  # of the autosave, from before it was read
    data: bytes | None = None  # what `score` was read from, if the session had it
    is_saved: bool = False
    is_damaged: bool = False
    matches_file: bool = False
    displaced: bytes | None = None  # unsaved changes that a changed file has overruled


def find_score(path: Path | None, name: str | None) -> Score:
    """The score in a file or else in a session, which may be open. It writes nothing."""
    return read_score(path) if path else find(existing(name)).score


def existing(name: str | None) -> Folder:
    """The folder of a session that must be there. The default one always is."""
    folder = Folder(DEFAULT if name is None else name)
    if folder.exists() or key(folder.name) == DEFAULT:
        return folder
    near = get_close_matches(key(folder.name), [other.name for other in all_folders()], 1)
    fix = f"did you mean {Folder(near[0]).about().name}?" if near else "see `possibles sessions`"
    raise SessionError(f"there is no session {folder.name}; {fix}")


def find(folder: Folder, path: Path | None = None) -> Found:
    """A session as it opens: by its name, or as the file at `path`, which must then be a score."""
    about = folder.about()
    if path:
        return _with_file(folder, about, path)
    if not about.tie:
        return _autosaved(folder, about)
    try:
        return _with_file(folder, about, about.tie.path)
    except ScoreError as error:
        found = _autosaved(folder, about)
        found.score.notices.append(f"This is the session's own last state: {error}")
        return found


def _with_file(folder: Folder, about: About, path: Path) -> Found:
    data, tie = file_bytes(path), about.tie
    before = _autosaved(folder, about)
    is_edited = before.data is not None and not (tie and digest(before.data) == tie.autosave_digest)
    if tie and tie.file_digest == digest(data) and before.data is not None:
        if is_edited:
            before.score.notices.append(f"This has changes that are not saved to {path.name}.")
        return replace(before, matches_file=not is_edited)

    score = parse_score(data, path)
    canonical = score_bytes(score)
    displaced = before.data if is_edited and before.data != canonical else None
    if displaced:
        score.notices.append(
            f"{path.name} has changed since it was last open, so this is the file. "
            "The unsaved changes go to the session's history."
        )
    if before.is_damaged:
        score.notices.append(f"The autosave was damaged, so this is {path.name} as last saved.")
    tie = Tie(Path(os.path.realpath(path)), digest(data), digest(canonical))
    about = replace(about, tie=tie)
    return replace(
        before, score=score, about=about, is_saved=False, matches_file=True, displaced=displaced
    )


def _autosaved(folder: Folder, about: About) -> Found:
    """The autosave or, failing that, the newest state that can be read."""
    signature = folder.signature()
    if signature:
        try:
            data = file_bytes(folder.autosave)
            score = parse_score(data, folder.autosave)
            # Damage can leave good JSON, but nothing that we write needs mending.
            if not score.notices or not _is_sound(folder.spare):
                return Found(score, about, signature, data, is_saved=True)
        except (NewerFormatError, UnreadableError) as error:
            untouched = "it is left untouched, and --session NAME opens another"
            raise SessionError(f"{error} ({untouched})") from error
        except ScoreError:
            pass
    is_damaged = signature is not None
    fault = f"The autosave of {about.name} was {'damaged' if is_damaged else 'missing'}"
    for path in (folder.spare, *(entry.path for entry in entries(folder))):
        with suppress(ScoreError, OSError):
            score = parse_score(data := file_bytes(path), path)
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            score.notices.append(f"{fault}, so this is its newest good state, from {when}.")
            return Found(score, about, signature, data, is_damaged=is_damaged)
    score = default_score()
    if is_damaged:
        score.notices.append(f"{fault} and no earlier state is left, so it starts afresh.")
    return Found(score, about, signature, is_damaged=is_damaged)


def _is_sound(path: Path) -> bool:
    with suppress(ScoreError):
        return not read_score(path).notices
    return False
