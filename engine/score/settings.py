"""Everything in a score but its tree. Fields are named as the score file names them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from ..tree.symbols import SYMBOLS

RANGES: dict[str, tuple[float, float]] = {
    "bpm": (40, 240),
    "bias": (-1, 1),
    "cells_per_beat": (2, 4),
    "cells_per_bar": (1, 64),
    "gain": (0, 1.5),
    "pan": (-1, 1),
    "master": (0, 1),
    "drive": (0, 1),
    "glue": (0, 1),
    "reverb": (0, 1),
}

# Keys that we do not know: the path to each from its record, and its value as the file spelt it.
Extra = tuple[tuple[tuple[str, ...], bytes], ...]


@dataclass(frozen=True)
class Strip:
    gain: float = 1.0
    mute: bool = False
    pan: float = 0.0
    sample: Path | None = None  # absolute here; relative to the score in its file
    extra: Extra = ()

    @property
    def level(self) -> float:
        """The gain that is heard."""
        return 0.0 if self.mute else self.gain


@dataclass(frozen=True)
class Settings:
    bpm: float = 120
    bias: float = 0.0
    cells_per_beat: int = 2
    cells_per_bar: int = 8
    strips: tuple[Strip, ...] = (Strip(),) * len(SYMBOLS)  # by symbol; the rest's does nothing
    master: float = 0.9
    drive: float = 0.0
    glue: float = 0.65
    reverb: float = 0.15
    extra: Extra = ()

    @property
    def cell_s(self) -> float:
        return 60 / self.bpm / self.cells_per_beat

    def get(self, name: str, symbol: int | None = None) -> Any:
        """One setting by name: the score's own, or that of a symbol's strip."""
        return getattr(self if symbol is None else self.strips[symbol], name)

    def set(self, name: str, value: Any, symbol: int | None = None) -> Self:
        """These settings with one changed, and held inside its range."""
        if name in RANGES:
            low, high = RANGES[name]
            value = min(max(round(value, 6) + 0, low), high)  # adding 0 turns -0.0 into 0.0
        if symbol is None:
            return replace(self, **{name: value})
        strips = list(self.strips)
        strips[symbol] = replace(strips[symbol], **{name: value})
        return replace(self, strips=tuple(strips))
