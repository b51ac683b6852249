"""Completes a path as it is typed."""

import os
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from pathlib import Path

from .picker import Choice

MOST_ENTRIES = 20_000  # looked at in one folder
MOST_CHOICES = 200


def typed_path(text: str) -> Path:
    """What was typed or dropped on the terminal, which may have put it in quotes."""
    return Path(os.path.expanduser(text.strip().strip("'\"")))  # noqa: PTH111 (never raises)


def path_choices(
    text: str, suffixes: Collection[str], take: Callable[[Path], object]
) -> list[Choice]:
    """The files of those kinds, and the folders, whose paths begin with `text`."""
    head, start = os.path.split(text.strip("'\"") + os.sep * (text in ("~", "..")))
    files, folders = [], []
    try:
        with os.scandir(typed_path(head)) as entries:
            for entry in islice(entries, MOST_ENTRIES):
                name, whole = entry.name, os.path.join(head, entry.name)  # noqa: PTH118 (as typed)
                if not name.casefold().startswith(start.casefold()):
                    continue
                if name.startswith(".") and not start.startswith("."):
                    continue
                if entry.is_dir():
                    folders.append(Choice(name + os.sep, "folder", None, whole + os.sep))
                elif Path(name).suffix.lower() in suffixes:
                    files.append(Choice(name, "file", partial(take, Path(entry.path)), whole))
    except (OSError, ValueError):
        return []
    by_name = partial(sorted, key=lambda choice: (choice.label != start, choice.label.casefold()))
    return [*by_name(files), *by_name(folders)][:MOST_CHOICES]
