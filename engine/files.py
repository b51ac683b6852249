"""The user's folders, and files that are never seen half written."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, Literal

from platformdirs import PlatformDirs

from .. import PossiblesError
from .system import move

DRAFT = ".draft-"
NO_WAIT = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOCTTY", 0)


class FileError(PossiblesError):
    """A file could not be written."""


def user_folder(kind: Literal["config", "data", "state", "cache", "takes"]) -> Path:
    """One of our folders, which may not exist yet. `POSSIBLES_HOME` gathers them in one place.

    Kernels and built-in voices belong to the installation, and stay where `dsp.cache` puts them.
    """
    if home := os.environ.get("POSSIBLES_HOME"):
        return Path(home).absolute() / kind
    folders = PlatformDirs("possibles", appauthor=False)
    if kind == "takes":
        return folders.user_music_path / "possibles"
    return Path(getattr(folders, f"user_{kind}_path"))


def open_regular(path: Path) -> BinaryIO:
    """Open a file to read, or raise OSError for a pipe or a device, which might never end."""

    def opener(name: str, flags: int) -> int:
        if path.is_dir():  # Windows would only say that it is denied
            raise OSError(errno.EINVAL, "it is a folder")
        descriptor = os.open(name, flags | NO_WAIT)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise OSError(errno.EINVAL, "it is a pipe or a device")
        return descriptor

    return open(path, "rb", opener=opener)


def read_file(path: Path, most_mb: int = 1) -> bytes:
    """All of a regular file. Raises OSError, with the cause as its `strerror`."""
    with open_regular(path) as file:
        if (size := os.fstat(file.fileno()).st_size) > most_mb << 20:
            raise OSError(errno.EFBIG, f"it is too large, as the limit is {most_mb} MB")
        return file.read(size)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Word any OSError inside as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def check_writable(path: Path, *, force: bool) -> None:
    """Refuse an output before any work is spent on it."""
    with writing(path):
        if path.is_dir():
            raise FileError(f"{path} is a folder; name a file")
        if not path.parent.is_dir():
            raise FileError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not force:
            raise FileError(f"{path} exists; add --force to replace it")
        if not os.path.lexists(path):  # only making it shows whether Windows takes the name
            path.touch(exist_ok=False)
            path.unlink()


@contextmanager
def replacing(path: Path, *, mode: int = 0o666) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole on disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f"{DRAFT}{secrets.token_hex(4)}{path.suffix}"
    try:
        with writing(path):
            if target.exists() and not target.is_file():
                raise OSError(errno.EINVAL, "it is a folder, a pipe or a device; name a file")
            draft.touch(mode, exist_ok=False)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file)
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            move(draft, target)
            _sync_folder(target.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    with replacing(path, mode=mode) as draft:
        draft.write_bytes(data)


def write_private(path: Path, data: bytes) -> None:
    """Write a file that only this user can read, making any folders that it needs."""
    with writing(path):
        make_private_folder(path.parent)
    write_file(path, data, mode=0o600)


def make_private_folder(folder: Path) -> None:
    """`mkdir` with `parents` would leave all but the last open to other users."""
    for missing in reversed(list(takewhile(lambda f: not f.is_dir(), (folder, *folder.parents)))):
        missing.mkdir(0o700, exist_ok=True)
        _sync_folder(missing.parent)


def _sync_folder(folder: Path) -> None:
    """Make a new name outlast a power cut. Windows and some file systems cannot be asked."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
