"""Which of the cells and frames in memory make a take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..machine import AudioRing, Cell

EDGE_S = 0.002


@dataclass(frozen=True)
class Stretch:
    """Whole bars, played without a break."""

    cells: Sequence[Cell]
    end_frame: int
    since: str | None  # what parts it from earlier cells that are still in memory

    @property
    def bars(self) -> int:
        return sum(cell.slot == 0 for cell in self.cells)

    @property
    def bpm(self) -> float:
        """The one tempo at which its bars would last as long."""
        beats = sum(1 / cell.cells_per_beat for cell in self.cells)
        return 60 * beats / sum(cell.length_s for cell in self.cells)

    def cut(self, ring: AudioRing, rate: int) -> NDArray[np.float32]:
        """Its sound, eased from and to zero so that neither end clicks."""
        frames = ring.read(self.cells[0].frame - 1, self.end_frame)
        before, samples = frames[0], frames[1:]
        ramp = np.linspace(1, 0, round(EDGE_S * rate), dtype=np.float32)[:, None]
        samples[: len(ramp)] -= before * ramp  # a fade would blunt the first hit too
        samples[-len(ramp) :] *= ramp
        return samples


def last_stretch(cells: Sequence[Cell], most_bars: int | None = None) -> Stretch | None:
    """The newest among cells that have begun to be heard. A bar is whole once another follows."""
    bars = list(_whole_bars(cells))[-(most_bars or 0) :]
    is_enough = len(bars) == most_bars
    if not bars:
        return None
    start, end = bars.pop()
    while bars and bars[-1][1] == start:
        start = bars.pop()[0]
    if is_enough and not bars:
        return Stretch(cells[start:end], cells[end].frame, None)
    since = None
    if cells[0].run != cells[start].run:
        since = "Play"
    if any(
        c.run == cells[start].run and grid_of(c) != grid_of(cells[start]) for c in cells[:start]
    ):
        since = "the grid changed"
    return Stretch(cells[start:end], cells[end].frame, since)


def _whole_bars(cells: Sequence[Cell]) -> Iterator[tuple[int, int]]:
    for start, end in pairwise(at for at, cell in enumerate(cells) if cell.slot == 0):
        first = cells[start]
        is_full = end - start == first.cells_per_bar and cells[end].run == first.run
        if is_full and all(grid_of(cell) == grid_of(first) for cell in cells[start:end]):
            yield start, end


def grid_of(cell: Cell) -> tuple[int, int]:
    return cell.cells_per_beat, cell.cells_per_bar
