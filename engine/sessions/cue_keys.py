"""The sessions that keys 5 to 9 cue."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from ..files import read_file, user_folder, write_private
from .folder import Folder
from .loading import existing
from .locks import guard
from .names import SessionError
from .names import key as name_key

CUE_KEYS = range(5, 10)


def cues() -> dict[int, str]:
    """The session's name for each key that has one."""
    with suppress(OSError, ValueError, AttributeError):
        found = orjson.loads(read_file(_file()))
        return {key: name for key in CUE_KEYS if isinstance(name := found.get(str(key)), str)}
    return {}


def assign_cue(key: int, name: str | None) -> None:
    """Put a session on a key, or clear the key with None."""
    if key not in CUE_KEYS:
        raise SessionError(f"the cue keys are {CUE_KEYS[0]} to {CUE_KEYS[-1]}, not {key}")
    spelt = None if name is None else existing(name).metadata().name
    with _editing() as assigned:
        assigned[key] = spelt


def follow(folder: Folder, new_name: str | None) -> None:
    """Keep the keys true to a session that was renamed or deleted."""
    if keys := [key for key, name in cues().items() if name_key(name) == folder.path.name]:
        with _editing() as assigned:
            assigned.update(dict.fromkeys(keys, new_name))


@contextmanager
def _editing() -> Iterator[dict[int, str | None]]:
    try:
        with guard():
            assigned: dict[int, str | None] = dict(cues())
            yield assigned
            kept = {str(key): name for key, name in assigned.items() if name}
            write_private(_file(), orjson.dumps(kept, option=orjson.OPT_SORT_KEYS))
    except OSError as error:
        raise SessionError(f"cannot write {_file()}: {error.strerror}") from error


def _file() -> Path:
    return user_folder("data") / "cues.json"
