"""A controller's knobs, pads and programs: their names in `[controls]`, and their values."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, Self, TypeVar

Item = TypeVar("Item")
KINDS = {0xB0: "cc", 0x90: "note", 0xC0: "program"}
CENTRE, TOP = 64, 127
NEAR = 1.5 / TOP  # of a range: a knob that comes this close picks the value up
_NAME = re.compile(r"\s*(cc|note|program)\s*([0-9]{1,3})(?:\s*channel\s*([0-9]{1,2}))?\s*", re.I)


class Note(NamedTuple):
    time_s: float  # when it came, by `time.perf_counter`
    channel: int  # from 1
    number: int
    velocity: int


class Control(NamedTuple):
    kind: str
    number: int
    channel: int | None = None  # from 1; None is any

    @classmethod
    def named(cls, name: str) -> Self | None:
        if not (typed := _NAME.fullmatch(name)):
            return None
        number, channel = int(typed[2]), int(typed[3]) if typed[3] else None
        is_valid = number <= TOP and (channel is None or 1 <= channel <= 16)
        return cls(typed[1].lower(), number, channel) if is_valid else None

    def __str__(self) -> str:
        return f"{self.kind} {self.number}" + f" channel {self.channel}" * bool(self.channel)


def moved(data: bytes) -> tuple[Control, int] | None:
    """The control that a MIDI message moves, and its position. A note's end moves none."""
    kind = KINDS.get(data[0] & 0xF0)
    if not kind or len(data) != (2 if kind == "program" else 3) or max(data[1:]) > TOP:
        return None
    if kind == "note" and not data[2]:
        return None
    return Control(kind, data[1], (data[0] & 0x0F) + 1), data[-1]


def spanned(position: int, low: float, high: float) -> float:
    """The value at a knob's position: both ends, and the exact middle at 64."""
    lean = (position - CENTRE) / (CENTRE if position < CENTRE else TOP - CENTRE)
    return (low + high) / 2 + lean * (high - low) / 2


def picks_up(before: int, position: int, value: float, low: float, high: float) -> bool:
    """Whether a knob has passed over the value, as it has whenever it set that value itself."""
    first, last = sorted(spanned(each, low, high) for each in (before, position))
    return first - NEAR * (high - low) <= value <= last + NEAR * (high - low)


def latest(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[Item]:
    """The last of each kind, in the order in which those came."""
    kept: dict[Hashable, Item] = {}
    for item in items:
        kept.pop(kind := key(item), None)
        kept[kind] = item
    return list(kept.values())
