"""Some bars of a score's walk, before any sound is made of them. Nothing here imports numba."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ... import PossiblesError
from ..score import RANGES, OutOfRangeError, Score, Settings, Strip, why_silent
from ..tree import SOUNDS, Symbol, walk

MAX_CELLS = 1_000_000


class RenderError(PossiblesError):
    """A render that cannot be made as it was asked for."""


def check_domain(settings: Settings) -> None:
    """Raise OutOfRangeError for a value that no score file could hold."""
    for name, (low, high) in RANGES.items():
        for sound in SOUNDS if hasattr(Strip, name) else [None]:
            if (value := settings.get(name, sound)) is not None and not low <= value <= high:
                place = name if sound is None else f"{sound.word}.{name}"
                raise OutOfRangeError(place, value, low, high)


@dataclass(frozen=True)
class Bars:
    """The first `count` bars that the machine plays from `seed`."""

    score: Score
    count: int
    seed: int

    def __post_init__(self) -> None:
        check_domain(self.settings)
        if not 1 <= self.cells <= MAX_CELLS:
            most = MAX_CELLS // self.settings.cells_per_bar
            raise RenderError(f"cannot render {self.count:,} bars; give from 1 to {most:,}")

    @property
    def settings(self) -> Settings:
        return self.score.settings

    @property
    def cells(self) -> int:
        return self.count * self.settings.cells_per_bar

    @property
    def length_s(self) -> float:
        return self.cells * self.settings.cell_s

    def frame_of(self, cell: int, rate: int) -> int:
        """Where a cell begins, as the machine counts it."""
        return int(cell * (rate * 60 / (self.settings.bpm * self.settings.cells_per_beat)) + 0.5)

    @cached_property
    def spoken(self) -> list[tuple[Symbol, bool]]:
        """Each cell's symbol, and whether it is a seam."""
        return list(islice(walk(self.score.tree, self.settings.bias, self.seed), self.cells))

    @cached_property
    def hits(self) -> dict[int, Symbol]:
        """By cell, the sounds that their strips let through."""
        heard = [sound for sound in SOUNDS if self.settings.strips[sound].level]
        return {cell: symbol for cell, (symbol, _) in enumerate(self.spoken) if symbol in heard}

    def why_silent(self) -> str | None:
        return why_silent(self.score, {symbol for symbol, _ in self.spoken}, " in these bars")
