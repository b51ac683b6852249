"""Reads and completes a path as it is typed. All of this may wait on a disk."""

import os
import shlex
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from .picker import Choice

MOST_ENTRIES = 20_000  # looked at in one folder
MOST_CHOICES = 200


def unquoted(text: str) -> str:
    """The text as typed, unless it leads further without what a terminal adds to a dropped path."""
    readings = [text := text.lstrip(), text.rstrip()]
    if text[:1] in "'\"" and text.rstrip()[-1:] == text[:1]:
        readings.append(text.rstrip()[1:-1])
    with suppress(ValueError):
        (word,) = shlex.split(text)
        readings.append(word)
    return max(readings, key=_reach)


def _reach(reading: str) -> tuple[bool, bool]:
    path = absolute(reading)
    return os.path.lexists(path), os.path.lexists(path.parent)


def absolute(text: str) -> Path:
    """From the working folder or, if that has been deleted, from home."""
    try:
        start = Path.cwd()
    except OSError:
        start = Path.home()
    return start / os.path.expanduser(text.replace("\0", ""))  # noqa: PTH111 (never raises)


def typed_path(text: str) -> Path:
    """The file that a text names. Space after it counts only if such a file is there."""
    path = absolute(text := unquoted(text))
    return path if os.path.lexists(path) else absolute(text.rstrip())


def path_choices(
    text: str, suffixes: Collection[str], take: Callable[[Path], object]
) -> list[Choice]:
    """The files of those kinds, and the folders, whose paths begin with `text`."""
    head, start = os.path.split(unquoted(text) + os.sep * (text in ("~", "..")))
    files, folders = [], []
    with suppress(OSError, ValueError), os.scandir(absolute(head)) as entries:
        for entry in islice(entries, MOST_ENTRIES):
            name, whole = entry.name, os.path.join(head, entry.name)  # noqa: PTH118 (as typed)
            is_hidden = name.startswith(".") and not start.startswith(".")
            if is_hidden or not name.casefold().startswith(start.casefold()):
                continue
            if os.path.isdir(entry):  # noqa: PTH112 (never raises)
                folders.append(Choice(name + os.sep, "folder", None, whole + os.sep))
            elif Path(name).suffix.lower() in suffixes:
                files.append(Choice(name, "file", partial(take, Path(entry.path)), whole))
    by_name = partial(sorted, key=lambda choice: (choice.label != start, choice.label.casefold()))
    return [*by_name(files), *by_name(folders)][:MOST_CHOICES]
