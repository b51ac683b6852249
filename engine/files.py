"""The user's folders, and files that are never seen half written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Literal

from platformdirs import PlatformDirs

from .. import PossiblesError

DRAFT = ".draft-"


class FileError(PossiblesError):
    """A file could not be written."""


def user_folder(kind: Literal["config", "data", "state", "cache", "takes"]) -> Path:
    """One of our folders, which may not exist yet. `POSSIBLES_HOME` gathers them in one place.

    Compiled kernels belong to the installation, and stay where `dsp.machine_code` puts them.
    """
    if home := os.environ.get("POSSIBLES_HOME"):
        return Path(home).absolute() / kind
    folders = PlatformDirs("possibles", appauthor=False)
    if kind == "takes":
        return folders.user_music_path / "possibles"
    return Path(getattr(folders, f"user_{kind}_path"))


def check_writable(path: Path, *, force: bool) -> None:
    """Refuse an output before any work is spent on it."""
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder; name a file")
        if not path.parent.is_dir():
            raise FileError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not force:
            raise FileError(f"{path} exists; add --force to replace it")
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def replacing(path: Path, *, mode: int = 0o666) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole on disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f"{DRAFT}{secrets.token_hex(4)}{path.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise FileError(f"cannot write {path}: it is a folder, a pipe or a device; name a file")
        draft.touch(mode, exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file)
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    with replacing(path, mode=mode) as draft:
        draft.write_bytes(data)


def write_private(path: Path, data: bytes) -> None:
    """Write a file that only this user can read, making any folders that it needs."""
    try:
        make_private_folder(path.parent)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error
    write_file(path, data, mode=0o600)


def make_private_folder(folder: Path) -> None:
    """`mkdir` with `parents` would leave all but the last open to other users."""
    for missing in reversed(list(takewhile(lambda f: not f.is_dir(), (folder, *folder.parents)))):
        missing.mkdir(0o700, exist_ok=True)
