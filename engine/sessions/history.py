"""A session's earlier states: plain score files, bounded in number and in size."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..files import write_private
from .folder import Folder

# Cuts have these bounds to themselves, so that no run of them pushes out a forget.
MAX_STATES = 30
MAX_BYTES = 128 << 20
FILE_NAME = re.compile(r"(\d+)-([a-z-]+)-(\d+)\.json")

State = TypeVar("State")


@dataclass(frozen=True)
class Entry:
    number: int  # counts up, and stays the same as older entries go
    reason: str  # what was about to happen: "forget", "cut", "import" and so on
    motifs: int
    time_s: float
    size_bytes: int
    path: Path


def entries(folder: Folder) -> list[Entry]:
    """Newest first."""
    found = []
    with suppress(OSError):
        for path in folder.history.iterdir():
            if match := FILE_NAME.fullmatch(path.name):
                with suppress(FileNotFoundError):  # a running instrument has just let it go
                    status, reason = path.stat(), match[2].replace("-", " ")
                    facts = int(match[3]), status.st_mtime, status.st_size
                    found.append(Entry(int(match[1]), reason, *facts, path))
    return sorted(found, key=lambda entry: -entry.number)


def add(folder: Folder, reason: str, data: bytes) -> None:
    number = max((entry.number for entry in entries(folder)), default=0) + 1
    words = "-".join(re.findall("[a-z]+", reason.lower()))[:40] or "change"
    motifs = max(data.count(b'"s":') - 1, 0)
    write_private(folder.history / f"{number:06}-{words}-{motifs}.json", data)
    for entry in surplus(entries(folder), lambda entry: (entry.reason, entry.size_bytes)):
        with suppress(OSError):
            entry.path.unlink()


def surplus(
    newest_first: Sequence[State], reason_and_bytes: Callable[[State], tuple[str, int]]
) -> list[State]:
    """The states that lie past the bounds."""
    past, states, total_bytes = [], [0, 0], [0, 0]
    for state in newest_first:
        reason, size_bytes = reason_and_bytes(state)
        is_cut = reason.lower().startswith("cut")
        states[is_cut] += 1
        total_bytes[is_cut] += size_bytes
        if states[is_cut] > MAX_STATES or (states[is_cut] > 1 and total_bytes[is_cut] > MAX_BYTES):
            past.append(state)
    return past
