"""From a part's notes to bars of symbols, with an account of every note."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ..tree import LimitError, Symbol
from . import drums, feel
from .metre import TRIPLETS, Grid, Metre
from .parts import Part

BarRows = NDArray[np.uint8]  # a row a bar, a symbol a cell
MAX_CELLS = 20_000_000
STRAY_CELLS = 0.35  # a hit this far from its cell yields to one that is on it


class Hits:
    """The hits of a part that count, moved onto the click. `left_out` counts the others."""

    def __init__(self, part: Part) -> None:
        self.source = part
        self.left_out: Counter[str] = Counter()
        self.drum, self.beat = drums.DRUM_OF_NOTE[part.note], part.beat
        self.velocity, self.tempo_us = part.velocity, part.tempo_us
        for row in (drums.PEDAL_HAT, drums.OTHER):
            self._leave(self.drum == row, drums.DRUMS[row].name)
        self._leave(drums.is_ghost(self.drum, self.velocity), "ghost notes")
        self.beat = self.beat - feel.lag_beats(self.beat)

    def _leave(self, out: NDArray[np.bool_], reason: str) -> None:
        self.left_out[reason] += int(np.count_nonzero(out))
        self.drum, self.beat = self.drum[~out], self.beat[~out]
        self.velocity, self.tempo_us = self.velocity[~out], self.tempo_us[~out]

    def _section(self) -> NDArray[np.intp]:
        """Which of the part's metres each hit is in. An early downbeat is in the new one."""
        starts = self.source.metre_beats[1:]
        return np.searchsorted(starts, self.beat + feel.ON_BEAT, "right")

    def _is_idle_hat(self) -> NDArray[np.bool_]:
        """A straight closed hi-hat only counts the grid out, unless it is all there is."""
        hat = self.drum == drums.CLOSED_HAT
        return np.asarray(hat & ~hat.all())

    def hits_by_metre(self) -> Counter[Metre]:
        found: Counter[Metre] = Counter()
        for metre, hits in zip(self.source.metres, np.bincount(self._section()), strict=False):
            found[metre] += int(hits)
        return +found

    def keep_to(self, metre: Metre) -> None:
        """Leave out bars of another length: in a tree, a short phrase would run on into a long."""
        fits = {other: other.beats == metre.beats for other in set(self.source.metres)}
        other = ~np.array([fits[other] for other in self.source.metres])
        self._leave(other[self._section()], "in another metre")

    def needs(self, metre: Metre) -> int:
        """The cells a beat that this part calls for."""
        if self.source.grid:
            return self.source.grid.cells_per_beat
        beat = self.beat - self.source.metre_beats[self._section()]
        if metre.unit <= 4 and feel.swings(beat):
            return TRIPLETS
        return feel.straight_grid(beat[~self._is_idle_hat()])

    def bars(self, grid: Grid, room_cells: int) -> tuple[BarRows, int]:
        """The bars with something in them, and how many empty ones lay between those."""
        if grid.cells_per_beat != TRIPLETS or self.needs(grid.metre) != TRIPLETS:
            self._leave(self._is_idle_hat(), "closed hi-hat")
        starts, section = self.source.metre_beats, self._section()
        place = (self.beat - starts[section]) * grid.cells_per_beat
        last = np.ceil(np.diff(starts, append=np.inf) * grid.cells_per_beat) - 1  # of each metre
        cell = np.floor(place + 0.5).clip(0, last[section]).astype(np.int64)
        stray = abs(place - cell) > STRAY_CELLS
        rank = drums.ranks(self.drum, self.beat) + len(drums.DRUMS) * stray
        bar, cell = np.divmod(cell, grid.cells_per_bar)
        row, rows, empty = self._rows(bar, section, grid)
        if rows * grid.cells_per_bar > room_cells:
            raise LimitError(f"the limit is {MAX_CELLS:,} cells")
        claim = np.full((rows, grid.cells_per_bar), np.iinfo(np.uint16).max, np.uint16)
        symbol = drums.SYMBOL_OF_DRUM[self.drum]
        np.minimum.at(claim, (row, cell), (rank << 8 | symbol).astype(np.uint16))
        bars = np.minimum(claim.astype(np.uint8), np.uint8(Symbol.REST))  # the winner's low byte
        self.left_out["sharing a cell"] += len(cell) - int(np.count_nonzero(bars != Symbol.REST))
        return bars, empty

    def _rows(
        self, bar: NDArray[np.int64], section: NDArray[np.intp], grid: Grid
    ) -> tuple[NDArray[np.int64], int, int]:
        """Each hit's row, the number of rows, and the number of empty bars skipped."""
        if self.source.grid:  # the machine's silent bars are rests that someone wrote
            written = round(self.source.end_beat / grid.metre.beats)
            return bar, max(written, int(bar[-1]) + 1), 0
        step = np.where(np.diff(section) == 0, np.diff(bar), 1)
        row = np.cumsum(np.concatenate([[0], step > 0]))
        return row, int(row[-1]) + 1, int(step.sum() - row[-1])
