"""Which of the cells and frames in memory make a take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..machine import AudioRing, Cell

EDGE_S = 0.002
MOST_DRIFT_S = 0.0005
SLOWEST_BPM = 4  # that a MIDI file can spell


@dataclass(frozen=True)
class Stretch:
    """Whole bars, played without a break."""

    cells: Sequence[Cell]
    end_frame: int
    since: str | None  # what parts it from earlier cells that are still in memory
    lead_frames: int = 0  # of silence

    @property
    def bars(self) -> int:
        return sum(cell.slot == 0 for cell in self.cells)

    @property
    def bpm(self) -> float:
        """The one tempo at which its bars would last as long."""
        beats = sum(1 / cell.cells_per_beat for cell in self.cells)
        return 60 * beats / sum(cell.length_s for cell in self.cells)

    def as_heard(self, rate: int) -> Self:
        """With tempos that keep to its sound, since a cell gives way to a clock that it follows.

        After a master's Start the first hit is late, so silence leads up to it from the beat.
        """
        first, settled = self.cells[0], self.cells[self.cells[0].cells_per_bar - 1]
        frames = [*(cell.frame for cell in self.cells[1:]), self.end_frame]
        ends_s = [(frame - first.frame) / rate for frame in frames]
        cells, lead_s = [], 0.0
        if first.place == 0 and ends_s[0] < first.length_s - MOST_DRIFT_S:
            cells = [cell._replace(bpm=settled.bpm) for cell in self.cells[: settled.slot]]
            lead_s = max(len(cells) * settled.length_s - (settled.frame - first.frame) / rate, 0)
        time_s = len(cells) * settled.length_s - lead_s
        for cell, end_s in zip(self.cells[len(cells) :], ends_s[len(cells) :], strict=True):
            heard_s = max(end_s - time_s, cell.length_s / 4)
            is_off = abs(heard_s - cell.length_s) > MOST_DRIFT_S
            bpm = max(cell.bpm * cell.length_s / heard_s, SLOWEST_BPM) if is_off else cell.bpm
            cells.append(cell._replace(bpm=bpm))
            time_s += cells[-1].length_s
        return replace(self, cells=cells, lead_frames=round(lead_s * rate))

    def cut(self, ring: AudioRing, rate: int) -> NDArray[np.float32]:
        """Its sound, eased from and to zero so that neither end clicks."""
        frames = ring.read(self.cells[0].frame - 1, self.end_frame)
        before, samples = frames[0], frames[1:]
        ramp = np.linspace(1, 0, round(EDGE_S * rate), dtype=np.float32)[:, None]
        samples[: len(ramp)] -= before * ramp  # a fade would blunt the first hit too
        samples[-len(ramp) :] *= ramp
        return np.pad(samples, [(self.lead_frames, 0), (0, 0)])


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
