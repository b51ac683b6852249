"""Where a session lies on disk."""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import orjson

from ..files import DRAFT, read_file, user_folder, write_private
from ..system import move
from .names import DEFAULT, SessionError, checked, key


@dataclass(frozen=True)
class ScoreFile:
    """A session's file, and digests from the last time that the two agreed."""

    path: Path
    file_digest: str
    autosave_digest: str


@dataclass(frozen=True)
class Metadata:
    name: str
    file: ScoreFile | None = None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.name


class Folder:
    """The files of one session, which need not exist yet."""

    def __init__(self, name: str | None) -> None:
        self.name = checked(DEFAULT if name is None else name)
        self.path = user_folder("data") / "sessions" / key(self.name)
        self.autosave = self.path / "score.json"
        self.spare = self.path / "spare.json"  # a second copy, should the first be damaged
        self.history = self.path / "history"
        self.metadata_file = self.path / "about.json"

    def modified_s(self) -> float | None:
        """When it was last saved, or None if there is no such session."""
        for path in (self.autosave, self.spare, self.history):
            with suppress(OSError):
                return path.stat().st_mtime
        return None

    def exists(self) -> bool:
        return self.modified_s() is not None

    def signature(self) -> tuple[int, ...] | None:
        """Something that moves whenever the autosave is written."""
        with suppress(OSError):
            status = self.autosave.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return None

    def holds(self, signature: tuple[int, ...]) -> bool:
        """Whether that autosave is still there. Only its size counts: sync tools move the rest."""
        now = self.signature()
        return now is not None and now[-1] == signature[-1] and self.metadata_file.exists()

    def metadata(self) -> Metadata:
        """Its name as first spelt, and its file. Without them it is still a session."""
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            found = orjson.loads(read_file(self.metadata_file))
            name = found["name"] if key(found["name"]) == self.path.name else self.name
            if tie := found["tie"]:
                return Metadata(name, ScoreFile(**tie | {"path": _path(tie["path"])}))
            return Metadata(name)
        return Metadata(self.name)

    def write_metadata(self, metadata: Metadata) -> None:
        record = {"name": metadata.name, "tie": metadata.file}
        write_private(self.metadata_file, orjson.dumps(record, default=_path_json))

    def set_aside(self) -> Path:
        """Move a damaged autosave to where nothing will overwrite it."""
        day = time.strftime("%Y-%m-%d")
        places = (self.path / f"damaged-{day}-{number}.json" for number in count(1))
        return move(self.autosave, next(place for place in places if not place.exists()))

    def sweep(self) -> None:
        """Remove the drafts that a crash left. Only the session's holder may."""
        with suppress(OSError):
            for draft in list(self.path.rglob(f"{DRAFT}*")):
                draft.unlink()


def all_folders() -> list[Folder]:
    """Every session, the last saved first."""
    folders = []
    with suppress(OSError):
        for path in (user_folder("data") / "sessions").iterdir():
            with suppress(SessionError):
                if (folder := Folder(path.name)).exists():
                    folders.append(folder)
    return sorted(folders, key=lambda folder: -(folder.modified_s() or 0))


def folder_tied_to(path: Path) -> Folder | None:
    files = ((folder, folder.metadata().path) for folder in all_folders())
    return next((folder for folder, own in files if own and same_file(own, path)), None)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def same_file(real: Path, other: Path) -> bool:
    """Whether `other` leads to the resolved path `real`, on file systems that ignore case too."""
    other = Path(os.path.realpath(other))
    with suppress(OSError):
        return real == other or (key(str(real)) == key(str(other)) and real.samefile(other))
    return False


def _path_json(path: Path) -> str:
    return quote(os.fsencode(path))  # a file's name need not be Unicode, which JSON must be


def _path(text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text)))
