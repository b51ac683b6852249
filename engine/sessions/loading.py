"""Works out what a session holds now, and changes nothing."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from ..score import Score, ScoreError, default_score, read_score, score_bytes
from ..score.errors import NewerFormatError, UnreadableError
from ..score.reading import file_bytes, parse_score
from ..score.remarks import KEPT
from .folder import Folder, Metadata, ScoreFile, all_folders, digest
from .history import NewEntry, entries
from .names import DEFAULT, SessionError, key


@dataclass(frozen=True)
class Loaded:
    """A session's state, and what its holder has to put right on disk."""

    score: Score
    metadata: Metadata
    signature: tuple[int, ...] | None = None  # of the autosave, from before it was read
    data: bytes | None = None  # what `score` was read from, if the session had it
    is_saved: bool = False
    is_damaged: bool = False
    matches_file: bool = False
    displaced: NewEntry | None = None  # unsaved changes that a changed file has overruled


def find_score(path: Path | None, name: str | None) -> Score:
    """The score in a file or else in a session, which may be open. It writes nothing."""
    return read_score(path) if path else load(existing(name)).score


def existing(name: str | None) -> Folder:
    """The folder of a session that must be there. The default one always is."""
    folder = Folder(name)
    if folder.exists() or key(folder.name) == DEFAULT:
        return folder
    near = get_close_matches(key(folder.name), [other.name for other in all_folders()], 1)
    fix = f"did you mean {Folder(near[0]).metadata().name}?" if near else "see `possibles sessions`"
    raise SessionError(f"there is no session {folder.name}; {fix}")


def load(folder: Folder, path: Path | None = None) -> Loaded:
    """A session as it opens: by its name, or as the file at `path`, which must then be a score."""
    metadata = folder.metadata()
    if path:
        return _with_file(folder, metadata, path)
    if not metadata.file:
        return _autosaved(folder, metadata)
    try:
        return _with_file(folder, metadata, metadata.file.path)
    except ScoreError as error:
        loaded = _autosaved(folder, metadata)
        loaded.score.notices.append(f"This is the session's own last state: {error}")
        return loaded


def _with_file(folder: Folder, metadata: Metadata, path: Path) -> Loaded:
    data, known = file_bytes(path), metadata.file
    before = _autosaved(folder, metadata)
    is_edited = before.data is not None and not (
        known and digest(before.data) == known.autosave_digest
    )
    if known and known.file_digest == digest(data) and before.data is not None:
        if is_edited:
            before.score.notices.append(f"This has changes that are not saved to {path.name}.")
        return replace(before, matches_file=not is_edited)

    score = parse_score(data, path)
    canonical = score_bytes(score)
    displaced = None
    if before.data and is_edited and before.data != canonical:
        displaced = NewEntry("file changed", before.score.motifs, before.data)
        score.notices.append(
            f"{path.name} has changed since it was last open, so this is the file. "
            "The unsaved changes go to the session's history."
        )
    if before.is_damaged:
        score.notices.append(f"The autosave was damaged, so this is {path.name} as last saved.")
    file = ScoreFile(Path(os.path.realpath(path)), digest(data), digest(canonical))
    after = replace(before, score=score, metadata=replace(metadata, file=file))
    return replace(after, is_saved=False, matches_file=True, displaced=displaced)


def _autosaved(folder: Folder, metadata: Metadata) -> Loaded:
    """The autosave or, failing that, the newest state that can be read."""
    signature = folder.signature()
    if signature:
        try:
            data = file_bytes(folder.autosave)
            score = parse_score(data, folder.autosave)
            if _is_intact(score, data) or not _is_sound(folder.spare):
                return Loaded(score, metadata, signature, data, is_saved=True)
        except (NewerFormatError, UnreadableError) as error:
            untouched = "it is left untouched, and --session NAME opens another"
            raise SessionError(f"{error} ({untouched})") from error
        except ScoreError:
            pass
    is_damaged = signature is not None
    fault = f"The autosave of {metadata.name} was {'damaged' if is_damaged else 'missing'}"
    own_first = sorted(entries(folder), key=lambda entry: entry.reason == "save")
    for path in (folder.spare, *(entry.path for entry in own_first)):
        with suppress(ScoreError, OSError):
            score = parse_score(data := file_bytes(path), path)
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            score.notices.append(f"{fault}, so this is its newest good state, from {when}.")
            return Loaded(score, metadata, signature, data, is_damaged=is_damaged)
    score = default_score()
    if is_damaged:
        score.notices.append(f"{fault} and no earlier state is left, so it starts afresh.")
    return Loaded(score, metadata, signature, is_damaged=is_damaged)


def _is_intact(score: Score, data: bytes) -> bool:
    """Damage can leave good JSON, but nothing that we write needs mending or lacks a key."""
    if not all(notice.startswith(KEPT) for notice in score.notices):
        return False
    return not score.notices or data.count(b":") >= score_bytes(score).count(b":")


def _is_sound(path: Path) -> bool:
    with suppress(ScoreError):
        return _is_intact(parse_score(data := file_bytes(path), path), data)
    return False
