"""The one queue of things to tell the user, and the one log. Any thread may write to either."""

import os
import time
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .. import PossiblesError
from .files import make_private_folder, user_folder

LOG = "possibles"  # the chatter of sound and MIDI libraries has files of its own
MOST_WAITING = 100  # a program that uses us as a library may never take them
MOST_LOG_BYTES = 1 << 20

bugs: dict[object, BaseException] = {}  # by the line that raised each
_waiting: deque[str] = deque(maxlen=MOST_WAITING)


def say(*notices: str) -> None:
    _waiting.extend(notices)


def take() -> Iterator[str]:
    while _waiting:
        yield _waiting.popleft()


def report(error: BaseException, what: str) -> str:
    """Say an error, and return the words. A bug is logged, and said only the first time."""
    if isinstance(error, PossiblesError):
        say(str(error))
        return str(error)
    words = f"{what} failed ({type(error).__name__}: {error}); the details are in {log_path()}"
    line = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)[-1:]]
    if (place := (type(error), *line)) not in bugs:
        bugs[place] = error
        with suppress(OSError), open_log() as log:
            print(time.strftime("%Y-%m-%d %H:%M:%S"), what, "failed", file=log)
            traceback.print_exception(error, file=log)
        say(f"{words[0].upper()}{words[1:]}.")
    return words


@contextmanager
def reporting(what: str) -> Iterator[None]:
    """Report whatever goes wrong inside, and carry on."""
    try:
        yield
    except Exception as error:
        report(error, what)


def log_path(name: str = LOG) -> Path:
    return user_folder("state") / f"{name}.log"


def open_log(name: str = LOG) -> IO[str]:
    """The log, to append to, or else the null device. A long one is first set aside."""
    path = log_path(name)
    with suppress(OSError):
        if path.stat().st_size > MOST_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
    try:
        make_private_folder(path.parent)
        return path.open("a", 1, "utf-8", "backslashreplace")
    except OSError:
        return Path(os.devnull).open("w", 1, "utf-8", "backslashreplace")
