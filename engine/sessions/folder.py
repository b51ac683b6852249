"""Where a session lies on disk."""

import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import orjson

from ..files import DRAFT, user_folder, write_private
from .names import SessionError, checked, key


@dataclass(frozen=True)
class Tie:
    """A session's file, and digests from the last time that the two agreed."""

    path: Path
    file_digest: str
    autosave_digest: str


@dataclass(frozen=True)
class About:
    name: str
    tie: Tie | None = None

    @property
    def title(self) -> str:
        return self.tie.path.name if self.tie else self.name


class Folder:
    """The files of one session, which need not exist yet."""

    def __init__(self, name: str) -> None:
        self.name = checked(name)
        self.path = user_folder("data") / "sessions" / key(self.name)
        self.autosave = self.path / "score.json"
        self.spare = self.path / "spare.json"  # a second copy, should the first be damaged
        self.history = self.path / "history"
        self.about_file = self.path / "about.json"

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

    def about(self) -> About:
        """Its name as first spelt, and its tie. Without them it is still a session."""
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            found = orjson.loads(self.about_file.read_bytes())
            name = found["name"] if key(found["name"]) == self.path.name else self.name
            if tie := found["tie"]:
                return About(name, Tie(**tie | {"path": _path(tie["path"])}))
            return About(name)
        return About(self.name)

    def write_about(self, about: About) -> None:
        write_private(self.about_file, orjson.dumps(asdict(about), default=_path_json))

    def set_aside(self) -> Path:
        """Move a damaged autosave to where nothing will overwrite it."""
        day = time.strftime("%Y-%m-%d")
        places = (self.path / f"damaged-{day}-{number}.json" for number in count(1))
        return self.autosave.rename(next(place for place in places if not place.exists()))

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
    ties = ((folder, folder.about().tie) for folder in all_folders())
    return next((folder for folder, tie in ties if tie and same_file(tie.path, path)), None)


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
