"""A session's earlier states: plain score files, bounded in number and in size."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..files import write_private
from ..score import ScoreError, Snapshot, score_bytes
from ..score.reading import parse_score
from .folder import Folder

# Cuts and saves each have these bounds to themselves, so no run of them pushes out a forget.
MAX_STATES = 30
MAX_BYTES = 128 << 20
FILE_NAME = re.compile(r"(\d+)-([a-z-]+)-(?:(\d+)|unreadable)\.json")


@dataclass(frozen=True)
class Entry:
    number: int  # counts up, and stays the same as older entries go
    reason: str  # what was about to happen: "forget", "cut", "import" and so on
    motifs: int | None  # None for a file that a save replaced, if it was not a score
    time_s: float
    size_bytes: int
    path: Path


@dataclass(frozen=True, eq=False)
class NewEntry:
    reason: str
    motifs: int | None
    content: Snapshot | bytes

    @property
    def size_bytes(self) -> int:
        return (
            len(self.content)
            if isinstance(self.content, bytes)
            else sum(nodes.nbytes for nodes in self.content.arenas)
        )


AnyEntry = TypeVar("AnyEntry", Entry, NewEntry)


def entries(folder: Folder) -> list[Entry]:
    """Newest first."""
    found = []
    with suppress(OSError):
        for path in folder.history.iterdir():
            if match := FILE_NAME.fullmatch(path.name):
                with suppress(FileNotFoundError):  # a running instrument has just let it go
                    status, reason = path.stat(), match[2].replace("-", " ")
                    facts = int(match[3]) if match[3] else None, status.st_mtime, status.st_size
                    found.append(Entry(int(match[1]), reason, *facts, path))
    return sorted(found, key=lambda entry: -entry.number)


def entries_for_file(data: bytes, path: Path) -> list[NewEntry]:
    """Its very bytes and, since those name samples from its folder, the score with them in full."""
    try:
        snapshot = parse_score(data, path).snapshot()
    except ScoreError:
        return [NewEntry("save", None, data)]
    layers = snapshot.stamp.settings.layers
    has_samples = any(strip.sample for layer in layers for strip in layer.strips)
    contents: list[Snapshot | bytes] = [data, snapshot] if has_samples else [data]
    return [NewEntry("save", snapshot.motifs, content) for content in contents]


def add(folder: Folder, new: NewEntry) -> None:
    number = max((entry.number for entry in entries(folder)), default=0) + 1
    words = "-".join(re.findall("[a-z]+", new.reason.lower()))[:40] or "change"
    name = f"{number:06}-{words}-{'unreadable' if new.motifs is None else new.motifs}.json"
    data = new.content if isinstance(new.content, bytes) else score_bytes(new.content)
    write_private(folder.history / name, data)
    for entry in surplus(entries(folder)):
        with suppress(OSError):
            entry.path.unlink()


def surplus(newest_first: Sequence[AnyEntry]) -> list[AnyEntry]:
    """Those that lie past the bounds."""
    past, states, total_bytes = [], Counter[str](), Counter[str]()
    for entry in newest_first:
        kind = entry.reason if entry.reason in ("cut", "save") else ""
        states[kind] += 1
        total_bytes[kind] += entry.size_bytes
        if states[kind] > MAX_STATES or (states[kind] > 1 and total_bytes[kind] > MAX_BYTES):
            past.append(entry)
    return past
