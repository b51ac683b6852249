"""What the machine has said and sounded, in bounded rings that it fills and others follow.

The machine never waits for a follower. One that falls behind finds the oldest entries gone.
"""

import mmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...dsp.machine_code import fence
from ..tree import Symbol
from ..tree.symbols import SYMBOLS
from .layout import CELL, CELL_RING, HEADER, NOTHING

SHORT_FRAMES = 2**18  # five seconds at 48 kHz
GUARD_FRAMES = 4096  # this much of an audio ring's oldest end may be under the pen


class Cell(NamedTuple):
    number: int  # counts from 1
    frame: int  # where its hit begins among the frames sounded
    due_s: float  # when it is heard, by `time.perf_counter`
    bpm: float
    bar: int
    deck: int
    run: int
    node: int
    slot: int  # its place in the bar, from 0
    symbol: Symbol | None  # None under an empty tree
    seam: bool
    muted: bool
    cells_per_beat: int
    cells_per_bar: int

    @property
    def length_s(self) -> float:
        return 60 / self.bpm / self.cells_per_beat


class AudioRing:
    """The last frames sounded, as float32 of shape (frames, 2)."""

    def __init__(self, samples: NDArray[np.float32], header: np.void) -> None:
        self.samples = samples
        self._header = header

    @property
    def end(self) -> int:
        return int(self._header["frames"])

    @property
    def start(self) -> int:
        """The oldest frame that is safe to read."""
        return max(0, self.end - len(self.samples) + GUARD_FRAMES)

    def read(self, start: int, end: int) -> NDArray[np.float32]:
        """A copy of those frames. It is good if `start` is still no older than `self.start`."""
        fence()
        first = start % len(self.samples)
        head = self.samples[first : first + end - start]
        return np.concatenate([head, self.samples[: end - start - len(head)]])


class Rings:
    """A header, the cell ring and a short audio ring, in one block that may be shared."""

    SIZE = HEADER.itemsize + CELL_RING * CELL.itemsize + SHORT_FRAMES * 2 * 4

    def __init__(self, memory: mmap.mmap | None = None) -> None:
        block = np.zeros(self.SIZE, np.uint8) if memory is None else np.frombuffer(memory, np.uint8)
        header, cells, audio = np.split(
            block, np.cumsum([HEADER.itemsize, CELL_RING * CELL.itemsize])
        )
        self.headers, self.cell_ring = header.view(HEADER), cells.view(CELL)
        self.header: np.void = self.headers[0]
        self.audio = AudioRing(audio.view(np.float32).reshape(-1, 2), self.header)

    @property
    def rate(self) -> int:
        return int(self.header["rate"])

    def cells_after(self, number: int) -> list[Cell]:
        """The cells that have been reported since the one of that number, oldest first."""
        newest = int(self.header["cells"])
        fence()
        cells = []
        for wanted in range(max(number, newest - CELL_RING + 2) + 1, newest + 1):
            cell = Cell(*self.cell_ring[wanted % CELL_RING].item())
            if cell.number != wanted:  # still being written
                break
            symbol: int = cell[Cell._fields.index("symbol")]  # type: ignore[assignment]
            cells.append(cell._replace(symbol=None if symbol == NOTHING else SYMBOLS[symbol]))
        return cells
