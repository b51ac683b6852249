"""Some bars of a score's walk, before any sound is made of them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ... import PossiblesError
from ...dsp.voices import VOICES
from ..score import RANGES, OutOfRangeError, Score, Settings, why_silent
from ..tree import SOUNDS, Symbol

MAX_CELLS = 1_000_000


class RenderError(PossiblesError):
    """A render that cannot be made as it was asked for."""


def check_domain(settings: Settings) -> None:
    """Raise OutOfRangeError for a value that no score file could hold."""
    records: dict[str, object] = {"": settings}
    for number, layer in enumerate(settings.layers):
        place = f"layers[{number}]."
        records[place] = layer
        for symbol, strip in enumerate(layer.strips):
            is_plain = len(settings.layers) == 1 and strip.voice == SOUNDS[symbol].word
            records[f"{strip.voice}." if is_plain else f"{place}strips[{symbol}]."] = strip
    for place, record in records.items():
        for name, (low, high) in RANGES.items():
            if (value := getattr(record, name, None)) is not None and not low <= value <= high:
                raise OutOfRangeError(place + name, value, low, high)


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

    @property
    def polyphony(self) -> int:
        """How many strips may ring together, for the gate's ceiling."""
        return len(SOUNDS) * len(self.settings.layers)

    @cached_property
    def spoken(self) -> list[list[tuple[Symbol, bool]]]:
        """For each layer, each cell's symbol and whether it is a seam. An empty tree has none."""
        return [list(islice(walk, self.cells)) for walk in self.score.walks(self.seed)]

    @cached_property
    def hits(self) -> dict[tuple[int, Symbol], list[int]]:
        """By layer and symbol, the cells at which each strip that is heard strikes."""
        hits = defaultdict(list)
        for number, layer in enumerate(self.settings.layers):
            heard = [sound for sound in SOUNDS if layer.level(sound)]
            for cell, (symbol, _) in enumerate(self.spoken[number]):
                if symbol in heard:
                    hits[number, symbol].append(cell)
        return dict(hits)

    @property
    def voices(self) -> list[str]:
        """Those that sound, in the order of the kit."""
        heard = {self.settings.get("voice", symbol, layer) for layer, symbol in self.hits}
        return [voice for voice in VOICES if voice in heard]

    def why_silent(self) -> str | None:
        struck = {(n, symbol) for n, cells in enumerate(self.spoken) for symbol, _ in set(cells)}
        return why_silent(self.score, struck, " in these bars")
