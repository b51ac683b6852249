"""Files in the user's cache folder, for what is slow to make and can always be made again."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

CHECKSUM_BYTES = 32


def cache_path(folder: str, facts: object, sources: Iterable[Path]) -> Path:
    """Named after everything that its contents depend on."""
    digest = hashlib.sha256(repr(facts).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return user_cache_path("possibles", appauthor=False) / folder / digest.hexdigest()[:16]


def read_cached(path: Path) -> bytes | None:
    """None if it is missing or damaged."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        checksum, data = file.read(CHECKSUM_BYTES), file.readall()
        if hashlib.sha256(data).digest() == checksum:
            return data
    return None


def write_cached(path: Path, data: bytes, kept_files: int) -> None:
    """If the folder can be written. Only that many of its newest files stay."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(hashlib.sha256(data).digest() + data)
        draft.replace(path)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-kept_files]:
            old.unlink()
